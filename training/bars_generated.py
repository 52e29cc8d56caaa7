"""Random pieces as plain as a quickly sequenced game tune: a melody, a bass and block chords.

Real songs are nearly all in 4/4, so these also show the model every other metre, and changes.
"""

import numpy as np

from tracker.importers.timing.bar_features import PITCHED, NoteColumns
from training.bars_data import Piece

MAJOR = np.array([0, 2, 4, 5, 7, 9, 11])
METRES, METRE_SHARES = (16, 12, 20, 14, 10), (0.55, 0.3, 0.07, 0.06, 0.02)  # in steps
# The lengths of a melody's notes, in steps, over one beat or two.
CELLS = ((4,), (4,), (4,), (2, 2), (2, 2), (8,), (6, 2), (3, 1), (2, 1, 1), (1, 1, 1, 1), (2, 4, 2))
MELODY, BASS, CHORDS = 1, 2, 3

Row = tuple[int, float, int, int]  # start, length, degree of the scale, part


def generated_piece(random: np.random.Generator) -> Piece:
    lengths = bar_lengths(random)
    lines = np.concatenate(([0], np.cumsum(lengths)))
    roots = random.choice((0, 0, 1, 2, 3, 3, 4, 4, 5), random.choice((4, 8, 16)))
    roots[0] = random.choice((0, 0, 0, 5))
    bars_a_chord = random.choice((0.5, 1, 2), p=(0.15, 0.75, 0.1))
    bass_step, chord_step = random.choice((2, 4, 4, 8, 8, 32, 32), 2)
    bass_figure = ((0,), (0,), (0, 4), (0, 7), (0, 2, 4, 2))[random.integers(5)]
    after_beat, broken = random.random(2) < (0.25, 0.3)
    cells = [CELLS[n] for n in random.integers(len(CELLS), size=random.integers(1, 6))]
    rhythms = [[cells[n] for n in random.integers(len(cells), size=8)] for _ in range(4)]
    rows: list[Row] = []
    degree = 7
    if random.random() < 0.4:
        upbeat = random.choice((2, 4, 4, 8))
        rows += [(at, min(upbeat, 4), 4 + at % 3, MELODY) for at in range(-upbeat, 0, 4)]
    for bar, (line, length) in enumerate(zip(lines, lengths, strict=False)):
        halves = (0, 8) if bars_a_chord < 1 and length >= 16 else (0,)
        for start, stop in zip(halves, (*halves[1:], length), strict=True):
            root = roots[int((bar + start / 16) / bars_a_chord) % len(roots)]
            for n, at in enumerate(range(start, stop, bass_step)):
                tone = root + bass_figure[n % len(bass_figure)] - 14
                rows.append((line + at, min(bass_step, stop - at), tone, BASS))
            for n, at in enumerate(range(start + 4 * after_beat, stop, chord_step)):
                tones = [(root + tone) % 7 - 4 for tone in (0, 2, 4)]
                for tone in tones[n % 3 :][:1] if broken and chord_step <= 4 else tones:
                    rows.append((line + at, min(chord_step, stop - at), tone - 3, CHORDS))
        at = 0
        for steps in (steps for cell in rhythms[random.integers(4)] for steps in cell):
            if at >= length:
                break
            degree = int(np.clip(degree + random.choice((-2, -1, -1, 0, 1, 1, 2, 3, -3)), 2, 12))
            rows.append((line + at, min(steps, length - at), degree, MELODY))
            at += steps
    start, length, degrees, part = np.array(rows, float).T
    heard = (part == BASS) | np.isin(part, [p for p in (MELODY, CHORDS) if random.random() < 0.75])
    start, length, degrees, part = (column[heard] for column in (start, length, degrees, part))
    pitch = 60 + 12 * (degrees.astype(int) // 7) + MAJOR[degrees.astype(int) % 7]
    start += 16
    end = start + length * random.choice((1, 1, 0.95, 0.9, 0.5))
    count = len(start)
    notes = NoteColumns(
        start, end, end, pitch, np.ones(count), np.full(count, PITCHED), part.astype(int)
    )
    return Piece(notes, lines[:-1] + 16.0, random.uniform(0.36, 0.7))


def bar_lengths(random: np.random.Generator) -> list[int]:
    lengths: list[int] = []
    for _ in range(random.choice((1, 1, 2, 3))):
        lengths += [random.choice(METRES, p=METRE_SHARES)] * random.choice((4, 8, 8, 16))
        if random.random() < 0.25:
            lengths += [random.choice((8, 8, 12, 20))] + lengths[-1:] * 8
    return lengths
