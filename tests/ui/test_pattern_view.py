from tests.ui.driving import editing
from tracker.audio.messages import Preview
from tracker.song.model import Order
from tracker.ui.panels.grid import TrackGrid


async def test_a_new_song_takes_notes_at_once_and_sounds_them():
    async with editing() as user:
        await user.pilot.press("z", "s", "q", "comma", "1")
        assert user.notes("lead 1", 5) == "C-4 C#4 C-5 C-5 ==="
        assert user.audio.last(Preview)[:2] == (72, 0)
        await user.type("> } alt+k =zX alt+j alt+j =cv")
        assert user.rows("lead 1", 10)[5::2] == [f"{n} 01 . ..." for n in ("C-5", "D-5", "F-5")]
        await user.sees("F-5 01", "oct 5", "step 0", "01 Bass", "●")


async def test_jam_sounds_without_writing():
    async with editing() as user:
        await user.type("space =x")
        assert user.audio.last(Preview).note == 62
        assert not user.editor.document.dirty
        await user.sees("JAM")


async def test_fields_take_digits_commands_and_legato():
    async with editing() as user:
        await user.type("=zx up up right =03 up right right =a up right =g1F =s =4,5 enter")
        assert user.rows("lead 1", 2) == ["C-4 03 A G1F", "D-4 00 . S4.5"]
        await user.type("up ~ up delete")
        assert user.rows("lead 1", 2) == ["C-4 03 A ...", "D-4 ~~ . S4.5"]
        await user.type("left left left =04")
        assert user.rows("lead 1", 2)[1] == "D-4 04 . S4.5"


async def test_what_a_row_cannot_hold_is_refused_with_the_reason():
    async with editing() as user:
        await user.type("< < < =z")
        assert "G-1 to C-8" in user.message
        await user.type("right =3")
        assert "no instrument 30" in user.message
        assert not user.editor.document.dirty


async def test_rows_are_pushed_down_and_pulled_up_within_the_pattern():
    async with editing() as user:
        await user.type("=zxc up up ctrl+u")
        assert user.notes("lead 1", 4) == "C-4 ... D-4 E-4"
        await user.type("backspace backspace")
        assert user.notes("lead 1", 3) == "C-4 E-4 ..."
        assert len(user.song.patterns[0].rows) == 64


async def test_copy_paste_mix_paste_and_cut():
    async with editing() as user:
        await user.type("=zx home shift+down ctrl+c tab home =m home alt+v ctrl+v")
        assert user.notes("bass 1", 5) == "B-4 D-4 C-4 D-4 ..."
        await user.type("home shift+down shift+down ctrl+x")
        assert user.notes("bass 1", 4) == "... ... ... D-4"


async def test_transpose_set_instrument_and_interpolate_work_on_the_selection():
    async with editing() as user:
        await user.type("=zxcv home right right right =f down down =3 left left left")
        await user.type("ctrl+a ctrl+up ctrl+shift+down } alt+w alt+q")
        assert user.rows("lead 1", 4) == [
            "C#3 01 F ...",
            "D#3 01 B ...",
            "F-3 01 7 ...",
            "F#3 01 3 ...",
        ]


async def test_a_transposed_order_shows_and_takes_notes_as_they_sound():
    async with editing() as user:
        await user.type("alt+z =4 enter =z alt+d alt+y =5 enter down =z")
        assert user.song.tunes[0].lead.orders[1] == Order("lead 1", 5)
        assert user.notes("lead 1", 2) == "C-4 G-3"
        await user.sees("F-4 00", "lead 1 +5", "used 2\N{MULTIPLICATION SIGN}", "↻ loop")


async def test_the_mouse_places_the_cursor_and_selects():
    async with editing() as user:
        await user.pilot.click(TrackGrid, offset=(44, 6))
        spot = user.editor.spot
        assert (spot.row, spot.lane, spot.field.name) == (5, 1, "VOLUME")
        await user.pilot.click("Tabs", offset=(18, 0))
        await user.sees("loops to bar 1")


async def test_a_row_comment_is_shown_and_saved(tmp_path):
    async with editing() as user:
        await user.type("ctrl+s '#' '=breathe here' enter ctrl+s")
        await user.sees("0#")
    assert "... .. . ...  # breathe here" in (tmp_path / "song.tvcsong").read_text()
