"""Plays a file's events, keeping apart the tracks and ports that share a channel number."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import mido

from tracker.importers.formats.midi.channel import PEDAL, Key, MidiChannel
from tracker.importers.formats.midi.clock import Clock
from tracker.importers.formats.midi.events import (
    DEVICE_NAME,
    PORT,
    SEQUENCER_DATA,
    SYSEX,
    Event,
    Meta,
)
from tracker.importers.score import check_note_count

MOST_SOURCES_A_CHANNEL = 99  # part numbers have room for these; any more play as the last

_PROGRESS_EVENTS = 20_000
_YAMAHA_PORT = bytes.fromhex("430001")  # sequencer data, before the port's number
# System exclusive messages, after the maker and the device.
_XG_ON, _XG_PART, _XG_PART_MODE = bytes.fromhex("4c00007e00"), bytes.fromhex("4c08"), 0x07
_GS_PART, _GS_DRUM_MAP = bytes.fromhex("421240"), 0x15
_GS_CHANNELS = (10, *range(1, 10), *range(11, 17))  # by the number of the GS part
_NOTES = ("note_on", "note_off")


class Source(NamedTuple):
    """Where a message comes from."""

    channel: int  # from 1
    port: int
    track: int


def perform(
    events: list[Event], clock: Clock, end: float, progress: Callable[[int, int], None] | None
) -> dict[Source, list[Key]]:
    """The keys that each source plays."""
    routed = list(_with_ports(events))
    # On one tick, the sound is set up before the notes, wherever the file has put them.
    routed.sort(key=lambda pair: (pair[0].tick, _is_playing(pair[0].message)))
    rack = _Rack(routed)
    for done, ((tick, track, message), port) in enumerate(routed):
        if progress and not done % _PROGRESS_EVENTS:
            progress(done, len(routed))
        if not isinstance(message, Meta):
            time = clock.seconds(tick)
            for channel in rack.listeners(Source(message.channel + 1, port, track), message):
                channel.play(message, time)
        elif message.kind == SYSEX:
            rack.system_exclusive(message.data[2:], port)
    for channel in rack.channels.values():
        channel.finish(end)
    return {source: channel.played for source, channel in rack.channels.items()}


class _Rack:
    """A MidiChannel for each source of notes.

    A synthesizer would let every track on a channel steer the others. A DAW's tracks each had an
    instrument of their own, so here a track obeys another only in what it never says itself.
    """

    def __init__(self, routed: list[tuple[Event, int]]) -> None:
        self._says: defaultdict[Source, set[object]] = defaultdict(set)
        self._programs: dict[Source, int] = {}
        notes = 0
        for (_, track, message), port in routed:
            if not isinstance(message, Meta):
                source, subject = Source(message.channel + 1, port, track), _subject(message)
                self._says[source].add(subject)
                notes += subject == "note_on"
                if subject == "program_change":
                    self._programs.setdefault(source, message.program)
        check_note_count(notes)
        self.channels: dict[Source, MidiChannel] = {}
        self._own: dict[Source, MidiChannel] = {}
        self._sharing: defaultdict[int, list[Source]] = defaultdict(list)
        for source in sorted(source for source, says in self._says.items() if "note_on" in says):
            sharers = self._sharing[source.channel]
            if len(sharers) < MOST_SOURCES_A_CHANNEL:
                sharers.append(source)
                self.channels[source] = MidiChannel(source.channel)
            self._own[source] = self.channels[sharers[-1]]
        self._ports = {source.port for source in self.channels}
        self._listeners: dict[tuple[Source, object], list[MidiChannel]] = {}

    def listeners(self, source: Source, message: mido.Message) -> list[MidiChannel]:
        own, subject = self._own.get(source), _subject(message)
        if own and (subject == "note_on" or (subject == "note_off" and own.holds(message.note))):
            return [own]
        if subject == "note_off":  # some files end a note in another track than began it
            others = (self.channels[other] for other in self._on_the_wire(source))
            return [channel for channel in others if channel.holds(message.note)][:1]
        if (source, subject) not in self._listeners:
            followers = (s for s in self._on_the_wire(source) if self._obeys(s, source, subject))
            listeners = [own] if own else []
            listeners += (self.channels[s] for s in followers if self.channels[s] is not own)
            self._listeners[source, subject] = listeners
        return self._listeners[source, subject]

    def system_exclusive(self, body: bytes, port: int) -> None:
        if body.startswith(_XG_ON):
            for channel in self.channels.values():
                channel.xg = True
        elif body.startswith(_GS_PART) and len(body) > 5 and body[4] == _GS_DRUM_MAP:
            self._set_drums(Source(_GS_CHANNELS[body[3] & 15], port, 0), bool(body[5]))
        elif body.startswith(_XG_PART) and len(body) > 4 and body[3] == _XG_PART_MODE:
            self._set_drums(Source(body[2] + 1, port, 0), bool(body[4]))

    def _set_drums(self, source: Source, drums: bool) -> None:
        for sharer in self._on_the_wire(source):
            self.channels[sharer].drums = drums

    def _on_the_wire(self, source: Source) -> list[Source]:
        """The sources of notes on this channel and port. A port with no notes reaches them all."""
        everywhere = source.port not in self._ports
        return [s for s in self._sharing[source.channel] if everywhere or s.port == source.port]

    def _obeys(self, listener: Source, sender: Source, subject: object) -> bool:
        if sender not in self._own:
            return True  # a track of nothing but controllers
        program = self._programs.get(sender)
        one_instrument = program is None or self._programs.get(listener, program) == program
        return one_instrument and subject != "pitchwheel" and subject not in self._says[listener]


def _subject(message: mido.Message) -> object:
    """What a message is about: its type, or its controller's number."""
    if message.type == "note_on" and not message.velocity:
        return "note_off"
    return message.control if message.type == "control_change" else message.type


def _is_playing(message: "mido.Message | Meta") -> bool:
    return not isinstance(message, Meta) and (message.type in _NOTES or message.is_cc(PEDAL))


def _with_ports(events: list[Event]) -> Iterator[tuple[Event, int]]:
    """Each event with its port. A track's first port holds from its start."""
    devices: dict[bytes, int] = {}
    numbered = any(isinstance(m, Meta) and m.kind == PORT for _, _, m in events)

    def port_set_by(message: "mido.Message | Meta") -> int | None:
        if not isinstance(message, Meta) or not message.data:
            return None
        if message.kind == DEVICE_NAME and not numbered:
            return devices.setdefault(message.data, len(devices))
        yamaha = message.kind == SEQUENCER_DATA and message.data[:-1] == _YAMAHA_PORT
        return message.data[-1] if message.kind == PORT or yamaha else None

    changes = [port_set_by(event.message) for event in events]
    ports: dict[int, int] = {}
    for event, port in zip(events, changes, strict=True):
        if port is not None:
            ports.setdefault(event.track, port)
    for event, port in zip(events, changes, strict=True):
        if port is not None:
            ports[event.track] = port
        yield event, ports.get(event.track, 0)
