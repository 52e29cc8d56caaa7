"""Plays one channel's cells, and notes down when a sample is heard, how high and how loud."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log2

from tracker.importers.formats.mod import effects as fx
from tracker.importers.formats.mod.mod_playback import PlayedRow
from tracker.importers.formats.mod.module import FULL_VOLUME, Cell, finetune_semitones

REFERENCE_PERIOD = 428
REFERENCE_RATE = 3_546_895 / REFERENCE_PERIOD  # bytes a second on a PAL Amiga

_SHORTEST_PERIOD, _LONGEST_PERIOD = 113, 856
_INAUDIBLE = 1
_NEW_ATTACK = 16  # a volume that at least doubles and rises by this much sounds like a new note
_QUICKEST_RETRIGGER = 0.05  # seconds; anything quicker is a buzz within one note


@dataclass(slots=True)
class PlayedNote:
    start: float
    end: float
    sample: int
    shift: int  # semitones above the reference period
    volume: int  # the highest that it reaches
    legato: bool = False
    chord: tuple[int, int] = (0, 0)
    vibrato: bool = False


class Channel:
    def __init__(
        self, volumes: Sequence[int], lengths: Sequence[float], finetunes: Sequence[float]
    ) -> None:
        """For each sample from 0, its volume, for how many bytes it is heard, and its finetune."""
        self.notes: list[PlayedNote] = []
        self._volumes, self._lengths, self._finetunes = volumes, lengths, finetunes
        self._current: PlayedNote | None = None
        self._chosen = self._playing = 0
        self._period = self._volume = self._offset = 0
        self._runs_out = self._detune = 0.0

    def play(self, cell: Cell, row: PlayedRow) -> None:
        period, sample, effect, value = cell
        if not (period or sample or effect or value):
            return
        time = row.time
        if effect == fx.NOTE_DELAY:
            if value >= row.speed:
                return
            time += value * row.tick
        before = self._volume
        self._set_volume(cell)
        if effect == fx.FINETUNE and period:
            self._detune = finetune_semitones(value) - self._finetunes[self._chosen]
        elif sample:
            self._detune = 0
        if effect == fx.OFFSET:
            self._offset = value * 256 or self._offset
        if period and (
            effect not in (fx.TONE_PORTAMENTO, fx.TONE_PORTAMENTO_SLIDE) or not self._period
        ):
            self._period = period
            self._trigger(time, self._offset if effect == fx.OFFSET else 0)
        elif effect == fx.RETRIGGER and value and self._period:
            self._trigger(time)
        else:
            self._period = period or self._period_after_slide(cell, row)
            self._continue_note(time, before)
        self._arpeggio_or_vibrato(cell, time)
        self._during_row(cell, row)

    def stop(self, time: float) -> None:
        if self._current:
            self._current.end = min(self._current.end, time)
            if self._current.end <= self._current.start:
                self.notes.pop()
            self._current = None

    def _set_volume(self, cell: Cell) -> None:
        if cell.sample:
            self._chosen = cell.sample if cell.sample < len(self._volumes) else 0
            self._volume = self._volumes[self._chosen]
        if cell.effect == fx.VOLUME:
            self._volume = min(cell.value, FULL_VOLUME)
        elif cell.effect == fx.FINE_VOLUME_UP:
            self._volume = min(self._volume + cell.value, FULL_VOLUME)
        elif cell.effect == fx.FINE_VOLUME_DOWN:
            self._volume = max(self._volume - cell.value, 0)

    def _trigger(self, time: float, offset: int = 0) -> None:
        self._playing = self._chosen
        rate = REFERENCE_RATE * REFERENCE_PERIOD / self._period
        self._runs_out = time + (self._lengths[self._playing] - offset) / rate
        self._begin(time)

    def _begin(self, time: float, legato: bool = False) -> None:
        last = self._current
        self.stop(time)
        if self._volume > _INAUDIBLE and time < self._runs_out:
            note = PlayedNote(time, self._runs_out, self._playing, self._shift(), self._volume)
            if legato and last:
                note.legato, note.chord, note.volume = True, last.chord, last.volume
            self._current = note
            self.notes.append(note)

    def _shift(self) -> int:
        return round(12 * log2(REFERENCE_PERIOD / self._period) + self._detune)

    def _period_after_slide(self, cell: Cell, row: PlayedRow) -> int:
        """The period once this row's slide is over."""
        ticks = row.speed * row.repeats - 1
        steps = {fx.UP: -ticks, fx.DOWN: ticks, fx.FINE_UP: -1, fx.FINE_DOWN: 1}.get(cell.effect, 0)
        if not self._period:
            return 0
        lowest, highest = min(self._period, _SHORTEST_PERIOD), max(self._period, _LONGEST_PERIOD)
        return min(max(self._period + steps * cell.value, lowest), highest)

    def _continue_note(self, time: float, volume_before: int) -> None:
        if self._volume <= _INAUDIBLE:
            self.stop(time)
        elif not self._current or self._volume >= max(
            2 * volume_before, volume_before + _NEW_ATTACK
        ):
            self._begin(time)
        elif self._shift() != self._current.shift:
            self._begin(time, legato=True)
        else:
            self._current.volume = max(self._current.volume, self._volume)

    def _arpeggio_or_vibrato(self, cell: Cell, time: float) -> None:
        if self._current and cell.effect == fx.ARPEGGIO and cell.value:
            chord = (cell.value >> 4, cell.value & 15)
            if self._current.chord not in ((0, 0), chord) and self._current.start < time:
                self._begin(time)
            if self._current:
                self._current.chord = chord
        elif self._current and cell.effect in (fx.VIBRATO, fx.VIBRATO_SLIDE):
            self._current.vibrato = True

    def _during_row(self, cell: Cell, row: PlayedRow) -> None:
        period, _, effect, value = cell
        if effect == fx.CUT and value < row.speed:
            self._volume = 0
            self.stop(row.time + value * row.tick)
        elif effect == fx.RETRIGGER and self._period and value * row.tick >= _QUICKEST_RETRIGGER:
            for tick in range(value, row.speed, value):
                self._trigger(row.time + tick * row.tick)
        elif effect in (fx.VOLUME_SLIDE, fx.TONE_PORTAMENTO_SLIDE, fx.VIBRATO_SLIDE):
            self._slide_volume(value >> 4 or -(value & 15), row)
        elif period and effect in (fx.UP, fx.DOWN):
            # The note keeps its written pitch; a slide that goes on starts from here.
            self._period = self._period_after_slide(cell, row)

    def _slide_volume(self, step: int, row: PlayedRow) -> None:
        ticks = row.speed * row.repeats - 1
        silent_after = self._volume / -step if step < 0 else inf
        self._volume = min(max(self._volume + step * ticks, 0), FULL_VOLUME)
        if self._volume <= _INAUDIBLE:
            self.stop(row.time + min(silent_after, ticks + 1) * row.tick)
        elif self._current:
            self._current.volume = max(self._current.volume, self._volume)
        else:
            self._begin(row.time)
