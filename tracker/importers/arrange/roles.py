"""Chooses the notes of each track."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, compress, repeat
from typing import NamedTuple

import numpy as np

from tracker.importers.arrange import line_search
from tracker.importers.arrange.doubling import struck_with
from tracker.importers.arrange.further_voices import further_voices, with_chords_left
from tracker.importers.arrange.line_features import LineFeatures, line_features
from tracker.importers.arrange.lines import (
    Line,
    LineNote,
    Notes,
    Side,
    every_onset,
    numbers,
    split_without,
    without,
)
from tracker.importers.arrange.melody import Voices, find_voices, outer_voices
from tracker.importers.arrange.weights import bass_scores, lead_scores
from tracker.importers.arrays import Floats
from tracker.importers.options import ImportOptions
from tracker.importers.score import Part, Score
from tracker.song.model import TRACK_NAMES
from tracker.system.errors import TrackerError

DRUMS = TRACK_NAMES[-1]

_HIGHEST_SOLO_BASS, _HIGHEST_BASS_TIMBRE, _LOWEST_TUNE_TIMBRE = 57, 50, 44
_MOST_UNISON = 0.6  # the share of a bar's notes that lead and bass may have in common


class Role(NamedTuple):
    """The notes that are chosen for one track."""

    name: str  # the track's, as a tune has it
    side: Side
    notes: Notes
    named: bool = False  # the user named its part


def choose_roles(score: Score, bar_times: Floats, options: ImportOptions) -> tuple[Role, ...]:
    """One for each of a tune's tracks, in their order."""
    lead_part = _named(score, options.lead, "lead")
    bass_part = _named(score, options.bass, "bass")
    pitched = [part for part in score.parts if any(not note.drum for note in part.notes)]
    # The model has learnt from piano and band music, and from no chip music.
    chip_music = score.traits.own_sounds or any(part.shared for part in score.parts)
    split = outer_voices if chip_music else partial(find_voices, accompanied=len(pitched) > 1)
    voices = {part.number: split(part) for part in pitched}
    lines = [line for each in voices.values() for line in (each.upper, each.lower) if line]
    features = {line: line_features(line, bar_times) for line in lines}
    chances = {each.upper: each.chances for each in voices.values() if each.chances is not None}
    tuneful = lead_scores(features, chances, chip_music)
    lead, bass = _lead_and_bass(lead_part, bass_part, voices, tuneful, features, bar_times)
    if not (lead or bass or options.fill):  # nothing but drums
        lead = every_onset(max(score.parts, key=lambda part: len(part.notes)), Side.TOP).notes
    further: list[Notes] = []
    drums: Notes = ()
    if options.fill:
        as_lead = {number: tuneful[each.upper] for number, each in voices.items()}
        count = options.voices - 2
        further = further_voices(pitched, lead, bass, count, as_lead, bar_times, chip_music)
        lead, *further = with_chords_left(lead, bass, further)
        taken = numbers((*lead, *bass))
        hits = (LineNote(n, part.number) for part in score.parts for n in part.notes if n.drum)
        drums = tuple(each for each in hits if each.note.number not in taken)
    return (
        Role("lead", Side.TOP, lead, lead_part is not None),
        Role("bass", Side.BOTTOM, bass, bass_part is not None),
        *map(Role, TRACK_NAMES[2:-1], repeat(Side.INNER), chain(further, repeat(()))),
        Role(DRUMS, Side.INNER, drums),
    )


def _lead_and_bass(
    lead_part: Part | None,
    bass_part: Part | None,
    voices: Mapping[int, Voices],
    tuneful: Mapping[Line, Floats],
    features: Mapping[Line, LineFeatures],
    bar_times: Floats,
) -> tuple[Notes, Notes]:
    if lead_part and lead_part is bass_part:
        upper, lower, *_ = voices.get(lead_part.number) or outer_voices(lead_part)
        return upper.notes, without(lower, upper).notes if lower else ()
    lead = every_onset(lead_part, Side.TOP).notes if lead_part else None
    bass = every_onset(bass_part, Side.BOTTOM).notes if bass_part else None
    named = {part.number for part in (lead_part, bass_part) if part}
    ranked = sorted(features, key=lambda line: -features[line].overall(tuneful[line]))
    free = [line for line in ranked if line.part.number not in named]
    upper_lines = [line for line in free if line.side is Side.TOP]
    melody = None
    if bass is None:
        # The most tuneful line is kept for the lead, however low it lies.
        if lead is None and upper_lines:
            melody, *others = upper_lines
            melody = _as_lead(melody, tuneful[melody], features[melody]) if others else melody
        bass = _choose_bass(free, melody, bar_times)
    if lead is None:
        lead = _choose_lead({line: tuneful[line] for line in upper_lines}, features, bass)
    if not bass_part and (restored := _with_notes_left_by_lead(free, voices, lead)) != free:
        taken = numbers(lead)
        bass = _choose_bass(restored, melody, bar_times)
        bass = tuple(each for each in bass if each.note.number not in taken)
    return lead, bass


