"""tvctracker import --list and --subtunes"""

from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import tracker
from tests.importers import mod_files, psg_files, sid_files
from tests.importers.played import played
from tests.importers.psg_files import SPECTRUM_HZ, ay_file, line, table_player
from tracker.api import game_set
from tracker.cli import commands
from tracker.export.build import measure
from tracker.song.edits.parts import change_tune
from tracker.song.file import load

TUNES = [psg_files.MELODY, [72, 71, 69, 67, 65, 64, 62, 60], [55, 59, 62, 67]]
SHAPES = [psg_files.DECAY, [15] * 9 + [0], [15, 14, 13, 12, 11, 11, 10, 10, 10, 10]]
PLAYERS = [table_player(line(*each, SPECTRUM_HZ)) for each in zip(TUNES, SHAPES, strict=True)]
SILENT = table_player([psg_files.frame(level=0)])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game").write_bytes(ay_file([*PLAYERS, SILENT]))


def call(*arguments):
    return CliRunner().invoke(commands, ["import", "game", *arguments], catch_exceptions=False)


def melodies(song):
    return [
        [note.pitch for track in (0, 1) for note in played(replace(song, tunes=(tune,)), track)]
        for tune in song.tunes
    ]


def test_the_list_has_each_subtune_and_the_default_ones_parts():
    lines = [" ".join(each.split()) for each in call("--list").stdout.splitlines()]
    assert lines[1:4] == [
        "1 1.6 s, loops Level 1",
        "2 1.6 s, loops Level 2",
        "3 0.8 s, loops Level 3",
    ]
    assert lines[4].startswith("4 - Level 4 (the tune plays no note")
    assert lines[-1] == "1 8 0 C-4 to C-5 Channel A"
    assert call("--list", "--subtune", "3").stdout.startswith("Level 3: AY")


def test_a_set_has_the_tunes_in_the_order_given_each_linked_to_its_subtune():
    assert call("-o", "set.tvcsong", "--subtunes", "3, 1-2").exit_code == 0
    song = load(Path("set.tvcsong"))
    assert (song.title, song.tunes[0].name) == ("game", "Level 3")
    assert melodies(song) == [TUNES[2], *TUNES[:2]]
    assert [dict(tune.source.options)["subtune"] for tune in song.tunes] == ["3", "1", "2"]
    assert call("--into", "set.tvcsong", "--subtunes", "1-3").stdout.count("Already there") == 3
    assert load(Path("set.tvcsong")).tunes == song.tunes


def test_all_leaves_out_what_cannot_be_imported_but_keeps_twins():
    Path("game").write_bytes(ay_file([PLAYERS[0], SILENT, PLAYERS[0]]))
    assert "left out subtune 2" in call("-o", "set.tvcsong", "--subtunes", "all").stderr
    assert melodies(load(Path("set.tvcsong"))) == [TUNES[0]] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1,4"], "subtune 4: the tune plays no note"),
        (["1-999999999"], "the file has 1 to 4"),
        (["3-1"], "like 1,3-5"),
        (["1", "--subtune", "2"], "not both"),
    ],
)
def test_a_bad_set_writes_nothing(arguments, message):
    result = call("-o", "set.tvcsong", "--subtunes", *arguments)
    assert result.exit_code and message in result.stderr
    assert not Path("set.tvcsong").exists()


@pytest.mark.parametrize(
    "data",
    [
        sid_files.psid_file([sid_files.line([60, 62])], [sid_files.line([67, 69])]),
        mod_files.mod_file({(0, 1): "C-2 1", (7, 2): "... . B00"}, {(0, 1): "G-2 1"}),
    ],
    ids=["sid", "module"],
)
def test_sid_files_and_modules_have_sets_too(data):
    Path("game").write_bytes(data)
    assert "The parts of subtune 1" in call("--list").stdout
    song = tracker.import_song("game", subtunes=[1, 2])
    assert [notes[0] for notes in melodies(song)] == [60, 67]
    Path("other").write_bytes(sid_files.psid_file([sid_files.line([72, 74])]))
    both = tracker.import_song("other", subtunes=[1], into=song)
    assert both.tunes[2].name.endswith("(subtune 1)")


def test_a_set_shares_instruments_when_the_song_is_full(monkeypatch):
    monkeypatch.setattr(game_set, "MAX_INSTRUMENTS", 1)
    with pytest.warns(tracker.TrackerWarning, match="replaced by the nearest"):
        song = tracker.import_song("game", subtunes="1-3")
    assert (len(song.instruments), melodies(song)) == (1, TUNES)


def test_a_budget_changes_the_set_and_no_other_tune():
    long = [
        table_player(
            line(
                [n * step % 23 + 55 for n in range(23)] * 2 + list(range(60, 80)), clock=SPECTRUM_HZ
            )
        )
        for step in (3, 5, 7)
    ]
    Path("game").write_bytes(ay_file(long))
    Path("own").write_bytes(psg_files.ym_file(line([70, 72, 74, 75, 77, 79])))
    own = change_tune(tracker.import_song("own"), 0, source=None)
    budget = measure(tracker.import_song("game", into=own, subtunes="1-3")).total - 5
    song = tracker.import_song("game", into=own, subtunes="1-3", max_bytes=budget)
    assert measure(song).total <= budget
    assert (len(song.tunes), played(song, 0)) == (4, played(own, 0))
