"""The resident player for BASIC: below the programs or above them, alone or with a game."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tracker.engine.mixing import MODES
from tracker.errors import located
from tracker.export import basic_layout as layout
from tracker.export.basic_layout import BasicMemory
from tracker.export.build import Placement, build, measure
from tracker.export.fit import check_machine
from tracker.export.media.basic_program import BasicProgram
from tracker.export.media.cas import LOAD_ADDRESS, program_body
from tracker.export.options import ExportOptions, Player
from tracker.export.program import (
    Program,
    Variant,
    byte_lines,
    link_variant,
    player_part,
    player_text,
    room_before_music,
)
from tracker.export.z80.assembler import assemble
from tracker.files import read_limited
from tracker.song.model import Mix, Song

_LOADER_SIZE = 200  # player/basic_high.asm, at most
_LARGEST_FILE = 1 << 20


class Linked(NamedTuple):
    program: Program
    free: int
    memory: BasicMemory
    warnings: tuple[str, ...] = ()


def read_game(path: Path) -> BasicProgram:
    cas = read_limited(path, _LARGEST_FILE)
    with located(path):
        return BasicProgram.parse(program_body(cas))


def as_basic_plays_it(song: Song) -> Song:
    """BASIC needs the frame interrupt, which duo mixing switches off."""
    one_voice = MODES[Mix.DUO].one_voice
    tunes = (replace(tune, mix=one_voice) if tune.mix is Mix.DUO else tune for tune in song.tunes)
    return replace(song, tunes=tuple(tunes))


def link_basic(song: Song, game: BasicProgram | None, options: ExportOptions) -> Linked:
    variant = Variant(options.tune, options.controls, options.sound, game=game is not None)
    if game is None:
        return (_link_high if options.high else _link_low)(song, None, variant, options)
    table = layout.table_called(game, options)
    if table is None and options.tune is None:
        variant = variant._replace(first_tune=0)  # or it would never be heard
    if options.high:
        return _link_high(song, game, variant, options)

    low = _link_low(song, game, variant, options)
    if options.org is not None:  # the user has laid the memory out
        layout.check_lomem(game, low.memory)
        return low
    reason = layout.reason_to_lie_high(game, table, low.memory)
    if reason is None:
        return low
    keep_table = table == layout.TABLE
    if keep_table:
        layout.check_table_is_free(game, options, low.memory)
    high = _link_high(song, game, variant, options, keep_table)
    return high._replace(memory=high.memory._replace(reason=reason))


def _link_low(
    song: Song, game: BasicProgram | None, variant: Variant, options: ExportOptions
) -> Linked:
    others = room_before_music(song, Player.BASIC, variant, options.org)
    others["the BASIC program"] = len(game.body) if game else 0
    free = check_machine(song, measure(song, options.controls), options, others)
    program = link_variant(song, Player.BASIC, variant, options.org)
    if game:
        source = program.source + "\n; The variables' room, and the BASIC program.\n"
        source += "        DS TvcRamSize\n" + _block("Lines", game.body)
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
    keep_table: bool = False,
) -> Linked:
    """With `keep_table`, a copy of the jump table stays at its usual addresses."""
    variant = variant._replace(high=True)
    table, top = layout.HIGH_TABLES[options.memory], layout.TOP_OF_RAM[options.memory]
    table_end = layout.calls(layout.TABLE, bool(options.controls)).stop
    first_line = table_end if keep_table else LOAD_ADDRESS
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
    if keep_table:
        jumps = resident.code[table - start :][layout.JUMP_SIZE : table_end - layout.TABLE]
        lines = jumps.rjust(table_end - LOAD_ADDRESS, b"\0") + lines
    play = layout.calls(layout.TABLE if keep_table else table)[0]
    loader = player_part("basic_high.asm", song, variant)
    named = set(re.findall(r"\w+", re.sub(";.*", "", loader)))
    labels = {name: value for name, value in resident.symbols.items() if name in named}
    labels |= {f"PlayerOn{memory}K": address for memory, address in layout.HIGH_TABLES.items()}
    source = "".join(f"{name}: EQU ${value:04X}\n" for name, value in labels.items())
    source += f"FirstLine: EQU ${first_line:04X}\n\n{loader}"
    source += f'Greeting:\n        DB "Music: PRINT USR({play},0)",13,10\nGreetingEnd:\n\n'
    source += _block("Lines", lines) + _block("Resident", resident.code)

    memory = BasicMemory(play, first_line, start - 1, high=True)
    if game:
        layout.check_lomem(game, memory)
    warnings = layout.clashes(game, range(start, top + 1)) if game else ()
    return Linked(Program(source, assemble(source).code, music), free, memory, warnings)


def _block(label: str, data: bytes) -> str:
    return "".join(f"{line}\n" for line in (f"{label}:", *byte_lines(data), f"{label}End:"))
