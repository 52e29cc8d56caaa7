"""Other ways in which the same music might have been arranged, played or sequenced."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from tracker.importers.arrange.melody_features import NoteTable
from tracker.importers.arrays import Floats, Ints
from training.melody_songs import Labelled, Role

_SECTION = 8  # spans of one harmony, for which a figure stays
_TRIADS = [(root, third) for root in range(12) for third in (4, 3)]
_TRIAD_TONES = np.array(
    [np.isin(np.arange(12), np.add(root, (0, third, 7)) % 12) for root, third in _TRIADS], float
)
# The chord tones of each step, counted from the lowest. Tone 3 is an octave under tone 0.
_Figure = tuple[tuple[int, ...], ...]
_OSTINATI: tuple[_Figure, ...] = (
    ((2,),),
    ((2,), (0,)),
    ((2,), (1,)),
    ((0,), (1,), (2,), (1,)),
    ((2,), (1,), (0,), (1,)),
    ((0,), (2,), (1,), (2,)),
    ((0,), (1,), (2,)),
    ((), (1, 2)),
    ((0, 2),),
)
_LEFT_HANDS: tuple[_Figure, ...] = (
    ((3,), (2,), (0,), (2,)),
    ((0,), (2,), (1,), (2,)),  # Alberti bass
    ((0,), (2,), (1,), (2,)),
    ((0,), (1,), (2,), (1,)),
    ((0,), (1,), (2,)),
    ((0,), (3,)),
    ((0,), (1, 2), (1, 2)),
    ((0,), (1, 2)),
    ((0, 1, 2),),
    ((0, 1, 2), (), (), ()),
    ((0, 3), ()),
    ((0, 1),),
    ((0,),),
    ((), (1, 2)),
    ((),),
)


def transposed(song: Labelled, random: Generator, down: int, up: int) -> Labelled:
    return song.changed(pitch=song.notes.pitch + random.integers(-down, up + 1))


def melody_moved(song: Labelled, semitones: int) -> Labelled:
    return song.changed(pitch=song.notes.pitch + semitones * (song.role == Role.MELODY))


def at_tempo(song: Labelled, random: Generator, slowest: float, fastest: float) -> Labelled:
    scale = np.exp(-random.uniform(np.log(slowest), np.log(fastest)))
    return song.changed(start=song.notes.start * scale, end=song.notes.end * scale)


def quantised(song: Labelled, random: Generator) -> Labelled:
    """Starts on sixteenths or finer, and ends too, as a notation program has them."""
    steps = random.choice((4, 4, 12))
    inner = np.interp(np.arange(len(song.beats) * steps) / steps, *_indexed(song.beats))[:-steps]
    step = np.median(np.diff(inner))
    before = inner[0] - step * np.arange(inner[0] // step + 1, 0, -1)
    after = np.arange(inner[-1] + step, song.notes.end.max() + 3 * step, step)
    places, times = _indexed(np.concatenate((before, inner, after)))
    start = np.rint(np.interp(song.notes.start, times, places))
    end = np.maximum(np.ceil(np.interp(song.notes.end, times, places) - 0.3), start + 1)
    end = start + (end - start) * random.choice((1, 1, 0.95, 0.8))
    return song.changed(start=np.interp(start, places, times), end=np.interp(end, places, times))


def legato(song: Labelled, random: Generator) -> Labelled:
    """Each part's notes reach to its next onset, unless that is far off."""
    end = song.notes.end.copy()
    for part in np.unique(song.part):
        own = song.part == part
        starts = song.notes.start[own]
        onsets = np.append(np.sort(starts), np.inf)
        gap = onsets[np.searchsorted(onsets, starts + 0.04)] - starts
        reach = np.where(gap < 1, starts + gap * random.uniform(0.85, 1.02), 0)
        end[own] = np.maximum(end[own], reach)
    return song.changed(end=end)


