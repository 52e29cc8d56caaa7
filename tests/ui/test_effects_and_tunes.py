import pytest

from tests.ui.driving import FIRST_DEMO, editing
from tracker.audio.messages import Fire, SetSong, Stop
from tracker.engine.timing import bpm
from tracker.export.build import build
from tracker.song.file import load
from tracker.song.model import Mix
from tracker.song.rows import format_row
from tracker.ui.state import budget


async def test_an_effect_is_written_and_fired_over_the_music():
    async with editing() as user:
        await user.type("f9")
        await user.sees("No effects yet")
        await user.type("alt+n =Coin enter =qe alt+z =3 tab =1.5 tab =4 enter")
        (effect,) = user.song.effects
        assert [format_row(row)[:3] for row in effect.rows] == ["C-5", "E-5", "..."]
        assert (effect.name, effect.speed, effect.priority) == ("Coin", 1.5, 4)
        await user.type("f5")
        user.audio.sent.clear()
        await user.type("enter tab =b f2")
        await user.command("fire any")
        await user.type("tab =-3 enter !")
        assert user.audio.sent == [Fire(0, 0), Fire(0, 7), Fire(0, -3), Fire(0, -3)]


async def test_tunes_are_added_renamed_switched_and_removed():
    async with editing() as user:
        await user.type("f10 alt+n =Boss enter alt+r =Finale enter f2 =z")
        assert [tune.name for tune in user.song.tunes] == ["Main", "Finale"]
        assert (user.notes("lead 1", 1), user.notes("lead 2", 1)) == ("...", "C-4")
        assert user.audio.last(SetSong).tune == 1
        await user.type("f10 up")
        assert user.audio.last(SetSong).tune == 0
        await user.type("delete delete")
        assert [tune.name for tune in user.song.tunes] == ["Finale"]
        assert "one tune at least" in user.message


async def test_speed_mixing_and_slot_change_while_listening():
    async with editing() as user:
        await user.type("f5 f10 tab")
        user.audio.sent.clear()
        await user.type("down left down down right down right")
        heard = user.audio.last(SetSong).song.tunes[0]
        assert (heard.speed, heard.mix, heard.slot) == (5.75, Mix.DAC, 3)
        await user.type("up up enter =140 enter alt+x alt+x")
        heard = user.audio.last(SetSong).song.tunes[0]
        assert (bpm(heard.speed, 4), heard.mix) == (pytest.approx(140, abs=0.01), Mix.STRICT)
        assert not any(isinstance(command, Stop) for command in user.audio.sent)


async def test_title_author_budget_and_comment_reach_the_file(tmp_path):
    async with editing() as user:
        await user.type("f10 tab up enter =mine enter up enter =2000 enter")
        await user.type("up enter =Én enter up enter =Dal enter ctrl+s")
    song = load(tmp_path / "song.tvcsong")
    assert (song.title, song.author, song.budget) == ("Dal", "Én", 2000)
    assert [remark.text for remark in song.remarks] == ["# mine"]


async def test_effects_are_taken_from_another_song_with_their_instruments():
    async with editing(FIRST_DEMO) as user:
        demo = user.song
        await user.type(f"ctrl+n :take ={FIRST_DEMO} enter '=all effects' enter")
        assert [each.name for each in user.song.effects] == [each.name for each in demo.effects]
        mine, theirs = (
            song.instruments[song.effects[0].rows[0].instrument] for song in (user.song, demo)
        )
        assert (mine.volume, mine.arpeggio) == (theirs.volume, theirs.arpeggio)


async def test_the_plot_of_an_effect_follows_its_rows():
    async with editing() as user:
        await user.type("f9 alt+n enter")
        await user.sees("silent, 0.32 s")
        await user.type("=zq alt+z =2 enter")
        await user.sees("0.08 s", " C-5         ▀▀▀▀▀▀▀▀ ", " C-4 ▄▄▄▄▄▄▄▄ ")


async def test_a_tall_tunes_view_lists_each_tune_and_the_comments(monkeypatch):
    monkeypatch.setattr(budget, "PAUSE", 0)
    async with editing(size=(160, 50)) as user:
        await user.type("f10 alt+n =Boss enter alt+x alt+r tab '=Level 8 only' enter")
        size = build(user.song).sizes.tunes[1]
        await user.sees("Level 8 only", f"dac    0:08 {size:6}")


async def test_a_short_list_of_effects_leaves_its_room_to_the_instruments():
    async with editing(FIRST_DEMO, size=(140, 40)) as user:
        await user.sees(*(each.name for each in (*user.song.instruments, *user.song.effects)))
