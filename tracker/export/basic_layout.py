"""Where the resident player can go, given the addresses that a BASIC program uses."""

from typing import NamedTuple

from tracker.engine.controls import Control
from tracker.export.export_options import ExportOptions
from tracker.export.media.basic_program import BasicProgram
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.system.errors import TrackerError, option

# The jump table of player/basic.asm. Its first entry installs it, and the next plays a tune.
TABLE = 6659
HIGH_TABLES = {32: TABLE + 25_500, 64: TABLE + 41_900}  # by kilobytes of RAM
TOP_OF_RAM = {32: 0x7F9B, 64: 0xBF9B}  # ROM 2.2 keeps the last 100 bytes for itself
JUMP_SIZE = 3
_PLAIN_CALLS = 8
_CONTROL_CALLS = [
    *(Control.PAUSE, Control.VOLUME, Control.VOLUME, Control.JINGLE, Control.TEMPO),
    *(Control.EFFECTS, Control.EFFECTS, Control.EFFECTS, Control.CHANGE, Control.JINGLE),
    *(Control.BEAT, Control.VOLUME, Control.EFFECT_VOLUME),
]

_BASIC_STACK = 256  # what BASIC keeps free above a program
_SCREEN = 0x8000
# The system's variables that programs POKE to move BASIC's memory.
_PROGRAM_POINTERS = {5920, 5921, 5922, 5923}
_LIMIT_HIGH_BYTE = 2842


class BasicMemory(NamedTuple):
    play: int  # the USR address that plays a tune; the other calls follow it
    first_free: int  # BASIC's memory, for its program too
    last_free: int
    high: bool = False
    reason: str | None = None  # why the player lies high although nobody asked


def calls(table: int) -> range:
    """The USR addresses of a jump table."""
    count = _PLAIN_CALLS + len(_CONTROL_CALLS)
    return range(table + JUMP_SIZE, table + JUMP_SIZE * (1 + count), JUMP_SIZE)


def table_called(game: BasicProgram, options: ExportOptions) -> int | None:
    """The jump table through which the game calls the player, if it does."""
    found, high = game.addresses, HIGH_TABLES[options.memory]
    named = found.calls | game.numbers() - set(found.pokes)
    if found.unknown_calls:  # the address may be read from DATA
        named |= {table + JUMP_SIZE for table in (TABLE, high) if game.mentions(table + JUMP_SIZE)}
    if calls(high)[0] in named or found.calls & set(calls(high)):
        return high
    # Many programs have machine code of their own at the low addresses.
    play, called = calls(TABLE)[0], found.calls & set(calls(TABLE))
    if not _may_have_code(game):
        if found.unknown_calls and options.high and not called:
            return high
        return TABLE if called or found.unknown_calls or play in named else None
    starts_tunes = play in named and not _is_own_code(game, play)
    if _first_own_address(game):
        return TABLE if starts_tunes and not options.high else None
    return TABLE if starts_tunes or called else None


def _is_own_code(game: BasicProgram, address: int) -> bool:
    return address in game.addresses.pokes or any(address in line for line in game.code_lines)


def _may_have_code(game: BasicProgram) -> bool:
    found = game.addresses
    pokes = found.unknown_pokes or any(LOAD_ADDRESS <= at < 0xC000 for at in found.pokes)
    in_variable = any(b"VARPTR" in line for line in game.lines)
    return bool(game.has_code or game.code_lines or found.lomems or pokes or in_variable)


def _own_addresses(game: BasicProgram, table: int | None) -> set[int]:
    found = game.addresses
    return {*found.pokes, *found.ext_calls, *found.calls - set(calls(table) if table else ())}


