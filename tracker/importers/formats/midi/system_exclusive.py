"""The GM, GM2, GS and XG system exclusive messages that decide which notes are heard."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tracker.importers.formats.midi.general_midi import DRUM_CHANNEL


class Setting(Enum):
    RESET = auto()  # its value is 1 for XG
    MASTER_VOLUME = auto()
    MASTER_SHIFT = auto()
    BANK = auto()
    PROGRAM = auto()
    RECEIVE_CHANNEL = auto()
    DRUMS = auto()
    SHIFT = auto()
    VOLUME = auto()


class Change(NamedTuple):
    channel: int | None  # from 1; None for all
    setting: Setting
    value: int


CHANNELS = range(1, 17)
NO_SHIFT = 64

_END = b"\xf7"
_NON_REAL_TIME, _REAL_TIME, _ROLAND, _YAMAHA = b"\x7e", b"\x7f", b"\x41", b"\x43"
# What follows the maker and the device.
_GM_ON = (b"\x09\x01", b"\x09\x03")
_DEVICE_CONTROLS = {b"\x04\x01": Setting.MASTER_VOLUME, b"\x04\x04": Setting.MASTER_SHIFT}
_GS_DATA, _XG_DATA = b"\x42\x12", b"\x4c"
# By address.
_GS_SYSTEM = {
    0x00_00_7F: Setting.RESET,
    0x40_00_7F: Setting.RESET,
    0x40_00_04: Setting.MASTER_VOLUME,
    0x40_00_05: Setting.MASTER_SHIFT,
}
_XG_SYSTEM = {
    0x7E: Setting.RESET,
    0x7F: Setting.RESET,
    0x04: Setting.MASTER_VOLUME,
    0x06: Setting.MASTER_SHIFT,
}
# The parts, by the first two bytes of the address, and their settings, by the last.
_GS_PARTS = dict(enumerate((10, *range(1, 10), *range(11, 17)), 0x40_10))
_XG_PARTS = dict(enumerate(CHANNELS, 0x08_00))
_GS_PART = {
    0x00: Setting.BANK,
    0x01: Setting.PROGRAM,
    0x02: Setting.RECEIVE_CHANNEL,
    0x15: Setting.DRUMS,
    0x16: Setting.SHIFT,
    0x19: Setting.VOLUME,
}
_XG_PART = {
    0x01: Setting.BANK,
    0x03: Setting.PROGRAM,
    0x04: Setting.RECEIVE_CHANNEL,
    0x07: Setting.DRUMS,
    0x08: Setting.SHIFT,
    0x0B: Setting.VOLUME,
}
_ADDRESS_BYTES, _BLOCK = 3, 0x80


class SoundModule:
    """The 16 parts behind one port. Each receives the channel of its number until told otherwise.

    Where several receive one channel, only one is followed, since the others double it.
    """

    def __init__(self) -> None:
        self._reset()

    def receive(self, data: bytes) -> Iterator[Change]:
        for part, setting, value in _decoded(data.removesuffix(_END)):
            if part is None:
                if setting is Setting.RESET:
                    self._reset()
                yield Change(None, setting, value)
            elif setting is Setting.RECEIVE_CHANNEL:
                before = {channel: self._part_of(channel) for channel in CHANNELS}
                self._channels[part] = value + 1
                for channel, old in before.items():
                    if (new := self._part_of(channel)) and new != old:
                        yield from (Change(channel, *it) for it in self._settings[new].items())
            else:
                self._settings[part][setting] = value
                if self._part_of(self._channels[part]) == part:
                    yield Change(self._channels[part], setting, value)

    def _reset(self) -> None:
        self._channels = {part: part for part in CHANNELS}
        self._settings = {
            part: {Setting.DRUMS: int(part == DRUM_CHANNEL), Setting.SHIFT: NO_SHIFT}
            for part in CHANNELS
        }

    def _part_of(self, channel: int) -> int | None:
        parts = [part for part in CHANNELS if self._channels[part] == channel]
        return channel if channel in parts else min(parts, default=None)


def _decoded(data: bytes) -> Iterator[tuple[int | None, Setting, int]]:
    """Each setting with its part, or None for the whole module. No checksum is checked."""
    maker, body = data[:1], data[2:]
    if maker == _NON_REAL_TIME and body in _GM_ON:
        yield None, Setting.RESET, 0
    elif maker == _REAL_TIME and body[:-2] in _DEVICE_CONTROLS:
        yield None, _DEVICE_CONTROLS[body[:-2]], body[-1] % _BLOCK
    elif maker == _ROLAND and body.startswith(_GS_DATA):
        yield from _written(body[len(_GS_DATA) : -1], xg=False)
    elif maker == _YAMAHA and body.startswith(_XG_DATA) and data[1] >> 4 == 1:  # not a bulk dump
        yield from _written(body[len(_XG_DATA) :], xg=True)


def _written(body: bytes, xg: bool) -> Iterator[tuple[int | None, Setting, int]]:
    """An address, then values for it and those that follow."""
    system, parts, settings = (
        (_XG_SYSTEM, _XG_PARTS, _XG_PART) if xg else (_GS_SYSTEM, _GS_PARTS, _GS_PART)
    )
    values = body[_ADDRESS_BYTES : _ADDRESS_BYTES + _BLOCK]
    for address, value in enumerate(values, int.from_bytes(body[:_ADDRESS_BYTES])):
        block, offset = divmod(address, 0x100)
        if setting := system.get(address):
            yield None, setting, xg if setting is Setting.RESET else value % _BLOCK
        elif block in parts and offset in settings:
            yield parts[block], settings[offset], value % _BLOCK
