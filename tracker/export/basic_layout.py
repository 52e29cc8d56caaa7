"""Where the resident player can lie, going by what a BASIC program shows of its own needs."""

from typing import NamedTuple

from tracker.engine.controls import Control
from tracker.errors import TrackerError, option
from tracker.export.media.basic_program import BasicProgram
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.export.options import ExportOptions

# The jump table of player/basic.asm. Its first entry installs it, and the next plays a tune.
TABLE = 6659
HIGH_TABLES = {32: TABLE + 25_500, 64: TABLE + 41_900}  # by kilobytes of RAM
TOP_OF_RAM = {32: 0x7F9B, 64: 0xBF9B}  # ROM 2.2 keeps the last 100 bytes for itself
JUMP_SIZE = 3
_PLAIN_CALLS = 8
_CONTROL_CALLS = [
    *(Control.PAUSE, Control.VOLUME, Control.VOLUME, Control.JINGLE, Control.TEMPO),
    *(Control.EFFECTS, Control.EFFECTS, Control.EFFECTS, Control.CHANGE, Control.JINGLE),
]

_BASIC_STACK = 256  # what BASIC keeps free above a program
# The system's variables that programs POKE to move BASIC's memory.
_PROGRAM_POINTERS = {5920, 5921, 5922, 5923}
_MEMORY_LIMIT = {2841, 2842}


class BasicMemory(NamedTuple):
    play: int  # the USR address that plays a tune; the other calls follow it
    first_free: int  # BASIC's memory, for its program too
    last_free: int
    high: bool = False
    reason: str | None = None  # why the player lies high although nobody asked


def calls(table: int, with_controls: bool = True) -> range:
    """The USR addresses of a jump table."""
    count = _PLAIN_CALLS + len(_CONTROL_CALLS) * with_controls
    return range(table + JUMP_SIZE, table + JUMP_SIZE * (1 + count), JUMP_SIZE)


def table_called(game: BasicProgram, options: ExportOptions) -> int | None:
    """The jump table through which the game calls the player, if it does."""
    tables = [HIGH_TABLES[options.memory]]
    # Many programs have machine code of their own at these addresses.
    if not options.high and (calls(TABLE)[0] in game.calls() or not _uses_table(game, True)):
        tables.append(TABLE)
    for table in tables:
        called = game.calls() & set(calls(table))
        if called or calls(table)[0] in game.numbers() - game.pokes():
            _refuse_missing_controls(called, table, options)
            return table
    return None


def _refuse_missing_controls(called: set[int], table: int, options: ExportOptions) -> None:
    """Such a call would do nothing; or crash, since with no control the jump table is shorter."""
    for address, control in zip(calls(table)[_PLAIN_CALLS:], _CONTROL_CALLS, strict=True):
        if address in called and control not in options.controls:
            raise TrackerError(
                f"the BASIC program calls {address}, which is the {control} control. Add"
                f" {option('controls')}; or {option('high')}, if that is its own machine code"
            )


def _uses_table(game: BasicProgram, with_controls: bool) -> bool:
    """Whether the game needs the memory up to the end of the low jump table for itself."""
    entries = calls(TABLE, with_controls)
    own = game.numbers() - set(entries) | game.pokes() | set(game.lomems())
    in_table = own & set(range(LOAD_ADDRESS, entries.stop))
    return bool(in_table or game.has_code or game.pokes() & _PROGRAM_POINTERS)


def reason_to_lie_high(game: BasicProgram, table: int | None, low: BasicMemory) -> str | None:
    """Why the game would not run from above the player."""
    if table not in (None, TABLE):
        return "the program calls it there"
    if game.has_code:
        return "machine code or data follows the program's lines"
    if game.lomems() or game.pokes() & _PROGRAM_POINTERS:
        return "the program sets LOMEM"
    own = game.pokes() | game.calls() - set(calls(table) if table else ())
    own |= game.numbers() & {LOAD_ADDRESS}
    if used := own & set(range(LOAD_ADDRESS, low.first_free + len(game.body))):
        return f"the program uses address {min(used)}"
    return None


def check_lomem(game: BasicProgram, memory: BasicMemory) -> None:
    for address in filter(None, game.lomems()):
        if not memory.first_free <= address <= memory.last_free - len(game.body) - _BASIC_STACK:
            way = f"; for a lower one, give {option('high')} in place of {option('org')}"
            raise TrackerError(
                f"the BASIC program does not fit with its LOMEM {address}: it takes"
                f" {len(game.body):,} bytes, and BASIC has {memory.first_free} to"
                f" {memory.last_free}{way * (address < memory.first_free and not memory.high)}"
            )


def check_table_is_free(game: BasicProgram, options: ExportOptions, low: BasicMemory) -> None:
    if _uses_table(game, bool(options.controls)):
        play = calls(HIGH_TABLES[options.memory])[0]
        raise TrackerError(
            f"the BASIC program calls the player at {low.play} and up, but needs that memory"
            f" itself. Add {option('high')}, and call {play} in place of {low.play}, and so on;"
            f" or keep its LOMEM and machine code at {low.first_free}, the first free address,"
            " or above"
        )


def clashes(game: BasicProgram, music: range) -> tuple[str, ...]:
    used = game.pokes() & {*music, *_MEMORY_LIMIT}
    if not used:
        return ()
    return (
        f"the BASIC program uses address {min(used)}, so it may use the top of RAM too."
        f" The music is there, from {music.start}, and must not be overwritten",
    )
