"""The music inside a program that the TVC loads and runs."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from string import ascii_uppercase

from tracker.engine.mixing import MODES, STAGES, stages_of
from tracker.errors import TrackerError, option
from tracker.export.build import Build, Placement, build
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.export.media.text import screen_codes, screen_text
from tracker.export.options import Player
from tracker.export.z80.assembler import assemble
from tracker.export.z80.source import comment_text, player_source, select
from tracker.song.model import Song

_STANDALONE_PARTS = ("page.asm", "keyboard.asm")
# The layout of player/page.asm.
_COLUMNS = 30
_TITLE_ROWS = 4
_AUTHOR_ROWS = 2


@dataclass(frozen=True)
class Program:
    source: str
    body: bytes  # as loaded, from LOAD_ADDRESS
    music: Build


def _text_lines(label: str, lines: Iterable[str]) -> Iterator[str]:
    yield f"{label}:"
    for line in lines:
        if line:
            yield f"; {comment_text(line)}"
        codes = screen_codes(line[:_COLUMNS].rstrip()) + b"\0"
        for start in range(0, len(codes), 16):
            yield f"        DB {','.join(map(str, codes[start : start + 16]))}"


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


def _player_text(song: Song, player: Player, first_tune: int | None) -> str:
    used = stages_of(song)
    switches = {"Duo": False, "Effects": bool(song.effects), "Stages": bool(used)}
    switches |= {stage.switch: stage in used for stage in STAGES}
    source = select(player_source(f"{player}.asm"), switches)
    if first_tune is not None:
        source = re.sub(r"(?m)^FirstTune: .*", f"FirstTune: EQU {first_tune}", source)
    if player is Player.STANDALONE:
        source += "".join(
            f"\n{select(player_source(name), switches)}" for name in _STANDALONE_PARTS
        )
        source += "\n" + "".join(f"{line}\n" for line in _page(song))
    return source


def player_end(song: Song, player: Player) -> int:
    """The address after the player, which does not depend on where the driver's labels are."""
    source = _player_text(song, player, None)
    labels = set(re.findall(r"\bTvc\w+", re.sub(";.*", "", source)))
    stand_ins = "".join(f"{label}: EQU 0\n" for label in labels)
    return LOAD_ADDRESS + len(assemble(source + stand_ins).code)


def link(
    song: Song, player: Player, first_tune: int | None = None, org: int | None = None
) -> Program:
    """The player, then the music: straight after it, or at `org`."""
    source = _player_text(song, player, first_tune)
    end = player_end(song, player)
    if org is not None and org < end:
        raise TrackerError(
            f"the music cannot start at ${org:04X}: a program loads at ${LOAD_ADDRESS:04X} and its"
            f" player ends at ${end - 1:04X}. Choose ${end:04X} or higher,"
            f" or leave {option('org')} out"
        )
    if org is not None:
        source += f"        DS {org - end}\n"  # not every assembler fills the gap before an ORG
    music = build(song, Placement(org=org or end))
    source += f"\n{music.source}"
    return Program(source, assemble(source).code, music)
