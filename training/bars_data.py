"""Music with known bar lines, and the variations of it on which the bar line model trains."""

import zlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Floats, Singles
from tracker.importers.options import ReadOptions
from tracker.importers.readers import read_score
from tracker.importers.score import Drum, Score
from tracker.importers.timing.bar_features import (
    PITCHED,
    STEPS_A_BEAT,
    NoteColumns,
    bar_features,
    in_steps,
    note_columns,
)
from tracker.system.errors import TrackerError

LABELS = "beat_midi.txt"  # POP909's: seconds, strong beat, downbeat
LONGEST_SECONDS = 300
MARGIN = 32  # silent steps on either side
WRONG_TEMPI = (2, 2, 1 / 2, 1 / 2, 3 / 2, 2 / 3, 4 / 3, 3 / 4)
KICK, SNARE, HI_HAT, TOM, CRASH = range(len(Drum))


class Piece(NamedTuple):
    notes: NoteColumns  # in steps
    downbeats: Floats
    beat_seconds: float


class Example(NamedTuple):
    features: Singles
    targets: Singles  # a column for each of StepScores


def is_validation(path: Path) -> bool:
    """One file in five: by its number in POP909, and otherwise by its name."""
    number = int(path.stem) if path.stem.isdecimal() else zlib.crc32(path.name.encode())
    return number % 5 == 0


def midi_paths(folder: Path, validation: bool) -> list[Path]:
    return sorted(path for path in folder.rglob("*.mid") if is_validation(path) == validation)


def pieces(folder: Path) -> Iterator[Piece]:
    """The training split. A file with no labels beside it counts if its notes keep to its clock."""
    for path in midi_paths(folder, validation=False):
        try:
            score = read_score(path, ReadOptions(seconds=LONGEST_SECONDS))
        except TrackerError:
            continue
        if not score.parts:
            continue
        labelled = path.with_name(LABELS).exists()
        if labelled:
            labels = np.loadtxt(path.with_name(LABELS))
            beats, bars = labels[:, 0], labels[labels[:, 2] > 0, 0]
        else:
            beats, bars = np.array(score.beats), np.array(score.bars)
        steps = np.arange(len(beats)) * float(STEPS_A_BEAT)
        notes = note_columns(score.parts)
        notes = subset(notes, (notes.start > beats[0] - 0.05) & (notes.start < beats[-1]))
        notes = in_steps(notes, beats, steps)
        if labelled or keeps_to_its_clock(score):
            downbeats = np.interp(bars[bars < beats[-1]], beats, steps)
            yield Piece(notes, downbeats, float(np.median(np.diff(beats))))


def keeps_to_its_clock(score: Score) -> bool:
    """Whether more notes start on the file's beats than between, so that its bars can be true."""
    starts = np.interp(note_columns(score.parts).start, score.beats, range(len(score.beats)))
    twelfths = np.bincount(np.rint(starts * 12).astype(int) % 12, minlength=12)
    return bool(twelfths.argmax() == 0 and twelfths[0] > 0.15 * twelfths.sum())


def subset(notes: NoteColumns, wanted: np.ndarray) -> NoteColumns:
    return NoteColumns._make(column[wanted] for column in notes) if wanted.any() else notes


def example(piece: Piece, random: np.random.Generator) -> Example:
    """The piece as another musician might have arranged, played and saved it."""
    if random.random() < 0.22 and np.median(np.diff(piece.downbeats)) == 16:
        piece = with_other_metres(piece, random)
    notes, downbeats = rearranged(piece, random), piece.downbeats
    if random.random() < 0.25:  # a jingle or an excerpt, perhaps with a pickup
        start = random.choice(downbeats) - random.choice((0, 0, 0, 2, 4, 4, 8)) - 0.5
        stop = start + random.choice((64, 128, 256))
        notes = subset(notes, (notes.start > start) & (notes.start < stop))
    notes = performed(notes, random)
    scale = random.choice(WRONG_TEMPI) if random.random() < 0.12 else 1
    shift = MARGIN - np.floor(notes.start.min() * scale)
    # A beat of triplets may be entered on any of its thirds.
    in_triplets = np.mean(np.abs(notes.start - np.rint(notes.start)) > 0.25) > 0.15
    shift += random.choice((0, 1 / 3, -1 / 3)) if in_triplets else random.normal(0, 0.03)
    start, end, release = (column * scale + shift for column in notes[:3])
    steps = int(start.max()) + MARGIN
    seconds = piece.beat_seconds / scale * 2 ** random.normal(0, 0.15)
    features = bar_features(notes._replace(start=start, end=end, release=release), steps, seconds)
    targets = np.zeros((steps, 3), np.float32)
    lines = np.concatenate(([downbeats[0] - 32], downbeats, [downbeats[-1] + 32]))
    beats = np.concatenate([np.arange(a, b - 0.5, STEPS_A_BEAT) for a, b in pairwise(lines)])
    for column, places in enumerate((downbeats, beats)):
        at = np.rint(places * scale + shift).astype(int)
        targets[at[(at >= 0) & (at < steps)], column] = 1
    targets[:, 2] = scale == 1
    return Example(features, targets)


