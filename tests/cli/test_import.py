"""tvctracker import"""

import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tests.importers import mod_files, sid_files
from tests.importers.midi_files import TUNE, meta, midi_file, run, tiny_midi
from tests.importers.played import played
from tracker.cli import commands
from tracker.export.build import measure
from tracker.song.file import load


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").write_bytes(tiny_midi())
    return tmp_path


def call(*arguments):
    return CliRunner().invoke(commands, ["import", "in", *arguments], catch_exceptions=False)


def test_it_writes_a_song_and_reports_on_it(folder):
    result = call("-o", "out.tvcsong")
    assert result.exit_code == 0
    assert "Lead     part 1 'Melody (flute)', 16 notes" in result.stdout
    assert "Kept     48 of 52 notes" in result.stdout
    song = load(folder / "out.tvcsong")
    assert song.title == "Tiny tune"
    assert [note.pitch for note in played(song, 0)] == TUNE


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (sid_files.sid2midi_text(sid_files.tiny_tune()).encode(), "SID2MIDI"),
        (sid_files.siddump_text(sid_files.tiny_tune()).encode(), "siddump"),
        (sid_files.siddump_text(sid_files.tiny_tune()).encode("utf-16"), "siddump"),
        (sid_files.psid_file(sid_files.tiny_tune()), "PSID"),
        (mod_files.tiny_mod(), "MOD"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_formats_are_told_apart_by_content(folder, data, kind):
    (folder / "in").write_bytes(data)
    assert f"Source   {kind}," in call("-o", "out.tvcsong").stdout
    assert played(load(folder / "out.tvcsong"), 0)


def test_list_shows_the_parts_and_writes_nothing(folder):
    lines = [line.split() for line in call("--list").stdout.splitlines()]
    assert lines[2] == ["1", "16", "0", "A-4", "to", "G-5", "Melody", "(flute)"]
    assert lines[-1] == ["10", "0", "16", "drums"]
    assert [path.name for path in folder.iterdir()] == ["in"]


def test_options_reach_the_song(folder):
    options = "--lead 2 --bass 1 --no-fill --no-loop --grid 8 --transpose 1 --start 2 --end 0:04"
    assert call("-o", "out.tvcsong", *options.split()).exit_code == 0
    song = load(folder / "out.tvcsong")
    assert [(note.row, note.pitch) for note in played(song, 0)] == [(0, 42), (16, 44)]
    assert song.tunes[0].lead.loop is None


def test_a_song_is_replaced_only_with_force_and_the_input_never(folder):
    song = folder / "out.tvcsong"
    song.write_text("my work")
    result = call("-o", song.name)
    assert (result.exit_code, song.read_text()) == (1, "my work")
    assert "--force" in result.stderr
    assert call("-o", song.name, "--force").exit_code == 0
    assert load(song).title == "Tiny tune"
    assert call("-o", "in", "--force").exit_code == 1
    assert (folder / "in").read_bytes() == tiny_midi()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"Dear diary", "not a MIDI, PSID, VGM"),
        (b"PK\3\4", "cannot be unpacked"),
        (b"RIFF\0\0\0\0WAVE", "recorded sound"),
        (midi_file([]), "has no notes"),
    ],
    ids=["empty", "text", "zip", "wav", "silent"],
)
def test_a_refusal_names_the_file_and_the_cause_and_writes_nothing(folder, data, cause):
    (folder / "in").write_bytes(data)
    result = call("-o", "out.tvcsong")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: in: ")
    assert cause in result.stderr
    assert not (folder / "out.tvcsong").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "-o out --start soon",
        "-o out --grid 4 --speed 6",
        "-o out --rate nan",
        "-o out --lead 0",
    ],
)
def test_a_wrong_call_exits_with_2(arguments):
    assert call(*arguments.split()).exit_code == 2


def test_names_in_the_source_stay_text(folder):
    name = meta(3, b'[red]\x1b[2J"Tu\nne\xe9"' + b"!" * 300)
    (folder / "in").write_bytes(midi_file([(0, name)], [(0, name), *run(1, TUNE)]))
    assert "\x1b" not in CliRunner().invoke(commands, ["import", "in", "--list"], color=True).output
    call("-o", "out.tvcsong")
    assert load(folder / "out.tvcsong").title.startswith('[red] [2J"Tu neé"!')


def test_song_text_gets_no_other_formats_ending(folder):
    result = call("-o", "tune.cas")
    assert result.exit_code == 1 and "end the name in .tvcsong" in result.stderr
    assert not (folder / "tune.cas").exists()


