"""The music inside a program that the TVC loads and runs."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from tracker.engine.controls import Control
from tracker.engine.mixing import MODES, stages_of
from tracker.engine.timing import loop_rows
from tracker.export.build import Build, Placement, build
from tracker.export.export_options import Player
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.export.media.tvc_text import screen_codes, screen_text
from tracker.export.z80.asm_text import comment_text, player_source, select
from tracker.export.z80.assembler import assemble
from tracker.export.z80.driver import entry_switches
from tracker.song.model import Song
from tracker.system.errors import TrackerError, option

# The layout of player/page.asm.
_COLUMNS = 30
_TITLE_ROWS = 4
_AUTHOR_ROWS = 2


@dataclass(frozen=True)
class Program:
    source: str
    body: bytes  # as loaded, from LOAD_ADDRESS
    music: Build


def byte_lines(data: bytes) -> Iterator[str]:
    for start in range(0, len(data), 16):
        yield f"        DB {','.join(map(str, data[start : start + 16]))}"


def _text_lines(label: str, lines: Iterable[str]) -> Iterator[str]:
    yield f"{label}:"
    for line in lines:
        if line:
            yield f"; {comment_text(line)}"
        yield from byte_lines(screen_codes(line[:_COLUMNS].rstrip()) + b"\0")


def _wrapped(text: str, rows: int) -> list[str]:
    lines = textwrap.wrap(screen_text(text), _COLUMNS)
    if len(lines) > rows:
        lines[rows - 1] = f"{lines[rows - 1][: _COLUMNS - 3]}..."
    return lines[:rows]


def _page(song: Song) -> Iterator[str]:
    heading = ["", *_wrapped(song.title, _TITLE_ROWS), *_wrapped(song.author, _AUTHOR_ROWS)]
    heading += [""] * (1 + _TITLE_ROWS + _AUTHOR_ROWS - len(heading))
    yield from _text_lines("Heading", heading)
    keys = dict(enumerate(f"({letter}) " for letter in ascii_uppercase))
    tunes = [f"{n} {screen_text(tune.name)}" for n, tune in enumerate(song.tunes)]
    effects = [f"{n} {keys.get(n, '')}{screen_text(e.name)}" for n, e in enumerate(song.effects)]
    yield from _text_lines("TuneNames", tunes)
    yield from _text_lines("EffectNames", effects)
    yield f"NameWidth: EQU {min(_COLUMNS, max(map(len, tunes + effects)))}"
    for stage in stages_of(song):
        yield f"TuneIs{stage.switch}:"
        yield from (f"        DB {int(MODES[tune.mix].stage == stage)}" for tune in song.tunes)


class Variant(NamedTuple):
    """What a player is built for, besides its song."""

    first_tune: int | None = None
    controls: frozenset[Control] = frozenset()
    # These are for the BASIC player.
    game: bool = False
    high: bool = False


def player_part(name: str, song: Song, variant: Variant) -> str:
    """The text of player/NAME, with its IFs resolved and its constants set."""
    first_stage = MODES[song.tunes[variant.first_tune or 0].mix].stage
    switches = {
        "GameInStage": bool(first_stage and first_stage.shares_cpu),
        "Effects": bool(song.effects),
        "Stages": bool(stages_of(song)),
        "Controls": bool(variant.controls),
        "Game": variant.game,
        "High": variant.high,
        **entry_switches(song, variant.controls),
    }
    source = select(player_source(name), switches)
    ending = (number for number, tune in enumerate(song.tunes) if not loop_rows(song, tune))
    looping = (number for number, effect in enumerate(song.effects) if effect.loop is not None)
    constants = {
        "FirstTune": variant.first_tune,
        "JingleTune": next(ending, len(song.tunes) - 1),
        "EngineEffect": next(looping, None),
    }
    for label, value in constants.items():
        if value is not None:
            source = re.sub(rf"(?m)^{label}: EQU .*", f"{label}: EQU {value}", source)
    return source


def player_text(song: Song, player: Player, variant: Variant) -> str:
    names = [f"{player}.asm"]
    if player is Player.STANDALONE:
        names += ["page.asm", "keyboard.asm"]
    if player is Player.BASIC and not variant.high:
        names += ["basic_low.asm", "basic_replace.asm"]
    if player is Player.BASIC or (player is Player.GAME and variant.controls):
        names.append(f"{player}_controls.asm")
    source = "\n".join(player_part(name, song, variant) for name in names)
    if player is Player.STANDALONE:
        source += "\n" + "".join(f"{line}\n" for line in _page(song))
    return source


def player_end(song: Song, player: Player, variant: Variant) -> int:
    """The address after the player, which does not depend on where the driver's labels are."""
    source = player_text(song, player, variant)
    labels = set(re.findall(r"\bTvc\w+", re.sub(";.*", "", source)))
    stand_ins = "".join(f"{label}: EQU 0\n" for label in labels)
    return LOAD_ADDRESS + len(assemble(source + stand_ins).code)


def room_before_music(
    song: Song, player: Player, variant: Variant, org: int | None
) -> dict[str, int]:
    """Its bytes, under a name for messages."""
    if org is None:
        return {"the player": player_end(song, player, variant) - LOAD_ADDRESS}
    return {f"the player and the gap up to ${org:04X}": org - LOAD_ADDRESS}


def link_player(song: Song, player: Player, variant: Variant, org: int | None) -> Program:
    """The player, then the music: straight after it, or at `org`."""
    source, end = player_text(song, player, variant), player_end(song, player, variant)
    if org is not None and org < end:
        raise TrackerError(
            f"the music cannot start at ${org:04X}: a program loads at ${LOAD_ADDRESS:04X} and its"
            f" player ends at ${end - 1:04X}. Choose ${end:04X} or higher,"
            f" or leave {option('org')} out"
        )
    if org is not None:
        source += f"        DS {org - end}\n"  # not every assembler fills the gap before an ORG
    music = build(song, Placement(org=org or end), variant.controls)
    source += f"\n{music.source}"
    return Program(source, assemble(source).code, music)