def with_other_metres(piece: Piece, random: np.random.Generator) -> Piece:
    """With the ends of its bars cut off or drawn out: here and there, or for whole sections."""
    lines, notes = piece.downbeats, piece.notes
    lengths = np.diff(lines)
    if random.random() < 0.4:
        cuts = random.choice((8, 8, 4, -4), len(lengths)) * (random.random(len(lengths)) < 0.1)
    else:
        section = random.choice((8, 16, len(lengths)))
        cuts = random.choice((0, 4, 4, 4, 2, -4), len(lengths))[np.arange(len(lengths)) // section]
    cuts = np.where(np.abs(lengths - 16) < 0.1, cuts, 0)
    moved = lines[0] + np.concatenate(([0], np.cumsum(lengths - cuts)))
    kept = lengths - np.maximum(cuts, 0) - 0.5  # of each bar, the part whose notes stay
    bar = np.clip(np.searchsorted(lines, notes.start + 0.5, "right") - 1, 0, len(kept) - 1)
    notes = subset(notes, (notes.start - lines[bar] < kept[bar]) & (notes.start > lines[0] - 0.5))
    before, after = (
        np.append(np.column_stack((each[:-1] - 0.5, each[:-1] + kept - 0.01)), each[-1])
        for each in (lines, moved)
    )
    return piece._replace(notes=in_steps(notes, before, after), downbeats=moved)


def rearranged(piece: Piece, random: np.random.Generator) -> NoteColumns:
    notes = piece.notes
    parts = np.unique(notes.part)
    if random.random() < 0.25:
        notes = subset(notes, np.isin(notes.part, parts[random.random(len(parts)) < 0.6]))
    if (notes.drum == PITCHED).all():
        if random.random() < 0.15 and np.median(np.diff(piece.downbeats)) == 16:
            notes = with_drums(notes, piece.downbeats, random)
    elif random.random() < 0.3:
        notes = subset(notes, notes.drum == PITCHED)
    if random.random() < 0.4:
        notes = notes._replace(part=np.where(notes.drum == PITCHED, 1, 10))
    return notes._replace(pitch=notes.pitch + random.integers(-6, 7))


def with_drums(notes: NoteColumns, downbeats: Floats, random: np.random.Generator) -> NoteColumns:
    """A plain pop beat, with a fill and a cymbal now and then."""
    kicks = {0, *random.choice((3, 4, 6, 7, 8, 8, 8, 10, 10, 11, 12, 14), random.integers(1, 4))}
    snares = (4, 12) if random.random() < 0.85 else (8,)
    groove = [(step, KICK) for step in sorted(kicks)] + [(step, SNARE) for step in snares]
    groove += [(step, HI_HAT) for step in range(0, 16, random.choice((1, 2, 2, 4)))]
    hits = []
    for bar in downbeats:
        hits += [(bar + step, drum) for step, drum in groove]
        if random.random() < 0.15:
            hits += [(bar - step, random.choice((SNARE, TOM))) for step in range(1, 5)]
            hits.append((bar, CRASH))
    at, drums = np.array(hits).T
    same = np.ones(len(at), np.int64)
    loudness = random.uniform(0.6, 1, len(at))
    added = NoteColumns(at, at + 1, at + 1, same, loudness, drums.astype(np.int64), 10 * same)
    both = NoteColumns._make(map(np.concatenate, zip(notes, added, strict=True)))
    return subset(both, (both.start >= notes.start.min()) & (both.start <= notes.start.max()))


def performed(notes: NoteColumns, random: np.random.Generator) -> NoteColumns:
    if random.random() < 0.4:
        notes = notes._replace(loudness=np.ones(len(notes.start)))
    if random.random() < 0.4:  # no sustain pedal
        notes = notes._replace(end=notes.release)
    if random.random() < 0.1:  # staccato
        short = np.minimum(notes.release, notes.start + random.uniform(0.5, 4))
        notes = notes._replace(end=short, release=short)
    if random.random() < 0.08:  # swing
        straight = np.arange(-2, notes.end.max() + 4, 2)
        notes = in_steps(notes, straight, straight + (straight % 4 != 0) * 2 / 3)
    if random.random() < 0.3:
        notes = notes._replace(start=notes.start + random.normal(0, 0.1, len(notes.start)))
    elif random.random() < 0.4:
        notes = notes._replace(start=np.rint(notes.start * 3) / 3)
    return notes
