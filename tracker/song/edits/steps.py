"""Edits on the steps of an instrument's sequences."""

from dataclasses import replace

from tracker.song import limits, sequences
from tracker.song.edits.parts import spliced
from tracker.song.model import ArpeggioStep, FixedNote, Sequence
from tracker.song.sequences import ARPEGGIO, SequenceKey
from tracker.system.errors import TrackerError

Steps = Sequence[ArpeggioStep]
_MIDDLE_C = 60


def height(step: ArpeggioStep) -> int:
    """A step as one number. Fixed notes count from C-4."""
    return step.note - _MIDDLE_C if isinstance(step, FixedNote) else step


def step_at(kind: SequenceKey, sequence: Steps, index: int) -> ArpeggioStep:
    """Past the end, the value that a new step starts from."""
    return sequence.steps[min(index, len(sequence.steps) - 1)] if sequence.steps else kind.default


def set_height(kind: SequenceKey, sequence: Steps, index: int, value: int) -> Steps:
    """Values stop at their limits. A step past the end lengthens the sequence."""
    step = step_at(kind, sequence, index)
    if isinstance(step, FixedNote):
        return _put(kind, sequence, index, _fixed(value, step.noise))
    return _put(kind, sequence, index, min(max(value, kind.lowest), kind.highest))


def nudge(kind: SequenceKey, sequence: Steps, index: int, by: int) -> Steps:
    return set_height(kind, sequence, index, height(step_at(kind, sequence, index)) + by)


def cycle_step(kind: SequenceKey, sequence: Steps, index: int) -> Steps:
    """From an offset to a fixed note, to noise, and back."""
    if kind is not ARPEGGIO:
        raise TrackerError("only an arpeggio step can be a fixed note or noise")
    step = step_at(kind, sequence, index)
    if isinstance(step, FixedNote) and step.noise:
        return _put(kind, sequence, index, height(step))
    return _put(kind, sequence, index, _fixed(height(step), noise=isinstance(step, FixedNote)))


def insert(kind: SequenceKey, sequence: Steps, index: int) -> Steps:
    """Double a step."""
    _check_length(len(sequence.steps) + 1)
    loop = None if sequence.loop is None else sequence.loop + (sequence.loop > index)
    return Sequence(spliced(sequence.steps, index, 0, step_at(kind, sequence, index)), loop)


def delete(kind: SequenceKey, sequence: Steps, index: int) -> Steps:
    if kind.required and len(sequence.steps) == 1:
        raise TrackerError(f"a {kind.key} sequence needs at least one step")
    index = min(index, len(sequence.steps) - 1)
    steps, loop = spliced(sequence.steps, index, 1), None
    if steps and sequence.loop is not None:
        loop = min(sequence.loop - (sequence.loop > index), len(steps) - 1)
    return Sequence(steps, loop)


def toggle_loop(sequence: Steps, index: int) -> Steps:
    if index >= len(sequence.steps):
        raise TrackerError("the loop must start on a step")
    return replace(sequence, loop=None if sequence.loop == index else index)


def _fixed(value: int, noise: bool) -> FixedNote:
    highest = sequences.HIGHEST_NOISE_NOTE if noise else limits.HIGHEST_NOTE
    return FixedNote(min(max(_MIDDLE_C + value, limits.LOWEST_NOTE), highest), noise)


def _put(kind: SequenceKey, sequence: Steps, index: int, step: ArpeggioStep) -> Steps:
    _check_length(index + 1)
    filler = (step_at(kind, sequence, index),) * (index - len(sequence.steps))
    return replace(sequence, steps=spliced(sequence.steps + filler, index, 1, step))


def _check_length(length: int) -> None:
    if length > limits.MAX_SEQUENCE_STEPS:
        raise TrackerError(f"a sequence has {limits.MAX_SEQUENCE_STEPS} steps at most")