def _first_own_address(game: BasicProgram) -> int | None:
    """Where the game starts to need the memory of the low jump table for itself, if it does."""
    found = game.addresses
    own = _own_addresses(game, TABLE) | set(filter(None, found.lomems))
    own |= game.numbers() & {LOAD_ADDRESS}
    # The table would push the lines up, and with them whatever the program keeps there.
    in_lines = not found.lomems and own & set(range(LOAD_ADDRESS, LOAD_ADDRESS + len(game.body)))
    called_in_lines = any(_is_own_code(game, address) for address in found.calls & {*calls(TABLE)})
    if game.has_code or in_lines or called_in_lines or _PROGRAM_POINTERS & set(found.pokes):
        return LOAD_ADDRESS
    return min(own & set(range(LOAD_ADDRESS, calls(TABLE).stop)), default=None)


def missing_controls(game: BasicProgram, table: int, options: ExportOptions) -> tuple[str, ...]:
    """Refuse a call that would do nothing; only warn if its address had to be worked out."""
    warnings = []
    for address, control in zip(calls(table)[_PLAIN_CALLS:], _CONTROL_CALLS, strict=True):
        if address in game.addresses.calls and control not in options.controls:
            text = f"the BASIC program calls {address}, which is the {control} control"
            if address in game.plain_calls() and not _is_own_code(game, address):
                raise TrackerError(f"{text}. Add {option('controls')}")
            warnings.append(f"{text}. It gives -1 without {option('controls')}")
    return tuple(warnings)


def need_of_low_memory(game: BasicProgram, table: int | None, low: BasicMemory) -> str | None:
    """Why the game would not run from above the player."""
    if game.has_code:
        return "machine code or data follows the program's lines"
    if game.addresses.lomems or _PROGRAM_POINTERS & set(game.addresses.pokes):
        return "the program sets LOMEM"
    own = _own_addresses(game, table) | game.numbers() & {LOAD_ADDRESS}
    if used := own & set(range(LOAD_ADDRESS, low.first_free + len(game.body))):
        return f"the program uses address {min(used)}"
    if table is None and game.code_lines:
        return "the program has machine code in its lines"
    return None


def need_of_high_memory(game: BasicProgram, table: int | None, player: range) -> str | None:
    """Why the game would not run with the player and its music at these addresses."""
    if used := _own_addresses(game, table) & set(player):
        return f"the program uses address {min(used)}"
    if game.addresses.pages_screen_in and player.stop > _SCREEN:
        return "the program pages the screen in"
    # BASIC's stack lies just below its limit, and the program's own data above it.
    if (pages := game.addresses.pokes.get(_LIMIT_HIGH_BYTE)) is not None:
        limit = 256 * min(pages, default=TOP_OF_RAM[64] // 256)
        if limit - _BASIC_STACK < player.stop:
            return f"the program moves BASIC's limit, at address {_LIMIT_HIGH_BYTE}"
    return None


def check_lomem(game: BasicProgram, memory: BasicMemory) -> None:
    for address in filter(None, game.addresses.lomems):
        if not memory.first_free <= address <= memory.last_free - len(game.body) - _BASIC_STACK:
            way = f"; for a lower one, give {option('high')} in place of {option('org')}"
            raise TrackerError(
                f"the BASIC program does not fit with its LOMEM {address}: it takes"
                f" {len(game.body):,} bytes, and BASIC has {memory.first_free} to"
                f" {memory.last_free}{way * (address < memory.first_free and not memory.high)}"
            )


def kept_table_end(game: BasicProgram) -> int | None:
    """The end of as much of the low jump table as the game has room for; None if too little."""
    entries = calls(TABLE)
    last = max({entries[_PLAIN_CALLS - 1], *game.addresses.calls & set(entries)})
    own = _first_own_address(game) or entries.stop
    return own - (own - TABLE) % JUMP_SIZE if own >= last + JUMP_SIZE else None


def table_clash(options: ExportOptions, low: BasicMemory) -> TrackerError:
    play = calls(HIGH_TABLES[options.memory])[0]
    return TrackerError(
        f"the BASIC program calls the player at {low.play} and up, but needs that memory"
        f" itself. Add {option('high')}, and call {play} in place of {low.play}, and so on;"
        f" or keep its LOMEM and machine code at {low.first_free}, the first free address,"
        " or above"
    )
