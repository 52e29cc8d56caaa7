"""Flattened tracks and effects as streams of tokens, before any repeats are looked for."""

from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from tracker.engine.flatten import (
    EMPTY_STEP,
    NO_SLIDE,
    OFF_STEP,
    FlatTrack,
    Step,
    flatten_rows,
    flatten_track,
)
from tracker.engine.timing import TICKS_A_FRAME, row_starts, speed_ticks
from tracker.export.pack.codes import MAX_DURATION, Kind, Token, Variable
from tracker.export.pack.instruments import InstrumentBank
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Effect, Song, Tune

_WAIT = Token(Kind.WAIT)
# What the driver's cleared variables amount to. Each stays set until a token changes it.
_AT_START = {
    kind: Token(kind) for kind in (Kind.DURATION, Kind.INSTRUMENT, Kind.VOLUME, Kind.SLIDE)
}


@dataclass(frozen=True)
class Stream:
    tokens: list[Token]  # the last is an END or a GO_TO
    loop: int | None  # the token that a GO_TO leads to
    rows: list[int]  # of the events


class _Event(NamedTuple):
    row: int
    settings: list[Token]
    token: Token


def tune_tracks(song: Song, tune: Tune) -> tuple[FlatTrack, FlatTrack]:
    """The tracks as the driver plays them: in a tune that ends, the lead lasts to the end."""
    lead, bass = (flatten_track(song, track) for track in tune.tracks)
    shortfall = len(bass.steps) - len(lead.steps)
    if lead.loop is None and bass.loop is None and shortfall > 0:
        lead = FlatTrack((*lead.steps, OFF_STEP) + (EMPTY_STEP,) * (shortfall - 1))
    return lead, bass


def effect_track(song: Song, effect: Effect) -> FlatTrack:
    """An effect with a step for every frame, so that the driver needs no clock for it."""
    track = flatten_rows(song, effect.rows)
    starts = islice(row_starts([track], effect.speed), len(track.steps) + 1)
    steps: list[Step] = []
    for step, (start, end) in zip(track.steps, pairwise(starts), strict=True):
        steps += [step._replace(speed=None)] + [EMPTY_STEP] * (end - start - 1)
    return FlatTrack(tuple(steps))


def speed_bytes(speed: float) -> bytes:
    return (speed_ticks(speed) - TICKS_A_FRAME).to_bytes(3, "little")


class StreamWriter:
    def __init__(self, bank: InstrumentBank, fractional_speeds: bool) -> None:
        self._bank = bank
        self._fractional_speeds = fractional_speeds

    def stream(self, track: FlatTrack, ends_tune: bool = False) -> Stream:
        events = self._timed(self._events(track), len(track.steps))
        at_end = _AT_START | {token.kind: token for event in events for token in event.settings}
        state, tokens, loop = dict(_AT_START), list[Token](), None
        for row, settings, event in events:
            if row == track.loop:
                # Only what is the same on the way in and on the way round can be relied on.
                loop = len(tokens)
                state = {kind: token for kind, token in state.items() if at_end[kind] == token}
            for token in settings:
                if state.get(token.kind) != token:
                    tokens.append(token)
                    if token.kind in _AT_START:
                        state[token.kind] = token
            tokens.append(event)
        tokens.append(Token(Kind.END, int(ends_tune)) if loop is None else Token(Kind.GO_TO))
        return Stream(tokens, loop, [event.row for event in events])

    def _events(self, track: FlatTrack) -> list[_Event]:
        known: dict[Step, tuple[list[Token], Token]] = {}
        events = []
        for row, step in enumerate(track.steps):
            if step != EMPTY_STEP or row in (0, track.loop):
                if step not in known:
                    known[step] = self._settings(step), self._event(step)
                events.append(_Event(row, *known[step]))
        return events

    def _event(self, step: Step) -> Token:
        if step.note is not None:
            return Token(Kind.NOTE, note=step.note)
        if step.attack is not None:
            return Token(Kind.HIT, 1 + self._bank.numbers[step.attack])
        return Token(Kind.HIT) if step.off else _WAIT

    def _settings(self, step: Step) -> list[Token]:
        tokens = []
        if step.cue is not None:
            tokens.append(Token(Kind.VARIABLE, Variable.CUE.value, step.cue))
        if step.speed is not None:
            parts = list(enumerate(speed_bytes(step.speed), Variable.SPEED_LOW.value))
            kept = parts if self._fractional_speeds else parts[-1:]
            tokens += [Token(Kind.VARIABLE, variable, value) for variable, value in kept]
        if step.note is not None:
            number = self._bank.legato if step.attack is None else self._bank.numbers[step.attack]
            tokens.append(Token(Kind.INSTRUMENT, number))
        if step.volume is not None:
            tokens.append(Token(Kind.VOLUME, MAX_VOLUME - step.volume))
        if step.slide == NO_SLIDE:
            tokens.append(Token(Kind.SLIDE))
        elif step.slide is not None:
            tokens.append(Token(Kind.SLIDE, 0, step.slide.rate, step.slide.target))
        return tokens

    @staticmethod
    def _timed(events: list[_Event], rows: int) -> list[_Event]:
        """Give each event its duration, with waits after it where that is too long."""
        timed = []
        ends = [event.row for event in events[1:]] + [rows] * bool(events)
        for (row, settings, token), end in zip(events, ends, strict=True):
            while row < end:
                length = min(end - row, MAX_DURATION)
                timed.append(_Event(row, [*settings, Token(Kind.DURATION, length - 1)], token))
                row, settings, token = row + length, [], _WAIT
        return timed
