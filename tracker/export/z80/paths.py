"""The longest path through the driver's machine code, with each instruction timed on the Z80."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache

from tracker.cpu.z80_cores import Core
from tracker.export.build import Build
from tracker.export.z80.proof_machine import ProofMachine

# How often one call of a routine can come to the top of each of its loops.
_LOOP_LIMITS = {
    "TvcStepAgain": 2,  # a sequence's loop never starts with the mark
    "TvcAddVolume": 15,  # the volume that it scales by, plus 1; the full one skips the loop
}


class Paths:
    def __init__(self, built: Build, core: type[Core]) -> None:
        self._symbols = built.symbols
        self._exits = cache(ProofMachine(built, core).exits)

    def longest(
        self,
        start: str,
        end: str | None = None,
        known: Mapping[str, int] | None = None,
        avoid: Collection[str] = (),
        limits: Mapping[str, int] | None = None,
    ) -> int:
        """The T-states from a label to `end` or the return, whichever way each branch goes.

        `known` has the times of routines that were measured, `avoid` labels that are not reached,
        and `limits` further loops. Labels that this driver lacks are ignored.
        """
        return self._walk(max, start, end, known or {}, avoid, _LOOP_LIMITS | dict(limits or {}))

    def shortest(self, start: str, end: str | None = None) -> int:
        return self._walk(min, start, end, {}, (), _LOOP_LIMITS)

    def _walk(
        self,
        pick: Callable[[Iterable[int]], int],
        start: str,
        end: str | None,
        known: Mapping[str, int],
        avoid: Collection[str],
        limits: Mapping[str, int],
    ) -> int:
        times, passes = self._by_address(known), self._by_address(limits)
        barred = self._by_address(dict.fromkeys(avoid, 0))
        stop = self._symbols[end] if end else None
        open_branches: set[tuple[int, tuple[int, ...]]] = set()

        @cache
        def walk(address: int | None, loops: tuple[int, ...], stop: int | None) -> int | None:
            """None if there is no such path. `loops` has an address for each pass so far."""
            total = 0
            while address != stop:
                if address is None or address in barred:
                    return None
                if address in times:
                    return total + times[address]
                if address in passes:
                    if loops.count(address) == passes[address]:
                        return None
                    loops += (address,)
                first, *others = exits = self._exits(address)
                if not others and first.calls is None:
                    total, address = total + first.tstates, first.to
                    continue
                if (address, loops) in open_branches:
                    raise AssertionError(f"the driver's loop at ${address:04X} has no limit")
                open_branches.add((address, loops))
                ways = [
                    way.tstates + inner + rest
                    for way in exits
                    if (inner := walk(way.calls, (), None)) is not None
                    and (rest := walk(way.to, loops, stop)) is not None
                ]
                open_branches.remove((address, loops))
                return total + pick(ways) if ways else None
            return total

        if (found := walk(self._symbols[start], (), stop)) is None:
            raise AssertionError(f"the driver has no path from {start} to {end or 'a return'}")
        return found

    def _by_address(self, values: Mapping[str, int]) -> dict[int, int]:
        symbols = self._symbols
        return {symbols[label]: value for label, value in values.items() if label in symbols}
