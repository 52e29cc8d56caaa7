"""Chooses the further voices, one after another: the lines that add most to what is heard."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np

from tracker.importers.arrange import line_search
from tracker.importers.arrange.doubling import struck_with
from tracker.importers.arrange.line_features import LineFeatures, bars_of, line_features
from tracker.importers.arrange.lines import Line, LineNote, Notes, numbers, split_without
from tracker.importers.arrays import Floats, Ints
from tracker.importers.score import Part

_TICK = 0.04  # seconds
_SILENT = -1
_MOST_DOUBLED = 0.7  # the share of the notes around a bar that may be struck with one track's
# What a moment of a note is worth, where one of a new pitch class at the loudest is worth 1.
_OTHER_OCTAVE, _SOFTEST = 0.35, 0.5
_CHORD = 0.6  # more for a full chord on the last voice, which plays it as an arpeggio
_TUNE, _TUNE_IN_REST = 0.15, 0.45  # more on the first, for each point that it scores as a lead
_BASS_BELOW, _SECOND_BASS = 48, 0.4  # a pitch, and the factor for a line under it
# Against the costs of the search. Where all parts fit, a voice follows every change of the others.
_SCORE_FOR_NONE, _GAIN, _ALL_FIT_GAIN = -1.0, 3.0, 12.0


def further_voices(
    parts: Sequence[Part],
    lead: Notes,
    bass: Notes,
    count: int,
    tuneful: Mapping[int, Floats],
    bar_times: Floats,
    chip_music: bool,
) -> list[Notes]:
    """`tuneful` has each part's score as a lead in each bar.

    Lines are taken by whole bars, never note by note, so that a voice repeats where its part does.
    """
    ticks = np.arange(_TICK / 2, bar_times[-1] + _TICK, _TICK)
    bar_of_tick = np.minimum(np.searchsorted(bar_times, ticks), len(bar_times) - 1) - 1
    bar_ticks = np.maximum(np.bincount(bar_of_tick, minlength=len(bar_times) - 1), 1)

    def by_bar(values: Floats) -> Floats:
        return np.asarray(np.bincount(bar_of_tick, values, len(bar_ticks)) / bar_ticks)

    loudest = max((note.loudness for part in parts for note in part.notes), default=0) or 1
    tracks = [lead, bass]
    all_fit = chip_music and len(parts) <= len(tracks) + count
    if all_fit:  # each part is one line, and three of them need no fourth track
        count = min(count, max(len(parts) - len(tracks), 1))
    features: dict[Line, LineFeatures] = {}
    for voice in range(count):
        taken = [each for track in tracks for each in track]
        changed = {each.part for each in tracks[-1]} if voice else {it.number for it in parts}
        features = {n: bars for n, bars in features.items() if n.part.number not in changed} | {
            line: line_features(line, bar_times)
            for part in parts
            if part.number in changed
            for line in _lines_left(part, taken)
        }
        heard = np.array([_sounding(track, ticks) for track in tracks])
        tune_weight = _TUNE + _TUNE_IN_REST * by_bar(heard[0] == _SILENT)
        # With so few channels, an octave or an echo is what the composer chose to spend one on.
        doubled = [struck_with(features, track, loosely=not all_fit) for track in tracks]
        scores = {}
        for line, bars in features.items():
            gain = (
                by_bar(_novelty(_sounding(line.notes, ticks), heard))
                * (_SOFTEST + (1 - _SOFTEST) * bars.loudness / loudest)
                * (1 + (voice == 0) * tune_weight * np.maximum(tuneful[line.part.number], 0))
                * (1 + (voice == count - 1) * _CHORD * bars.chords)
                * np.where(bars.pitch < _BASS_BELOW, _SECOND_BASS, 1)
            )
            score = _SCORE_FOR_NONE + (_ALL_FIT_GAIN if all_fit else _GAIN) * gain
            doubles = np.max([bars.mean(np.array(it[line])) for it in doubled], axis=0)
            scores[line] = np.where(doubles > _MOST_DOUBLED, -np.inf, score)
        if not (notes := line_search.best_path(scores, features, line_search.FURTHER)):
            break
        tracks.append(notes)
    return _unswapped(tracks[2], tracks[3], bar_times) if tracks[3:] else tracks[2:]


def with_chords_left(lead: Notes, bass: Notes, further: Sequence[Notes]) -> list[Notes]:
    """The lead and the further voices, with only those chord notes that an arpeggio must play.

    They go to the last voice where it plays in the same chord, and else stay with the lead.
    """
    taken = numbers(chain(lead, bass, *further))
    voices = [tuple(each._replace(chord=()) for each in voice) for voice in further[:-1]]
    if further:
        last = further[-1]
        times = np.array([each.note.start + _TICK for each in last])
        # The lead is not counted, or the chords would change with every note of the tune.
        heard = np.array([_sounding(track, times) for track in (bass, *voices)]).T.tolist()
        voices.append(tuple(map(partial(_with_missing_notes, taken), last, heard)))
        taken |= {note.number for each in voices[-1] for note in each.chord}
    return [
        tuple(
            each._replace(chord=tuple(n for n in each.chord if n.number not in taken))
            if each.chord
            else each
            for each in lead
        ),
        *voices,
    ]


def _unswapped(first: Notes, second: Notes, bar_times: Floats) -> list[Notes]:
    """The two voices, exchanged in the bars where a part would else move to the other one."""
    bars: defaultdict[int, tuple[list[LineNote], list[LineNote]]] = defaultdict(lambda: ([], []))
    for voice, notes in enumerate((first, second)):
        for each, bar in zip(notes, bars_of(notes, bar_times).tolist(), strict=True):
            bars[bar][voice].append(each)
    voices: tuple[list[LineNote], list[LineNote]] = ([], [])

    def staying(pair: Sequence[list[LineNote]]) -> int:
        ends = zip(voices, pair, strict=True)
        return sum(old[-1].part == new[0].part for old, new in ends if old and new)

    for _, pair in sorted(bars.items()):
        best = max(pair, pair[::-1], key=staying)
        for notes_so_far, new in zip(voices, best, strict=True):
            notes_so_far += new
    return [tuple(notes) for notes in voices]


def _lines_left(part: Part, taken: Sequence[LineNote]) -> list[Line]:
    """Top, bottom and middle: a chord's outer notes often only double the lead and the bass."""
    lines = split_without(part, taken)
    if len(lines) > 1:
        lines += split_without(lines[0].part, chain(*(line.notes for line in lines)))[:1]
    return [line for line in lines if line.notes]


def _with_missing_notes(taken: set[int], each: LineNote, heard: list[int]) -> LineNote:
    classes = {pitch % 12 for pitch in (each.note.pitch, *heard) if pitch != _SILENT}
    missing = (n for n in each.chord if n.number not in taken and n.pitch % 12 not in classes)
    return each._replace(chord=tuple(missing)) if each.chord else each


def _sounding(notes: Notes, ticks: Floats) -> Ints:
    """The pitch at each of the times."""
    table = [(-1, 0, _SILENT), *((n.start, n.end, n.pitch) for n, *_ in notes if not n.drum)]
    starts, ends, pitches = np.array(table).T
    latest = np.searchsorted(starts, ticks) - 1
    return np.where(ticks < ends[latest], pitches[latest], _SILENT).astype(np.int64)


def _novelty(pitches: Ints, heard: Ints) -> Floats:
    same_class = ((heard - pitches) % 12 == 0) & (heard != _SILENT)
    worth = np.where(same_class.any(axis=0), _OTHER_OCTAVE, 1.0)
    return np.where((pitches == _SILENT) | (heard == pitches).any(axis=0), 0.0, worth)