def test_force_replaces_an_earlier_import_and_keeps_an_edited_one(folder):
    song = folder / "out.tvcsong"
    call("-o", song.name)
    assert call("-o", song.name, "--force", "--transpose", "1").stderr == ""
    edited = b"# Mine\n" + song.read_bytes()
    song.write_bytes(edited)
    assert "kept as out.tvcsong.bak" in call("-o", song.name, "--force").stderr
    assert (folder / "out.tvcsong.bak").read_bytes() == edited


def test_a_code_page_is_named_when_it_matters(folder):
    name = meta(3, "Tűzpiros virág".encode("cp1250"))
    (folder / "in").write_bytes(midi_file([(0, name)], run(1, TUNE)))
    assert "--encoding" in call("-o", "guessed.tvcsong").output
    assert call("-o", "out.tvcsong", "--encoding", "cp1250").stderr == ""
    assert load(folder / "out.tvcsong").title == "Tűzpiros virág"


def test_into_adds_a_tune_by_its_title_once_and_shares_instruments(folder):
    (folder / "set").mkdir()
    path = folder / "set" / "game.tvcsong"
    call("-o", str(path), "--transpose", "1")
    path.write_bytes(b"# The game's music\n" + path.read_bytes())
    before = load(path)
    assert "Added tune 1 Tiny tune" in call("--into", str(path)).stdout
    assert "Already there: tune 1" in call("--into", str(path)).stdout
    song = load(path)
    assert song.tunes[:-1] == before.tunes and song.instruments == before.instruments
    assert [note.pitch for note in played(replace(song, tunes=song.tunes[1:]), 0)] == TUNE
    assert song.file_text.startswith("# The game's music") and song.file_text.count('"../in"') == 2
    assert list(path.parent.iterdir()) == [path]
    assert call("--into", "missing.tvcsong").exit_code == 1


def test_max_bytes_is_met_and_reported_or_refused_with_the_smallest_size(folder):
    call("-o", "whole.tvcsong")
    budget = measure(load(folder / "whole.tvcsong")).total - 30
    result = call("-o", "out.tvcsong", "--max-bytes", str(budget))
    assert measure(load(folder / "out.tvcsong")).total <= budget
    assert re.search(r"Fit .* within .*\n +-\d+ \w", result.stdout)
    result = call("-o", "none.tvcsong", "--max-bytes", "100")
    assert result.exit_code == 1 and "the smallest that it can be made is" in result.stderr
    assert not (folder / "none.tvcsong").exists()


def test_a_script_that_fits_a_tune_into_a_song_can_be_run_again(folder):
    path = folder / "game.tvcsong"
    call("-o", path.name, "--no-fill", "--end", "2")
    call("--into", path.name, "-o", "whole.tvcsong")
    budget = measure(load(folder / "whole.tvcsong")).total - 30
    assert "Added tune 1" in call("--into", path.name, "--max-bytes", str(budget)).stdout
    fitted = path.read_bytes()
    assert "Already there" in call("--into", path.name, "--max-bytes", str(budget)).stdout
    assert path.read_bytes() == fitted and measure(load(path)).total <= budget


@pytest.mark.parametrize("adding", ["take demo:game-set --effect Jump", "import in --transpose 1"])
def test_a_set_that_was_added_to_is_kept_once_when_an_import_replaces_it(folder, adding):
    for _ in range(3):
        call("-o", "set.tvcsong", "--force")
        CliRunner().invoke(commands, [*adding.split(), "--into", "set.tvcsong"])
    assert (folder / "set.tvcsong.bak").read_bytes() == (folder / "set.tvcsong").read_bytes()
    assert sorted(path.name for path in folder.glob("set*")) == ["set.tvcsong", "set.tvcsong.bak"]


@pytest.mark.parametrize(
    ("old", "new"), [(" 00 ", " 00 3 ...\nC-6 00 "), ('"""\n', '"""\n# mine\n'), ("", "")]
)
def test_fitting_into_a_song_changes_its_tune_only_if_nobody_has_edited_it(folder, old, new):
    path = folder / "game.tvcsong"
    call("-o", path.name)
    call("--into", path.name, "--max-bytes", str(measure(load(path)).total - 1))
    path.write_text(text := path.read_text("utf-8").replace(old, new, 1), "utf-8")
    result = call("--into", path.name, "--max-bytes", str(measure(load(path)).total - 10))
    assert (result.exit_code, path.read_text("utf-8") == text) == (bool(old), bool(old))
    assert ("has been edited" in result.stderr) == bool(old)
