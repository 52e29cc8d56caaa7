"""Tells drums from notes by how they sound, whichever voice plays them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from tracker.importers.chiplog.envelope import Envelope
from tracker.importers.chiplog.triggers import MUTED, NOISY, TONE, Trigger
from tracker.importers.score import Drum

# Lengths are in frames, and pitches are MIDI numbers.
_FRAME_HZ = 50
_ONSET_FRAMES = 12
_SIGNATURE = 5  # triggers that agree for this long are one sound, cut to different lengths
_ATTACK = 3  # a pitched sound may have noise for this long
_DRUM_FALL = 5
_KICK_BELOW = 62
_KICK_ENDS_BELOW = 42
_BRIGHT_NOISE = 72
_CLOSED_HAT_SECONDS = 0.12
_PITCHED_HAT_SECONDS = 0.15
_CRASH_SECONDS = 0.6
_TOM_SHARE = 0.75  # of an envelope's notes: if fewer fall, it plays a tune
_MOST_TOMS = 5  # pitches
_LONGEST_ROUND = 8  # pitches of an arpeggio
_FRAMES_TO_FALL = 8  # a shorter trigger may be a drum that had no time to fall


class _Onset(NamedTuple):
    envelope: Envelope
    kinds: bytes
    pitches: tuple[float, ...]
    gate: int | None

    @property
    def tones(self) -> list[float]:
        return [p for p, kind in zip(self.pitches, self.kinds, strict=True) if kind == TONE]

    @property
    def signature(self) -> tuple[object, ...]:
        frames = zip(self.pitches[:_SIGNATURE], self.kinds, strict=False)
        return self.envelope, *((round(pitch), kind) for pitch, kind in frames)


def find_drums(triggers: Mapping[Trigger, int], rate: float) -> dict[Trigger, Drum | None]:
    onsets = {trigger: _onset(trigger, rate) for trigger in triggers}
    fullest: dict[tuple[object, ...], _Onset] = {}
    for onset in sorted(dict.fromkeys(onsets.values()), key=lambda each: len(each.kinds)):
        fullest[onset.signature] = onset
    final_pitches = defaultdict(set)
    for onset in fullest.values():
        if _falls(onset) and (final := _final_pitch(onset)):
            final_pitches[onset.envelope].add(final)
    # A bass with a thump for an attack falls like a kick, but lands on many notes.
    melodic = {envelope for envelope, pitches in final_pitches.items() if len(pitches) >= 3}
    verdicts = {
        signature: _drum_kind(onset) if _is_drum(onset, onset.envelope in melodic) else None
        for signature, onset in fullest.items()
    }
    drums = {}
    for trigger, onset in onsets.items():
        lands = onset.envelope in melodic and _falls(onset) and _final_pitch(onset)
        drums[trigger] = None if lands else verdicts[onset.signature]
    # A slow arpeggio from the top down falls like a tom, until its second round.
    arpeggios = {onsets[it].envelope for it in triggers if drums[it] and _starts_again(it)}
    for trigger, onset in onsets.items():
        if onset.envelope in arpeggios and NOISY not in onset.kinds:
            drums[trigger] = None
    _match_short_to_long(drums, onsets, triggers)
    _keep_falling_notes(drums, onsets, triggers)
    _pick_kick_among_snares(drums, onsets, triggers)
    return drums


def _match_short_to_long(
    drums: dict[Trigger, Drum | None], onsets: dict[Trigger, _Onset], counts: Mapping[Trigger, int]
) -> None:
    """A short trigger is a drum if the long ones with its envelope and waveforms all are."""
    votes: dict[tuple[Envelope, bytes], Counter[Drum | None]] = defaultdict(Counter)
    for trigger, onset in onsets.items():
        if len(onset.kinds) >= _FRAMES_TO_FALL:
            votes[onset.envelope, onset.kinds[:_SIGNATURE]][drums[trigger]] += counts[trigger]
    for trigger, onset in onsets.items():
        family = votes[onset.envelope, onset.kinds[:_SIGNATURE]]
        if family and not family[None] and not drums[trigger]:
            drums[trigger] = family.most_common(1)[0][0]


def _keep_falling_notes(
    drums: dict[Trigger, Drum | None], onsets: dict[Trigger, _Onset], counts: Mapping[Trigger, int]
) -> None:
    """Notes that all drop by the same number of hertz fall like toms at the low end of the tune."""
    by_envelope: dict[Envelope, list[Trigger]] = defaultdict(list)
    for trigger, onset in onsets.items():
        if onset.tones and NOISY not in onset.kinds:
            by_envelope[onset.envelope].append(trigger)
    for family in by_envelope.values():
        falling = [trigger for trigger in family if drums[trigger]]
        pitches = {round(onsets[trigger].tones[0]) for trigger in falling}
        share = sum(counts[each] for each in falling) / sum(counts[each] for each in family)
        if len(pitches) > _MOST_TOMS and share < _TOM_SHARE:
            drums |= dict.fromkeys(falling)


def _pick_kick_among_snares(
    drums: dict[Trigger, Drum | None], onsets: dict[Trigger, _Onset], counts: Mapping[Trigger, int]
) -> None:
    """Older tunes make every drum of tone and noise. Of two such, the deeper is the kick."""
    hits: Counter[Envelope] = Counter()
    depths: dict[Envelope, float] = {}
    for trigger, onset in onsets.items():
        if drums[trigger] is Drum.SNARE and onset.tones:
            hits[onset.envelope] += counts[trigger]
            depths[onset.envelope] = min(depths.get(onset.envelope, _KICK_BELOW), *onset.tones[:3])
    kicks = sum(count for trigger, count in counts.items() if drums[trigger] is Drum.KICK)
    main = [envelope for envelope, count in hits.most_common(2) if count * 10 >= hits.total()]
    if len(main) < 2 or kicks * 5 > hits.total() or depths[main[0]] == depths[main[1]]:
        return
    kick = min(main, key=depths.__getitem__)
    for trigger, onset in onsets.items():
        if drums[trigger] is Drum.SNARE and onset.envelope == kick and onset.tones:
            drums[trigger] = Drum.KICK


def _onset(trigger: Trigger, rate: float) -> _Onset:
    stride = max(1, round(rate / _FRAME_HZ))
    frames = slice(0, _ONSET_FRAMES * stride, stride)
    gate = None if trigger.gate is None else trigger.gate // stride
    return _Onset(trigger.envelope, trigger.kinds[frames], trigger.pitches[frames], gate)


def _is_drum(onset: _Onset, melodic: bool) -> bool:
    kinds = onset.kinds
    if TONE not in kinds:
        return NOISY in kinds or MUTED not in kinds
    body = kinds[_ATTACK:]
    if body and body.count(NOISY) * 3 >= len(body):
        return True
    return _falls(onset) and not (melodic and _final_pitch(onset))


def _falls(onset: _Onset) -> bool:
    """Whether the pitch drops at once, far, in several steps and for good."""
    tones = onset.tones
    steps = [pitch for pitch, _ in groupby(tones)]
    if len(steps) > 3 and steps[1] > steps[0]:
        steps, tones = steps[1:], tones[tones.index(steps[1]) :]
    return (
        len(steps) >= 3
        and tones.count(steps[0]) <= _ATTACK
        and all(after < before for before, after in pairwise(steps))
        and steps[0] - steps[-1] >= _DRUM_FALL
        # A note that starts some octaves up and drops through them is the same note throughout.
        and any(round(steps[0] - pitch) % 12 for pitch in steps)
    )


def _starts_again(trigger: Trigger) -> bool:
    """Whether it goes twice through the same few pitches, with no noise."""
    steps = [pitch for pitch, _ in groupby(map(round, trigger.pitches))]
    rounds = (steps[:n] == steps[n : 2 * n] for n in range(3, _LONGEST_ROUND + 1))
    return NOISY not in trigger.kinds and len(steps) > 3 and any(rounds)


def _final_pitch(onset: _Onset) -> int | None:
    """The pitch on which a fall soon comes to rest."""
    tones = onset.tones
    rests = tones.index(tones[-1]) < _SIGNATURE and tones.count(tones[-1]) >= 2
    return round(tones[-1]) if rests else None


def _drum_kind(onset: _Onset) -> Drum:
    tones, noise = onset.tones, onset.kinds.count(NOISY)
    gate = None if onset.gate is None else onset.gate / _FRAME_HZ
    ring = onset.envelope.seconds_heard(gate)
    if not tones:
        bright = max(onset.pitches) >= _BRIGHT_NOISE
        if noise <= _ATTACK or ring < _CLOSED_HAT_SECONDS:
            return Drum.HI_HAT
        if not bright:
            return Drum.SNARE
        return (
            Drum.CRASH
            if noise == _ONSET_FRAMES and _CRASH_SECONDS < ring < float("inf")
            else Drum.HI_HAT
        )
    if noise > _ATTACK or (noise == _ATTACK and tones[0] > _KICK_BELOW):
        return (
            Drum.HI_HAT if ring < _PITCHED_HAT_SECONDS and min(tones) > _KICK_BELOW else Drum.SNARE
        )
    if min(tones[:_SIGNATURE]) < _KICK_ENDS_BELOW:
        return Drum.KICK
    if NOISY in onset.kinds[_ATTACK:]:
        return Drum.KICK if tones[0] <= _KICK_BELOW else Drum.SNARE
    return Drum.TOM
