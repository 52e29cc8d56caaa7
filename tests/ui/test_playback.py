from tests.ui.driving import editing
from tracker.audio.client import State
from tracker.audio.messages import MoveLoop, Mute, Play, SetSong, Stop
from tracker.engine.mixer import ChannelId
from tracker.ui import theme
from tracker.ui.state import budget


async def test_each_way_of_playing():
    async with editing() as user:
        await user.type("alt+z =8 enter alt+n down down")
        for keys, command in (
            ("f5", Play(0)),
            ("f7", Play(10)),
            ("enter", Stop()),
            ("f6", Play(8, range(8, 16))),
            ("shift+down shift+down ctrl+l", Play(10, range(10, 13))),
            ("f8", Stop()),
        ):
            await user.type(keys)
            assert user.audio.sent[-1] == command
        await user.type("ctrl+d")
        assert (user.audio.last(Play).row, user.audio.last(Play).one_row) == (12, True)
        assert user.editor.spot.row == 13


async def test_edits_are_heard_without_stopping_and_a_loop_follows_its_pattern():
    async with editing() as user:
        await user.type("f6")
        user.audio.sent.clear()
        await user.type("=z alt+z =16 enter")
        assert user.audio.last(SetSong).song is user.song
        assert user.audio.last(MoveLoop).rows == range(16)
        assert not any(isinstance(command, Stop | Play) for command in user.audio.sent)


async def test_the_cursor_follows_until_it_is_moved():
    async with editing() as user:
        await user.type("f5")
        user.audio.report(playing=True, row=40)
        await user.sees("row 40")
        await user.type("up")
        user.audio.report(playing=True, row=44)
        await user.sees("►┃ 44")
        assert user.editor.spot.row == 39
        await user.type("ctrl+f")
        await user.sees("row 44")


async def test_mute_and_solo():
    async with editing() as user:
        for keys, muted in (("alt+m", {0}), ("alt+m", set()), ("alt+s", {1}), ("tab alt+s", {0})):
            await user.type(keys)
            assert user.audio.last(Mute).tracks == muted
        await user.sees("muted")


async def test_the_scope_shows_the_wave_and_who_has_the_voice():
    async with editing(size=(160, 50)) as user:
        await user.type("f4")  # the Patterns view gives the large scope's room to the orders
        wave = ((12000,) * 8 + (-12000,) * 8) * 8
        user.audio.report(sounding=(ChannelId.BASS,), scope=wave)
        await user.sees("⡇")
        assert user.app.query_one("Scope").draw(30, 8)[0][-1].text == "bass "
        lit = [s.text for s in user.app.query_one("Tabs").draw(160, 1)[0] if s.style.reverse]
        assert lit == [" BASS "]
        assert user.app.query_one("Scope").draw(30, 8)[1][0].style == theme.ink(theme.BASS)


async def test_having_no_sound_is_said_once_and_editing_goes_on():
    async with editing() as user:
        user.audio._report(State.SILENT, "there is no sound device")
        await user.sees("There is no sound device", "no sound ")
        user.editor.message = None
        await user.type("=z")
        await user.sees("C-4 00", "F1 keys")


async def test_the_budget_is_measured_in_the_background_and_follows_edits(monkeypatch):
    from tracker.export.build import build
    from tracker.export.z80.ceiling import find_ceiling

    monkeypatch.setattr(budget, "PAUSE", 0.2)
    async with editing() as user:
        await user.type("alt+z =4 enter tab alt+z =4 enter =zxc")
        await user.command("set the budget")
        await user.type("=100 enter")
        built = build(user.song)
        size, ceiling = built.sizes.total, find_ceiling(user.song, built).frame
        await user.sees(f"{size:,} / 100 B, {size - 100:,} over", f"{ceiling:,} T")
        await user.type("f10")
        await user.sees(f"driver {built.sizes.driver}")
