"""Notes of the further voices, written into the longer rests of lead and bass."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from math import lcm
from statistics import median_high

from tracker.engine.clock import exact_row_starts
from tracker.engine.flatten import CUT_STEP, NO_FILL, Fill, FlatTrack, Step
from tracker.engine.mixer import FURTHER_VOICES, MAIN_VOICES
from tracker.engine.note_spans import NoteSpan, note_spans
from tracker.song.limits import MAX_TRACK_ROWS
from tracker.song.model import Song, Tune

_SHORTEST_REST = 24  # frames; a shorter one belongs to its phrase
_SHORTEST_ENTRY = 12  # frames, of a held note that comes in after its start
_SOFTENING = 3  # a voice loses this part of its usual level
_MOST_LAPS = 8  # of the longest loop, to wait for the others to end with it


def with_fills(
    song: Song, tune: Tune, tracks: Sequence[FlatTrack]
) -> tuple[list[FlatTrack], set[tuple[int, int]]]:
    """The tracks, and the track and position of each step that lead or bass plays for another."""
    filled, heard = list(tracks), set[tuple[int, int]]()
    voices = [it for it in FURTHER_VOICES if tracks[it].has_notes]
    if not voices:
        return filled, heard
    time = _Timeline(song, tune, tracks, [tracks[it] for it in (*MAIN_VOICES, *voices)])
    hosts = [_Host(time, tracks[it]) for it in MAIN_VOICES]
    for voice in voices:
        steps = time.steps(tracks[voice], time.rows)
        notes = note_spans(song, steps, time.starts)
        fill = Fill(voice, max(median_high(it.peak for it in notes) // _SOFTENING, 1))
        # Where both are free, voice3 takes the lead's place and voice4 the bass's.
        choice = hosts if voice is FURTHER_VOICES[0] else hosts[::-1]
        for note in (it for it in notes if it.peak > fill.softening):
            for rows in _place(time, choice, steps, note, fill):
                heard.update((voice, tracks[voice].position(it) or 0) for it in (note.row, *rows))
    for number, host in zip(MAIN_VOICES, hosts, strict=True):
        filled[number] = host.track()
    return filled, heard


class _Timeline:
    """The rows after which the voices end, or repeat together from `loop`.

    Voices that drift apart for too long have only their first pass.
    """

    def __init__(
        self, song: Song, tune: Tune, tracks: Sequence[FlatTrack], voices: Sequence[FlatTrack]
    ) -> None:
        self.song = song
        self.rows, self.loop = max(len(it.steps) for it in voices), None
        laps = [len(it.steps) - it.loop for it in voices if it.loop is not None]
        if laps and (lap := lcm(*laps)) <= min(_MOST_LAPS * max(laps), MAX_TRACK_ROWS):
            # A track that ends is cut on the row after its last.
            self.loop = max(_cut_row(it) if it.loop is None else it.loop for it in voices)
            self.rows = self.loop + lap
        # A rest may go on into the second lap, and a note from the first may shorten it there.
        self.seen = self.rows if self.loop is None else 2 * self.rows - self.loop
        self.starts = list(islice(exact_row_starts(tune, tracks), self.seen + 1))

    @staticmethod
    def steps(track: FlatTrack, rows: int) -> list[Step]:
        return [track.step_at(row) for row in range(rows)]

    def silent_from(self, note: NoteSpan) -> int:
        """The first row that has nothing of the note."""
        return bisect_left(self.starts, note.end, note.row + 1, max(note.next_row, note.row + 1))

    def frames(self, start: int, stop: int) -> float:
        return self.starts[stop] - self.starts[start]


def _cut_row(track: FlatTrack) -> int:
    return len(track.steps) + bool(track.steps)


class _Host:
    """The lead or the bass, while its rests are filled."""

    def __init__(self, time: _Timeline, track: FlatTrack) -> None:
        self._time, self._track = time, track
        self._steps = time.steps(track, time.seen)
        free = [True] * time.seen
        for note in note_spans(time.song, self._steps, time.starts):
            stop = time.silent_from(note)
            free[note.row : stop] = [False] * (stop - note.row)
        self.free = self._within_laps(self._long_rests(free))
        self._filled: dict[int, Step] = {}

    def _long_rests(self, free: list[bool]) -> list[bool]:
        long: list[bool] = []
        for is_rest, run in groupby(free):
            start, stop = len(long), len(long) + len(list(run))
            endless = stop == self._time.seen and start <= (self._time.loop or 0)
            is_long = endless or self._time.frames(start, stop) >= _SHORTEST_REST
            long += [is_rest and is_long] * (stop - start)
        return long

    def _within_laps(self, free: list[bool]) -> list[bool]:
        """The rows that are free on every lap. A fill must be over before a jump can meet it."""
        rows, loop = self._time.rows, self._time.loop
        if loop is None:
            free[-1] &= self._track.loop is None
            return free
        free = free[:loop] + [a and b for a, b in zip(free[loop:rows], free[rows:], strict=True)]
        if not free[loop] and not _starts_note(self._steps[loop]):
            free[loop - 1] = free[-1] = False
        return free

    def room(self, row: int, stop: int) -> int:
        """The row up to which it is free from `row`, and at most `stop`."""
        if row < (self._time.loop or 0) < stop:  # later laps come in there from somewhere else
            stop = self._time.loop or 0
        return next((at for at in range(row, stop) if not self.free[at]), stop)

    def play(self, row: int, steps: Sequence[Step], sounding: int, rings_on: bool) -> None:
        """Take these steps, which sound for so many rows. Those after that may be replaced."""
        self._filled.update(enumerate(steps, row))
        self.free[row : row + sounding] = [False] * sounding
        after = row + len(steps)
        if after == self._time.rows and self._time.loop is not None:
            after = self._time.loop
        if rings_on and after < len(self._steps):
            step = self._filled.get(after, self._steps[after])
            if not _starts_note(step):
                self._filled[after] = CUT_STEP._replace(later=step.later)

    def track(self) -> FlatTrack:
        if not self._filled:
            return self._track
        own, rows, loop = self._track, self._time.rows, self._time.loop
        if loop is None and own.loop is not None:  # it goes on by itself after the first pass
            rows, loop = rows + len(own.steps) - own.loop, rows
        steps = [_marked(step, NO_FILL) for step in self._time.steps(own, rows)]
        for row, step in self._filled.items():
            was = steps[row]
            steps[row] = _marked(step, NO_FILL)._replace(
                speed=was.speed, cue=was.cue, tail=was.tail
            )
        return FlatTrack(tuple(steps), loop)


def _place(
    time: _Timeline, hosts: Sequence[_Host], steps: Sequence[Step], note: NoteSpan, fill: Fill
) -> Iterator[range]:
    """Give the note to the host with the most room for it, and give the rows that are heard."""
    row, end = note.row, time.silent_from(note)
    first: Step | None = steps[row]
    while first and row < end:
        host = max(hosts, key=lambda it: it.room(row, end))
        stop = host.room(row, end)
        if stop > row and (row == note.row or time.frames(row, stop) >= _SHORTEST_ENTRY):
            last = host.room(row, note.next_row)
            passage = [_marked(step, fill) for step in (first, *steps[row + 1 : last])]
            rings_on = note.end > time.starts[last] or not any(step.off for step in passage)
            host.play(row, passage, stop - row, rings_on)
            yield range(row, stop)
        following = max(stop, row + 1)
        for step in steps[row + 1 : following + 1]:
            first = _held(time.song, first, step)
        row = following


def _held(song: Song, attack: Step | None, step: Step) -> Step | None:
    """The attack with which a held note could come in on this step's row, if it could."""
    if not attack or attack.attack is None or attack.later or step.later or step.off:
        return None
    envelope = attack.instrument(song).volume
    if any(it.slide and it.slide.rate for it in (attack, step)) or not envelope.steps[-1]:
        return None
    volume = attack.volume if step.volume is None else step.volume
    return attack._replace(
        note=step.note or attack.note, volume=volume, variant=step.variant or attack.variant
    )


def _starts_note(step: Step) -> bool:
    return step.attack is not None and step.volume is not None


def _marked(step: Step, fill: Fill) -> Step:
    """With each of its volumes marked as this fill's, unless it has a mark already."""
    if step.later:
        step = step._replace(later=tuple((at, _marked(part, fill)) for at, part in step.later))
    return step._replace(fill=fill) if step.volume is not None and step.fill is None else step
