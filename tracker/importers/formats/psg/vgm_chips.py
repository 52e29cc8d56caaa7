"""The chips of a VGM file: which of its commands and header fields belong to each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Bools, Floats
from tracker.importers.chiplog.level_log import Voice
from tracker.importers.formats.psg import ay8910, sn76489
from tracker.importers.formats.psg.register_writes import SAMPLE_WRITES, Calls, Writes, check_clock
from tracker.importers.formats.psg.vgm_file import Commands, VgmFile


class _Kind(NamedTuple):
    name: str
    number: int  # its place among the header's chips
    clock_at: int
    codes: tuple[int, int]  # the commands that write to the first chip and to the second
    divider: int = 1  # from its clock to that of the AY in it


_SN = _Kind("SN76489", 0, 0x0C, (0x50, 0x30))
_AY = _Kind("AY", 18, 0x74, (0xA0, 0xA0))
_KINDS = (
    _SN,
    _AY,
    _Kind("YM2203", 6, 0x44, (0x55, 0xA5), 2),
    _Kind("YM2608", 7, 0x48, (0x56, 0xA6), 4),
    _Kind("YM2610", 8, 0x4C, (0x58, 0xA8), 4),
)
_NOISE_BITS, _SN_FLAGS, _AY_TYPE, _AY_FLAGS, _EXTRA_HEADER = 0x2A, 0x2B, 0x78, 0x79, 0xBC
_ZERO_IS_LONGEST, _NO_DIVIDER, _HALF_CLOCK, _AY8930 = 0x01, 0x08, 0x10, 3
_CLOCK_BITS, _T6W28, _SECOND_AY = 0x3FFFFFFF, 0x80000000, 0x80
_KEY_ON, _DIVIDE_BY_6, _DIVIDE_BY_3, _DIVIDE_BY_2 = 0x28, 0x2D, 0x2E, 0x2F  # FM registers
_FM_NAMES = (  # a dash is a command that also reaches an AY
    "YM2413 YM2612 YM2612 YM2151 - - YM2608 - YM2610 YM3812 YM3526 Y8950 YMZ280B YMF262 YMF262"
)
_OTHERS = {
    first + offset: name.replace("_", " ")
    for first, names in {
        0x40: "Mikey",
        0x51: _FM_NAMES,
        0xA1: _FM_NAMES,
        0xB0: "RF5C68 RF5C164 32X_PWM Game_Boy_DMG NES_APU MultiPCM uPD7759 OKIM6258 OKIM6295"
        " HuC6280 K053260 POKEY WonderSwan SAA1099 ES5506 GA20",
        0xC0: "Sega_PCM RF5C68 RF5C164 MultiPCM QSound SCSP WonderSwan Virtual_Boy_VSU X1-010",
        0xD0: "YMF278B YMF271 Konami_SCC K054539 C140 ES5503 ES5506",
        0xE1: "C352",
    }.items()
    for offset, name in enumerate(names.split())
    if name != "-"
}


class Chip(NamedTuple):
    kind: _Kind
    second: bool
    own: Bools  # which commands are its writes

    @property
    def name(self) -> str:
        return self.kind.name + " 2" * self.second


def readable_chips(file: VgmFile, commands: Commands) -> list[Chip]:
    return [chip for chip in _chips(file, commands) if not _is_expanded(file, commands, chip)]


def other_chips(file: VgmFile, commands: Commands) -> list[str]:
    """The names of what the file plays and we cannot read."""
    names = [_OTHERS[code] for code in np.unique(commands.codes).tolist() if code in _OTHERS]
    for chip in _chips(file, commands):
        if _is_expanded(file, commands, chip):
            names.append("AY8930 in its expanded mode")
        keys = commands.second[
            np.isin(commands.codes, chip.kind.codes) & (commands.first == _KEY_ON)
        ]
        if chip.kind.divider > 1 and (keys >> 4).any():
            names.append(chip.kind.name)
    with_ay = {kind.name for kind in _KINDS}
    return [f"{it}'s FM and samples" if it in with_ay else it for it in dict.fromkeys(names)]


def chip_voices(
    file: VgmFile, commands: Commands, chips: list[Chip], calls: Calls, times: Floats
) -> tuple[list[Voice], bool]:
    """Four voices for each chip, given each command's call; and whether any plays samples."""
    count, voices, sampled = len(times) - 1, [], 0
    for chip in chips:
        clock_hz = _clock(file, commands, chip)
        check_clock(chip.name, clock_hz)
        if chip.kind is _SN:
            writes = sn76489.decode(calls[chip.own], commands.first[chip.own])
            zero_period = 0x400 if file.field(_SN_FLAGS, 1) & _ZERO_IS_LONGEST else 1
            variant = sn76489.Variant(clock_hz, file.field(_NOISE_BITS, 1) or 16, zero_period)
            own = sn76489.voices(writes, count, variant)
            level_writes = writes.per_call(count, *sn76489.ATTENUATORS)
        else:
            writes = Writes(
                calls[chip.own], commands.first[chip.own] & np.uint8(15), commands.second[chip.own]
            )
            table = writes.table(count, bytes(ay8910.REGISTERS))
            own = ay8910.voices(table, writes.per_call(count, ay8910.SHAPE) > 0, times, clock_hz)
            level_writes = writes.per_call(count, *ay8910.LEVELS)
        sampled += int((level_writes[1:] >= SAMPLE_WRITES).sum())
        prefix = f"{chip.name} " if len(chips) > 1 else ""
        voices += [voice._replace(name=prefix + voice.name) for voice in own]
    if file.field(_SN.clock_at) & _T6W28 and [chip.kind for chip in chips] == [_SN, _SN]:
        # One chip with two ports: the first sets the tones and the second the noise.
        voices = [*voices[:3], voices[7]]
    return voices, sampled > 1


