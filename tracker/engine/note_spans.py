"""From when to when each note of a track can be heard, worked out without playing its frames."""

from collections import abc
from dataclasses import dataclass
from math import inf

from tracker.engine.flatten import EMPTY_STEP, Step
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Sequence, Song


@dataclass
class NoteSpan:
    row: int
    next_row: int  # that of the track's next note
    end: float  # the frame from which it is silent; infinite if nothing ends it
    peak: int  # its highest level


def note_spans(
    song: Song, steps: abc.Sequence[Step], starts: abc.Sequence[float]
) -> list[NoteSpan]:
    """`starts` has each row's frame, and then the end. Legato and retriggers prolong a note."""
    notes: list[NoteSpan] = []
    release, envelope_end, silenced = Sequence[int](), 0.0, inf
    for row, step in enumerate(steps):
        frame = starts[row]
        for delay, part in ((0, step), *step.later) if step is not EMPTY_STEP else ():
            frame = min(frame + delay, starts[row + 1])
            if part.attack is not None:
                instrument = part.instrument(song)
                release = instrument.played_release
                envelope_end = frame + _frames(instrument.volume)
                if part.volume is not None:
                    if notes:
                        notes[-1].next_row = row
                    peak = max(instrument.volume.steps) + part.volume - MAX_VOLUME
                    notes.append(NoteSpan(row, len(steps), inf, peak))
            elif part.off:
                ringing = 0 if part.cut else _frames(release)
                envelope_end = frame + ringing if ringing else min(envelope_end, frame)
                release = Sequence()
            if part.volume is not None:
                silenced = inf if part.volume else min(silenced, frame)
            if notes:
                notes[-1].end = min(envelope_end, silenced)
    return notes


def _frames(envelope: Sequence[int]) -> float:
    """Until it is silent for good."""
    if any(envelope.steps[envelope.restart :]):
        return inf
    return max((frame + 1 for frame, level in enumerate(envelope.steps) if level), default=0)
