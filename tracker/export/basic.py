"""The resident player for BASIC: below the programs or above them, alone or with a game."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tracker.engine.mixing import MODES, STAGES
from tracker.export import basic_layout as layout
from tracker.export.basic_layout import BasicMemory
from tracker.export.build import Placement, build, measure
from tracker.export.export_options import ExportOptions, Player
from tracker.export.media.basic_listing import listing_body
from tracker.export.media.basic_program import BasicProgram
from tracker.export.media.cas import LOAD_ADDRESS, is_cas, program_body
from tracker.export.program import (
    Program,
    Variant,
    byte_lines,
    link_player,
    player_part,
    player_text,
    room_before_music,
)
from tracker.export.size_limits import check_machine
from tracker.export.z80.assembler import MEMORY_SIZE, assemble
from tracker.song.model import Song
from tracker.system.errors import TrackerError, located, option
from tracker.system.files import read_limited

_LOADER_SIZE = 200  # player/basic_high.asm, at most
_LARGEST_FILE = 1 << 20
_PLAY_DAC = 6  # its place among the calls


class Linked(NamedTuple):
    program: Program
    free: int
    memory: BasicMemory
    warnings: tuple[str, ...] = ()


def read_game(path: Path, rom: str) -> BasicProgram:
    """From a .cas file or a text listing."""
    content = read_limited(path, _LARGEST_FILE)
    with located(path):
        body = program_body(content) if is_cas(content) else listing_body(content, rom)
        if len(body) > MEMORY_SIZE:
            raise TrackerError(f"too large for a TVC: the program takes {len(body):,} bytes")
        return BasicProgram.parse(body)


def as_basic_plays_it(song: Song) -> Song:
    """BASIC needs the frame interrupt, which a stage that shares the CPU switches off."""
    instead = {it.mix: MODES[it.mix].one_voice for it in STAGES if it.shares_cpu}
    tunes = (replace(tune, mix=instead.get(tune.mix, tune.mix)) for tune in song.tunes)
    return replace(song, tunes=tuple(tunes))


def one_voice_notes(song: Song, memory: BasicMemory) -> tuple[str, ...]:
    """What to say of the tunes that were written for several voices at once."""
    in_full = layout.calls(memory.play - layout.JUMP_SIZE)[_PLAY_DAC]
    return tuple(
        f"Tune {number} has {tune.mix} mixing, but plays on one voice while BASIC runs"
        + f"; X=USR({in_full},{number}) halts BASIC and plays it in full" * (not stage.shares_cpu)
        for number, tune in enumerate(song.tunes)
        if (stage := MODES[tune.mix].stage)
    )


def link_basic(song: Song, game: BasicProgram | None, options: ExportOptions) -> Linked:
    variant = Variant(options.tune, options.controls, game=game is not None)
    if game is None:
        return (_link_high if options.high else _link_low)(song, None, variant, options)
    table = layout.table_called(game, options)
    warnings = layout.missing_controls(game, table, options) if table else ()
    if table is None and options.tune is None:
        variant = variant._replace(first_tune=0)  # or it would never be heard
    return _link_game(song, game, table, variant, options)._replace(warnings=warnings)


def _link_game(
    song: Song, game: BasicProgram, table: int | None, variant: Variant, options: ExportOptions
) -> Linked:
    """Put the player where it is out of the game's way."""
    end = layout.kept_table_end(game) if table == layout.TABLE else None
    if options.high:
        return _link_game_high(song, game, table, variant, options, end)
    low = _link_low(song, game, variant, options)
    if options.org is not None:  # the user has laid the memory out
        layout.check_lomem(game, low.memory)
        return low
    if table in (None, layout.TABLE):
        reason = layout.need_of_low_memory(game, table, low.memory)
    else:
        reason = "the program calls it there"
    if reason:
        if table == layout.TABLE and end is None:
            raise layout.table_clash(options, low.memory)
        return _with_reason(reason, _link_game_high(song, game, table, variant, options, end))
    if table is None:
        # A program may depend on its place in ways that cannot be seen, so it stays if it can.
        with suppress(TrackerError):
            high = _link_high(song, game, variant, options)
            if not layout.need_of_high_memory(game, table, _player_addresses(high, options)):
                return _with_reason("the program never calls it, and so stays where it was", high)
    return low