def _named(score: Score, number: int | str | None, role: str) -> Part | None:
    parts: dict[int | str, Part] = {part.number: part for part in score.parts if part.notes}
    if number is not None and number not in parts:
        raise TrackerError(
            f"there is no part {number} with notes to be the {role};"
            f" the parts are {', '.join(map(str, parts))}"
        )
    return None if number is None else parts[number]


def _as_lead(line: Line, score: Floats, bars: LineFeatures) -> Line:
    """The line without the bars in which it has changed to a bass instrument."""
    overall = np.where(bars.onsets > 0, bars.by_timbre(score), -np.inf)
    tuneful = (overall == overall.max()) | (bars.by_timbre(bars.pitch) > _HIGHEST_BASS_TIMBRE)
    return replace(line, notes=tuple(compress(line.notes, tuneful[bars.bar_of_note])))


def _with_notes_left_by_lead(
    lines: Sequence[Line], voices: Mapping[int, Voices], lead: Sequence[LineNote]
) -> list[Line]:
    """The model finds a line even in an accompaniment. What the lead leaves of it may be bass."""
    in_lead = numbers(lead)
    restored = []
    for line in lines:
        own = voices[line.part.number]
        if own.separated and line is own.lower and not numbers(own.upper.notes) <= in_lead:
            restored.append(replace(split_without(own.upper.part, lead)[-1], side=Side.BOTTOM))
        else:
            restored.append(line)
    return restored


def _choose_bass(lines: Sequence[Line], melody: Line | None, bar_times: Floats) -> Notes:
    lowest = {line.part.number: line for line in lines if line.side is Side.TOP}
    lowest |= {line.part.number: line for line in lines if line.side is Side.BOTTOM}
    if melody:
        lowest[melody.part.number] = without(lowest[melody.part.number], melody)
    features = {line: line_features(line, bar_times) for line in lowest.values() if line.notes}
    scores = bass_scores(features)
    if melody and scores:
        # A high line that plays alone is the tune for the time being, unless it is the usual bass.
        # One in unison with the tune would only take that from the lead.
        usual = max(
            scores,
            key=lambda n: features[n].overall(line_search.overall_score(scores[n], features[n])),
        )
        playing = sum((bars.onsets > 0).astype(int) for bars in features.values())
        alone = (playing == 1) & (line_features(melody, bar_times).onsets == 0)
        unison = struck_with(features, melody.notes)
        for line, bars in features.items():
            tune = (bars.share(unison[line]) > _MOST_UNISON) | (alone & (line is not usual))
            high = bars.pitch >= _HIGHEST_SOLO_BASS
            scores[line] = np.where(tune & high, -np.inf, scores[line])
    return line_search.best_path(scores, features, line_search.BASS)


def _choose_lead(
    scores: Mapping[Line, Floats], features: Mapping[Line, LineFeatures], bass: Sequence[LineNote]
) -> Notes:
    """A line is ruled out of the bars in which the bass has, or doubles, most of its notes.

    So is a second bass instrument that plays alone with the bass, on a channel that has a tune too.
    """
    unison = struck_with(scores, bass)
    playing = sum((features[line].onsets > 0).astype(int) for line in scores)
    allowed = {}
    for line, score in scores.items():
        bars = features[line]
        pitch = np.where(bars.onsets > 0, bars.by_timbre(bars.pitch), np.nan)
        low = (pitch < _LOWEST_TUNE_TIMBRE) & (playing == 2) & (pitch > _HIGHEST_BASS_TIMBRE).any()
        allowed[line] = np.where(low | (bars.share(unison[line]) > _MOST_UNISON), -np.inf, score)
    taken = numbers(bass)
    path = line_search.best_path(allowed, features, line_search.LEAD)
    return tuple(each for each in path if each.note.number not in taken)
