"""The notes that a song plays, worked out by the engine rather than by the importer."""

from typing import NamedTuple

from tracker.engine.flatten import flatten_track
from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import row_frames
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE


class Played(NamedTuple):
    row: int
    start: float
    end: float
    pitch: int | None  # None for a drum
    instrument: str | None  # None for a legato note
    volume: int | None


def played(song, track):
    tune = song.tunes[0]
    times = [frame / FRAME_HZ for frame in row_frames(song, tune)]
    notes = []
    for row, whole in enumerate(flatten_track(song, tune.tracks[track]).steps):
        now = times[row]
        for wait, step in ((0, whole), *whole.later):
            now = min(now + wait / FRAME_HZ, times[row + 1])
            slide = step.slide
            if slide and slide.rate and LOWEST_NOTE < slide.target < HIGHEST_NOTE:
                step = step._replace(note=slide.target)  # a glide
            starts = step.attack is not None or step.note is not None
            if notes and (starts or step.off) and notes[-1].end > now:
                notes[-1] = notes[-1]._replace(end=now)
            if starts:
                end, name = times[-1], None
                if step.attack is not None:
                    sound = song.instruments[step.attack]
                    name = sound.name
                    if sound.volume.loop is None and not sound.volume.steps[-1]:
                        end = min(end, now + len(sound.volume.steps) / FRAME_HZ)
                notes.append(Played(row, now, end, step.note, name, step.volume))
    return notes
