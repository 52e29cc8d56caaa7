"""Checks a score against the limits, and cuts the wanted time range out of it."""

from bisect import bisect_left
from dataclasses import replace

from tracker.engine.timing import clock_text
from tracker.importers.score import Note, Score, check_limits
from tracker.system.errors import TrackerError, option

_LONGEST_FINAL_NOTE, _FINAL_NOTE = 20, 3  # seconds: when it is cut, and to what
_SHORTEST_FINAL_NOTE = 0.1
_EARLY = 0.03  # seconds by which a note may come before the start and still be its first


def excerpt(score: Score, start: float | None, end: float | None, early: float = _EARLY) -> Score:
    if not any(part.notes for part in score.parts):
        cause = "".join(f"; {warning}" for warning in score.warnings[:1])
        raise TrackerError(f"this {score.kind} file has no notes{cause}")
    if start and end is not None and end <= start:
        place = "before" if end < start else "the same as"
        raise TrackerError(
            f"{option('end')} ({end:g} s) is {place} {option('start')} ({start:g} s)"
        )
    if start and start >= score.duration:
        raise TrackerError(
            f"there are no notes from {start:g} s on:"
            f" the file is shorter, with {score.duration:.1f} s of music"
        )
    if start or (end is not None and end < score.duration):
        score = _cut(score, start or 0, score.duration if end is None else end, early)
    score = _without_final_silence(score)
    notes = sum(len(part.notes) for part in score.parts)
    advice = f"Import a part of it with {option('start')} and {option('end')}"
    check_limits(notes, score.duration, advice)
    return score


def _without_final_silence(score: Score) -> Score:
    """A dump runs on after its tune has ended, perhaps with the last gate still open."""
    if not score.traits.open_ended or score.loop_start is not None:
        return score
    last = max((note for part in score.parts for note in part.notes), key=lambda note: note.start)
    if score.duration - last.start < _LONGEST_FINAL_NOTE:
        return score
    sounding = max(note.end for part in score.parts for note in part.notes)
    end = max(min(sounding, last.start + _FINAL_NOTE), last.start + _SHORTEST_FINAL_NOTE)
    warning = f"no note starts after {clock_text(last.start)}, so the song ends there"
    return replace(_cut(score, 0, end), ends=True, warnings=(*score.warnings, warning))


def _cut(score: Score, start: float, end: float, early: float = _EARLY) -> Score:
    def moved(note: Note) -> Note:
        release = None if note.release is None else note.release - start
        stop = max(min(note.end, end) - start, 0)
        return replace(note, start=max(note.start - start, 0), end=stop, release=release)

    parts = tuple(
        replace(part, notes=tuple(moved(n) for n in part.notes if start - early <= n.start < end))
        for part in score.parts
    )
    if end <= start or not any(part.notes for part in parts):
        raise TrackerError(
            f"there are no notes from {start:g} s to {end:g} s;"
            f" the music lasts {score.duration:.1f} s"
        )
    first, last = max(bisect_left(score.beats, start) - 1, 0), bisect_left(score.beats, end) + 1
    # Loop marks that lie ahead still hold, unless the end was chosen too.
    marked = end >= score.duration and (score.traits.ragged_end or score.loop_end is not None)
    loop_start, loop_end = (
        time - start if marked and time is not None and time >= earliest else None
        for time, earliest in ((score.loop_start, start), (score.loop_end, start + _EARLY))
    )
    return replace(
        score,
        parts=parts,
        duration=min(end, score.duration) - start,
        beats=tuple(time - start for time in score.beats[first:last]),
        bars=tuple(time - start for time in score.bars if start - _EARLY <= time <= end),
        tempo_changes=tuple(
            (beat - first, time - start) for beat, time in score.tempo_changes if start < time < end
        ),
        markers=tuple((time - start, name) for time, name in score.markers if time < end),
        loop_start=loop_start,
        loop_end=loop_end,
        units=tuple((time - start, unit) for time, unit in score.units),
        traits=score.traits if end >= score.duration else score.traits.cut_short(),
        ends=score.ends and end >= score.duration,
    )
