"""Draws the melody model's training examples: songs, varied, as features with their targets."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from tracker.importers.arrange.melody_features import note_features, reading_order
from tracker.importers.arrays import Singles
from training import melody_variations as vary
from training.melody_songs import Labelled, Role, in_long_rest

_MOST_NOTES = 1536  # of one example
_REST_WEIGHT = 0.15  # of a note in a long rest of the melody, where the interlude is the line


class Example(NamedTuple):
    """Targets and weights have a column for each of the model's two outputs."""

    features: Singles
    targets: Singles
    weights: Singles


def _pop(song: Labelled, random: Generator) -> Labelled:
    if random.random() < 0.15:
        song = _with_some_parts(song, random, 1)
    if random.random() < 0.04:
        song = vary.with_ostinato(song, random)
    song = vary.melody_moved(song, random.choice((-12, 0, 12), p=(0.05, 0.88, 0.07)))
    if random.random() < 0.3:
        song = vary.quantised(song, random)
    if random.random() < 0.12:
        song = vary.legato(song, random)
    if random.random() < 0.08:
        song = vary.performed(song, random)
    song = vary.at_tempo(vary.transposed(song, random, 6, 5), random, 0.8, 1.35)
    return _with_dynamics(song, random, flat=0.3, new=0.1)


def _band(song: Labelled, random: Generator) -> Labelled:
    song = _with_some_parts(song, random, int(random.integers(1, 6)))
    song = vary.at_tempo(vary.transposed(song, random, 5, 7), random, 0.75, 1.25)
    return _with_dynamics(song, random, flat=0.35, new=0.3)


def _ensemble(song: Labelled, random: Generator) -> Labelled:
    return _as_classical(_with_some_parts(song, random, int(random.integers(1, 4))), random)


def _piano(song: Labelled, random: Generator) -> Labelled:
    return _as_classical(vary.with_left_hand(song, random), random)


def _sequenced(song: Labelled, random: Generator) -> Labelled:
    """A plain arrangement, as it might be typed in."""
    song = vary.with_left_hand(vary.quantised(song, random), random)
    if random.random() < 0.6:
        song = vary.with_ostinato(song, random)
    if random.random() < 0.5:
        song = vary.legato(song, random)
    song = vary.at_tempo(vary.transposed(song, random, 12, 2), random, 0.7, 1.4)
    return _with_dynamics(song, random, flat=0.5, new=0.3)


def _one_part(song: Labelled, random: Generator) -> Labelled:
    """Played anew, so that only its notes tell a melody from any other part."""
    parts = song.part[song.role == Role.MELODY] if random.random() < 0.4 else np.unique(song.part)
    song = song.take(song.part == random.choice(parts))
    if random.random() < 0.6:
        song = vary.quantised(song, random)
    if random.random() < 0.5:
        song = vary.legato(song, random)
    song = vary.at_tempo(vary.transposed(song, random, 15, 6), random, 0.75, 1.5)
    return _with_dynamics(song, random, flat=0.4, new=0.3)


def _as_classical(song: Labelled, random: Generator) -> Labelled:
    if random.random() < 0.4:
        song = vary.doubled(song, random)
    song = vary.at_tempo(vary.transposed(song, random, 7, 4), random, 0.45, 1.4)
    if random.random() < 0.5:
        return _with_dynamics(vary.performed(song, random), random, flat=0.15, new=0.85)
    start, end, _, _ = song.notes
    song = song.changed(end=start + (end - start) * random.choice((1, 1, 0.95, 0.9, 0.8)))
    return _with_dynamics(song, random, flat=0.7, new=0.3)


def _with_some_parts(song: Labelled, random: Generator, others: int) -> Labelled:
    melody = np.unique(song.part[song.role == Role.MELODY])
    chosen = random.permutation(np.setdiff1d(song.part, melody))[:others]
    return song.take(np.isin(song.part, [*melody, *chosen]))


def _with_dynamics(song: Labelled, random: Generator, flat: float, new: float) -> Labelled:
    """`flat` and `new` are chances; otherwise the dynamics stay."""
    chance = random.random()
    if chance < flat:
        return vary.flat(song)
    return vary.rebalanced(song, random) if chance < flat + new else song


# A kind of song, what is made of it, and its share of the notes.
_MIX: tuple[tuple[str, Callable[[Labelled, Generator], Labelled], float], ...] = (
    ("pop", _pop, 0.53),
    ("pop", _sequenced, 0.04),
    ("pop", _one_part, 0.09),
    ("bands", _band, 0.03),
    ("bands", _one_part, 0.04),
    ("scores", _ensemble, 0.11),
    ("scores", _piano, 0.08),
    ("scores", _one_part, 0.02),
    ("tunes", _piano, 0.03),
    ("tunes", _sequenced, 0.02),
    ("tunes", _one_part, 0.01),
)


def draw(songs: Mapping[str, Sequence[Labelled]], notes: int, random: Generator) -> Example:
    """About so many notes of examples, end to end."""
    examples = []
    for kind, make, share in _MIX:
        wanted = share * notes if songs[kind] else 0
        while wanted > 0:
            song = make(songs[kind][int(random.integers(len(songs[kind])))], random)
            examples.append(example(vary.on_one_keyboard(song, random), random))
            wanted -= len(examples[-1].features)
    return Example(*map(np.concatenate, zip(*examples, strict=True)))


def example(song: Labelled, random: Generator) -> Example:
    order, _ = reading_order(song.notes)
    first = random.integers(max(len(order) - _MOST_NOTES, 0) + 1)
    if len(order) > 2 * _MOST_NOTES:
        song = song.take(order[first : first + _MOST_NOTES])
    order, chord = reading_order(song.notes)
    song = song.take(order)
    melody = song.role == Role.MELODY
    start, end, _, _ = song.notes
    resting = in_long_rest(start, start[melody], end[melody])
    line = melody | (resting & (song.role == Role.INTERLUDE))
    # With no interlude marked, nothing says which line should lead in a rest.
    in_rests = _REST_WEIGHT * (song.role == Role.INTERLUDE).any()
    weights = np.where(resting, in_rests, 1), np.ones(len(order))
    return Example(
        note_features(song.notes, chord),
        np.array([line, melody], np.float32).T,
        np.array(weights, np.float32).T,
    )
