"""Types the keys of the first-tune pages, as they are printed."""

import re
from pathlib import Path

import pytest

from tests.ui.driving import editing
from tracker.engine.advice import warnings
from tracker.song.file import load
from tracker.song.order_text import format_track

DOCS = Path(__file__).parents[2] / "docs" / "guide"
ARROWS = str.maketrans({"↑": "up", "↓": "down", "←": "left", "→": "right"})


def keys_in(page):
    """The first cell of each table row: keys in <kbd>, and in backticks words or spaced notes."""
    for cell in re.findall(r"(?m)^\| (.*?) \|", page):
        for key, typed in re.findall(r"<kbd>(.*?)</kbd>|`(.*?)`", cell):
            is_notes = all(len(word) == 1 for word in typed.split())
            text = typed.replace(" ", "") if is_notes else typed
            yield from text or [key.lower().translate(ARROWS)]


@pytest.mark.parametrize(("page", "layout"), [("first-tune.md", "us"), ("first-tune.hu.md", "hu")])
async def test_the_tutorial_makes_the_tune_it_describes(tmp_path, page, layout):
    async with editing(settings=f'layout = "{layout}"') as user:
        await user.press(keys_in((DOCS / page).read_text(encoding="utf-8")))
        await user.finishes_work()
        assert user.notes("lead 1", 32).replace(" ...", "") == (
            "C-5 E-5 G-5 E-5 A-5 G-5 E-5 C-5 D-5 F-5 A-5 F-5 G-5 D-5 C-5 ==="
        )
        assert user.notes("bass 1", 16).split()[2::4] == ["C-2", "G-2"] * 2
        assert [row[4:6] for row in user.rows("drums 1", 16)[::4]] == ["02", "03"] * 2
    song = load(tmp_path / "song.tvcsong")
    assert format_track(song.tunes[0].lead) == ["lead 2", "|", "lead 1", "lead 1 +5"]
    bass = ["bass 2", "|", *["bass 1"] * 2, *["bass 1 +5"] * 2]
    assert format_track(song.tunes[0].bass) == bass
    assert format_track(song.tunes[0].drums) == ["drums 2", "|", *["drums 1"] * 4]
    assert [row.instrument for row in song.pattern_named["drums 2"].rows[::4]] == [3] * 4
    assert song.effects[1].name == "Jump"
    assert [row[:2] for row in song.effects[0].rows[:2]] == [(83, 8), (88, 8)]
    assert song.instruments[0].volume.steps[-1] == 6
    assert warnings(song) == []
    assert (tmp_path / "song.cas").stat().st_size > 1000
