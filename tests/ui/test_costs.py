import random
from dataclasses import replace

import pytest

from tests.ui.driving import editing
from tests.ui.quick_jobs import use_quick_jobs
from tracker import save_song
from tracker.audio.messages import SetSong
from tracker.export.build import measure
from tracker.song.locked_bars import locked_bars_text
from tracker.song.model import Mix, Order, Pattern, Row, Track, Tune
from tracker.song.presets import new_song
from tracker.ui.commands import live_form
from tracker.ui.state import budget


@pytest.fixture(autouse=True)
def quick(monkeypatch, own_folders):
    use_quick_jobs(monkeypatch, "state.budget", "commands.fitting")
    monkeypatch.setattr(budget, "PAUSE", 0)
    monkeypatch.setattr(live_form, "_PAUSE", 0)


def written(folder, over=0, mix=Mix.SMART):
    """Four bars, of which the third has nearly all the bytes."""
    chance = random.Random(1)
    busy = tuple(Row(chance.randrange(60, 84), 0, chance.randrange(8, 16)) for _ in range(16))
    patterns = (Pattern("calm", (Row(60, 0), *[Row()] * 15)), Pattern("busy", busy))
    lead = Track(tuple(map(Order, ("calm", "calm", "busy", "calm"))), 0)
    song = replace(new_song(), patterns=patterns, tunes=(Tune("Main", lead, speed=1, mix=mix),))
    song = replace(song, budget=measure(song).total - over)
    save_song(song, folder / "song.tvcsong")
    return song


async def test_an_over_budget_figure_leads_to_the_dearest_bar(tmp_path):
    written(tmp_path, over=10)
    async with editing() as user:
        await user.sees("10 bytes over budget", "Tune ▸ Fit the song")
        await user.pilot.click(offset=(60, 1))
        await user.sees("Bar 1:", "10 over;", "Esc: patterns")
        lead = next(line for line in user.screen.splitlines() if line.startswith(" LEAD "))[8:79]
        bars = [set(lead[start + 1 : start + 16]) for start in (0, 18, 36, 54)]
        assert bars.pop(2) == {"█"}
        assert set.union(*bars) <= {"▁", "▂"}
        await user.type("down down")
        await user.sees("Bar 3:")
        await user.type("escape")
        await user.sees("▏busy")


async def test_a_fit_is_reported_and_heard_before_it_becomes_one_undo_step(tmp_path):
    song = written(tmp_path, over=10)
    async with editing(size=(100, 34)) as user:
        await user.type(":fit_song f5")
        await user.sees(f"within {song.budget}", "volume")
        await user.until(lambda: "► 0:00" in user.screen)
        assert user.song == song
        assert measure(user.audio.last(SetSong).song).total <= song.budget
        await user.type("=20 enter")
        await user.sees("smallest", "no result to accept")
        assert user.screen.count("smallest") == 1
        await user.type(f"backspace backspace ={song.budget - 1} enter")
        await user.sees("The song fits")
        assert measure(user.song).total <= user.song.budget == song.budget - 1
        await user.type("ctrl+z")
        assert user.song == song


async def test_bars_are_locked_and_a_switch_keeps_the_volumes(tmp_path):
    written(tmp_path, over=10)
    async with editing() as user:
        await user.type(":lock_bars")
        await user.sees(" lock", "leaves alone: 1")
        await user.type(":fit_song down =2 down right")
        await user.sees("and keep volumes")
        await user.type("right")
        await user.sees("bytes to")
        await user.type("enter")
        await user.sees("The song fits")
        assert locked_bars_text(user.song.tunes[0]) == "2"


async def test_a_duo_tune_shows_its_share_of_the_cpu(tmp_path):
    written(tmp_path, mix=Mix.DUO)
    async with editing() as user:
        await user.sees("% CPU")
        _, mean, worst = user.editor.budget.measures.stage
        assert 0 < mean <= worst < 1
        await user.type("f10")
        await user.sees(f"{mean:.1%} of the CPU")
