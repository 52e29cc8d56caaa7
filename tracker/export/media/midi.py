"""A tune as a Standard MIDI File: lead on channel 1, bass on 2, drums on 10.

Rows fall on the beat grid and the tempo follows the speed, so that a note is never as much as a
frame away from its time on the TVC.
"""

import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import mido

from tracker.engine.channel import Channel
from tracker.engine.flatten import FlatTrack, Step, flatten_track
from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import TICKS_A_FRAME, row_frames, speed_ticks
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_VOLUME
from tracker.song.model import FixedNote, Instrument, Song, Tune
from tracker.song.notes import clamp_note

_DRUM_CHANNEL = 9
_PARTS = (("Lead", 80), ("Bass", 38))  # General MIDI's square lead and synth bass
_MIN_TICKS_A_BEAT = 480
_SLOWEST_TEMPO = 0xFFFFFF  # microseconds a beat

_KICK, _SNARE, _CLOSED_HAT, _LOW_TOM, _CRASH, _HIGH_TOM, _WOOD_BLOCK = 36, 38, 42, 45, 49, 50, 76
_DRUM_WORDS = {
    "kick": _KICK,
    "bass": _KICK,
    "snare": _SNARE,
    "clap": 39,
    "open": 46,
    "hat": _CLOSED_HAT,
    "ride": 51,
    "crash": _CRASH,
    "cymbal": _CRASH,
    "cowbell": 56,
}

_Event = tuple[int, mido.Message]  # with its tick


@dataclass
class _Note:
    row: int
    instrument: Instrument
    pitch: int
    peak: int = 0
    end_frame: int = 0  # after the last on which it sounds


def drum_key(drum: Instrument) -> int:
    """The General MIDI key nearest to a drum, by its name or else by its sound."""
    for word, key in _DRUM_WORDS.items():
        if word in drum.name.lower():
            return key
    steps = [step for step in drum.arpeggio.steps if isinstance(step, FixedNote)]
    lowest = min(step.note for step in steps)
    if any(step.noise for step in steps):
        if lowest < 84:
            return _SNARE
        return _CRASH if len(drum.volume.steps) > 10 else _CLOSED_HAT
    for below, key in ((45, _KICK), (55, _LOW_TOM), (72, _HIGH_TOM)):
        if lowest < below:
            return key
    return _WOOD_BLOCK


def _new_pitch(step: Step) -> int | None:
    """The note that a row strikes, ties or glides to."""
    if step.note is None and step.slide and LOWEST_NOTE < step.slide.target < HIGHEST_NOTE:
        return step.slide.target
    return step.note


def _key(note: _Note) -> int:
    if note.instrument.is_drum:
        return drum_key(note.instrument)
    arpeggio = note.instrument.arpeggio
    held = arpeggio.steps[arpeggio.restart] if arpeggio.steps else 0
    return clamp_note(note.pitch + held) if isinstance(held, int) else note.pitch


def _notes(song: Song, track: FlatTrack, frames: Sequence[int]) -> list[_Note]:
    """Play the track alone, to learn how loud each note gets and when it dies away."""
    notes: list[_Note] = []
    channel = Channel()
    for row in range(len(frames) - 1):
        step = track.step_at(row)
        channel.play(step, song.instruments)
        pitch = _new_pitch(step)
        if step.attack is not None or pitch is not None:
            notes.append(_Note(row, channel.instrument, pitch or 0))
        for frame in range(frames[row], frames[row + 1]):
            if level := channel.tick():
                notes[-1].peak = max(notes[-1].peak, level)
                notes[-1].end_frame = frame + 1
    return [note for note in notes if note.peak]


