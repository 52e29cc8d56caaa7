"""How well a line suits the lead or the bass in each bar: weights on its bar features."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tracker.importers.arrange.doubling import chord_notes, echoes, second_voices
from tracker.importers.arrange.line_features import LineFeatures
from tracker.importers.arrange.lines import Line, Side
from tracker.importers.arrays import Floats


class Weight(NamedTuple):
    weight: float
    most: float = np.inf  # more of the feature than this adds nothing

    def of(self, feature: Floats | float) -> Floats:
        return np.asarray(self.weight * np.minimum(feature, self.most))


class Curve(NamedTuple):
    """Straight lines between points."""

    features: tuple[float, ...]
    scores: tuple[float, ...]

    def of(self, feature: Floats | float) -> Floats:
        return np.asarray(np.interp(feature, self.features, self.scores))


LEAD_NAMES = (
    (r"melod|vocal|dallam|\bének", 1.5),
    (r"\bvox|\bvoice(?! ?\d)|solo|\blead|theme", 0.5),
    (r"flute|sax|trumpet|violin|oboe|clarinet|harmonica|fiddle|whistle", 0.3),
    (r"\bpad|chord|rhy?thm|accomp|backing|\barp|echo|delay|harmony|strum", -0.5),
    (r"(back|b\.|harmony|counter|sub).*(melod|vocal)|(melod|vocal).*(doubl|echo|harmony)", -1.0),
    (r"bass(?!oon)|tuba|timpani|effect|orchestra hit", -1.0),
)
_LEAD_PITCH = Curve((36, 52, 62, 70, 86, 100), (-2.0, -0.8, 0.1, 0.5, 0.5, -0.3))
_LEAD_RATE = Curve((-1.5, 0.7, 2.4, 3.5), (-1.2, 0, 0, -0.6))  # by log2 of onsets a second
_LEAD_VARIETY, _LEAD_STEPS, _LEAD_RHYTHM = Weight(1.0), Weight(1.0, 0.7), Weight(1.2, 0.5)
_LEAD_LEAPS, _LEAD_CHORDS, _LEAD_NOVELTY = Weight(-0.8), Weight(-0.6), Weight(0.5)
_LEAD_LOUDNESS = Weight(1.5, 0.1)  # by how far it is above the loudest line's mean
_MELODY_CHANCE = Curve((0, 0.1, 0.9, 1), (0, 0.3, 1.2, 1.5))
_RIFF_NOVELTY = 0.1
# A pad hardly rests, keeps to a few notes, and strikes them in chords with other parts.
# So does a hymn tune, but that has no much busier line beside it.
_PAD_PRESENCE, _PAD_VARIETY = Curve((0.8, 0.9), (0, 1)), Curve((0.7, 0.85), (1, 0))
_PAD_CHORDS, _PAD_SLOWNESS = Curve((0.2, 0.4), (0, 1)), Curve((1.4, 1.8), (0, 1))
_LOWEST_TUNE = 55  # the mean pitch under which a busy line is only a bass
_SECOND_VOICE, _LOWER_LINE = Weight(-0.6), Weight(-1.0)
# A tracker's bass riff may be livelier than all that is over it, and is still no tune.
_IN_BASS, _UNDER_ANOTHER = Curve((44, 50), (-2.0, 0)), Curve((3, 9), (0, 1))

BASS_NAMES = ((r"bass(?!oon| ?drum)|tuba|basszus", 0.8), (r"timpani|effect", -1.0))
_BASS_PITCH = Curve((24, 40, 50, 60, 72, 90), (1.6, 1.5, 0.7, -0.5, -1.3, -1.8))
_BASS_RATE = Curve((0, 1.5), (-0.5, 0))
_BASS_VARIETY, _BASS_CHORDS, _BASS_LOUDNESS = Weight(0.5, 0.5), Weight(-0.2), Weight(0.4)

_ECHO = Weight(-0.8)
_SLOWEST_RATE, _SOFTEST = 0.1, 0.01


def lead_scores(
    features: Mapping[Line, LineFeatures], chances: Mapping[Line, Floats], chip_music: bool
) -> dict[Line, Floats]:
    """`chances` is the melody model's probability for each note of the lines that it has read."""
    loudest = max((bars.overall(bars.loudness) for bars in features.values()), default=1)
    under, echoing = second_voices(features), echoes(features)
    modelled = _model_scores(features, chances)
    highest = np.max([bars.pitch * (bars.onsets > 0) for bars in features.values()] or 0, axis=0)
    return {
        line: _LEAD_PITCH.of(bars.pitch)
        + _LEAD_RATE.of(np.log2(np.maximum(bars.rate, _SLOWEST_RATE)))
        + _LEAD_VARIETY.of(bars.variety)
        + _LEAD_STEPS.of(bars.steps)
        + _LEAD_LEAPS.of(bars.leaps)
        + _LEAD_CHORDS.of(bars.chords)
        + _LEAD_RHYTHM.of(bars.rhythm)
        + _LEAD_LOUDNESS.of(bars.loudness / max(loudest, _SOFTEST) - 1)
        + _LEAD_NOVELTY.of(bars.novelty)
        + _SECOND_VOICE.of(bars.share(under[line]) ** 3)
        + _ECHO.of(bars.share(echoing[line]) ** 2)
        + _name_score(line, LEAD_NAMES)
        + _LOWER_LINE.of(line.side is Side.BOTTOM)
        + chip_music * _IN_BASS.of(bars.pitch) * _UNDER_ANOTHER.of(highest - bars.pitch)
        + modelled.get(line, 0)
        for line, bars in features.items()
    }


def bass_scores(features: Mapping[Line, LineFeatures]) -> dict[Line, Floats]:
    echoing = echoes(features)
    return {
        line: _BASS_PITCH.of(bars.pitch)
        + _BASS_RATE.of(bars.rate)
        + _BASS_VARIETY.of(bars.variety)
        + _BASS_CHORDS.of(bars.chords)
        + _BASS_LOUDNESS.of(bars.loudness)
        + _ECHO.of(bars.share(echoing[line]) ** 2)
        + _name_score(line, BASS_NAMES)
        for line, bars in features.items()
    }


def _model_scores(
    features: Mapping[Line, LineFeatures], chances: Mapping[Line, Floats]
) -> dict[Line, Floats]:
    """The model reads a few phrases of one part at a time, so it takes riffs and pads for tunes."""
    if not chances:
        return {}
    in_chords = chord_notes(features)
    rates = {line: max(bars.overall(bars.rate), _SLOWEST_RATE) for line, bars in features.items()}
    high = (n for n in chances if features[n].overall(features[n].pitch) >= _LOWEST_TUNE)
    busiest = max((rates[line] for line in high), default=0)
    scores = {}
    for line, chance in chances.items():
        bars = features[line]
        changing = min(bars.novelty / _RIFF_NOVELTY, 1)
        pad = (
            _PAD_PRESENCE.of(float(bars.presence.mean()))
            * _PAD_VARIETY.of(bars.overall(bars.variety))
            * _PAD_CHORDS.of(sum(in_chords[line]) / len(line.notes))
            * _PAD_SLOWNESS.of(busiest / rates[line])
        )
        scores[line] = _MELODY_CHANCE.of(bars.mean(chance)) * changing * (1 - pad)
    return scores


def _name_score(line: Line, hints: Sequence[tuple[str, float]]) -> float:
    name = "" if line.part.shared else line.part.name.lower()
    return sum(score for pattern, score in hints if re.search(pattern, name))
