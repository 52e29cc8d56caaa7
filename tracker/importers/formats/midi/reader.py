"""Standard MIDI files as timed notes, a part for each channel."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from math import ceil

import mido

from tracker.engine.timing import clock_text
from tracker.errors import TrackerError, option
from tracker.importers.formats.midi import events as midi_file
from tracker.importers.formats.midi.channel import MidiChannel
from tracker.importers.formats.midi.events import SYSEX, Event, Meta
from tracker.importers.score import SEQUENCED, Part, ReadOptions, Score, check_note_count
from tracker.song.limits import MAX_SECONDS, MAX_TRACK_ROWS

_TEXT, _COPYRIGHT, _TRACK_NAME, _MARKER, _TEMPO, _TIME_SIGNATURE = 1, 2, 3, 6, 0x51, 0x58
_DEFAULT_BEAT = 0.5  # seconds: 120 BPM
_DRUM_CHANNEL = 9
_LOOP_CONTROL = 111  # marks the loop point in many games' files
_LONGEST_FINAL_SILENCE = 10
_XG_ON = bytes.fromhex("4c00007e00")
_GS_PART = bytes.fromhex("421240")
_GS_DRUM_MAP = 0x15
_GS_CHANNELS = (9, *range(9), *range(10, 16))
_MOST_WARNINGS = 5


def recognises(data: bytes) -> bool:
    return midi_file.header_position(data) >= 0


def read(
    data: bytes, options: ReadOptions, progress: Callable[[int, int], None] | None = None
) -> Score:
    file = midi_file.parse(data)
    clock = _Clock(file)
    events = file.events
    end = clock.seconds(events[-1].tick) if events else 0
    if options.seconds is not None and end > options.seconds:
        end = options.seconds
        events = [event for event in events if clock.seconds(event.tick) < end]
    _check_note_count(events)
    channels = _perform(events, clock, end, progress)
    warnings = file.warnings[:_MOST_WARNINGS]
    last_sound = max((note.end for channel in channels for note in channel.notes), default=0)
    if end > last_sound + _LONGEST_FINAL_SILENCE:
        warnings.append(f"{clock_text(end - last_sound)} of silence at the end was left out")
        end = last_sound
    if end > MAX_SECONDS:
        raise TrackerError(
            f"the music lasts {clock_text(end)}; the limit is {clock_text(MAX_SECONDS)}."
            f" Import the start of it with {option('seconds')}"
        )
    beats = ceil(clock.tick(end) / clock.ticks_a_beat)
    if beats > MAX_TRACK_ROWS:
        raise TrackerError(f"the music has {beats:,} beats; the limit is {MAX_TRACK_ROWS:,}")
    bars, beats_a_bar = _bar_lines(events, clock.ticks_a_beat, beats)
    names = {event.track: text for event, text in reversed(_texts(events, _TRACK_NAME))}
    loop = _loop_tick(events)
    return Score(
        "MIDI",
        _title(events, channels, names),
        next((text for _, text in _texts(events, _COPYRIGHT)), ""),
        tuple(
            _part(number, channel, names)
            for number, channel in enumerate(channels, 1)
            if channel.notes
        ),
        end,
        tuple(clock.seconds(beat * clock.ticks_a_beat) for beat in range(beats + 1)),
        beats_a_bar,
        loop_start=None if loop is None else clock.seconds(loop),
        warnings=tuple(warnings),
        bars=tuple(clock.seconds(beat * clock.ticks_a_beat) for beat in bars),
        tempo_changes=clock.changes(end),
        traits=SEQUENCED,
    )


class _Clock:
    """The tempo map."""

    def __init__(self, file: midi_file.MidiFile) -> None:
        self.ticks_a_beat: float = file.division
        tempi = {0: _DEFAULT_BEAT}
        if file.division & 0x8000:  # SMPTE: frames a second and ticks a frame, whatever the tempo
            frames = 256 - (file.division >> 8)
            self.ticks_a_beat = (29.97 if frames == 29 else frames) * (file.division & 0xFF) / 2
        else:
            for event, data in _metas(file.events, _TEMPO):
                if len(data) >= 3 and any(data[:3]):
                    tempi[event.tick] = int.from_bytes(data[:3]) / 1e6
        self._ticks = list(tempi)
        self._tick_seconds = [beat / self.ticks_a_beat for beat in tempi.values()]
        self._times = [0.0]
        for (start, stop), length in zip(pairwise(tempi), self._tick_seconds, strict=False):
            self._times.append(self._times[-1] + (stop - start) * length)

    def seconds(self, tick: float) -> float:
        span = bisect_right(self._ticks, tick) - 1
        return self._times[span] + (tick - self._ticks[span]) * self._tick_seconds[span]

    def tick(self, seconds: float) -> float:
        span = bisect_right(self._times, seconds) - 1
        return self._ticks[span] + (seconds - self._times[span]) / self._tick_seconds[span]

    def changes(self, end: float) -> tuple[tuple[float, float], ...]:
        marks = zip(self._ticks, self._times, strict=True)
        return tuple((tick / self.ticks_a_beat, time) for tick, time in marks if time < end)


def _check_note_count(events: list[Event]) -> None:
    messages = (event.message for event in events if not isinstance(event.message, Meta))
    check_note_count(sum(each.type == "note_on" and each.velocity > 0 for each in messages))


def _perform(
    events: list[Event], clock: _Clock, end: float, progress: Callable[[int, int], None] | None
) -> list[MidiChannel]:
    channels = [MidiChannel(drums=number == _DRUM_CHANNEL) for number in range(16)]
    for done, (tick, track, message) in enumerate(events):
        if progress and not done % 20_000:
            progress(done, len(events))
        if not isinstance(message, Meta):
            channels[message.channel].play(message, clock.seconds(tick), track)
        elif message.kind == SYSEX:
            body = message.data[2:]
            if body.startswith(_XG_ON):
                for channel in channels:
                    channel.xg = True
            elif body.startswith(_GS_PART) and len(body) > 5 and body[4] == _GS_DRUM_MAP:
                channels[_GS_CHANNELS[body[3] & 15]].drums = bool(body[5])
    for channel in channels:
        channel.finish(end)
    return channels


def _part(number: int, channel: MidiChannel, names: dict[int, str]) -> Part:
    sound = channel.sounds.most_common(1)[0][0]
    name = names.get(channel.tracks.most_common(1)[0][0], "")
    notes = sorted(channel.notes, key=lambda note: (note.start, note.pitch))
    return Part(number, f"{name} ({sound})" if name else sound, tuple(notes))


def _title(events: list[Event], channels: list[MidiChannel], names: dict[int, str]) -> str:
    """Takes the title out of `names` when the first track's name is one."""
    karaoke = [text[2:] for _, text in _texts(events, _TEXT) if text.startswith("@T")]
    playing = {track for channel in channels for track in channel.tracks}
    title = names.pop(0, "") if 0 not in playing or playing == {0} else ""
    return karaoke[0] if karaoke else title