def _link_game_high(
    song: Song,
    game: BasicProgram,
    table: int | None,
    variant: Variant,
    options: ExportOptions,
    table_end: int | None,
) -> Linked:
    high = _link_high(song, game, variant, options, table_end)
    need = layout.need_of_high_memory(game, table, _player_addresses(high, options))
    if need is None:
        return high
    if table != layout.HIGH_TABLES[options.memory]:
        with suppress(TrackerError):  # a 32K machine's place is clear of the screen and the top
            small = replace(options, memory=32)
            lower = _link_high(song, game, variant, small, table_end)
            if not layout.need_of_high_memory(game, table, _player_addresses(lower, small)):
                return lower
    raise TrackerError(
        f"the player cannot lie at the top of RAM, from {high.memory.last_free + 1}: {need}."
        f" Call it at {layout.calls(layout.TABLE)[0]}, and give {option('org')} to keep it low"
        " with a gap for your machine code"
    )


def _player_addresses(high: Linked, options: ExportOptions) -> range:
    return range(high.memory.last_free + 1, layout.TOP_OF_RAM[options.memory] + 1)


def _with_reason(reason: str, linked: Linked) -> Linked:
    return linked._replace(memory=linked.memory._replace(reason=reason))


def _link_low(
    song: Song, game: BasicProgram | None, variant: Variant, options: ExportOptions
) -> Linked:
    others = room_before_music(song, Player.BASIC, variant, options.org)
    others["the BASIC program"] = len(game.body) if game else 0
    free = check_machine(song, measure(song, options.controls), options, others)
    program = link_player(song, Player.BASIC, variant, options.org)
    if game:
        source = program.source + "\n" + _labelled_bytes("Lines", game.body)
        program = replace(program, source=source, body=assemble(source).code)
    first_free = program.music.symbols["TvcRamEnd"]
    memory = BasicMemory(
        layout.calls(layout.TABLE)[0], first_free, layout.TOP_OF_RAM[options.memory]
    )
    return Linked(program, free, memory)


def _link_high(
    song: Song,
    game: BasicProgram | None,
    variant: Variant,
    options: ExportOptions,
    table_end: int | None = None,
) -> Linked:
    """With `table_end`, a copy of the jump table stays at its usual addresses, up to there."""
    variant = variant._replace(high=True)
    table, top = layout.HIGH_TABLES[options.memory], layout.TOP_OF_RAM[options.memory]
    first_line = table_end or LOAD_ADDRESS
    sizes = measure(song, options.controls)
    others = {
        "the player": top + 1 - table + _LOADER_SIZE,
        "the BASIC program": first_line - LOAD_ADDRESS + len(game.body) if game else 0,
    }
    free = check_machine(song, sizes, options, others) + _LOADER_SIZE
    start = table - sizes.total - sizes.ram
    music = build(song, Placement(org=start), options.controls)
    constants = f"PlayerAddress: EQU {table}\nTopOfRam: EQU {top}\n"
    resident = assemble(constants + music.source + player_text(song, Player.BASIC, variant))

    lines = game.body if game else b""
    if table_end:
        jumps = resident.code[table - start :][layout.JUMP_SIZE : table_end - layout.TABLE]
        lines = jumps.rjust(table_end - LOAD_ADDRESS, b"\0") + lines
    play = layout.calls(layout.TABLE if table_end else table)[0]
    parts = ("basic_high.asm", "basic_replace.asm")
    loader = "\n".join(player_part(name, song, variant) for name in parts)
    named = set(re.findall(r"\w+", re.sub(";.*", "", loader)))
    labels = {name: value for name, value in resident.symbols.items() if name in named}
    source = "".join(f"{name}: EQU ${value:04X}\n" for name, value in labels.items())
    source += f"FirstLine: EQU ${first_line:04X}\n\n{loader}"
    source += f'Greeting:\n        DB "Music: PRINT USR({play},0)",13,10\nGreetingEnd:\n\n'
    source += _labelled_bytes("Lines", lines) + _labelled_bytes("Resident", resident.code)

    memory = BasicMemory(play, first_line, start - 1, high=True)
    if game:
        layout.check_lomem(game, memory)
    return Linked(Program(source, assemble(source).code, music), free, memory)


def _labelled_bytes(label: str, data: bytes) -> str:
    return "".join(f"{line}\n" for line in (f"{label}:", *byte_lines(data), f"{label}End:"))
