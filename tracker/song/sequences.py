"""An instrument's sequences as text: `15 13*4 | 10 9` holds 13 for four frames, then loops."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple, TypeVar

from tracker.song import limits
from tracker.song.model import ArpeggioStep, FixedNote, Instrument, Sequence
from tracker.song.notes import note_name, parse_note
from tracker.system.errors import TrackerError

_StepT = TypeVar("_StepT", bound=ArpeggioStep)
_SHORTEST_WRITTEN_RUN = 3
HIGHEST_NOISE_NOTE = limits.HIGHEST_NOTE - limits.NOISE_SPREAD + 1


def parse_volume(text: str) -> Sequence[int]:
    sequence = parse_release(text)
    if not sequence.steps:
        raise TrackerError("a volume sequence needs at least one step")
    return sequence


def parse_release(text: str) -> Sequence[int]:
    return _parse(text, lambda word: _number(word, 0, limits.MAX_VOLUME))


def parse_pitch(text: str) -> Sequence[int]:
    return _parse(text, lambda word: _number(word, -limits.MAX_FINE_PITCH, limits.MAX_FINE_PITCH))


def parse_pulse(text: str) -> Sequence[int]:
    return _parse(text, lambda word: _number(word, limits.MIN_PULSE, limits.MAX_PULSE))


def parse_arpeggio(text: str) -> Sequence[ArpeggioStep]:
    return _parse(text, _arpeggio_step)


class SequenceKey(NamedTuple):
    """One of an instrument's sequences."""

    key: str  # in the file, and the Instrument's attribute
    lowest: int
    highest: int
    parse: Callable[[str], Sequence[ArpeggioStep]]
    help: str
    required: bool = False  # it has a step at least
    default: int = 0  # what an empty sequence plays

    def of(self, instrument: Instrument) -> Sequence[ArpeggioStep]:
        sequence: Sequence[ArpeggioStep] = getattr(instrument, self.key)
        return sequence


VOLUME = SequenceKey("volume", 0, limits.MAX_VOLUME, parse_volume, "0 to 15", required=True)
ARPEGGIO = SequenceKey(
    "arpeggio", -limits.MAX_ARPEGGIO, limits.MAX_ARPEGGIO, parse_arpeggio, "semitones"
)
PITCH = SequenceKey(
    "pitch", -limits.MAX_FINE_PITCH, limits.MAX_FINE_PITCH, parse_pitch, "16ths of a semitone"
)
RELEASE = SequenceKey("release", 0, limits.MAX_VOLUME, parse_release, "the volumes after a ===")
PULSE = SequenceKey(
    "pulse",
    limits.MIN_PULSE,
    limits.MAX_PULSE,
    parse_pulse,
    "percent of a cycle high, in dac",
    default=50,
)
SEQUENCE_KEYS = (VOLUME, ARPEGGIO, PITCH, RELEASE, PULSE)


def dies_away(instrument: Instrument) -> bool:
    """Whether a held note falls silent by itself."""
    return not any(instrument.volume.steps[instrument.volume.restart :])


def format_step(step: ArpeggioStep) -> str:
    if isinstance(step, FixedNote):
        return "?" * step.noise + note_name(step.note)
    return str(step)


def format_sequence(sequence: Sequence[ArpeggioStep]) -> str:
    if sequence.loop is None:
        return " ".join(_words(sequence.steps))
    head, tail = sequence.steps[: sequence.loop], sequence.steps[sequence.loop :]
    return " ".join([*_words(head), "|", *_words(tail)])


def _words(steps: tuple[ArpeggioStep, ...]) -> list[str]:
    words = []
    for word, run in groupby(map(format_step, steps)):
        count = len(list(run))
        words += [f"{word}*{count}"] if count >= _SHORTEST_WRITTEN_RUN else [word] * count
    return words


def _parse(text: str, parse_step: Callable[[str], _StepT]) -> Sequence[_StepT]:
    steps: list[_StepT] = []
    loop = None
    for word in re.findall(r"\||[^\s,|]+", text):
        if word == "|":
            if loop is not None:
                raise TrackerError("a sequence has one loop mark '|' at most")
            loop = len(steps)
            continue
        step, star, count = word.partition("*")
        steps += [parse_step(step)] * (_number(count, 1, limits.MAX_SEQUENCE_STEPS) if star else 1)
        if len(steps) > limits.MAX_SEQUENCE_STEPS:
            raise TrackerError(f"a sequence has {limits.MAX_SEQUENCE_STEPS} steps at most")
    if loop == len(steps):
        raise TrackerError("the loop mark '|' needs a step after it")
    return Sequence(tuple(steps), loop)


def _arpeggio_step(word: str) -> ArpeggioStep:
    if word.startswith("?"):
        return FixedNote(parse_note(word[1:], HIGHEST_NOISE_NOTE), noise=True)
    if word[:1].isalpha():
        return FixedNote(parse_note(word))
    return _number(word, -limits.MAX_ARPEGGIO, limits.MAX_ARPEGGIO)


def _number(word: str, lowest: int, highest: int) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", word) or not lowest <= int(word) <= highest:
        raise TrackerError(f"{word!r} must be a whole number from {lowest} to {highest}")
    return int(word)
