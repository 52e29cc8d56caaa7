"""The driver's source for one song: its files, its switches and its constants."""

import re
from typing import NamedTuple

from tracker.engine import channel, machine
from tracker.engine.controls import Control
from tracker.engine.mixer import FURTHER_VOICES, MAIN_VOICES, TRACKS, ChannelId
from tracker.engine.mixing import STAGES, has_strict_tune, stages_of
from tracker.engine.timing import loop_rows
from tracker.export.pack import instrument_bank
from tracker.export.pack.codes import Kind, driver_note
from tracker.export.pack.plan import Plan
from tracker.export.z80.asm_text import player_source, select
from tracker.export.z80.assembler import assemble
from tracker.export.z80.layout import with_fields_laid_out, with_loops_unrolled, with_seeks_written
from tracker.export.z80.listing import Listing
from tracker.export.z80.song_data import divider_entry, list_names
from tracker.song.limits import LOWEST_NOTE, MAX_ARPEGGIO
from tracker.song.model import Song

# In order: frame.asm falls through to output.asm, and rows.asm to stream.asm.
FILES = [
    f"{name}.asm"
    for name in ("layout", "driver", "frame", "output", "sequences", "rows", "stream", "event")
]
# The switches under which TvcPlayEvent reaches fields through IX.
_INDEXED_IN_EVENTS = ("Volumes", "Slides", "Cues", "Delays", "Legato", "Releases")
_CLOCKLESS_CONTROLS = {Control.EFFECTS, Control.EFFECT_VOLUME, Control.CHANGE, Control.BEAT}
_INCLUDE = re.compile(r"^ +INCLUDE (\S+)\n", re.MULTILINE)
SYSTEM_PORT_COPIES = 0x0B11
COPIED_PORTS = (3, 5, 6)
_VIDEO_MODE_BITS = {2: 0, 4: 1, 16: 2}  # by colours
_CONSTANTS = {
    "TvcLowestNote": (driver_note(LOWEST_NOTE), "G-1"),
    "TvcTooHigh": (160, "between the lowest and the highest note that offsets can reach"),
    "TvcLoopMark": (instrument_bank.LOOP_MARK, "in a sequence"),
    "TvcMaxOffset": (MAX_ARPEGGIO, "of an arpeggio step, and above it come"),
    "TvcFirstFixed": (instrument_bank.FIRST_FIXED_NOTE, "the fixed notes"),
    "TvcFirstNoise": (instrument_bank.FIRST_NOISE, "and then the noises"),
    "TvcNoiseMultiplier": (channel.NOISE_MULTIPLIER, ""),
    "TvcNoiseIncrement": (channel.NOISE_INCREMENT, ""),
}


class Ports(NamedTuple):
    """Where the driver finds the bits of its ports that are not for sound."""

    copies: int = SYSTEM_PORT_COPIES  # the address of a byte for each of COPIED_PORTS
    colours: int | None = None  # a fixed video mode, with which no copy is read


SYSTEM_PORTS = Ports()


class DriverSource(NamedTuple):
    code: str
    variables: str  # EQUs from TvcRam


def driver_source(
    plan: Plan, ports: Ports = SYSTEM_PORTS, data_apart: bool = False
) -> DriverSource:
    on = switches(plan) | {"DataApart": data_apart}
    files = FILES + ["controls.asm"] * bool(plan.controls)
    files += [name for stage in plan.features.stages for name in stage.files]

    lists = _lists(plan)

    def resolved(name: str) -> str:
        return with_fields_laid_out(with_loops_unrolled(select(with_includes(name), on), lists))

    code = resolved("header.asm") + list_names(plan.song) + _constants(plan)
    code += "".join(f"\n{resolved(name)}" for name in files)
    code = with_seeks_written(code, assemble(resolved("layout.asm")).symbols)
    return DriverSource(code + _tables(plan, ports), resolved("variables.asm"))


def _tables(plan: Plan, ports: Ports) -> str:
    listing = Listing()
    if Control.JINGLE in plan.controls:
        listing.heading("1 for each tune that loops")
        listing.label("TvcTuneLoops")
        listing.bytes(bool(loop_rows(plan.song, tune)) for tune in plan.song.tunes)
    listing.heading("Copies of the ports, for the bits that are not for sound")
    for offset, port in enumerate(COPIED_PORTS):
        if ports.colours is None:
            listing.constant(f"TvcPort{port}Copy", f"${ports.copies + offset:04X}")
        else:
            listing.label(f"TvcPort{port}Copy")
            listing.bytes([_VIDEO_MODE_BITS[ports.colours] * (port == machine.PORT_VOLUME)])
    return listing.text()


def with_includes(name: str) -> str:
    return _INCLUDE.sub(lambda line: with_includes(line[1]), player_source(name))


def channel_label(track: ChannelId) -> str:
    return f"Tvc{track.name.title()}"