def _bar_lines(events: list[Event], ticks_a_beat: float, beats: int) -> tuple[list[float], int]:
    """The beat on which each bar starts, and the beats in the commonest bar."""
    signatures = {0.0: 4.0}
    for event, data in _metas(events, _TIME_SIGNATURE):
        if len(data) >= 2 and data[1] <= 5 and (length := data[0] * 4 / 2 ** data[1]) >= 0.5:
            signatures[event.tick / ticks_a_beat] = length
    lines: list[float] = []
    shares: Counter[float] = Counter()
    for start, stop in pairwise([*signatures, beats]):
        length, span = signatures[start], min(stop, beats) - start
        shares[length] += ceil(span)
        lines += [start + bar * length for bar in range(ceil(span / length))]
    usual = shares.most_common(1)[0][0]
    while usual % 1 or usual < 2:  # 7/8 and the like count two bars as one
        usual *= 2
    return lines, int(usual) if usual <= 16 else 4


def _loop_tick(events: list[Event]) -> int | None:
    for event, text in _texts(events, _MARKER):
        if "".join(filter(str.isalpha, text)).lower() in ("loop", "loopstart"):
            return event.tick
    marks = {
        tick
        for tick, _, message in events
        if isinstance(message, mido.Message) and message.is_cc(_LOOP_CONTROL)
    }
    return marks.pop() if len(marks) == 1 else None


def _metas(events: list[Event], kind: int) -> list[tuple[Event, bytes]]:
    return [
        (event, event.message.data)
        for event in events
        if isinstance(event.message, Meta) and event.message.kind == kind
    ]


def _texts(events: list[Event], kind: int) -> list[tuple[Event, str]]:
    texts = ((event, data.decode("latin-1").strip("\0 ")) for event, data in _metas(events, kind))
    return [(event, text) for event, text in texts if text]
