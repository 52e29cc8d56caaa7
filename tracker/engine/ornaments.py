"""The arpeggio and vibrato commands, settled as variants of the instruments that they act on.

The driver knows nothing of them. A command after a note's start strikes the note again, with a
variant whose other sequences carry on from where they were.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from math import sin, tau

from tracker.engine.clock import row_starts
from tracker.engine.flatten import (
    EMPTY_STEP,
    NO_SLIDE,
    ORNAMENTS,
    FlatTrack,
    Slide,
    Step,
    flatten_rows,
    flatten_track,
)
from tracker.song.limits import FINE_STEPS, MAX_SOUNDS
from tracker.song.model import CommandKind, Instrument, Sequence, Song, StepT, Tune

_VIBRATO_CYCLE = 64  # frames at speed 1, as in ProTracker
_DEPTH_STEP = FINE_STEPS // 8


def with_ornaments(song: Song, tune: Tune, tracks: Iterable[FlatTrack]) -> tuple[FlatTrack, ...]:
    tracks = tuple(tracks)
    if not any(step.ornament for track in tracks for step in track.steps):
        return tracks
    return _ornamented(song, tune, tracks, stand_ins(song))


@lru_cache(maxsize=2)
def song_sounds(song: Song) -> tuple[Instrument, ...]:
    """Its instruments, and then their variants, the commonest first."""
    blocks = [*(it.rows for it in song.patterns), *(it.rows for it in song.effects)]
    if not any(row.command and row.command.kind in ORNAMENTS for rows in blocks for row in rows):
        return song.instruments
    parts = [(tune, [flatten_track(song, it) for it in tune.tracks]) for tune in song.tunes]
    parts += [(Tune("", speed=it.speed), [flatten_rows(song, it.rows)]) for it in song.effects]
    tracks = (it for tune, flat in parts for it in _ornamented(song, tune, tuple(flat), {}))
    steps = (part for it in tracks for step in it.steps for _, part in ((0, step), *step.later))
    uses = Counter(step.variant for step in steps if step.variant)
    return (*song.instruments, *(variant for variant, _ in uses.most_common()))


@lru_cache(maxsize=2)
def stand_ins(song: Song) -> Mapping[Instrument, Instrument]:
    """For the rarest variants of a song that has more than the driver can number, the nearest."""
    ranked = song_sounds(song)
    kept = [it for it in ranked[:MAX_SOUNDS] if not it.is_drum]
    return {rare: max(kept, key=lambda it: _likeness(it, rare)) for rare in ranked[MAX_SOUNDS:]}


def _likeness(one: Instrument, other: Instrument) -> list[bool]:
    fields = ("arpeggio", "release", "name", "volume", "pitch")
    return [getattr(one, field) == getattr(other, field) for field in fields]


@dataclass
class _Note:
    """The one that is held, as it will be on the frame that has been reached."""

    instrument: int
    pitch: int = 0  # in sixteenths of a semitone
    slide: Slide = NO_SLIDE
    age: int = 0  # frames
    arpeggio: int = 0  # the commands' values
    vibrato: int = 0

    def wait(self, frames: int) -> None:
        reach = self.slide.rate * frames
        self.pitch += min(max(self.slide.target * FINE_STEPS - self.pitch, -reach), reach)
        self.age += frames


def _ornamented(
    song: Song, tune: Tune, tracks: tuple[FlatTrack, ...], swaps: Mapping[Instrument, Instrument]
) -> tuple[FlatTrack, ...]:
    def steps(track: FlatTrack) -> Iterator[Step]:
        note = None
        for step, (start, stop) in zip(
            track.steps, pairwise(row_starts(tune, tracks)), strict=False
        ):
            parts = []
            for delay, part in ((0, step), *step.later):
                if note:
                    note.wait(min(delay, stop - start))
                start = min(start + delay, stop)
                note = _note_after(song, part, note)
                parts.append((delay, _played(song, part, note, swaps)))
            if note:
                note.wait(stop - start)
            step = parts[0][1]._replace(later=tuple(parts[1:]))
            yield EMPTY_STEP if step == EMPTY_STEP else step

    return tuple(
        replace(it, steps=tuple(steps(it))) if any(step.ornament for step in it.steps) else it
        for it in tracks
    )


def _note_after(song: Song, step: Step, note: _Note | None) -> _Note | None:
    if step.attack is not None and step.volume is not None:
        note = None if song.instruments[step.attack].is_drum else _Note(step.attack)
    if step.off or not note:
        return None
    note.age *= step.attack is None  # a retrigger keeps the commands
    note.pitch = note.pitch if step.note is None else step.note * FINE_STEPS
    note.slide = step.slide or note.slide
    return note


def _played(
    song: Song, step: Step, note: _Note | None, swaps: Mapping[Instrument, Instrument]
) -> Step:
    command, step = step.ornament, step._replace(ornament=None)
    if not note:
        return step
    before = note.arpeggio, note.vibrato
    if command and command.kind is CommandKind.ARPEGGIO:
        note.arpeggio = int(command.value)
    elif command:
        note.vibrato = int(command.value) * all(divmod(command.value, 16))
    if before == (note.arpeggio, note.vibrato) and (step.attack is None or not any(before)):
        return step
    variant = _variant(song.instruments[note.instrument], note.arpeggio, note.vibrato, note.age)
    if step.attack is None:
        if not any(variant.volume.steps):
            return step
        semitone = round(note.pitch / FINE_STEPS)
        note.pitch = semitone * FINE_STEPS
        tied = step.note is None
        step = step._replace(note=semitone, attack=note.instrument, slide=note.slide, tied=tied)
    return step._replace(variant=swaps.get(variant, variant))


@lru_cache(maxsize=1024)
def _variant(instrument: Instrument, arpeggio: int, vibrato: int, age: int) -> Instrument:
    """The instrument from `age` frames into a note, with each command in place of its sequence."""
    speed, depth = divmod(vibrato, 16)
    frames = round(_VIBRATO_CYCLE / speed) if speed else 0
    wave = tuple(round(depth * _DEPTH_STEP * sin(tau * at / frames)) for at in range(frames))
    chord = Sequence((0, *divmod(arpeggio, 16)), 0)
    variant = replace(
        instrument,
        volume=_from_frame(instrument.volume, age),
        arpeggio=chord if arpeggio else _from_frame(instrument.arpeggio, age),
        pitch=Sequence(wave, 0) if wave else _from_frame(instrument.pitch, age),
        pulse=_from_frame(instrument.pulse, age),
    )
    # With only fixed notes left it would be a drum, which the driver starts without a note.
    return replace(variant, arpeggio=instrument.arpeggio) if variant.is_drum else variant


def _from_frame(sequence: Sequence[StepT], frame: int) -> Sequence[StepT]:
    """A loop that has been reached starts over, so that all late frames share one variant."""
    if not sequence.steps:
        return sequence
    skipped = min(frame, sequence.restart)
    loop = None if sequence.loop is None else sequence.loop - skipped
    return Sequence(sequence.steps[skipped:], loop)
