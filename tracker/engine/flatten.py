"""Patterns and order lists unrolled into one step a row, for the sequencer and the packer.

Everything that depends on earlier rows is settled here, on the first pass, so that each lap of a
loop plays the same.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_VOLUME
from tracker.song.model import EMPTY_ROW, NOTE_OFF, CommandKind, Row, Song, Track
from tracker.song.notes import clamp_note


class Slide(NamedTuple):
    rate: int  # sixteenths of a semitone a frame
    target: int  # the note at which it stops


NO_SLIDE = Slide(0, LOWEST_NOTE)


class Step(NamedTuple):
    """What a row changes; None leaves a thing as it is."""

    note: int | None = None
    attack: int | None = None  # the instrument to start
    off: bool = False
    volume: int | None = None
    slide: Slide | None = None
    speed: float | None = None
    cue: int | None = None


EMPTY_STEP = Step()
OFF_STEP = Step(off=True)


@dataclass(frozen=True)
class FlatTrack:
    steps: tuple[Step, ...]
    loop: int | None = None  # a row

    def position(self, row: int) -> int | None:
        """The step that plays on a tune's row, or None once the track has ended."""
        if row < len(self.steps):
            return row
        if self.loop is None:
            return None
        return self.loop + (row - self.loop) % (len(self.steps) - self.loop)

    def step_at(self, row: int) -> Step:
        position = self.position(row)
        if position is not None:
            return self.steps[position]
        return OFF_STEP if row == len(self.steps) else EMPTY_STEP


def flatten_track(song: Song, track: Track) -> FlatTrack:
    rows = (
        (row, order.transpose)
        for order in track.orders
        for row in song.pattern_named[order.pattern].rows
    )
    loop = None if track.loop is None else song.order_rows(track)[track.loop]
    return FlatTrack(_resolve(song, rows), loop)


def flatten_rows(song: Song, rows: Iterable[Row]) -> FlatTrack:
    """Rows that stand alone, as an effect's do."""
    return FlatTrack(_resolve(song, ((row, 0) for row in rows)))


def _resolve(song: Song, rows: Iterable[tuple[Row, int]]) -> tuple[Step, ...]:
    steps = []
    instrument = 0
    pitched = False  # whether a note is held that legato or a glide could carry on from
    known: dict[tuple[Row, int, int, bool], Step] = {}
    for row, transpose in rows:
        if row == EMPTY_ROW:
            steps.append(EMPTY_STEP)
            continue
        if row.instrument is not None:
            instrument = row.instrument
        key = (row, transpose, instrument, pitched)
        if key not in known:
            known[key] = _step(*key, drum=song.instruments[instrument].is_drum)
        step = known[key]
        if step.off or step.attack is not None:
            pitched = step.note is not None
        steps.append(step)
    return tuple(steps)


def _step(row: Row, transpose: int, instrument: int, pitched: bool, drum: bool) -> Step:
    kind, value = row.command or (None, 0)
    step = Step(
        off=row.note == NOTE_OFF,
        volume=row.volume,
        speed=value if kind is CommandKind.SPEED else None,
        cue=int(value) if kind is CommandKind.CUE else None,
    )
    if row.note is not None and not step.off:
        note = clamp_note(row.note + transpose)
        if pitched and kind is CommandKind.GLIDE and value:
            return step._replace(slide=Slide(int(value), note))
        step = step._replace(note=note, slide=NO_SLIDE)
        if not (pitched and (row.legato or kind is CommandKind.GLIDE)):
            volume = MAX_VOLUME if row.volume is None else row.volume
            step = step._replace(note=None if drum else note, attack=instrument, volume=volume)
    if kind in (CommandKind.UP, CommandKind.DOWN):
        target = HIGHEST_NOTE if kind is CommandKind.UP else LOWEST_NOTE
        step = step._replace(slide=Slide(int(value), target) if value else NO_SLIDE)
    return step