def _lists(plan: Plan) -> dict[str, list[str]]:
    """What the driver's source repeats with FOR. The later tracks go first, so the lead wins."""
    last_first = plan.tracks[::-1]
    tracks = {
        "Tracks": plan.tracks,
        "OtherTracks": last_first[:-1],
        "FurtherTracks": [it for it in last_first if it not in MAIN_VOICES],
        "Voices": [it for it in last_first if it in FURTHER_VOICES],
    }
    return {name: list(map(channel_label, each)) for name, each in tracks.items()} | {
        "OptionalSequences": [key for key in plan.sequence_keys if key != "volume"],
        "VolumeSequences": [key for key in plan.sequence_keys if key not in ("pitch", "arpeggio")],
    }


def entry_switches(song: Song, controls: frozenset[Control]) -> dict[str, bool]:
    """Which stages and controls an export has. The players ask this too."""
    stages = stages_of(song)
    on = {stage.switch: stage in stages for stage in STAGES}
    on["Scales"] = Control.VOLUME in controls or Control.EFFECT_VOLUME in controls
    return on | {f"{each.title().replace('-', '')}Control": each in controls for each in Control}


def switches(plan: Plan) -> dict[str, bool]:
    """What the driver's source asks with IF."""
    used, stages = plan.features, stages_of(plan.song)
    controls, further = plan.controls, len(plan.tracks) - len(MAIN_VOICES)
    on = entry_switches(plan.song, controls) | {
        "Effects": used.effects,
        "Arpeggios": used.arpeggios,
        "Vibrato": used.vibrato,
        "Slides": used.slides,
        "Volumes": used.volumes,
        "Tempo": used.tempo,
        "Swing": used.swing,
        "Releases": used.releases,
        "Delays": used.delays,
        "Pulses": used.pulse,
        "Fills": Kind.FILL in plan.kinds,
        **{track.name.title(): track in plan.tracks for track in TRACKS},
        "Further": further > 0,
        "NoFurther": not further,
        "LateBass": further > 1,  # it is unpacked with the lead, to share the work out
        "NoVibrato": not used.vibrato,
        "Speeds": Kind.SPEED in plan.kinds,
        "Recounts": Kind.COUNTERS in plan.kinds,
        "Cues": Kind.CUE in plan.kinds,
        "Legato": plan.legato,
        "Strict": has_strict_tune(plan.song),
        "OneTune": len(plan.song.tunes) == 1,
        "Split": plan.split,
        "Fractions": used.bends,  # a pitch can lie between two notes
        "Dividers": used.dividers,  # the pitch table has dividers, not port values
        "Zeros": used.arpeggios or used.vibrato or used.pulse,  # a sequence can run out
        "Limits": (used.vibrato or used.arpeggios) and (used.effects or plan.leaves_range),
        "Restarts": Control.JINGLE in controls or Control.CHANGE in controls,
        "Stages": bool(stages),
    }
    # Code that one caller needs is written in line; these make it a subroutine.
    return on | {
        "SharedVoice": used.effects or bool(stages),
        "SharedTick": used.effects or bool(stages) or further > 0,
        "CalledTick": used.effects and used.slides and used.vibrato,  # three long copies else
        "SharedClock": bool(stages or controls - _CLOCKLESS_CONTROLS) or used.delays,
        # Whether a tune can start in another way than by TvcStart, which sets up everything.
        "KeepsSettings": on["Restarts"] or bool(stages),
        # Whether an effect that was fired after TvcStop could be seen, or heard later.
        "StopsEffects": used.effects and (on["Restarts"] or on["EffectsControl"]),
        "WholeNotes": used.arpeggios or on["Limits"],
        "IndexedEvents": any(on[name] for name in _INDEXED_IN_EVENTS),
    }


def _constants(plan: Plan) -> str:
    listing = Listing()
    listing.heading("The machine and the packed format")
    for name, (value, comment) in _CONSTANTS.items():
        listing.constant(name, value, comment)
    # Its bytes differ, so filled memory never has it. It varies with the song, so that the
    # variables which another export has left at the same address seldom do.
    low = 2 + len(plan.tokens) % 126
    listing.constant("TvcMarkLow", low)
    listing.constant("TvcMark", (256 - low) * 256 + low, "shows that the variables are in use")
    listing.heading("How this song was packed")
    constants = plan.codes.constants()
    settings = plan.stage_settings(None) + plan.tune_settings(plan.song.tunes[0])
    constants |= {
        "TvcLegatoEvent": constants["TvcFirstNoteEvent"] + plan.bank.legato,
        "TvcPlaces": 1 + max((piece.nesting for piece in plan.pieces), default=0),
        "TvcTrackCount": len(plan.tracks),
        "TvcTuneSize": 2 * len(plan.tracks) + len(settings),
        "TvcInstrumentSize": 2 * len(plan.sequence_keys),
        "TvcSilentDivider": divider_entry(plan, machine.PITCH_RANGE),
    }
    if plan.split:
        constants["TvcTuneMark"] = plan.codes.mark()
    for stage in stages_of(plan.song):
        constants |= dict(stage.constants)
    for name, value in constants.items():
        listing.constant(name, value)
    return listing.text()
