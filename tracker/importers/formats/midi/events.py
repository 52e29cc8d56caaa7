"""The events of a MIDI file.

mido decodes the channel messages. The chunks and events are told apart here, because mido's own
file reader refuses or misreads many files that every sequencer plays.
"""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import mido

from tracker.system.errors import TrackerError

MAX_MIDI_BYTES = 4_000_000
# The kinds of Meta.
TEXT, COPYRIGHT, TRACK_NAME, INSTRUMENT_NAME, MARKER, CUE, DEVICE_NAME = 1, 2, 3, 4, 6, 7, 9
PORT, END_OF_TRACK, TEMPO, TIME_SIGNATURE, SEQUENCER_DATA = 0x21, 0x2F, 0x51, 0x58, 0x7F
SYSEX = 0xF0
SMPTE = 0x8000  # the bit of the division that makes ticks parts of a second

_META = 0xFF
_ESCAPE = 0xF7
_STATUS_BIT = 0x80
_ONE_DATA_BYTE = range(0xC0, 0xE0)  # the statuses of program change and channel pressure
_SYSTEM_DATA_BYTES = {0xF1: 1, 0xF2: 2, 0xF3: 1, 0xF5: 1}
_HEADER_BYTES, _CHUNK_HEADER_BYTES = 14, 8
_SEQUENTIAL_TRACKS = 2  # the file type whose tracks are separate pieces, played in turn
_LONGEST_WRAPPER = 256  # RMID and MacBinary put a short header before the file proper


class Meta(NamedTuple):
    kind: int  # the meta event's type, or SYSEX
    data: bytes


class Event(NamedTuple):
    tick: int
    track: int
    message: "mido.Message | Meta"


@dataclass
class MidiFile:
    division: int
    events: list[Event] = field(default_factory=list)  # by tick
    warnings: list[str] = field(default_factory=list)


def header_position(data: bytes) -> int:
    """Where the MIDI header starts, or -1."""
    return 0 if data.startswith(b"MThd") else data.find(b"MThd\0\0\0\6", 0, _LONGEST_WRAPPER)


def parse(data: bytes) -> MidiFile:
    if len(data) > MAX_MIDI_BYTES:
        raise TrackerError(f"the MIDI file is larger than the limit of {MAX_MIDI_BYTES:,} bytes")
    start = header_position(data)
    if start < 0 or len(data) < start + _HEADER_BYTES:
        raise TrackerError("the MIDI header is cut short")
    file_type, track_count, division = struct.unpack_from(">HHH", data, start + _CHUNK_HEADER_BYTES)
    if not (division & 0xFF if division & SMPTE else division):
        raise TrackerError("the MIDI header gives a time division of 0")
    file = MidiFile(division)
    for track, (offset, chunk) in enumerate(_track_chunks(data, start, track_count)):
        tick = file.events[-1].tick if file_type == _SEQUENTIAL_TRACKS and file.events else 0
        try:
            for delta, message in _messages(chunk):
                tick += delta
                file.events.append(Event(tick, track, message))
        except _DamageError as damage:
            file.warnings.append(
                f"track {track + 1} is damaged or cut off at byte {offset + damage.args[0]:,};"
                " it was read up to there"
            )
    file.events.sort(key=lambda event: event.tick)
    return file


def metas(events: Iterable[Event], *kinds: int) -> list[tuple[Event, bytes]]:
    """The meta events of these kinds, each with its data."""
    return [
        (event, event.message.data)
        for event in events
        if isinstance(event.message, Meta) and event.message.kind in kinds
    ]


class _DamageError(Exception):
    """Carries the place in the track."""


def _track_chunks(data: bytes, position: int, track_count: int) -> Iterator[tuple[int, bytes]]:
    tracks = 0
    while position + _CHUNK_HEADER_BYTES <= len(data):
        name, size = struct.unpack_from(">4sL", data, position)
        body = position + _CHUNK_HEADER_BYTES
        end = body + size
        if name == b"MThd" and tracks:
            return  # a second file, joined on
        if not (data[end : end + 4].isalpha() or end == len(data)):
            # The size is wrong or padding follows, so go by where the next track starts.
            following = data.find(b"MTrk", body)
            end = len(data) if following < 0 else following
        if name == b"MTrk":
            tracks += 1
            yield body, data[body:end]
        elif tracks >= track_count > 0:
            return
        position = end


def _messages(chunk: bytes) -> Iterator[tuple[int, "mido.Message | Meta"]]:
    position = running_status = waited = 0
    while position < len(chunk):
        start = position
        try:
            delta, position = _number(chunk, position)
            waited += delta
            status = chunk[position]
            if status < _STATUS_BIT:
                status = running_status
            else:
                position += 1
            if status == _META and chunk[position] == END_OF_TRACK:
                yield waited, Meta(END_OF_TRACK, b"")
                return
            if status in (_META, SYSEX, _ESCAPE):
                kind = chunk[position] if status == _META else SYSEX
                size, position = _number(chunk, position + (status == _META))
                message = Meta(kind, chunk[position : position + size])
            elif status > SYSEX:
                position += _SYSTEM_DATA_BYTES.get(status, 0)
                continue
            elif status:
                running_status, size = status, 1 if status in _ONE_DATA_BYTE else 2
                message = _channel_message(status, chunk[position], chunk[position + size - 1])
            else:
                raise _DamageError(start)
        except IndexError:
            raise _DamageError(start) from None
        position += size
        if position > len(chunk):
            raise _DamageError(start)
        yield waited, message
        waited = 0


def _number(chunk: bytes, position: int) -> tuple[int, int]:
    """A variable-length number, and the position after it."""
    value = 0
    for place in range(position, position + 4):
        value = value << 7 | chunk[place] & 0x7F
        if chunk[place] < 0x80:
            return value, place + 1
    raise _DamageError(position)


@lru_cache(maxsize=1 << 15)
def _channel_message(status: int, first: int, last: int) -> mido.Message:
    data = (first,) if status in _ONE_DATA_BYTE else (first, last)
    return mido.Message.from_bytes([status, *(min(byte, 127) for byte in data)])
