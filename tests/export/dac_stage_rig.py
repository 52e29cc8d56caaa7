"""The dac stage on the `z80` package with its sample clock, fed with a list of frames."""

from functools import cache
from types import SimpleNamespace

import numpy as np

from tests.export.dac_rig import PORT_3_COPY, DacRig
from tracker.cpu.z80_cores import quickest_core
from tracker.engine.mixing.dac import DacStage, bounds
from tracker.engine.mixing.dac import waves as dac_waves
from tracker.engine.mixing.dac.settling import settle
from tracker.engine.mixing.dac.voices import SILENCE, VOICES, Sound
from tracker.engine.tuning import split_pitch
from tracker.export.z80.asm_text import player_source, select
from tracker.export.z80.assembler import assemble
from tracker.export.z80.layout import check_assertions, with_fields_laid_out
from tracker.export.z80.listing import Listing
from tracker.export.z80.proof_machine import ProofMachine
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE

SWITCHES = dict.fromkeys(("Duo", "DataApart", "VolumeControl", "JingleControl"), False)
SWITCHES |= {"Fractions": True, "Pulses": True}
# A frame is a count of waits, then wave, volume, fraction and note for each voice.
CLOCK_TSTATES, WAIT_TSTATES, TRACKS_TSTATES = 172, 26, 475  # with no wait; of each wait
SEQUENCER = """
TvcPort3Copy: EQU $0B11
TvcPort5Copy: EQU $0B12
TvcPort6Copy: EQU $0B13
TvcPlayDac:
        JP TvcOnPlayDac
TvcStartStage:
        LD HL,Frames
        LD (Place),HL
TvcSetUpOnce:
        RET
TvcClock:
        LD HL,(Place)
        LD C,(HL)
        INC HL
        LD B,(HL)
        INC HL
        LD A,B
        AND 128
        LD (TvcEnded),A
        RET NZ
        PUSH HL
        POP IX
        LD DE,20
        ADD HL,DE
        LD (Place),HL
        INC BC
Wait:
        DEC BC
        LD A,B
        OR C
        JR NZ,Wait
        RET
TvcDacTracks:
{tracks}
        RET
Place:
        DW 0
TvcEnded:
        DB 0
TvcRunning:
        DB 255
Tune:
TvcDacSpare:
        DB 0
TvcDacLevels:
        DS 15
TvcDacBlockTime:
        DB 0
Frames:
""".format(
    tracks="".join(
        "".join(f" LD {r},(IX+{4 * voice + n})\n" for n, r in enumerate("CBED"))
        + " CALL TvcDacVoice\n"
        for voice in range(VOICES)
    )
)


def stage_source():
    """With its variables first."""
    listing, tables = Listing(), Listing()
    for name, value in DacStage.constants:
        listing.constant(name, value)
    for label, _, values in DacStage.tables:
        tables.label(label)
        tables.bytes(values)
    files = [name for name in DacStage.files if name != "dac_tracks.asm"]
    code = with_fields_laid_out("".join(select(player_source(name), SWITCHES) for name in files))
    variables = with_fields_laid_out(" FIELDS Ram\n" + player_source("dac_variables.asm"))
    layout, _, code = code.partition("; Five voices")
    room = "Ram:\n" + layout + variables + " DS TvcDacRamEnd-TvcDacRam\n"
    return room + listing.text() + ";" + code + tables.text()


@cache
def assembled(origin):
    source = stage_source() + SEQUENCER
    assembly = assemble(source, origin)
    check_assertions(source, assembly.symbols)
    return assembly


def tune_bytes(frames, settings, tstates):
    """What follows the label Tune. TvcClock takes up to `tstates`, which repeat."""
    data = bytearray(bytes(settings))
    for sounds, time in zip(frames, np.resize(tstates, len(frames)), strict=True):
        data += int(max(time - CLOCK_TSTATES, 0) // WAIT_TSTATES).to_bytes(2, "little")
        for pitch, volume, wave in sounds:
            note, flat = split_pitch(pitch)
            data += bytes((wave, volume, flat << 4, HIGHEST_NOTE - note))
    return bytes(data) + b"\xff\xff"


def _built(origin, data):
    assembly = assembled(origin)
    return SimpleNamespace(
        symbols=assembly.symbols
        | {"TvcStart": origin, "TvcFrame": 0, "TvcData": assembly.symbols["Tune"]},
        binary=assembly.code,
        data_binary=data,
        tune_binaries=(),
        sizes=SimpleNamespace(driver=0),
    )


def stage_rig(frames, settings, tstates=0, origin=0x1A03, mode=1):
    rig = DacRig(_built(origin, tune_bytes(frames, settings, tstates)), mode)
    rig.load(PORT_3_COPY, b"\x50\x9f\x81")
    rig.load(origin, np.random.default_rng(origin).bytes(rig.symbols["TvcDacRamEnd"] - origin))
    return rig


def proof_machine(frames, settings, tstates=0):
    return ProofMachine(_built(0x0C00, tune_bytes(frames, settings, tstates)), quickest_core())


def voices_tstates(sounds):
    return sum(bounds.voice_tstates(pitch, wave) for pitch, volume, wave in sounds if volume)


def settled(frames, rows=(7500,), tracks=TRACKS_TSTATES):
    volumes = [tuple(sound.volume for sound in sounds) for sounds in frames]
    voices = max(sum(map(bool, each)) for each in volumes)
    work = bounds.Work((bounds.RowWork(rows, tracks + max(map(voices_tstates, frames))),), voices)
    return settle(volumes, work)


def chord(*notes, wave=0):
    sounds = [Sound(16 * note, 15, wave) for note in notes]
    return (*sounds, *[SILENCE] * (VOICES - len(sounds)))


def random_frames(rng, count):
    """Held and changing sounds of every kind, in a range and a density of their own."""
    lowest = rng.choice((LOWEST_NOTE, LOWEST_NOTE, 70, 100))
    highest = rng.choice((min(lowest + 8, HIGHEST_NOTE), HIGHEST_NOTE))
    rests, changes = rng.choice((0, 0, 0.3)), rng.choice((0.2, 1))

    def sound():
        noise = dac_waves.noise_wave(rng.randint(min(lowest, 93), 93))
        wave = rng.choice((0, 31, 63, 95, rng.randrange(96), rng.randrange(96), noise))
        volume = 0 if rng.random() < rests else rng.choice((15, rng.randint(1, 15)))
        return Sound(rng.randint(16 * lowest, 16 * highest), volume, wave)

    frames = [tuple(sound() for _ in range(VOICES))]
    while len(frames) < count:
        frames.append(tuple(sound() if rng.random() < changes else old for old in frames[-1]))
    return frames