def _chips(file: VgmFile, commands: Commands) -> Iterator[Chip]:
    for kind in _KINDS:
        for second, code in enumerate(kind.codes if file.field(kind.clock_at) else ()):
            own = commands.codes == code
            if kind is not _SN:
                own &= commands.first & 0xF0 == (_SECOND_AY if second and kind is _AY else 0)
            if own.any() or (kind.divider > 1 and (commands.codes == code).any()):
                yield Chip(kind, bool(second), own)


def _is_expanded(file: VgmFile, commands: Commands, chip: Chip) -> bool:
    if chip.kind is not _AY or file.field(_AY_TYPE, 1) != _AY8930:
        return False
    shapes = commands.second[chip.own & (commands.first & 15 == ay8910.SHAPE)]
    return bool((shapes >> 5 == 0b101).any())


def _clock(file: VgmFile, commands: Commands, chip: Chip) -> float:
    kind = chip.kind
    clock_hz = (
        (chip.second and _second_clock(file, kind)) or file.field(kind.clock_at)
    ) & _CLOCK_BITS
    if kind is _SN:
        return clock_hz * (8 if file.field(_SN_FLAGS, 1) & _NO_DIVIDER else 1)
    if kind is _AY:
        return clock_hz / (2 if file.field(_AY_FLAGS, 1) & _HALF_CLOCK else 1)
    # Writing to one of three addresses sets an FM chip's prescaler.
    written = commands.first[commands.codes == kind.codes[chip.second]]
    slow, middle = True, False
    for register in written[(written >= _DIVIDE_BY_6) & (written <= _DIVIDE_BY_2)].tolist():
        slow = register == _DIVIDE_BY_6 or (slow and register != _DIVIDE_BY_2)
        middle = register == _DIVIDE_BY_3 or (middle and register != _DIVIDE_BY_2)
    return clock_hz / kind.divider * (4 if not slow else 2 if middle else 1)


def _second_clock(file: VgmFile, kind: _Kind) -> int:
    """The extra header may list clocks for second chips: a count, then a chip and a clock each."""
    extra = _EXTRA_HEADER + file.field(_EXTRA_HEADER)
    if extra == _EXTRA_HEADER or file.field(extra) < 8 or not file.field(extra + 4):
        return 0
    table = extra + 4 + file.field(extra + 4)
    entries = range(table + 1, table + 1 + 5 * file.field(table, 1), 5)
    return next((file.field(at + 1) for at in entries if file.field(at, 1) == kind.number), 0)
