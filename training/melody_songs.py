"""MIDI files as notes that are labelled by their tracks' names, and the validation split."""

import re
import zlib
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrange.lines import Side, numbers, outer_voice
from tracker.importers.arrange.melody_features import NoteTable, note_table
from tracker.importers.arrays import Bools, Floats, Ints
from tracker.importers.readers import read_score
from tracker.importers.score import Note, Part, Score
from tracker.system.errors import TrackerError

LONG_REST = 2.0  # seconds; in a rest of the melody this long, any lead is fair
_MELODY_NAME = re.compile(r"(?i)^(?!.*(doubl|harmony|synth lead)).*(melod|vocal|lead|solo)")
_FEWEST_MELODY_NOTES = 40


class Role(IntEnum):
    ACCOMPANIMENT = 0
    MELODY = 1
    INTERLUDE = 2  # POP909's BRIDGE: second melodies, and the lead between verses


@dataclass(frozen=True)
class Labelled:
    notes: NoteTable
    part: Ints
    role: Ints
    beats: Floats  # seconds

    def take(self, rows: Ints | Bools) -> "Labelled":
        rows = np.arange(len(self.part))[rows]
        return Labelled(self.notes.take(rows), self.part[rows], self.role[rows], self.beats)

    def changed(self, **columns: NDArray[Any]) -> "Labelled":
        return replace(self, notes=self.notes._replace(**columns))

    def plus(self, notes: NoteTable) -> "Labelled":
        """With these notes as one more part of the accompaniment."""
        count = len(notes.start)
        return Labelled(
            NoteTable._make(map(np.concatenate, zip(self.notes, notes, strict=True))),
            np.append(self.part, np.full(count, self.part.max() + 1)),
            np.append(self.role, np.full(count, Role.ACCOMPANIMENT)),
            self.beats,
        )


def is_validation(path: Path) -> bool:
    """One file in five: by its number, as in POP909, or else by a checksum of its name."""
    return (int(path.stem) if path.stem.isdecimal() else zlib.crc32(path.stem.encode())) % 5 == 0


def melody_notes(score: Score) -> list[Note]:
    """The top voice of the tracks that are named as the melody. Too few notes count as none."""
    named = (part for part in score.parts if _MELODY_NAME.match(_track_name(part)))
    notes = sorted((n for part in named for n in part.notes if not n.drum), key=lambda n: n.start)
    voice = [each.note for each in outer_voice(Part(0, "", tuple(notes)), Side.TOP).notes]
    return voice if len(voice) >= _FEWEST_MELODY_NOTES else []


def in_long_rest(times: Floats, starts: Floats, ends: Floats) -> Bools:
    """Whether each time lies before, after or in a long rest of the melody with these notes."""
    order = np.argsort(starts)
    rest_starts = np.append(-np.inf, np.maximum.accumulate(ends[order]))
    rest_ends = np.append(starts[order], np.inf)
    rest = np.searchsorted(rest_ends, times + 0.05)
    long = rest_ends[rest] - rest_starts[rest] >= LONG_REST
    return np.asarray(long & (times >= rest_starts[rest]))


def training_songs(folder: Path) -> list[Labelled]:
    paths = (path for path in sorted(folder.rglob("*.mid")) if not is_validation(path))
    return [song for path in paths if (song := labelled(path))]


def labelled(path: Path) -> Labelled | None:
    try:
        score = read_score(path)
    except TrackerError as error:
        print(f"Left out: {error}")
        return None
    melody = {note.number for note in melody_notes(score)}
    if not melody:
        return None
    bridges = (part for part in score.parts if _track_name(part) == "BRIDGE")
    interlude = {n for part in bridges for n in numbers(outer_voice(part, Side.TOP).notes)}
    roles = dict.fromkeys(interlude, Role.INTERLUDE) | dict.fromkeys(melody, Role.MELODY)
    notes = [(note, part.number) for part in score.parts for note in part.notes if not note.drum]
    marked_beats = path.with_name("beat_midi.txt")
    return Labelled(
        note_table([note for note, _ in notes]),
        np.array([part for _, part in notes]),
        np.array([roles.get(note.number, Role.ACCOMPANIMENT) for note, _ in notes]),
        np.loadtxt(marked_beats, usecols=0) if marked_beats.exists() else np.array(score.beats),
    )


def _track_name(part: Part) -> str:
    return part.name.rpartition(" (")[0]
