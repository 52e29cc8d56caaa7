"""Tells drums from notes by how they sound, whichever voice plays them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from tracker.importers.formats.sid.envelope import Envelope
from tracker.importers.formats.sid.recording import PAL
from tracker.importers.formats.sid.strikes import HISS, MUTED, TONE, Strike
from tracker.importers.score import Drum

# Lengths are in frames of 1/50 s, and pitches are MIDI numbers.
_OPENING = 12
_SIGNATURE = 5  # strikes that agree for this long are one sound, cut to different lengths
_ATTACK = 3  # a pitched sound may hiss for this long
_DRUM_FALL = 5
_KICK_BELOW = 62
_KICK_ENDS_BELOW = 42
_BRIGHT_NOISE = 72
_MOST_TOMS = 5  # pitches
_TELLING = 8  # a shorter strike may be a drum that had no time to fall


class _Opening(NamedTuple):
    adsr: int
    kinds: bytes
    pitches: tuple[float, ...]
    gate: int | None

    @property
    def tones(self) -> list[float]:
        return [p for p, kind in zip(self.pitches, self.kinds, strict=True) if kind == TONE]

    @property
    def signature(self) -> tuple[object, ...]:
        frames = zip(self.pitches[:_SIGNATURE], self.kinds, strict=False)
        return self.adsr, *((round(pitch), kind) for pitch, kind in frames)


def find_drums(strikes: Mapping[Strike, int], rate: float) -> dict[Strike, Drum | None]:
    openings = {strike: _opening(strike, rate) for strike in strikes}
    fullest: dict[tuple[object, ...], _Opening] = {}
    for opening in sorted(dict.fromkeys(openings.values()), key=lambda each: len(each.kinds)):
        fullest[opening.signature] = opening
    landings = defaultdict(set)
    for opening in fullest.values():
        if _falls(opening) and (landing := _landing(opening)):
            landings[opening.adsr].add(landing)
    # A bass with a thump for an attack falls like a kick, but lands on many notes.
    melodic = {adsr for adsr, pitches in landings.items() if len(pitches) >= 3}
    verdicts = {
        signature: _which(opening) if _is_drum(opening, opening.adsr in melodic) else None
        for signature, opening in fullest.items()
    }
    drums = {}
    for strike, opening in openings.items():
        lands = opening.adsr in melodic and _falls(opening) and _landing(opening)
        drums[strike] = None if lands else verdicts[opening.signature]
    _follow_the_family(drums, openings, strikes)
    _spare_the_tune(drums, openings, strikes)
    _find_the_kick(drums, openings, strikes)
    return drums


def _follow_the_family(
    drums: dict[Strike, Drum | None], openings: dict[Strike, _Opening], counts: Mapping[Strike, int]
) -> None:
    """A short strike is a drum if the long ones with its envelope and waveforms all are."""
    votes: dict[tuple[int, bytes], Counter[Drum | None]] = defaultdict(Counter)
    for strike, opening in openings.items():
        if len(opening.kinds) >= _TELLING:
            votes[opening.adsr, opening.kinds[:_SIGNATURE]][drums[strike]] += counts[strike]
    for strike, opening in openings.items():
        family = votes[opening.adsr, opening.kinds[:_SIGNATURE]]
        if family and not family[None] and not drums[strike]:
            drums[strike] = family.most_common(1)[0][0]


def _spare_the_tune(
    drums: dict[Strike, Drum | None], openings: dict[Strike, _Opening], counts: Mapping[Strike, int]
) -> None:
    """Notes that all sag by the same number of hertz fall like toms at the low end of the tune."""
    families: dict[int, list[Strike]] = defaultdict(list)
    for strike, opening in openings.items():
        if opening.tones and HISS not in opening.kinds:
            families[opening.adsr].append(strike)
    for family in families.values():
        falling = [strike for strike in family if drums[strike]]
        pitches = {round(openings[strike].tones[0]) for strike in falling}
        share = sum(counts[each] for each in falling) / sum(counts[each] for each in family)
        if len(pitches) > _MOST_TOMS and share < 0.75:
            drums |= dict.fromkeys(falling)


def _find_the_kick(
    drums: dict[Strike, Drum | None], openings: dict[Strike, _Opening], counts: Mapping[Strike, int]
) -> None:
    """Older tunes make every drum of tone and noise. Of two such, the deeper is the kick."""
    hits: Counter[int] = Counter()
    depths: dict[int, float] = {}
    for strike, opening in openings.items():
        if drums[strike] is Drum.SNARE and opening.tones:
            hits[opening.adsr] += counts[strike]
            depths[opening.adsr] = min(depths.get(opening.adsr, _KICK_BELOW), *opening.tones[:3])
    kicks = sum(count for strike, count in counts.items() if drums[strike] is Drum.KICK)
    main = [adsr for adsr, count in hits.most_common(2) if count * 10 >= hits.total()]
    if len(main) < 2 or kicks * 5 > hits.total() or depths[main[0]] == depths[main[1]]:
        return
    kick = min(main, key=lambda adsr: depths[adsr])
    for strike, opening in openings.items():
        if drums[strike] is Drum.SNARE and opening.adsr == kick and opening.tones:
            drums[strike] = Drum.KICK


def _opening(strike: Strike, rate: float) -> _Opening:
    stride = max(1, round(rate / PAL.frame_hz))
    frames = slice(0, _OPENING * stride, stride)
    gate = None if strike.gate is None else strike.gate // stride
    return _Opening(strike.adsr, strike.kinds[frames], strike.pitches[frames], gate)


def _is_drum(opening: _Opening, melodic: bool) -> bool:
    kinds = opening.kinds
    if TONE not in kinds:
        return HISS in kinds or MUTED not in kinds
    body = kinds[_ATTACK:]
    if body and body.count(HISS) * 3 >= len(body):
        return True
    return _falls(opening) and not (melodic and _landing(opening))


def _falls(opening: _Opening) -> bool:
    """Whether the pitch drops at once, far, in several steps and for good."""
    tones = opening.tones
    steps = [pitch for pitch, _ in groupby(tones)]
    if len(steps) > 3 and steps[1] > steps[0]:
        steps, tones = steps[1:], tones[tones.index(steps[1]) :]
    return (
        len(steps) >= 3
        and tones.count(steps[0]) <= _ATTACK
        and all(after < before for before, after in pairwise(steps))
        and steps[0] - steps[-1] >= _DRUM_FALL
    )


def _landing(opening: _Opening) -> int | None:
    """The pitch on which a fall soon comes to rest."""
    tones = opening.tones
    rests = tones.index(tones[-1]) < _SIGNATURE and tones.count(tones[-1]) >= 2
    return round(tones[-1]) if rests else None


def _which(opening: _Opening) -> Drum:
    tones, hiss = opening.tones, opening.kinds.count(HISS)
    gate = None if opening.gate is None else opening.gate / PAL.frame_hz
    ring = Envelope(opening.adsr).seconds_heard(gate)
    if not tones:
        bright = max(opening.pitches) >= _BRIGHT_NOISE
        if hiss <= _ATTACK or ring < 0.12:
            return Drum.HI_HAT
        if not bright:
            return Drum.SNARE
        return Drum.CRASH if hiss == _OPENING and 0.6 < ring < float("inf") else Drum.HI_HAT
    if hiss > _ATTACK or (hiss == _ATTACK and tones[0] > _KICK_BELOW):
        return Drum.HI_HAT if ring < 0.15 and min(tones) > _KICK_BELOW else Drum.SNARE
    if min(tones[:_SIGNATURE]) < _KICK_ENDS_BELOW:
        return Drum.KICK
    if HISS in opening.kinds[_ATTACK:]:
        return Drum.KICK if tones[0] <= _KICK_BELOW else Drum.SNARE
    return Drum.TOM
