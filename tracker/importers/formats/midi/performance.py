"""Plays a file's events, keeping apart the tracks and ports that share a channel number."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import mido

from tracker.importers.formats.midi.events import (
    DEVICE_NAME,
    PORT,
    SEQUENCER_DATA,
    SYSEX,
    Event,
    Meta,
)
from tracker.importers.formats.midi.midi_channel import BANK, PEDAL, SOSTENUTO, Key, MidiChannel
from tracker.importers.formats.midi.system_exclusive import CHANNELS, SoundModule
from tracker.importers.formats.midi.tempo_map import TempoMap
from tracker.importers.score import check_limits
from tracker.system.progress import Progress

MOST_SENDERS_A_CHANNEL = 99  # part numbers have room for these; any more play as the last

_PROGRESS_EVENTS = 20_000
_YAMAHA_PORT = bytes.fromhex("430001")  # sequencer data, before the port's number
_NOTES = ("note_on", "note_off")


class Sender(NamedTuple):
    """The channel, port and track that a message comes from."""

    channel: int  # from 1
    port: int
    track: int


def perform(
    events: list[Event], clock: TempoMap, end: float, progress: Progress | None
) -> dict[Sender, list[Key]]:
    """The keys that each sender plays."""
    routed = list(_with_ports(events))
    # On one tick, the sound is set up before the notes, wherever the file has put them.
    routed.sort(key=lambda pair: (pair[0].tick, _order_in_tick(pair[0].message)))
    router = _Router(routed)
    for done, ((tick, track, message), port) in enumerate(routed):
        if progress and not done % _PROGRESS_EVENTS:
            progress(done, len(routed))
        if not isinstance(message, Meta):
            time = clock.seconds(tick)
            for channel in router.listeners(Sender(message.channel + 1, port, track), message):
                channel.play(message, time)
        elif message.kind == SYSEX:
            router.system_exclusive(message.data, port, clock.seconds(tick))
    for channel in router.channels.values():
        channel.finish(end)
    return {sender: channel.played for sender, channel in router.channels.items()}


class _Router:
    """A MidiChannel for each sender of notes.

    A synthesizer would let every track on a channel control the others. A DAW's tracks each had
    their own instrument, so here a track follows only kinds of message that it never sends itself.
    """

    def __init__(self, routed: list[tuple[Event, int]]) -> None:
        self._kinds_sent: defaultdict[Sender, set[object]] = defaultdict(set)
        self._programs: dict[Sender, int] = {}
        notes = 0
        for (_, track, message), port in routed:
            if not isinstance(message, Meta):
                sender, kind = Sender(message.channel + 1, port, track), _message_kind(message)
                self._kinds_sent[sender].add(kind)
                notes += kind == "note_on"
                if kind == "program_change":
                    self._programs.setdefault(sender, message.program)
        check_limits(notes)
        self.channels: dict[Sender, MidiChannel] = {}
        self._own: dict[Sender, MidiChannel] = {}
        self._by_channel: defaultdict[int, list[Sender]] = defaultdict(list)
        for sender in sorted(
            sender for sender, kinds in self._kinds_sent.items() if "note_on" in kinds
        ):
            sharers = self._by_channel[sender.channel]
            if len(sharers) < MOST_SENDERS_A_CHANNEL:
                sharers.append(sender)
                self.channels[sender] = MidiChannel(sender.channel)
            self._own[sender] = self.channels[sharers[-1]]
        self._ports = {sender.port for sender in self.channels}
        self._listeners: dict[tuple[Sender, object], list[MidiChannel]] = {}
        self._modules: defaultdict[int, SoundModule] = defaultdict(SoundModule)

    def listeners(self, sender: Sender, message: mido.Message) -> list[MidiChannel]:
        own, kind = self._own.get(sender), _message_kind(message)
        if own and (kind == "note_on" or (kind == "note_off" and own.holds(message.note))):
            return [own]
        if kind == "note_off":  # some files end a note in another track than began it
            others = (self.channels[other] for other in self._on_same_channel(sender))
            return [channel for channel in others if channel.holds(message.note)][:1]
        if (sender, kind) not in self._listeners:
            followers = (s for s in self._on_same_channel(sender) if self._follows(s, sender, kind))
            listeners = [own] if own else []
            listeners += (self.channels[s] for s in followers if self.channels[s] is not own)
            self._listeners[sender, kind] = listeners
        return self._listeners[sender, kind]

    def system_exclusive(self, data: bytes, port: int, time: float) -> None:
        for channel, setting, value in self._modules[port].receive(data):
            for number in CHANNELS if channel is None else [channel]:
                for sender in self._on_same_channel(Sender(number, port, 0)):
                    self.channels[sender].change(setting, value, time)

    def _on_same_channel(self, sender: Sender) -> list[Sender]:
        """The senders of notes on this channel and port. A port with no notes reaches them all."""
        everywhere = sender.port not in self._ports
        return [s for s in self._by_channel[sender.channel] if everywhere or s.port == sender.port]

    def _follows(self, listener: Sender, other: Sender, kind: object) -> bool:
        if other not in self._own:
            return True  # a track of nothing but controllers
        program = self._programs.get(other)
        one_instrument = program is None or self._programs.get(listener, program) == program
        return one_instrument and kind != "pitchwheel" and kind not in self._kinds_sent[listener]


def _message_kind(message: mido.Message) -> object:
    """Its type, or its controller's number."""
    if message.type == "note_on" and not message.velocity:
        return "note_off"
    return message.control if message.type == "control_change" else message.type


def _order_in_tick(message: "mido.Message | Meta") -> int:
    """Resets come first, then banks, then programs and the like, and then keys and pedals."""
    if isinstance(message, Meta):
        return 0
    if message.type == "control_change":
        return {BANK: 1, PEDAL: 3, SOSTENUTO: 3}.get(message.control, 2)
    return 3 if message.type in _NOTES else 2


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
