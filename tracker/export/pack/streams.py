"""Flattened tracks and effects as streams of tokens, before any repeats are looked for."""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from tracker.engine.clock import TICKS_A_FRAME, swung_ticks
from tracker.engine.flatten import EMPTY_STEP, NO_SLIDE, FlatTrack, Step
from tracker.export.pack.codes import EVENTS, MAX_DURATION, Kind, Token
from tracker.export.pack.instrument_bank import InstrumentBank
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Tune

_UNPACKING_FRAMES = 3  # the driver's countdown is this much short: see player/rows.asm
_UNSWUNG = Tune("")
_WAIT = Token(Kind.WAIT)
# What the driver's cleared variables amount to. Each stays set until a token changes it.
_AT_START = {
    kind: Token(kind)
    for kind in (Kind.DURATION, Kind.INSTRUMENT, Kind.VOLUME, Kind.FILL, Kind.CUT_IN, Kind.SLIDE)
}


@dataclass(frozen=True)
class Stream:
    tokens: list[Token]  # the last is an END or a GO_TO
    loop: int | None  # the token that a GO_TO leads to
    rows: list[int]  # of the events

    def token_rows(self) -> list[int]:
        """A setting counts with the event after it, and the stream's end with the last."""
        rows = [*self.rows, self.rows[-1] if self.rows else 0]
        events_before = accumulate((token.kind in EVENTS for token in self.tokens[:-1]), initial=0)
        return [rows[event] for event in events_before]


class _Event(NamedTuple):
    row: int
    settings: list[Token]
    token: Token


class StreamWriter:
    def __init__(self, bank: InstrumentBank, fractional_speeds: bool, swing: bool = False) -> None:
        self.bank = bank
        self.fractional_speeds = fractional_speeds
        self.swing = swing
        self._releases = any(instrument.release.steps for instrument in bank.instruments)

    def speed_bytes(self, tune: Tune, speed: float) -> bytes:
        """A row's length, and in a song with swing a second one for the second half of a pair."""
        return b"".join(
            (ticks - _UNPACKING_FRAMES * TICKS_A_FRAME).to_bytes(3, "little", signed=True)[
                0 if self.fractional_speeds else 2 :
            ]
            for ticks in swung_ticks(tune, speed)[: 1 + self.swing]
        )

    def stream(self, track: FlatTrack, tune: Tune = _UNSWUNG, ends_tune: bool = False) -> Stream:
        length, track = len(track.steps), _with_first_sound(track)
        events = self._timed(self._events(track, tune), len(track.steps))
        at_end = _AT_START | {token.kind: token for event in events for token in event.settings}
        state, tokens, loop = dict(_AT_START), list[Token](), None
        for row, settings, event in events:
            if row == track.loop and loop is None:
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
        return Stream(tokens, loop, [event.row % length for event in events])

    def _events(self, track: FlatTrack, tune: Tune) -> list[_Event]:
        known: dict[Step, list[tuple[list[Token], Token]]] = {}
        events = []
        for row, step in enumerate(track.steps):
            if step != EMPTY_STEP or row == track.loop:
                if step not in known:
                    known[step] = self._row_events(step, tune)
                events += [_Event(row, *event) for event in known[step]]
        return events

    def _row_events(self, step: Step, tune: Tune) -> list[tuple[list[Token], Token]]:
        """Each but the last says how many frames later the next one comes."""
        parts = [step, *(part for _, part in step.later)]
        delays = [[Token(Kind.DELAY, 0, frames)] for frames, _ in step.later]
        return [
            (delay + self._settings(part, tune), self._event(part))
            for part, delay in zip(parts, [*delays, []], strict=True)
        ]

    def _event(self, step: Step) -> Token:
        if step.note is not None:
            return Token(Kind.NOTE, note=step.note)
        if step.attack is not None:
            return Token(Kind.HIT, 1 + self.bank.number(step))
        if step.off:
            return Token(Kind.RELEASE if self._releases and not step.cut else Kind.HIT)
        return _WAIT

    def _settings(self, step: Step, tune: Tune) -> list[Token]:
        tokens = []
        if step.cue is not None:
            tokens.append(Token(Kind.CUE, 0, step.cue))
        if step.speed is not None:
            tokens.append(_copied(Kind.SPEED, self.speed_bytes(tune, step.speed)))
        if step.tail:
            tokens.append(_copied(Kind.SPEED, self.speed_bytes(_UNSWUNG, step.tail)))
        if step.counters:
            tokens.append(_copied(Kind.COUNTERS, step.counters))
        if step.note is not None:
            number = self.bank.legato if step.attack is None else self.bank.number(step)
            tokens.append(Token(Kind.INSTRUMENT, number))
        if step.volume is not None:
            tokens.append(Token(Kind.VOLUME, MAX_VOLUME - step.volume))
        if step.fill is not None:
            tokens.append(Token(Kind.FILL, step.fill.softening))
        if step.cut_in is not None:
            tokens.append(Token(Kind.CUT_IN, step.cut_in))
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
            if row == end:  # another event of its row follows, and has the duration
                timed.append(_Event(row, settings, token))
            while row < end:
                length = min(end - row, MAX_DURATION)
                timed.append(_Event(row, [*settings, Token(Kind.DURATION, length - 1)], token))
                row, settings, token = row + length, [], _WAIT
        return timed


def _copied(kind: Kind, operand: bytes) -> Token:
    return Token(kind, len(operand), int.from_bytes(operand, "little"))


def _with_first_sound(track: FlatTrack) -> FlatTrack:
    """The driver has no envelope to run until a track's first note or cut, so row 0 needs one."""
    if not track.steps or track.steps[0].off or track.steps[0].attack is not None:
        return track
    steps = (track.steps[0]._replace(off=True, cut=True), *track.steps[1:])
    if track.loop != 0:
        return FlatTrack(steps, track.loop)
    # The cut must not play on later laps, so the loop starts at the second event instead.
    second = next((row for row, step in enumerate(steps) if row and step != EMPTY_STEP), len(steps))
    return FlatTrack(steps + track.steps[:second], second)
