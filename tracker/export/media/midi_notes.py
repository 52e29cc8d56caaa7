"""A track's notes as they sound, frame by frame, for the MIDI export."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tracker.engine.channel import Channel
from tracker.engine.flatten import FlatTrack, Step
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_VOLUME
from tracker.song.model import Instrument, Song


@dataclass
class SoundedNote:
    start: int  # a frame
    instrument: Instrument
    pitch: int
    end: int = 0  # after the last frame on which it sounds, its release included
    peak: int = 0  # its highest level
    top_volume: int = 0
    # From each frame on which the volume column, a volume slide or the release changes it.
    volumes: dict[int, int] = field(default_factory=dict)


def sounded_notes(song: Song, track: FlatTrack, frames: Sequence[int]) -> list[SoundedNote]:
    """Play the track alone, to learn how loud each note gets and when it dies away."""
    notes: list[SoundedNote] = []
    channel, volume = Channel(), MAX_VOLUME
    for row in range(len(frames) - 1):
        for frame in range(frames[row], frames[row + 1]):
            for step in _steps(channel, track.step_at(row) if frame == frames[row] else None):
                channel.play(step, song.instruments)
                volume = volume if step.volume is None else step.volume
                pitch = _new_pitch(step)
                if (step.attack is not None or pitch is not None) and not step.tied:
                    notes.append(SoundedNote(frame, channel.instrument, pitch or 0))
            level = channel.tick()
            if notes:
                _record_frame(notes[-1], frame, level, volume, channel.released)
    return [note for note in notes if note.peak]


def _steps(channel: Channel, new_row: Step | None) -> Iterator[Step]:
    """What a frame plays: what the last row delayed, and then a new row."""
    if channel.later:
        yield channel.take_delayed(at_once=False)
    if new_row is not None:
        while channel.later:
            yield channel.take_delayed(at_once=True)
        yield new_row


def _record_frame(note: SoundedNote, frame: int, level: int, volume: int, released: bool) -> None:
    if released and note.peak:
        volume = min(round(note.top_volume * level / note.peak), note.top_volume)
    else:
        note.peak, note.top_volume = max(note.peak, level), max(note.top_volume, volume)
    if volume != next(reversed(note.volumes.values()), None):
        note.volumes[frame] = volume
    if level:
        note.end = frame + 1


def _new_pitch(step: Step) -> int | None:
    """The note that a row strikes, ties or glides to."""
    if step.note is None and step.slide and LOWEST_NOTE < step.slide.target < HIGHEST_NOTE:
        return step.slide.target
    return step.note