def _note_events(
    notes: Iterable[_Note], channel: int, frames: Sequence[int], row_ticks: int
) -> Iterator[_Event]:
    struck_next: dict[int, int] = {}  # both tracks may play the same drum, but a key sounds once
    for note in sorted(notes, key=lambda note: (note.row, note.peak), reverse=True):
        key, velocity = _key(note), round(127 * note.peak / MAX_VOLUME)
        row = bisect_right(frames, note.end_frame - 1) - 1
        part = (note.end_frame - frames[row]) / (frames[row + 1] - frames[row])
        start, end = note.row * row_ticks, row * row_ticks + max(1, round(part * row_ticks))
        end = min(end, struck_next.get(key, end))
        struck_next[key] = start
        if start < end:
            yield start, mido.Message("note_on", channel=channel, note=key, velocity=velocity)
            yield end, mido.Message("note_off", channel=channel, note=key)


def _row_lengths(tune: Tune, tracks: Sequence[FlatTrack], rows: int) -> dict[int, float]:
    """Microseconds a row, from each row that sets the speed. The lead's command wins."""
    speeds = {0: tune.speed}
    for track in reversed(tracks):
        speeds |= {row: speed for row in range(rows) if (speed := track.step_at(row).speed)}
    return {row: 1e6 * speed_ticks(s) / TICKS_A_FRAME / FRAME_HZ for row, s in speeds.items()}


def _time_signature(bar: int, beat: int) -> Iterator[_Event]:
    for denominator in (4, 8, 16, 32):
        numerator, rest = divmod(bar * denominator, beat * 4)
        if not rest and numerator < 256:
            yield (
                0,
                mido.MetaMessage("time_signature", numerator=numerator, denominator=denominator),
            )
            return


def _markers(tracks: Sequence[FlatTrack], rows: int, row_ticks: int) -> Iterator[_Event]:
    for (name, _), track in zip(_PARTS, tracks, strict=True):
        if track.loop is not None:
            yield track.loop * row_ticks, mido.MetaMessage("marker", text=f"{name} loop")
        for row in range(rows):
            if (cue := track.step_at(row).cue) is not None:
                yield row * row_ticks, mido.MetaMessage("cue_marker", text=str(cue))


def _track(name: str, events: Iterable[_Event], end: int) -> mido.MidiTrack:
    track, now = mido.MidiTrack([mido.MetaMessage("track_name", name=name)]), 0
    for tick, message in sorted(events, key=lambda event: (event[0], event[1].type == "note_on")):
        message.time, now = tick - now, tick
        track.append(message)
    track.append(mido.MetaMessage("end_of_track", time=end - now))
    return track


def midi_file(song: Song, number: int = 0) -> bytes:
    """One pass of a tune."""
    tune = song.tunes[number]
    tracks = [flatten_track(song, track) for track in tune.tracks]
    frames = row_frames(song, tune)
    rows = len(frames) - 1
    lengths = _row_lengths(tune, tracks, rows)
    beat = min(tune.beat, int(_SLOWEST_TEMPO / max(lengths.values())))
    row_ticks = -(-_MIN_TICKS_A_BEAT // beat)
    end = rows * row_ticks

    conductor = [*_time_signature(tune.bar, beat), *_markers(tracks, rows, row_ticks)]
    for row, length in lengths.items():
        conductor.append(
            (row * row_ticks, mido.MetaMessage("set_tempo", tempo=round(length * beat)))
        )
    if song.author:
        conductor.append((0, mido.MetaMessage("text", text=song.author)))
    title = f"{song.title}: {tune.name}" if len(song.tunes) > 1 else song.title
    file = mido.MidiFile(ticks_per_beat=row_ticks * beat, charset="utf-8")
    file.tracks.append(_track(title, conductor, end))

    drums: list[_Note] = []
    for channel, (name, program) in enumerate(_PARTS):
        notes = _notes(song, tracks[channel], frames)
        drums += (note for note in notes if note.instrument.is_drum)
        pitched = (note for note in notes if not note.instrument.is_drum)
        events = [(0, mido.Message("program_change", channel=channel, program=program))]
        events += _note_events(pitched, channel, frames, row_ticks)
        file.tracks.append(_track(name, events, end))
    if drums:
        hits = _note_events(drums, _DRUM_CHANNEL, frames, row_ticks)
        file.tracks.append(_track("Drums", hits, end))
    output = io.BytesIO()
    file.save(file=output)
    return output.getvalue()
