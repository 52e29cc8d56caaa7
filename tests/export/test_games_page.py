"""The listings that docs/games.md prints."""

import re
from pathlib import Path

from tests.export.mock_tvc import MockTvc
from tests.export.other_assemblers import assemble_with
from tests.export.small_songs import with_parts
from tracker.engine.sequencer import Sequencer
from tracker.export.formats import ExportOptions, Player, export_song
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.export.z80.source import player_source

PAGE = (Path(__file__).parents[2] / "docs" / "games.md").read_text(encoding="utf-8")
SMALLEST_GAME, CAS_WRAPPER = re.findall(r"```asm\n(.*?)```", PAGE, re.DOTALL)
SONG = with_parts(tunes=2, effects=1)


def test_the_smallest_game_plays(tmp_path):
    export_song(SONG, tmp_path / "music.asm")
    tvc = MockTvc()
    tvc.load_and_run(assemble_with("pasmo", f" ORG {LOAD_ADDRESS}\n{SMALLEST_GAME}", tmp_path))
    tvc.enter(LOAD_ADDRESS)
    tvc.run(41)  # the system has the first frame
    sequencer = Sequencer(SONG, 1)
    assert tvc.sound() == [(v.pitch, v.volume) for _ in range(40) for v in sequencer.frame()]


def test_the_wrapper_makes_the_same_cas_file(tmp_path):
    for name in ("game.asm", "game.cas"):
        export_song(SONG, tmp_path / name, ExportOptions(player=Player.GAME))
    assert assemble_with("pasmo", CAS_WRAPPER, tmp_path) == (tmp_path / "game.cas").read_bytes()


def test_the_basic_listing_is_the_shipped_one():
    assert f"```basic\n{player_source('example.bas')}```" in PAGE
