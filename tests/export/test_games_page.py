"""The listings and commands that the games pages print."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.export.game_songs import frames
from tests.export.mock_tvc import ROM, MockTvc
from tests.export.other_assemblers import assemble_with
from tests.export.small_songs import with_parts
from tests.export.test_c_source import needs_sdcc
from tracker.cli import commands
from tracker.engine.sequencer import Sequencer
from tracker.export.export_options import ExportOptions, Player
from tracker.export.formats import export_song
from tracker.export.media.basic_program import LAUNCHER
from tracker.export.media.cas import program_body
from tracker.export.z80.asm_text import player_source

SONG = with_parts(tunes=2, effects=1)


def blocks(page, language):
    text = (Path(__file__).parents[2] / f"docs/guide/games-{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def run_commands(block):
    for program, *arguments in map(shlex.split, block.splitlines()):
        if program == "tvctracker":
            assert CliRunner().invoke(commands, arguments).exit_code == 0
        else:
            subprocess.run([program, *arguments], check=True)


def plays(tvc, body, tune):
    tvc.load_and_run(body)
    tvc.run(41)
    sound = tvc.sound()
    return len(sound) >= 39 and sound == frames(Sequencer(SONG, tune), len(sound))


class TvcWithRamBehindRom(MockTvc):
    def __init__(self):
        super().__init__()
        self._shows_ram, self._behind = False, bytes(0x4000)

    def _write(self, address, value):
        if address & 0xFF == 0x02 and (value == 0xB0) != self._shows_ram:
            shown = bytes(self.memory[0xC000:])
            self.cpu.set_memory_block(0xC000, self._behind)
            self._shows_ram, self._behind = not self._shows_ram, shown
        super()._write(address, value)


def test_the_smallest_game_plays(tmp_path):
    export_song(SONG, tmp_path / "music.asm")
    code = assemble_with("pasmo", f" ORG $1A03\n{blocks('assembly', 'asm')[0]}", tmp_path)
    assert plays(MockTvc(), LAUNCHER + code, 1)


def test_music_above_c000h_plays_beside_the_system(tmp_path):
    options = ExportOptions(org=0xC000, symbols=tmp_path / "music.sym")
    export_song(SONG, tmp_path / "music.bin", options)
    tvc = TvcWithRamBehindRom()
    assert plays(tvc, LAUNCHER + assemble_with("pasmo", blocks("assembly", "asm")[1], tmp_path), 1)
    assert (tvc.system_interrupts, tvc.back_in_basic) == (tvc.frame, True)
    assert tvc.memory[0xC000:][: len(ROM.code)] == ROM.code


def test_the_example_games_source_makes_the_same_cas_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assemble_with("pasmo", " NOP\n", tmp_path)  # skips the test if there is no pasmo
    for name in ("game.asm", "exported.cas"):
        export_song(SONG, Path(name), ExportOptions(player=Player.GAME))
    run_commands(blocks("assembly", "text")[0])
    assert Path("game.cas").read_bytes() == Path("exported.cas").read_bytes()


@needs_sdcc
def test_the_commands_for_sdcc_build_the_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export_song(SONG, Path("music.c"))
    Path("game.c").write_text(player_source("example.c"))
    Path("crt0.s").write_text(player_source("crt0.s"))
    run_commands(blocks("c", "text")[0])
    assert plays(MockTvc(), program_body(Path("game.cas").read_bytes()), 0)


@pytest.mark.parametrize(("page", "name"), [("basic", "example.bas"), ("c", "example.c")])
def test_a_listing_is_the_shipped_one(page, name):
    assert blocks(page, page) == [player_source(name)]
