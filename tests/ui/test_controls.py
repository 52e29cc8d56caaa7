from tests.ui.driving import editing
from tracker.audio.messages import BendEffect, Controls, Fire, Jingle, Play, SetSong, StopEffect


async def test_each_value_is_a_call_and_closing_puts_everything_back():
    async with editing("demo:game-set") as user:
        song = user.song
        await user.type(":try_controls")
        assert user.audio.last(Play) == Play(0)
        for keys, request, call in (
            ("right", Controls(paused=True), "TvcPause, A = 1"),
            ("right down left", Controls(volume=14), "TvcSetVolume, A = 14"),
            ("down right right up left", Controls(volume=13, fade=2), "TvcFade, A = 13, C = 2"),
            ("down down right", Controls(False, 13, 2, 17), "TvcSetTempo, A = 17"),
            ("down right", SetSong(song, 1), "TvcChangeTune, A = 1"),
            ("down right", Jingle(2), "TvcJingle, A = 2"),
            ("down right", Fire(0), "TvcEffect, A = 0, C = 0"),
            ("down left", BendEffect(-1), "TvcBendEffect, C = -1"),
            ("up left", StopEffect(), "TvcStopEffect"),
        ):
            await user.type(keys)
            assert repr(user.audio.sent[-1]) == repr(request)
            await user.sees(call)
        await user.sees("pause,volume,jingle,tempo,effects,change")
        await user.type("escape")
        assert (user.audio.last(Controls), user.audio.last(Jingle)) == (Controls(), Jingle(None))
        assert user.song is song
        user.audio.sent.clear()
        await user.type(":stop_effect")
        assert [type(it) for it in user.audio.sent] == [StopEffect]
