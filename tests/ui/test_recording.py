from tests.ui.driving import editing
from tracker.audio.messages import Metronome, Play, Preview


async def play(user, key, row):
    user.audio.report(playing=True, row=row and row - 1, nearest_row=row)
    await user.type(key)


async def test_a_take_is_counted_in_rounded_to_rows_and_undone_at_once():
    async with editing() as user:
        before = user.song
        await user.type("down down right $")
        assert user.audio.last(Play) == Play(2, count_in=True)
        assert user.audio.last(Metronome).on
        user.audio.report(playing=True, count_in=3)
        await user.sees(" IN 3 ")
        await user.type("=m")
        assert (user.audio.last(Preview).note, user.song) == (71, before)
        for key, row in (("=z", 2), ("=1", 2), ("=c", 4), ("=1", 5)):
            await play(user, key, row)
        await user.sees(" REC ")
        await user.type("$")
        await user.sees("Recorded 2 notes")
        assert user.notes("lead 1", 6) == "... ... C-4 ... E-4 ==="
        assert not user.audio.last(Metronome).on
        await user.type("ctrl+z")
        assert user.song is before


async def test_recording_joins_the_music_and_each_take_is_its_own_undo_step():
    async with editing() as user:
        await user.type("=x f5 $")
        assert user.audio.last(Play) == Play(0)
        await play(user, "=z", 2)
        user.audio.report(playing=False)  # the tune ends
        await user.sees("Recorded 1 note;")
        await user.type("$")
        await play(user, "=c", 3)
        await user.type("ctrl+z")
        await play(user, "=v", 4)
        await user.type("f8 ctrl+z")
        assert user.notes("lead 1", 5) == "D-4 ... C-4 ... ..."


async def test_a_selection_is_recorded_as_a_loop_and_the_metronome_can_be_always_or_never():
    async with editing() as user:
        await user.type(":next_metronome")
        assert user.audio.last(Metronome).on
        await user.type(":next_metronome down shift+down shift+down $")
        assert user.audio.last(Play) == Play(1, range(1, 4), count_in=True)
        assert not user.audio.last(Metronome).on
