"""The rules that tie a song's parts together, and its limits.

The text of rows and sequences is checked where it is parsed.
"""

from collections import Counter
from collections.abc import Iterator, Sized
from itertools import chain
from typing import NamedTuple

from tracker.song import limits
from tracker.song.model import TRACK_NAMES, Effect, Instrument, Pattern, Song, Track, Tune
from tracker.song.order_text import check_pattern_name
from tracker.system.errors import TrackerError, suggestion


class Place(NamedTuple):
    table: str = ""  # "" for the top of the file
    number: int = 0
    anchor: str | int = ""  # a key or a row


class InvalidSongError(TrackerError):
    place = Place()


_Faults = Iterator[tuple[str | int, str]]


def validate(song: Song) -> Song:
    """Return the song, or raise InvalidSongError for the first rule that it breaks."""
    for place, message in _faults(song):
        error = InvalidSongError(message)
        error.place = place
        raise error
    return song


def check_tune_number(song: Song, tune: int) -> None:
    if tune >= len(song.tunes):
        raise TrackerError(f"there is no tune {tune}; it has 0 to {len(song.tunes) - 1}")


def _faults(song: Song) -> Iterator[tuple[Place, str]]:
    for key, message in _song_faults(song):
        yield Place(anchor=key), message
    tables: dict[str, tuple[Instrument | Pattern | Effect | Tune, ...]] = {
        "instrument": song.instruments,
        "pattern": song.patterns,
        "effect": song.effects,
        "tune": song.tunes,
    }
    for table, parts in tables.items():
        for number, part in enumerate(parts):
            faults = [*_range("name", len(part.name), 0, limits.MAX_NAME_LENGTH, "its length")]
            if isinstance(part, Pattern | Effect):
                faults += _block_faults(song, part)
            elif isinstance(part, Tune):
                faults += _tune_faults(song, part)
            for anchor, message in faults:
                yield Place(table, number, anchor), f"{table} {part.name[:60]!r}: {message}"
    rows = sum(song.order_rows(track)[-1] for tune in song.tunes for track in tune.tracks)
    if rows > limits.MAX_SONG_ROWS:
        yield Place(), f"the tracks add up to {rows:,} rows; the limit is {limits.MAX_SONG_ROWS:,}"


def _song_faults(song: Song) -> _Faults:
    yield from _count("instrument", song.instruments, 1, limits.MAX_INSTRUMENTS)
    yield from _count("pattern", song.patterns, 0, limits.MAX_PATTERNS)
    yield from _count("tune", song.tunes, 1, limits.MAX_TUNES)
    yield from _count("effect", song.effects, 0, limits.MAX_EFFECTS)
    yield from _range("title", len(song.title), 0, limits.MAX_NAME_LENGTH, "the title's length")
    yield from _range("author", len(song.author), 0, limits.MAX_NAME_LENGTH, "the author's length")
    if song.budget is not None:
        yield from _range("budget", song.budget, 1, limits.MAX_BUDGET)
    for name, count in Counter(pattern.name for pattern in song.patterns).items():
        if count > 1:
            yield "", f"{count} patterns are named {name!r}; each needs a name of its own"


def _block_faults(song: Song, block: Pattern | Effect) -> _Faults:
    yield from _range("rows", len(block.rows), 1, limits.MAX_PATTERN_ROWS, "the number of rows")
    if isinstance(block, Effect):
        yield from _range("speed", block.speed, limits.MIN_SPEED, limits.MAX_SPEED)
        yield from _range("priority", block.priority, 0, limits.MAX_PRIORITY)
        if block.loop is not None:
            yield from _range("loop", block.loop, 0, len(block.rows) - 1, "the loop's row")
    else:
        try:
            check_pattern_name(block.name)
        except TrackerError as error:
            yield "name", str(error)
    last = len(song.instruments) - 1
    for number, row in enumerate(block.rows):
        if row.instrument is not None and row.instrument > last:
            missing = f"there is no instrument {row.instrument:02X}"
            yield number, f"row {number}: {missing}; the song has 00 to {last:02X}"


def _tune_faults(song: Song, tune: Tune) -> _Faults:
    yield from _range("speed", tune.speed, limits.MIN_SPEED, limits.MAX_SPEED)
    yield from _range("slot", tune.slot, 1, limits.MAX_SLOT)
    yield from _range("beat", tune.beat, 1, limits.MAX_PATTERN_ROWS)
    yield from _range("bar", tune.bar, 1, limits.MAX_PATTERN_ROWS)
    yield from _range("swing", tune.swing, limits.MIN_SWING, limits.MAX_SWING)
    yield from _range("swing_rows", tune.swing_rows, 1, limits.MAX_SWING_ROWS)
    yield from _range("pickup", tune.pickup, 0, limits.MAX_PATTERN_ROWS - 1)
    earliest = tune.pickup
    for key, unit in (("unit", tune.unit), *(("metre", each.unit) for each in tune.metre)):
        if unit not in limits.UNITS:
            yield key, f"{key}: {unit} is not a time signature's lower number, such as 2, 4 or 8"
    for row, bar, _ in tune.metre:
        yield from _range("metre", row, earliest, limits.MAX_TRACK_ROWS, "metre: the next row")
        yield from _range("metre", bar, 1, limits.MAX_PATTERN_ROWS, "metre: a bar's rows")
        earliest = row + 1
    yield from _range("sections", len(tune.sections), 0, limits.MAX_SECTIONS, "sections: how many")
    earliest = 0
    for row, name in tune.sections:
        yield from _range(
            "sections", row, earliest, limits.MAX_TRACK_ROWS, "sections: the next row"
        )
        yield from _range(
            "sections", len(name), 1, limits.MAX_SECTION_NAME, "a section name's length"
        )
        earliest = row + 1
    earliest = 0
    for row in chain(*tune.locked):
        yield from _range("locked", row, earliest, limits.MAX_TRACK_ROWS, "locked: the next row")
        earliest = row + 1
    earliest = 0
    for row, rows, start, end in tune.source.spans if tune.source else ():
        if row < earliest or not 0 < rows <= limits.MAX_SONG_ROWS or end < start:
            yield "source", f"source: the span of row {row} is empty, or overlaps the one before"
        earliest = row + rows
    for name, track in zip(TRACK_NAMES, tune.tracks, strict=True):
        if fault := _track_fault(song, track):
            yield name, f"{name}: {fault}"


def _track_fault(song: Song, track: Track) -> str | None:
    if len(track.orders) > limits.MAX_ORDERS:
        return f"it has {len(track.orders):,} orders; the limit is {limits.MAX_ORDERS:,}"
    if track.loop is not None and not 0 <= track.loop < len(track.orders):
        return "the loop mark '|' needs a pattern after it"
    for name, transpose in track.orders:
        if name not in song.pattern_named:
            return f"there is no pattern {name!r}.{suggestion(name, song.pattern_named)}"
        if abs(transpose) > limits.MAX_TRANSPOSE:
            return f"{name!r} is transposed by {transpose}; the limit is ±{limits.MAX_TRANSPOSE}"
    rows = song.order_rows(track)[-1]
    if rows > limits.MAX_TRACK_ROWS:
        return f"it has {rows:,} rows; the limit is {limits.MAX_TRACK_ROWS:,}"
    return None


def _count(table: str, parts: Sized, lowest: int, highest: int) -> _Faults:
    return _range("", len(parts), lowest, highest, f"the number of [[{table}]] tables")


def _range(key: str, value: float, lowest: int, highest: int, what: str = "") -> _Faults:
    if not lowest <= value <= highest:
        yield key, f"{what or key} must be {lowest} to {highest:,}, not {value}"
