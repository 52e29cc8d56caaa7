"""Placed notes written out as a track's rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrange.placing import Placed, Track
from tracker.importers.timing.loop_point import Span
from tracker.importers.timing.row_grid import Grid
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_VOLUME
from tracker.song.model import EMPTY_ROW, NOTE_OFF, Command, CommandKind, Instrument, Row

_MIDDLE_C, _BASS_BELOW = 60, 48
_OFF = Row(NOTE_OFF)
_UNHEARD_FRAMES = 2  # by which an envelope may outlast its note
_OFTEN, _FEWEST_TOO_LOW = 0.15, 12  # a share of a part's notes, and a count


def transposed(track: Track, semitones: int, whole_parts: bool, lift_below: float = 0) -> Track:
    """The track, moved by octaves where that is needed to keep within the TVC's range.

    With `whole_parts`, a part that is often too low goes up an octave whole, and keeps its shape.
    With it too, one goes up that is mostly under the note `lift_below`.
    """
    pitched = [note for note in track if not note.original.drum]
    raised = _low_timbres(pitched, semitones, lift_below) if whole_parts else set()
    notes = []
    for note in track:
        if note.original.drum:
            notes.append(note)
        else:
            pitch = _in_range(note.pitch + semitones + 12 * (_part_and_timbre(note) in raised))
            notes.append(note._replace(pitch=pitch, out_of_range=pitch != note.pitch + semitones))
    return tuple(notes)


def write_rows(
    track: Track, instruments: Sequence[Instrument], grid: Grid, span: Span
) -> list[Row]:
    numbers = {sound: number for number, sound in enumerate(instruments)}
    rows = [EMPTY_ROW] * span.rows
    frames_a_row = float(grid.times[span.rows] - grid.times[0]) / span.rows * FRAME_HZ
    last: Placed | None = None
    attack = 0  # the row on which the sounding instrument started
    rings_on = held_over_loop = False
    for note in track:
        if last and note.continues(last) and note.row != span.loop:
            rows[note.row] = Row(note.pitch, legato=True)
        else:
            attack = note.row
            pitch = _MIDDLE_C if note.sound.is_drum else note.pitch
            volume = None if note.volume == MAX_VOLUME else note.volume
            rows[note.row] = Row(pitch, numbers[note.sound], volume)
        if note.delay:
            rows[note.row] = _with(rows[note.row], CommandKind.DELAY, note.delay)
        # An envelope that is about to die by itself needs no note-off, and a drum rings out.
        lasts = lifetime(note.sound)
        held = (note.end - attack) * frames_a_row
        rings_on = lasts is None or (not note.sound.is_drum and lasts > held + frames_a_row / 2)
        if note.cut and not note.sound.is_drum and rows[note.end - 1].command is None:
            if lasts is None or lasts > held - frames_a_row + note.cut + _UNHEARD_FRAMES:
                rows[note.end - 1] = _cut(rows[note.end - 1], note)
            rings_on = False
        if rings_on and note.end < span.rows:
            rows[note.end] = _OFF
        held_over_loop |= span.loop is not None and note.row < span.loop < note.end
        last = note
    rings_into_loop = last and last.end == span.rows and rings_on and not held_over_loop
    if rings_into_loop and span.loop is not None and rows[span.loop] == EMPTY_ROW:
        rows[span.loop] = _OFF
    return rows


def with_speeds(
    tracks: Sequence[Sequence[Row]], speeds: Mapping[int, float], loop: int | None, usual: int
) -> list[list[Row]]:
    """Speed commands for the changes, and one that restores the speed at the loop point.

    They go on the track `usual`, unless its row has a command and the other of lead and bass
    has none. Further tracks may be taken out of the song, so they get no speeds.
    """
    changes = {row: speed for row, speed in speeds.items() if row}
    if loop is not None and changes and max(changes) > loop:
        changes[loop] = speeds[max(row for row in speeds if row <= loop)]
    written = [list(rows) for rows in tracks]
    for at, speed in changes.items():
        free = (rows for rows in (written[usual], *written[:2]) if rows[at].command is None)
        rows = next(free, written[usual])
        after = at + 1 if at + 1 < len(rows) else loop
        lost = rows[at].command
        if lost and lost.kind is CommandKind.CUT and after is not None and rows[after].note is None:
            rows[after] = rows[after]._replace(note=NOTE_OFF)
        rows[at] = _with(rows[at], CommandKind.SPEED, speed)
    return written


def _with(row: Row, kind: CommandKind, value: float) -> Row:
    return row._replace(command=Command(kind, value))


def _cut(row: Row, note: Placed) -> Row:
    """A late note-off lets a release play, but needs a row of its own."""
    if row.note is None and note.sound.release.steps:
        return _with(_OFF, CommandKind.DELAY, note.cut)
    return _with(row, CommandKind.CUT, note.cut)


def _in_range(pitch: int) -> int:
    if pitch < LOWEST_NOTE:
        return LOWEST_NOTE + (pitch - LOWEST_NOTE) % 12
    return HIGHEST_NOTE - (HIGHEST_NOTE - pitch) % 12 if pitch > HIGHEST_NOTE else pitch


def _low_timbres(notes: list[Placed], semitones: int, lift_below: float) -> set[tuple[int, int]]:
    """The bass instruments of each part that is often too low; its others stay where they are."""
    pitches: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for note in notes:
        pitches[_part_and_timbre(note)].append(note.pitch + semitones)
    # One that is too low throughout keeps its shape as it is, and need not move the others.
    low = [
        key
        for key, played in pitches.items()
        if median(played) < _BASS_BELOW and max(played) >= LOWEST_NOTE
    ]
    by_part: defaultdict[int, list[int]] = defaultdict(list)
    for part, timbre in low:
        by_part[part] += pitches[part, timbre]
    raised = {
        part
        for part, played in by_part.items()
        if sum(it < LOWEST_NOTE for it in played) >= max(_OFTEN * len(played), _FEWEST_TOO_LOW)
        or median(played) < lift_below
    }
    return {(part, timbre) for part, timbre in low if part in raised}


def _part_and_timbre(note: Placed) -> tuple[int, int]:
    return note.part, note.original.timbre


def lifetime(sound: Instrument) -> int | None:
    """The frames until it is silent for good, if it ever is."""
    steps = sound.volume.steps
    if any(steps[sound.volume.restart :]):
        return None
    return max((frame + 1 for frame, level in enumerate(steps) if level), default=0)
