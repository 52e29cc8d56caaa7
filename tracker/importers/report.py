"""What an import chose, and what became of the source's notes, as data and as text."""

import textwrap
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tracker.engine.mixing import MODES
from tracker.engine.timing import bpm, clock_text
from tracker.importers.score import Part
from tracker.song.limits import MAX_NAME_LENGTH
from tracker.song.model import Mix
from tracker.song.notes import note_name
from tracker.song.rows import format_speed
from tracker.song.signatures import Signature
from tracker.system.text import counted, strip_control_chars

_MOST_PARTS_NAMED = 4
_SECTIONS_WIDTH = 60
_TEXT_WIDTH = 70  # beside the labels, in 80 columns
_FURTHER = 2  # the first track after lead and bass


class Share(NamedTuple):
    """How many of a track's notes come from one part."""

    part: int
    name: str
    notes: int


class Kept(NamedTuple):
    """Where a note of the source went."""

    track: int
    row: int
    pitch: int | None  # None for a drum
    part: int
    source_time: float
    out_of_range: bool  # it has been moved by octaves
    in_doubt: bool = False  # another line was nearly chosen for its bar


@dataclass(frozen=True)
class Report:
    kind: str
    source_seconds: float
    seconds: float
    rows: int
    beat: int
    bar: int
    speed: float  # the commonest
    speed_changes: int
    grid_reason: str
    loop: int | None  # a row
    loop_reason: str
    shares: Mapping[str, tuple[Share, ...]]  # by track name, each with its most used part first
    instruments: int
    patterns: int
    orders: int
    notes: int  # in the source
    kept: tuple[Kept, ...]
    moved: Mapping[str, int]  # kept notes, by how they changed
    dropped: Mapping[str, int]  # by why
    warnings: tuple[str, ...]
    skipped: float  # seconds of the source before the song starts
    true_clock: bool  # times are by a C64's clock, which differs from the nominal rate
    signature: Signature | None
    pickup: int  # rows
    metre_changes: int
    bars_reason: str
    assumed: tuple[str, ...]
    mix: Mix
    unheard: int  # kept notes of the further voices that only dac plays
    sections: tuple[tuple[str, int], ...]  # each one's name and first bar

    def lines(self) -> list[str]:
        """The report as plain text, without the warnings."""
        changes = f", {counted(self.speed_changes, 'tempo change')}" if self.speed_changes else ""
        loop = "none" if self.loop is None else f"back to row {self.loop:,}"
        entries = [
            ("Source", f"{self.kind}, {clock_text(self.source_seconds)}"),
            *(("Assumed", text) for text in self.assumed),
            ("Song", f"{clock_text(self.seconds)}, {counted(self.rows, 'row')}"),
            ("Grid", f"{counted(self.beat, 'row')} a beat, {self.bar} a bar, {self.grid_reason}"),
            ("Bars", self._bars()),
            *self._sections(),
            (
                "Speed",
                f"{format_speed(self.speed)} ({bpm(self.speed, self.beat):.1f} BPM){changes}",
            ),
            *(
                ("" if index else name.capitalize(), line)
                for track, (name, shares) in enumerate(self.shares.items())
                if shares or track < _FURTHER
                for index, line in enumerate(_shares(shares))
            ),
            *self._mixing(),
            ("Loop", f"{loop}, {self.loop_reason}"),
            (
                "Built",
                f"{counted(self.instruments, 'instrument')}, {counted(self.patterns, 'pattern')}"
                f" in {counted(self.orders, 'order')}",
            ),
            ("Kept", f"{len(self.kept):,} of {counted(self.notes, 'note')}"),
            *_reasons("Moved", self.moved),
            *_reasons("Dropped", self.dropped),
        ]
        return [f"{label:8} {text}" for label, text in entries]

    def _mixing(self) -> list[tuple[str, str]]:
        """What the tune's mode makes of the further tracks, and what the other kind would."""
        further = Counter(note.pitch is None for note in self.kept if note.track >= _FURTHER)
        drums, notes = further[True], further[False]
        merged = [
            *[f"{counted(drums, 'drum')} cut in"] * bool(drums),
            *[f"{notes - self.unheard:,} of {counted(notes, 'further note')} play in rests"]
            * bool(notes),
        ]
        if not merged:
            return [("Mix", self.mix)]
        if _FURTHER in MODES[self.mix].tracks:
            one_voice = f"on one voice, {' and '.join(merged)}"
            return [("Mix", f"{self.mix} plays every track at once"), ("", one_voice)]
        more = "dac would play every track at once"
        return [("Mix", f"{self.mix}: {' and '.join(merged)}"), ("", more)]

    def _sections(self) -> list[tuple[str, str]]:
        """The spaces within an entry are hidden from the wrapping, so that it stays on one line."""
        text = ", ".join(f"{name} {bar}".replace(" ", "\0") for name, bar in self.sections)
        lines = textwrap.wrap(text and f"by first bar: {text}", _SECTIONS_WIDTH)
        return [("" if at else "Sections", it.replace("\0", " ")) for at, it in enumerate(lines)]

    def _bars(self) -> str:
        pickup = f"a pickup of {counted(self.pickup, 'row')}" if self.pickup else "no pickup"
        changes = counted(self.metre_changes, "metre change") if self.metre_changes else ""
        return ", ".join(
            filter(None, (str(self.signature or ""), pickup, changes, self.bars_reason))
        )


class PartSummary(NamedTuple):
    number: int
    name: str
    notes: int  # pitched
    drums: int
    range: str


def summarise(part: Part) -> PartSummary:
    pitches = [note.pitch for note in part.notes if not note.drum]
    span = f"{_pitch_text(min(pitches))} to {_pitch_text(max(pitches))}" if pitches else ""
    drums = len(part.notes) - len(pitches)
    name = plain_text(part.name) + (f" [left out: {part.not_music}]" if part.not_music else "")
    return PartSummary(part.number, name, len(pitches), drums, span)


def plain_text(text: str) -> str:
    """A name from a source file, on one line, with no control characters."""
    return " ".join(strip_control_chars(text[:1000]).split())[:MAX_NAME_LENGTH]


def _pitch_text(pitch: int) -> str:
    return note_name(pitch) if pitch >= 12 else "below C-0"


def _shares(shares: tuple[Share, ...]) -> list[str]:
    """On one line if they fit, or else a line each."""
    texts = [
        f"part {part}{f' {name!r}' if name else ''}, {counted(notes, 'note')}"
        for part, name, notes in shares[:_MOST_PARTS_NAMED]
    ]
    if others := shares[_MOST_PARTS_NAMED:]:
        texts.append(counted(len(others), "other part"))
    line = "; ".join(texts) or "none"
    return [line] if len(line) <= _TEXT_WIDTH else texts


def _reasons(label: str, counts: Mapping[str, int]) -> list[tuple[str, str]]:
    texts = [f"{count:,} {reason}" for reason, count in (+Counter(counts)).most_common()] or ["0"]
    return [("" if index else label, text) for index, text in enumerate(texts)]
