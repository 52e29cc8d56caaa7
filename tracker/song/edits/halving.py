"""One row as two, and two as one, with the commands that count frames or rows rewritten."""

from collections.abc import Iterable, Iterator

from tracker.song.limits import MAX_VOLUME
from tracker.song.model import EMPTY_ROW, NOTE_OFF, Command, CommandKind, Row, Song
from tracker.song.rows import LONGEST_VOLUME_SLIDE, format_command, volume_slide
from tracker.song.unroll import PlacedRow, fixed_command, is_attack, is_note
from tracker.system.errors import TrackerError

_DELAY, _CUT, _RETRIGGER = CommandKind.DELAY, CommandKind.CUT, CommandKind.RETRIGGER
_VOLUME_SLIDE = CommandKind.VOLUME_SLIDE
_MAX_DIGIT, _MAX_VALUE = 0xF, 0xFF


def split_row(row: Row, frames: int, total: int) -> tuple[Row, Row]:
    """A row of `total` frames as one of `frames` and one of the rest."""
    match row.command:
        case Command(CommandKind.DELAY, late) if late >= frames:
            rest = Command(_DELAY, late - frames) if late > frames else None
            return EMPTY_ROW, row._replace(command=rest)
        case Command(CommandKind.CUT, late) if late >= frames:
            return row._replace(command=None), Row(command=Command(_CUT, late - frames))
        case Command(CommandKind.RETRIGGER) as command:
            strikes = _retrigger_frames(row, total)
            early = {at for at in strikes if at <= frames}
            later = {at - frames for at in strikes - early}
            first, second = _retrigger(early, frames), _retrigger(later, total - frames)
            if (early and not first) or (later and not second):
                raise TrackerError(
                    f"no two retriggers strike on the frames of {format_command(command)};"
                    f" give it a gap that divides {frames} frames first"
                )
            return row._replace(command=first), Row(command=second)
    return row, EMPTY_ROW


def merge_rows(first: Row, second: Row, frames: int, total: int) -> tuple[Row, bool]:
    """Two rows as one of `total` frames, the second from frame `frames`; and if nothing changed.

    Where they do not fit, a note wins over all else, and the earlier row over the later.
    """
    early, late = _limited_to_row(first, frames), _delayed(second, frames)
    if second == EMPTY_ROW:
        return early, True
    if first == EMPTY_ROW and late:
        return late, True
    if second == Row(command=second.command) and second.command:
        if second.command.kind is _CUT and late and not first.command:
            return first._replace(command=late.command), True
        if second.command.kind is _RETRIGGER and (
            not first.command or _retrigger_frames(first, frames)
        ):
            later = {frames + at for at in _retrigger_frames(second, total - frames)}
            if command := _retrigger(_retrigger_frames(first, frames) | later, total):
                return first._replace(command=command), True
    if (is_note(second) and not is_note(first)) or (first.note is None and second.note is not None):
        kept, other = late or second, early
    else:
        kept, other = early, second
        if is_note(first) and second.note == NOTE_OFF and not first.command:
            kept = first._replace(command=Command(_CUT, frames))
    if kept.note is None and kept.volume is None:
        kept = kept._replace(volume=other.volume)
    if not kept.command and other.note is None:
        kept = kept._replace(command=(late or other).command if other is second else other.command)
    command = fixed_command(first) or fixed_command(second) or kept.command
    return kept._replace(command=command), False


def stretched(row: Row, factor: float) -> Row:
    """The row in a passage that takes `factor` times as long."""
    if not row.command or fixed_command(row) or not (value := int(row.command.value)):
        return with_slide_scaled(row, factor)
    if row.command.kind in (_DELAY, _CUT):
        value = _scaled(value, factor, _MAX_VALUE)
    elif row.command.kind is _RETRIGGER:
        value = value & 0xF0 | (value & 0xF and _scaled(value & 0xF, factor, _MAX_DIGIT))
    elif row.command.kind in (CommandKind.UP, CommandKind.DOWN, CommandKind.GLIDE):
        value = _scaled(value, 1 / factor, _MAX_VALUE)
    return with_slide_scaled(row._replace(command=row.command._replace(value=value)), factor)


def with_slide_scaled(row: Row, factor: float) -> Row:
    """A volume slide counts rows, where the other commands count frames."""
    if not row.command or row.command.kind is not _VOLUME_SLIDE:
        return row
    volume, rows = divmod(int(row.command.value), LONGEST_VOLUME_SLIDE)
    rows = _scaled(rows or LONGEST_VOLUME_SLIDE, factor, LONGEST_VOLUME_SLIDE)
    value = volume * LONGEST_VOLUME_SLIDE + rows % LONGEST_VOLUME_SLIDE
    return row._replace(command=row.command._replace(value=value))


def with_slides_written_out(song: Song, slots: Iterable[PlacedRow]) -> Iterator[PlacedRow]:
    """A volume on each step of a volume slide, which on more rows would take other steps."""
    volume, pitched = MAX_VOLUME, False
    coming: list[int] = []
    for slot in slots:
        row = slot.row
        if is_attack(row) or (is_note(row) and not pitched):
            volume, coming = MAX_VOLUME, []
            pitched = not song.instruments[slot.instrument or 0].is_drum
        if row.volume is not None:
            volume, coming = row.volume, []
        elif coming and (level := coming.pop()) != volume:
            row = row._replace(volume=(volume := level))
        kind, value = row.command or (None, 0)
        pitched &= row.note != NOTE_OFF and kind is not _CUT
        if kind is _VOLUME_SLIDE:
            row, coming = row._replace(command=None), volume_slide(volume, int(value))
        yield slot._replace(row=row)


def _scaled(value: int, factor: float, highest: int) -> int:
    return min(max(round(value * factor), 1), highest)


def _retrigger_frames(row: Row, frames: int) -> set[int]:
    """The frames on which a row's retrigger strikes. Those past its end fall on its end."""
    if not row.command or row.command.kind is not _RETRIGGER:
        return set()
    times, gap = divmod(int(row.command.value), 16)
    return {min(gap * count, frames) for count in range(1, max(times, 1) + 1) if gap}


def _retrigger(strikes: set[int], frames: int) -> Command | None:
    """The command that strikes on exactly these frames, if there is one."""
    if not strikes or max(len(strikes), min(strikes)) > _MAX_DIGIT:
        return None
    command = Command(_RETRIGGER, len(strikes) * 16 + min(strikes))
    return command if _retrigger_frames(Row(command=command), frames) == strikes else None


def _limited_to_row(row: Row, frames: int) -> Row:
    """A delay, cut or retrigger past the row's end acts at its end. Write that frame out."""
    match row.command:
        case Command(CommandKind.DELAY | CommandKind.CUT as kind, late):
            return row._replace(command=Command(kind, min(late, frames)))
        case Command(CommandKind.RETRIGGER) if strikes := _retrigger_frames(row, frames):
            return row._replace(command=Command(_RETRIGGER, len(strikes) * 16 + min(strikes)))
    return row


def _delayed(row: Row, frames: int) -> Row | None:
    """The row played that much later, if its command column has room for that."""
    kind, late = row.command or (_DELAY, 0)
    if kind is _DELAY or (kind is _CUT and row == Row(command=row.command)):
        return row._replace(command=Command(kind, min(late + frames, _MAX_VALUE)))
    return None
