"""Reads a ProTracker module."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import inf

from tracker.importers.formats.mod import module as module_file
from tracker.importers.formats.mod.dialects import as_protracker
from tracker.importers.formats.mod.metre import metre
from tracker.importers.formats.mod.mod_channel import Channel, PlayedNote
from tracker.importers.formats.mod.mod_playback import (
    Pass,
    PlayedRow,
    play_pass,
    with_likely_timing,
)
from tracker.importers.formats.mod.module import FULL_VOLUME, Module
from tracker.importers.formats.mod.sample_roles import SampleRole, assign_roles
from tracker.importers.formats.mod.waveform import audible_bytes
from tracker.importers.options import ReadOptions
from tracker.importers.score import SEQUENCED, Note, Part, Score, check_limits
from tracker.importers.subtunes import Subtunes
from tracker.song import model
from tracker.song.presets import PRESET_GROUPS
from tracker.system.errors import TrackerError, option

OPTIONS = ("subtune",)

_DRUM_SECONDS = 0.15
_CHORD_PRESETS = {preset.arpeggio.steps: preset for preset in PRESET_GROUPS["Chords"]}


def recognises(data: bytes) -> bool:
    return module_file.is_module(data) or module_file.other_type(data) is not None


def subtunes(data: bytes, options: ReadOptions) -> Subtunes:
    if module_file.other_type(data):
        return Subtunes()
    module = with_likely_timing(as_protracker(module_file.parse(data, options.encoding)))
    unplayed, count = set(range(len(module.orders))), 0
    while unplayed:
        unplayed -= set(play_pass(module, min(unplayed), None).orders)
        count += 1
    return Subtunes([""] * count)


def read(
    data: bytes, options: ReadOptions, progress: Callable[[int, int], None] | None = None
) -> Score:
    if other := module_file.other_type(data):
        raise TrackerError(
            f"this is {other}, and only ProTracker MOD files can be imported. "
            "Open it in OpenMPT, export it as MIDI or save it as MOD, and import that"
        )
    module = with_likely_timing(as_protracker(module_file.parse(data, options.encoding)))
    warnings: list[str] = []
    rows, loop_start, _, stops = _subtune(module, options, warnings)
    if not rows:
        raise TrackerError("effect F00 stops the song on its first row, so there are no notes")
    duration = min(rows[-1].end, options.seconds or inf)
    channels = _play(module, rows, duration, _lengths(module, warnings), progress)
    uses = defaultdict(list)
    for heard in channels:
        for note in heard:
            uses[note.sample].append(note)
    roles = assign_roles(module.samples, uses)
    parts = tuple(
        Part(number, _part_name(heard, roles), notes, shared=True)
        for number, heard in enumerate(channels, 1)
        if (notes := _notes(heard, roles))
    )
    beats, bars, beats_a_bar, tempo_changes = metre(rows)
    return Score(
        "MOD",
        module.title,
        "",
        parts,
        duration,
        beats=tuple(beat for beat in beats if beat < duration),
        bars=bars,
        beats_a_bar=beats_a_bar,
        tempo_changes=tempo_changes,
        loop_start=loop_start,
        warnings=(*warnings, *module.warnings),
        ends=stops,
        traits=SEQUENCED,
    )


def _subtune(module: Module, options: ReadOptions, warnings: list[str]) -> Pass:
    """A further subtune starts at the first order that none before it reaches."""
    wanted = 1 if options.subtune is None else options.subtune
    unplayed, count = list(range(len(module.orders))), 0
    while unplayed:
        count += 1
        played = play_pass(module, unplayed[0], options.seconds if count == wanted else None)
        unplayed = [order for order in unplayed if order not in played.orders]
        if count == wanted:
            if unplayed and options.subtune is None and options.seconds is None:
                warnings.append(
                    f"the song never reaches {len(unplayed)} of its {len(module.orders)} orders; "
                    f"{option('subtune', 2)} starts at the first of them"
                )
            return played
    raise TrackerError(f"there is no subtune {wanted}; the module has 1 to {count}")


def _lengths(module: Module, warnings: list[str]) -> list[float]:
    """For how many bytes each sample is heard. Notes whose sound is lost are kept all the same."""
    lengths = [audible_bytes(sample) for sample in module.samples]
    lost = [sample.missing for sample in module.samples]
    if any(lost):
        warnings.append("the file is cut off inside its samples, so some pitches are guesses")
    elif not any(lengths):
        warnings.append("the module's samples are all empty, so notes are taken as written")
        lost = [True] * len(lost)
    return [
        0,
        *(length or (inf if gone else 0) for length, gone in zip(lengths, lost, strict=True)),
    ]


def _play(
    module: Module,
    rows: list[PlayedRow],
    duration: float,
    lengths: list[float],
    progress: Callable[[int, int], None] | None,
) -> list[list[PlayedNote]]:
    volumes = [
        0,
        *(each.volume if each.data else each.volume or FULL_VOLUME for each in module.samples),
    ]
    played: list[list[PlayedNote]] = []
    for number in range(module.channels):
        channel = Channel(volumes, lengths, [0, *(each.finetune for each in module.samples)])
        earlier = sum(map(len, played))
        for row in rows:
            channel.play(row.cells[number], row)
            check_limits(earlier + len(channel.notes))
        for note in channel.notes:
            note.end = min(note.end, duration)
        played.append([note for note in channel.notes if note.start < note.end])
        if progress:
            progress(number + 1, module.channels)
    return played


def _notes(heard: list[PlayedNote], roles: dict[int, SampleRole]) -> tuple[Note, ...]:
    notes = []
    for each in heard:
        pitch, sound, drum = roles[each.sample]
        if drum and each.legato:
            continue
        notes.append(
            Note(
                each.start,
                min(each.end, each.start + _DRUM_SECONDS) if drum else each.end,
                min(max(pitch + each.shift, 0), 127),
                _arpeggio(each.chord) if any(each.chord) and not drum else sound,
                each.volume / FULL_VOLUME,
                drum,
                each.legato,
                timbre=each.sample,
            )
        )
    return tuple(notes)


@cache
def _arpeggio(chord: tuple[int, int]) -> model.Instrument:
    steps = tuple(sorted({0, *chord}))
    if steps in _CHORD_PRESETS:
        return _CHORD_PRESETS[steps]
    name = "Arpeggio " + " ".join(map(str, steps[1:]))
    return replace(_CHORD_PRESETS[0, 4, 7], name=name, arpeggio=model.Sequence(steps, 0))


def _part_name(heard: list[PlayedNote], roles: dict[int, SampleRole]) -> str:
    sounds = Counter(roles[note.sample].sound.name for note in heard)
    return ", ".join(name for name, _ in sounds.most_common(3))
