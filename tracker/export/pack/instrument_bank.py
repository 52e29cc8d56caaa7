"""Instruments as the driver reads them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from tracker.engine.flatten import Step
from tracker.engine.mixing import stages_of
from tracker.export.pack.codes import driver_note
from tracker.song.limits import MAX_ARPEGGIO, NOISE_SPREAD
from tracker.song.model import ArpeggioStep, FixedNote, Instrument, Sequence, Song

LOOP_MARK = 0x80
_LONGEST_HOLD = 16
FIRST_FIXED_NOTE = MAX_ARPEGGIO + 1
FIRST_NOISE = FIRST_FIXED_NOTE + 80


class Sequences(NamedTuple):
    """An instrument's, as bytes. Empty stands for a null pointer."""

    arpeggio: bytes
    pitch: bytes
    volume: bytes
    release: bytes
    pulse: bytes


class InstrumentBank:
    """The instruments that are played, each sound once. Drums and the rest are numbered apart."""

    def __init__(self, song: Song, played: Iterable[Instrument], released: bool) -> None:
        """`released` is whether the song has a note-off that could start a release."""
        self._song = song
        self.drums: list[Instrument] = []
        self.pitched: list[Instrument] = []
        self.numbers: dict[Instrument, int] = {}
        known: dict[Sequences, int] = {}
        stages = stages_of(song)
        for written in dict.fromkeys(played):
            instrument = written
            if not released:
                instrument = replace(instrument, release=Sequence())
            # From here on `pulse` has the bytes that the song's stage reads, if it has one.
            waves = (it for stage in stages if (it := stage.waves(instrument)).steps)
            instrument = replace(instrument, pulse=next(waves, Sequence()))
            if instrument.is_drum:  # its fixed notes never bend
                instrument = replace(instrument, pitch=Sequence())
            group = self.drums if instrument.is_drum else self.pitched
            self.numbers[written] = known.setdefault(encode_instrument(instrument), len(group))
            if self.numbers[written] == len(group):
                group.append(instrument)

    def number(self, step: Step) -> int:
        """Of the instrument that a step starts."""
        return self.numbers[step.instrument(self._song)]

    @property
    def instruments(self) -> list[Instrument]:
        return self.drums + self.pitched

    @property
    def legato(self) -> int:
        """The instrument number that stands for no new attack."""
        return len(self.pitched)


def encode_instrument(instrument: Instrument) -> Sequences:
    arpeggio, pitch, pulse = instrument.arpeggio, instrument.pitch, instrument.pulse
    return Sequences(
        _offset_bytes(*_split([_arpeggio_byte(step) for step in arpeggio.steps], arpeggio)),
        _offset_bytes(*_split([-step % 256 for step in pitch.steps], pitch)),
        _volume_bytes(instrument.volume),
        _volume_bytes(instrument.played_release) if instrument.release.steps else b"",
        _offset_bytes(*_split(list(pulse.steps), pulse)),
    )


def _split(values: list[int], sequence: Sequence[ArpeggioStep]) -> tuple[list[int], list[int]]:
    """The values before the loop and in it, with neither longer than it need be."""
    head, tail = values[: sequence.restart], values[sequence.restart :]
    if len(set(tail)) == 1:
        tail = tail[:1]
        while head[-1:] == tail:
            head.pop()
    return head, tail


def _with_loop(head: list[int], tail: list[int]) -> bytes:
    return bytes([*head, *tail, LOOP_MARK, -len(tail) % 256])


def _offset_bytes(head: list[int], tail: list[int]) -> bytes:
    """A loop of zeros is left out: the driver stops stepping the sequence there."""
    return _with_loop(head, tail if any(tail) else []) if any(head + tail) else b""


def _arpeggio_byte(step: ArpeggioStep) -> int:
    if not isinstance(step, FixedNote):
        return -step % 256
    if step.noise:
        return FIRST_NOISE + driver_note(step.note + NOISE_SPREAD - 1)
    return FIRST_FIXED_NOTE + driver_note(step.note)


def _volume_bytes(volume: Sequence[int]) -> bytes:
    head, tail = _split(list(volume.steps), volume)
    # A held volume costs the least time when it is fetched least often.
    return _with_loop(_holds(head), _holds(tail * _LONGEST_HOLD if len(tail) == 1 else tail))


def _holds(volumes: list[int]) -> list[int]:
    """A byte for each run: the frames after its first, times 16, plus the volume."""
    holds = []
    for volume, run in groupby(volumes):
        frames = len(list(run))
        while frames:
            hold = min(frames, _LONGEST_HOLD)
            hold -= (hold - 1) * 16 + volume == LOOP_MARK
            holds.append((hold - 1) * 16 + volume)
            frames -= hold
    return holds
