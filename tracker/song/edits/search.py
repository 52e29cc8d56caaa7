"""Finding and replacing notes, instruments and commands. Notes are matched as they sound."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import Any, NamedTuple

from tracker.song.edits import splice
from tracker.song.edits.fields import Field
from tracker.song.edits.lanes import transposed
from tracker.song.edits.selections import Selection
from tracker.song.model import NOTE_OFF, CommandKind, Song
from tracker.song.notes import note_number
from tracker.song.rows import COMMANDS, parse_command, parse_row
from tracker.song.unroll import (
    PlacedRow,
    Unrolled,
    is_note,
    takes_instrument,
    unroll,
    unroll_effect,
    unroll_tune,
)
from tracker.system.errors import TrackerError

_ANY_OCTAVE = re.compile(r"[A-Ha-h][-#b♯♭]?")


class Target(StrEnum):
    NOTE = "note"
    INSTRUMENT = "instrument"
    COMMAND = "command"

    @property
    def field(self) -> Field:
        return Field[self.name]


Matches = Callable[[PlacedRow], bool]
Change = Callable[[PlacedRow], PlacedRow]


class Area(NamedTuple):
    """A tune or an effect, or a selection in one."""

    is_effect: bool
    number: int
    selection: Selection | None = None

    def holds(self, lane: int, row: int) -> bool:
        chosen = self.selection
        return chosen is None or (row in chosen.rows and bool(chosen.fields(lane)))


class Hit(NamedTuple):
    is_effect: bool
    number: int
    row: int
    lane: int


class Search(NamedTuple):
    """What is looked for, and where."""

    words: str  # for messages
    target: Target
    matches: Matches
    areas: list[Area]


def whole_song(song: Song) -> list[Area]:
    tunes = [Area(False, number) for number in range(len(song.tunes))]
    return tunes + [Area(True, number) for number in range(len(song.effects))]


def target_of(text: str, likeliest: Target) -> Target:
    """`03` can only be an instrument, but `C` could be anything."""
    for target in (likeliest, *Target):
        with suppress(TrackerError):
            parse_wanted(target, text)
            return target
    return likeliest


def parse_wanted(target: Target, text: str) -> Matches:
    """`C#` is that note in any octave, and `G` that command with any value."""
    text = text.strip()
    if not text.strip("."):
        raise TrackerError(f"type the {target} to find")
    if target is Target.INSTRUMENT:
        number = _instrument(text)
        return lambda slot: (
            slot.instrument == number and (takes_instrument(slot.row) or _has_instrument(slot))
        )
    if target is Target.COMMAND:
        if text.upper() in COMMANDS:
            return lambda slot: bool(slot.row.command and slot.row.command.kind == text.upper())
        command = parse_command(text)
        return lambda slot: slot.row.command == command
    if _ANY_OCTAVE.fullmatch(text):
        name = note_number(f"{text}4") % 12
        return lambda slot: is_note(slot.row) and (slot.row.note or 0) % 12 == name
    note = parse_row(text).note
    return lambda slot: slot.row.note == note


def parse_change(target: Target, text: str) -> Change:
    """Dots clear. `C#` is the nearest such note, and `G` keeps the command's value."""
    text = text.strip()
    clears = not text.strip(".")
    if target is Target.INSTRUMENT:
        number = _instrument(text)
        return lambda slot: _with_fields(
            slot, instrument=number if _has_instrument(slot) else None
        )._replace(instrument=number)
    if target is Target.COMMAND:
        if text.upper() in COMMANDS:
            return lambda slot: _with_kind(slot, CommandKind(text.upper()))
        command = None if clears else parse_command(text)
        return lambda slot: _with_fields(slot, command=command)
    if _ANY_OCTAVE.fullmatch(text):
        return lambda slot: _moved_to(slot, note_number(f"{text}4"))
    note = parse_row(text).note
    if note in (None, NOTE_OFF):
        return lambda slot: _with_fields(slot, note=note, instrument=None, legato=False)
    return lambda slot: _with_fields(slot, note=note)


def find(song: Song, areas: Sequence[Area], matches: Matches) -> list[Hit]:
    """In the order of playing: tune by tune, then the effects."""
    return sorted(
        Hit(area.is_effect, area.number, row, lane)
        for area in areas
        for lane, slots in _lanes(song, area)
        for row, slot in enumerate(slots)
        if area.holds(lane, row) and matches(slot)
    )


def replace_all(song: Song, areas: Sequence[Area], matches: Matches, change: Change) -> Song:
    """A pattern that is also played outside the areas, or at another pitch, is copied first."""
    for area in areas:
        changed = {}
        for lane, slots in _lanes(song, area):
            new = [
                _in_range(song, change(slot)) if area.holds(lane, row) and matches(slot) else slot
                for row, slot in enumerate(slots)
            ]
            if new != slots:
                changed[lane] = new
        if changed and area.is_effect:
            song = splice.rebuild_effect(song, area.number, changed[0])
        elif changed:
            tracks = _tracks(song, area)
            edited = {lane: tracks[lane]._replace(slots=slots) for lane, slots in changed.items()}
            song = splice.rebuild(song, area.number, edited)
    return song


def _tracks(song: Song, area: Area) -> list[Unrolled]:
    """A selection may lie in a later lap of a short loop, so for one the laps are written out."""
    tune = song.tunes[area.number]
    return unroll_tune(song, tune) if area.selection else [unroll(song, it) for it in tune.tracks]


def _lanes(song: Song, area: Area) -> Iterator[tuple[int, list[PlacedRow]]]:
    if area.is_effect:
        return enumerate([unroll_effect(song.effects[area.number])])
    return enumerate(track.slots for track in _tracks(song, area))


def _instrument(text: str) -> int:
    if not re.fullmatch(r"[0-9A-Fa-f]{1,2}", text):
        raise TrackerError(f"an instrument is one or two hexadecimal digits, not {text!r}")
    return int(text, 16)


def _has_instrument(slot: PlacedRow) -> bool:
    return slot.row.instrument is not None


def _with_fields(slot: PlacedRow, **fields: Any) -> PlacedRow:
    return slot._replace(row=slot.row._replace(**fields))


def _with_kind(slot: PlacedRow, kind: CommandKind) -> PlacedRow:
    old = slot.row.command
    if old is None or (kind is not old.kind and CommandKind.SPEED in (kind, old.kind)):
        raise TrackerError(f"a speed is decimal, unlike other values; give {kind} its value too")
    return _with_fields(slot, command=old._replace(kind=kind))


def _moved_to(slot: PlacedRow, name: int) -> PlacedRow:
    if slot.row.note is None or slot.row.note == NOTE_OFF:
        raise TrackerError("give the new note its octave, like C-4")
    return _with_fields(slot, note=slot.row.note + (name - slot.row.note + 6) % 12 - 6)


def _in_range(song: Song, slot: PlacedRow) -> PlacedRow:
    row = transposed(slot.row, 0, lambda _: song.instruments[slot.instrument or 0].is_drum)
    return slot._replace(row=row)
