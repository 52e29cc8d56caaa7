from textual import events

from tests.ui.driving import editing
from tracker.audio.messages import ChannelStatus, Preview, SetSong, Status
from tracker.song.presets import PRESETS, envelope
from tracker.song.sequences import format_sequence


async def test_steps_are_edited_by_key_while_the_piano_stays_live():
    async with editing() as user:
        await user.type("f4 tab tab up down right up up right pageup left alt+l =x")
        assert format_sequence(user.editor.instrument.arpeggio) == "0 | 2 14"
        assert user.audio.last(Preview).note == 62
        assert user.audio.last(SetSong).song is user.song
        await user.type("up right alt+h alt+h home ctrl+u")
        await user.sees("0 0 | 3 ?D-5")
        await user.type("delete delete delete delete")
        assert user.editor.instrument.arpeggio.steps == ()


async def test_the_text_line_and_its_errors():
    async with editing() as user:
        await user.type("f4 tab enter '=15 16' enter")
        await user.sees("from 0 to 15")
        await user.type("'=15 9*3 | 4 5' enter")
        assert user.editor.instrument.volume.steps == (15, 9, 9, 9, 4, 5)
        assert user.editor.instrument.volume.loop == 4


async def test_a_stroke_of_the_mouse_draws_bars_and_undoes_as_one():
    async with editing(size=(160, 50)) as user:
        await user.type("f4 tab enter '=15*4' enter")
        before, panel = user.song, user.app.query_one("SequencePanel.volume")
        await user.pilot.pause()
        bottom = panel.size.height - 2
        await user.pilot.mouse_down(panel, offset=(9, bottom))
        x, y = panel.region.x + 14, panel.region.y + bottom
        user.app.post_message(events.MouseMove(None, x, y, 5, 0, 1, False, False, False))
        await user.until(lambda: user.editor.instrument.volume.steps == (15, 0, 0, 15))
        await user.pilot.mouse_up(panel, offset=(14, bottom))
        await user.pilot.click(panel, offset=(14, bottom + 1))
        assert user.editor.instrument.volume.loop == 2
        await user.type("ctrl+z ctrl+z")
        assert user.song is before


async def test_the_playhead_marks_the_step_that_sounds():
    async with editing() as user:
        await user.type("f4")
        await user.sees("Arpeggio")
        assert "▲" not in user.screen
        user.audio.report(channels=(ChannelStatus(0, 13, 4), *Status().channels[1:]))
        await user.sees("· · · · ▲")


async def test_envelope_and_presets():
    async with editing() as user:
        await user.type("f4 alt+q =2 tab =4 tab =7 enter")
        assert user.editor.instrument.volume == envelope(2, 4, 7)
        await user.type("alt+n =tom")
        heard = user.audio.last(SetSong).song.instruments[user.audio.last(Preview).instrument]
        assert heard == PRESETS["Tom"]
        await user.type("enter")
        assert user.editor.instrument == PRESETS["Tom"]
        await user.type("alt+n =crash escape")
        assert user.audio.last(SetSong).song is user.song


async def test_notes_follow_an_instrument_that_moves_or_goes():
    async with editing() as user:
        await user.type("} =z f4 shift+down")
        assert user.rows("lead 1", 1) == ["C-4 02 . ..."]
        await user.type("delete =pluck enter")
        assert user.song.instruments[user.song.patterns[0].rows[0].instrument].name == "Pluck"
