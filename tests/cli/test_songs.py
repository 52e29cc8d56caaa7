from pathlib import Path

import pytest
from click.testing import CliRunner

from tracker.cli import commands
from tracker.song.demos import demo_paths
from tracker.song.file import load

MINE = Path("mine.tvcsong")


def run(line):
    return CliRunner().invoke(commands, line.split())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("songs greensleeves -o mine").exit_code == 0


def test_the_list_has_names_titles_credits_and_lengths():
    output = run("songs").output
    assert all(f"demo:{name}" in output for name in demo_paths())
    assert "Mountain King (2:20)" in output and "Edvard Grieg" in output


def test_the_contents_of_a_demo_or_a_file_are_shown():
    assert "Explosion (priority 12)" in run("songs demo:game-set").output
    assert "01  Recorder" in run("songs mine.tvcsong").output


def test_a_copy_is_exact_and_never_overwrites():
    result = run("songs first-light -o mine.tvcsong")
    assert result.exit_code == 1 and "exists already" in result.stderr
    assert MINE.read_bytes() == demo_paths()["greensleeves"].read_bytes()
    assert run("songs first-light -o .").exit_code == 0
    assert load(Path("first-light.tvcsong")).title == "First Light"


def test_take_adds_by_name_or_number_and_keeps_comments():
    line = "take demo:game-set --instrument 0c --effect jump --effect 10 --into mine.tvcsong"
    assert "Added instrument 09 Wah" in run(line).output
    assert [effect.name for effect in load(MINE).effects] == ["Jump", "Heavy hit"]
    text = MINE.read_text("utf-8")
    assert "# Three verses" in text
    assert run(line).output.count("Already there") == 3
    assert MINE.read_text("utf-8") == text
    run("take demo:game-set --all-effects --into mine.tvcsong")
    assert len(load(MINE).effects) == len(load(demo_paths()["game-set"]).effects)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("take demo:game-set --effect Hit --effect Jmup --into mine.tvcsong", 1, "mean 'Jump'"),
        ("take demo:first-light --effect 7 --into mine.tvcsong", 1, "It has 'Sparkle', 'Thud'"),
        ("take demo:greensleeves --all-effects --into mine.tvcsong", 1, "no effects"),
        ("take demo:game-set --effect Hit --into lost.tvcsong", 1, "lost.tvcsong: cannot read"),
        ("take mine.tvcsong --instrument Lute --into demo:greensleeves", 1, "copy it first"),
        ("take demo:game-set --into mine.tvcsong", 2, "say what to take"),
        ("songs greensleves", 1, "there is no demo"),
        ("songs -o other.tvcsong", 2, "name the demo"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(line, status, message):
    result = run(line)
    assert result.exit_code == status and message in result.stderr
    assert list(Path().iterdir()) == [MINE]
    assert MINE.read_bytes() == demo_paths()["greensleeves"].read_bytes()


def test_take_adds_a_tune_that_plays_as_it_did_and_only_once():
    line = "take demo:game-set --tune 3 --into mine.tvcsong"
    assert "Added tune 1 Level clear" in run(line).output
    assert run("trace mine.tvcsong --tune 1").output == run("trace demo:game-set --tune 3").output
    assert run(line).output == "Already there: tune 1 Level clear\n"
    assert (
        "Added tune 2 First Light"
        in run("take demo:first-light --tune 0 --into mine.tvcsong").output
    )


def test_a_copy_gets_no_other_formats_ending():
    assert "end the name in .tvcsong" in run("songs first-light -o light.mid").stderr
