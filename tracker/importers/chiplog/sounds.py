"""One instrument for each sound: its envelope, its arpeggio and, if it matters, its vibrato."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from statistics import median
from typing import NamedTuple

from tracker.importers.chiplog.envelope import Envelope, volume_sequence
from tracker.importers.chiplog.pitch_curve import Cycle
from tracker.importers.chiplog.triggers import Trigger
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_SEQUENCE_STEPS
from tracker.song.model import Instrument, Sequence
from tracker.song.presets import PRESETS

_LONGEST_OWN_GATE = 0.13  # seconds; a longer gate is the length of the note
_VIBRATO_SECONDS = 0.35
_VIBRATO_DEPTH = 0.45
_VIBRATO = PRESETS["Singing lead"].pitch
_WIDEST_CHORD = 36
_SWELL_FRAMES = 4
_BASS_BELOW = 52
_CHORDS = {(0,): "Octave", (0, 7): "Fifth", (0, 4, 7): "Major", (0, 3, 7): "Minor"}


class Sound(NamedTuple):
    envelope: Envelope
    cycle: Cycle


class Use(NamedTuple):
    """One note played with a sound."""

    pitch: int
    seconds: float
    vibrato: float


def envelope_of(triggers: Mapping[Trigger, int], rate: float) -> Envelope:
    """The envelope of triggers of one timbre, with its release if the gate is always as short."""
    envelope = next(iter(triggers)).envelope
    gates: Counter[int] = Counter()
    for trigger, count in triggers.items():
        if trigger.gate is not None:
            gates[trigger.gate] += count
    if not gates:
        return envelope
    usual, agreeing = gates.most_common(1)[0]
    longer = sum(
        count
        for trigger, count in triggers.items()
        if (len(trigger.kinds) if trigger.gate is None else trigger.gate) > usual + 1
    )
    own = usual <= _LONGEST_OWN_GATE * rate and longer * 50 <= agreeing
    return envelope.with_gate(max(usual, 0.5) / rate) if own else envelope


def usual_cycles(counts: Counter[Cycle]) -> dict[Cycle, Cycle]:
    """For each arpeggio of one sound, the commonest that has the same notes in the same order."""
    usual: dict[Cycle, Cycle] = {}
    return {
        cycle: usual.setdefault(tuple(step for step, _ in groupby(cycle)), cycle)
        for cycle, _ in counts.most_common()
    }


def playable(cycle: Cycle) -> Cycle:
    """A very wide leap is a buzz from a ring modulator or a stray table, not part of a chord."""
    fits = max(map(abs, cycle), default=0) <= _WIDEST_CHORD and len(cycle) <= MAX_SEQUENCE_STEPS
    return cycle if fits else ()


def instrument_for(sound: Sound, uses: list[Use]) -> Instrument:
    pitches = sorted(use.pitch for use in uses)
    spare = len(pitches) // 50
    cycle = tuple(_in_range(step, pitches[spare], pitches[-1 - spare]) for step in sound.cycle)
    cycle = cycle if any(cycle) else ()
    with_vibrato = sum(use.seconds for use in uses if use.vibrato >= _VIBRATO_DEPTH)
    vibrato = (
        not cycle
        and median(use.seconds for use in uses) >= _VIBRATO_SECONDS
        and with_vibrato * 2 >= sum(use.seconds for use in uses)
    )
    volume = volume_sequence(sound.envelope)
    return Instrument(
        f"{_name(cycle, volume, pitches[len(pitches) // 2])} {sound.envelope.timbre:04X}",
        volume,
        Sequence(cycle, 0) if cycle else Sequence(),
        _VIBRATO if vibrato else Sequence(),
    )


def _in_range(step: int, low_note: int, high_note: int) -> int:
    """An arpeggio step, moved by octaves until the TVC can play it on nearly every note."""
    while step > 0 and high_note + step > HIGHEST_NOTE:
        step -= 12
    while step < 0 and low_note + step < LOWEST_NOTE:
        step += 12
    return step


def _name(cycle: Cycle, volume: Sequence[int], usual_pitch: int) -> str:
    if cycle:
        return _CHORDS.get(tuple(sorted({step % 12 for step in cycle})), "Arpeggio")
    if usual_pitch < _BASS_BELOW:
        return "Bass"
    if volume.steps.index(max(volume.steps)) >= _SWELL_FRAMES:
        return "Swell"
    return "Lead" if volume.steps[-1] else "Pluck"
