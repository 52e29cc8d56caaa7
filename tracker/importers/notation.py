"""Placed notes written out as a track's rows."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tracker.engine.machine import FRAME_HZ
from tracker.importers.grid import Grid
from tracker.importers.loops import Span
from tracker.importers.placing import Placed
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_VOLUME
from tracker.song.model import EMPTY_ROW, NOTE_OFF, Command, CommandKind, Instrument, Row

_MIDDLE_C = 60
_OFF = Row(NOTE_OFF)
_OFTEN, _FEWEST_TOO_LOW = 0.15, 12


def transpose_into_range(track: list[Placed], semitones: int, whole_parts: bool) -> int:
    """Returns how many notes had to move by octaves as well.

    With `whole_parts`, a part that is often too low goes up an octave whole, and keeps its shape.
    """
    pitched = [note for note in track if not note.stroke.note.drum]
    notes = Counter(note.stroke.part for note in pitched)
    high = Counter(note.stroke.part for note in pitched if note.pitch + semitones > _MIDDLE_C)
    too_low = Counter(note.stroke.part for note in pitched if note.pitch + semitones < LOWEST_NOTE)
    raised = {
        part
        for part, count in too_low.items()
        if whole_parts and count >= max(_OFTEN * notes[part], _FEWEST_TOO_LOW, high[part])
    }
    moved = 0
    for note in pitched:
        wanted = note.pitch + semitones
        note.pitch = wanted + 12 * (note.stroke.part in raised)
        if note.pitch < LOWEST_NOTE:
            note.pitch = LOWEST_NOTE + (note.pitch - LOWEST_NOTE) % 12
        elif note.pitch > HIGHEST_NOTE:
            note.pitch = HIGHEST_NOTE - (HIGHEST_NOTE - note.pitch) % 12
        moved += note.pitch != wanted
    return moved


def write_rows(
    track: list[Placed], instruments: Sequence[Instrument], grid: Grid, span: Span
) -> list[Row]:
    numbers = {sound: number for number, sound in enumerate(instruments)}
    rows = [EMPTY_ROW] * span.rows
    frames_a_row = float(grid.times[span.rows] - grid.times[0]) / span.rows * FRAME_HZ
    last: Placed | None = None
    attack = 0  # the row on which the sounding instrument started
    rings_on = held_over_loop = False
    for note in track:
        if last and _continues(last, note) and note.row != span.loop:
            rows[note.row] = Row(note.pitch, legato=True)
        else:
            attack = note.row
            pitch = _MIDDLE_C if note.sound.is_drum else note.pitch
            volume = None if note.volume == MAX_VOLUME else note.volume
            rows[note.row] = Row(pitch, numbers[note.sound], volume)
        # An envelope that is about to die by itself needs no note-off, and a drum rings out.
        lifetime = _lifetime(note.sound)
        rings_on = lifetime is None or (
            not note.sound.is_drum and lifetime > (note.end - attack + 0.5) * frames_a_row
        )
        if rings_on and note.end < span.rows:
            rows[note.end] = _OFF
        held_over_loop |= span.loop is not None and note.row < span.loop < note.end
        last = note
    rings_into_loop = last and last.end == span.rows and rings_on and not held_over_loop
    if rings_into_loop and span.loop is not None and rows[span.loop] == EMPTY_ROW:
        rows[span.loop] = _OFF
    return rows


def write_speeds(rows: list[Row], speeds: Mapping[int, float], loop: int | None) -> None:
    """Speed commands for the changes, and one that restores the speed at the loop point."""
    changes = {row: speed for row, speed in speeds.items() if row}
    if loop is not None and changes and max(changes) > loop:
        changes[loop] = speeds[max(row for row in speeds if row <= loop)]
    for row, speed in changes.items():
        rows[row] = rows[row]._replace(command=Command(CommandKind.SPEED, speed))


def _continues(last: Placed, note: Placed) -> bool:
    return (
        note.stroke.note.legato
        and last.end == note.row
        and (last.stroke.part, last.sound) == (note.stroke.part, note.sound)
        and not note.sound.is_drum
    )


def _lifetime(sound: Instrument) -> int | None:
    """The frames until it is silent for good, if it ever is."""
    steps = sound.volume.steps
    if any(steps[sound.volume.restart :]):
        return None
    return max((frame + 1 for frame, level in enumerate(steps) if level), default=0)