def performed(song: Labelled, random: Generator) -> Labelled:
    """With a pianist's rubato, uneven chords and mixed articulation."""
    start, end, _, _ = song.notes
    count = len(start)
    seconds = np.arange(end.max() + 2)
    rubato = np.cumsum(np.exp(random.normal(0, 0.06, len(seconds))))
    start, end = np.interp(start, seconds, rubato), np.interp(end, seconds, rubato)
    phrase = (start // 2).astype(int) + 7 * song.part
    touch = random.choice((0.4, 0.6, 0.9, 1.0, 1.1), phrase.max() + 1)[phrase]
    length = (end - start) * np.where(end - start < 0.5, touch, 0.9)
    early = random.uniform(0, 0.02) * (song.role == Role.MELODY)
    start = start + random.normal(0, random.uniform(0.003, 0.014), count) - early
    return song.changed(start=start, end=start + length * random.lognormal(0, 0.2, count))


def flat(song: Labelled) -> Labelled:
    return song.changed(loudness=np.ones(len(song.part)))


def rebalanced(song: Labelled, random: Generator) -> Labelled:
    """New dynamics: a level for each part, swells and unevenness. The melody is often louder."""
    levels = random.normal(0, 0.08, song.part.max() + 1)[song.part]
    levels += random.uniform(-0.05, 0.3) * (song.role == Role.MELODY)
    if random.random() < 0.75:
        marks = np.arange(0, song.notes.start.max() + 3, 3)
        levels += np.interp(song.notes.start, marks, random.normal(0, 0.15, len(marks)))
        levels += random.normal(0, random.uniform(0.03, 0.15), len(levels))
    return song.changed(loudness=np.exp(levels))


def doubled(song: Labelled, random: Generator) -> Labelled:
    """Some phrases of the melody in thirds, sixths or octaves, with the new voice below."""
    melody = song.take(song.role == Role.MELODY).notes
    phrase = (np.maximum(melody.start, 0) // random.uniform(2, 8)).astype(int)
    below = random.choice((0, 0, 0, 0, 0, 3, 8, 12), phrase.max() + 1)[phrase]
    scale = np.argsort(np.bincount(song.notes.pitch % 12, minlength=12))[-7:]
    pitch = melody.pitch - below
    pitch -= (below < 12) & ~np.isin(pitch % 12, scale)
    return song.plus(melody._replace(pitch=pitch).take(np.flatnonzero(below)))


def with_left_hand(song: Labelled, random: Generator) -> Labelled:
    """The melody alone, over a pianist's figures."""
    melody = song.take(song.role == Role.MELODY)
    edges = song.beats[:: random.choice((1, 2, 2, 4))]
    lowest = np.full(len(edges) - 1, np.median(melody.notes.pitch))
    np.minimum.at(lowest, _spans(melody, edges), melody.notes.pitch)
    sections = len(lowest) // _SECTION + 1
    ceilings, distances = (
        np.repeat(random.integers(low, high, sections), _SECTION)[: len(lowest)]
        for low, high in ((48, 72), (1, 9))
    )
    figures = [_LEFT_HANDS[n] for n in random.integers(len(_LEFT_HANDS), size=sections)]
    tops = np.minimum(ceilings, lowest - distances)
    return melody.plus(_figuration(song, edges, figures, tops, random))


def with_ostinato(song: Labelled, random: Generator) -> Labelled:
    """One figure that goes round above the melody, in most sections."""
    edges = song.beats[:: random.choice((2, 4, 4))]
    figure = _OSTINATI[random.integers(len(_OSTINATI))]
    playing = random.random(len(edges) // _SECTION + 1) < 0.8
    top = np.percentile(song.notes.pitch[song.role == Role.MELODY], 90) + random.integers(8, 26)
    figures = [figure if plays else ((),) for plays in playing]
    notes = _figuration(song, edges, figures, np.full(len(edges), top), random)
    return song.plus(notes._replace(loudness=notes.loudness * random.uniform(0.6, 1)))


def _figuration(
    song: Labelled, edges: Floats, figures: Sequence[_Figure], tops: Floats, random: Generator
) -> NoteTable:
    """A figure for each section, on the triad that best fits each span between `edges`."""
    heard = np.zeros((len(edges) - 1, 12))
    lengths = song.notes.end - song.notes.start
    np.add.at(heard, (_spans(song, edges), song.notes.pitch % 12), lengths)
    triads = ((heard + heard.mean(0) / 4) @ _TRIAD_TONES.T).argmax(1)
    beats = round(len(song.beats) / len(edges))
    paces = random.choice((1, 2, 2, 4), len(figures))  # steps a beat
    notes = []
    for span, (root, third) in enumerate(_TRIADS[n] for n in triads):
        figure, top = figures[span // _SECTION], int(tops[span])
        steps = len(figure) * max(beats * paces[span // _SECTION] // max(len(figure), 2), 1)
        tones = sorted(top - (top - root - tone) % 12 for tone in (0, third, 7))
        tones.append(tones[0] - 12)
        step = (edges[span + 1] - edges[span]) / steps
        for number in range(steps):
            start = edges[span] + number * step
            notes += [(start, start + step, tones[tone]) for tone in figure[number % len(figure)]]
    starts, ends, pitches = np.reshape(notes, (-1, 3)).T
    loudness = np.full(len(notes), song.notes.loudness.mean())
    return NoteTable(starts, ends, pitches.astype(np.int64), loudness)


def _spans(song: Labelled, edges: Floats) -> Ints:
    return np.clip(np.searchsorted(edges, song.notes.start + 0.01) - 1, 0, len(edges) - 2)


def on_one_keyboard(song: Labelled, random: Generator) -> Labelled:
    """A key that two parts strike together sounds once, and one that is struck again is cut."""
    song = song.take(np.lexsort((song.notes.start, song.notes.pitch)))
    same_key = np.diff(song.notes.pitch, prepend=-1000) == 0
    stroke = np.cumsum(~same_key | (np.diff(song.notes.start, prepend=0) >= 0.01)) - 1
    role = np.zeros(stroke[-1] + 1, np.int64)
    for each in (Role.INTERLUDE, Role.MELODY):
        role[stroke[song.role == each]] = each
    # Which of the two is heard depends on the order of the tracks.
    priority = random.permutation(song.part.max() + 1)[song.part]
    order = np.lexsort((priority, song.notes.start, stroke))
    song = song.take(order[np.diff(stroke[order], prepend=-1) > 0])
    start, end, pitch, _ = song.notes
    again = np.flatnonzero((pitch[1:] == pitch[:-1]) & (end[:-1] > start[1:]))
    cut = end.copy()
    lifted = again[end[again] > start[again + 1] + 0.05]
    cut[lifted + 1] = np.minimum(end[lifted + 1], end[lifted])
    cut[again] = start[again + 1]
    return Labelled(song.notes._replace(end=cut), song.part, role, song.beats)


def _indexed(times: Floats) -> tuple[Floats, Floats]:
    return np.arange(len(times), dtype=float), times
