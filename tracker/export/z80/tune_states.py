"""Runs the start of TvcFrame from every state that a tune can come to, on any lap."""

from collections import deque

from tracker.cpu.z80_cores import Core
from tracker.engine.clock import TICKS_A_FRAME
from tracker.engine.mixer import TRACKS
from tracker.export.build import Build
from tracker.export.z80.driver import channel_label
from tracker.export.z80.proof_machine import NO_TUNE, ProofMachine

_LONGEST_CALL = 32  # frames; a row of overdue retriggers can take several
# TvcLateness, the rows' added fractions of a frame, is kept out of the states. Each has instead a
# set of the ranges that it may lie in, as the bits of an integer.
_RANGES = 1024
_ANY_LATENESS = (1 << _RANGES) - 1

_Frame = tuple[int, bytes, int]  # its T-states, and the variables and the lateness after it


class TuneStates:
    """Each frame runs only as far as the label `end`, so what follows leaves no state."""

    def __init__(self, built: Build, core: type[Core], end: str) -> None:
        self._z80 = ProofMachine(built, core, _LONGEST_CALL)
        self._symbols = symbols = built.symbols
        self._z80.stop_at(symbols[end])
        self._ram = slice(symbols["TvcRam"], symbols["TvcRamEnd"])
        self._lateness = symbols.get("TvcLateness")
        self._channels = [it for it in map(channel_label, TRACKS) if it in symbols]
        self._places = [(symbols[it] - 1, symbols[f"{it}Places"]) for it in self._channels]
        unused = reversed(range(symbols["TvcPlaces"]))
        self._blanks = [bytes(symbols["TvcPlaceSize"] * count) for count in unused]
        # Bytes that take no part in any branch, and would keep states apart that take one time.
        untimed = (*((channel, "TvcNoise") for channel in self._channels), ("TvcBeat",))
        self._untimed = [
            sum(symbols[name] for name in names) for names in untimed if names[-1] in symbols
        ]

    def search(self, tune: int, frames: int) -> int | None:
        """The T-states of a tune's longest frame, or None if it has over `frames` states."""
        self._start(tune, tune)
        return self._search(frames)

    def search_jingle(self, tune: int, frames: int) -> int | None:
        """The most that the end of this jingle adds to the frame of the tune which comes back."""
        self._start(NO_TUNE, tune)
        alone = self._z80.frame()
        self._start(NO_TUNE, tune)
        self._z80.call("TvcJingle", tune)
        playing = self._symbols["TvcJinglePlaying"] - self._ram.start
        if not self._z80.memory[self._symbols["TvcJinglePlaying"]]:
            return 0  # it was refused
        worst = self._search(frames, playing)
        return None if worst is None else max(worst - alone, 0)

    def longest_unpacking(self, tune: int, events: int) -> int:
        """TvcPrepare's most T-states on each track's first `events`, which depend on no other."""
        self._start(tune, tune)
        most = 0
        for channel in self._channels:
            rows_left = self._symbols[channel] + self._symbols["TvcRowsLeft"]
            for _ in range(events):
                self._z80.memory[rows_left] = 0
                most = max(most, self._z80.call("TvcPrepare", hl=rows_left))
        return most

    def around_row_work(self) -> int:
        """The T-states of a frame that calls TvcRowWork, less that routine's own."""
        self._start(NO_TUNE, NO_TUNE)
        frame = self._z80.frame()
        self._start(NO_TUNE, NO_TUNE)
        countdown = self._symbols["TvcCountdown"]
        self._z80.memory[countdown] -= 1
        return frame - self._z80.call("TvcRowWork", hl=countdown)

    def _start(self, tune: int, loaded: int) -> None:
        if loaded != NO_TUNE:
            self._z80.load_tune(loaded)
        self._z80.call("TvcStart", tune)

    def _search(self, frames: int, playing: int | None = None) -> int | None:
        """With `playing`, only frames that clear that variable count, and nothing follows them."""
        first = bytes(self._z80.memory[self._ram])
        reached, waiting = {first: _ANY_LATENESS}, deque([first])
        plain: dict[bytes, _Frame] = {}
        late: dict[bytes, _Frame] = {}
        worst = 0
        while waiting:
            state = waiting.popleft()
            if (frame := plain.get(state)) is None:
                if len(plain) >= frames:
                    return None
                frame = plain[state] = self._frame(state, 0)
            ways = [(frame, reached[state])]
            if fraction := frame[2]:  # it timed a row, which is a frame longer if the sum carries
                if state not in late:
                    late[state] = self._frame(state, TICKS_A_FRAME - 1)
                sums = _added(reached[state], fraction)
                ways = [(frame, sums & _ANY_LATENESS), (late[state], sums >> _RANGES)]
            for (tstates, after, _), ranges in ways:
                returned = playing is not None and not after[playing]
                if ranges and tstates > worst and (playing is None or returned):
                    worst = tstates
                if not returned and ranges & ~(known := reached.get(after, 0)):
                    reached[after] = known | ranges
                    waiting.append(after)
        return worst

    def _frame(self, state: bytes, lateness: int) -> _Frame:
        memory, symbols, at = self._z80.memory, self._symbols, self._lateness
        memory[self._ram] = state
        if at and lateness:
            memory[at + 1], memory[at] = divmod(lateness, 256)
        tstates = self._z80.frame()
        if at and (lateness := memory[at + 1] << 8 | memory[at]):
            memory[at] = memory[at + 1] = 0
        for address in self._untimed:
            memory[address] = 0
        if "TvcBeatCount" in symbols:  # as if every row ended a bar, which takes longest
            memory[symbols["TvcBeatCount"]] = 1
            memory[symbols["TvcComingBeat"]] = memory[symbols["TvcBarBeats"]]
        for nesting, lowest in self._places:  # what finished replays have left there is never read
            blank = self._blanks[memory[nesting]]
            memory[lowest : lowest + len(blank)] = blank
        return tstates, bytes(memory[self._ram]), lateness


def _added(ranges: int, fraction: int) -> int:
    whole, part = divmod(fraction * _RANGES, TICKS_A_FRAME)
    return ranges << whole | ranges << whole + bool(part)
