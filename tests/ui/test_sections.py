"""Sections and jingles, through the menus."""

from pathlib import Path

from tests.song.edits.small_songs import SONG, written
from tests.ui.driving import editing
from tracker.song.file import save


async def test_sections_are_named_visited_moved_cut_and_made_a_jingle():
    save(SONG, Path("song.tvcsong"))
    async with editing() as user:
        await user.type("pagedown pagedown :start_section =Verse enter pagedown pagedown")
        await user.type(":start_section '=Verse again' enter ctrl+g =ver enter")
        assert user.editor.spot.row == 4
        await user.type(":next_section :next_section")
        await user.sees("Section Intro: bars 1-2", "▏Verse again")
        await user.type(":go_to_section down enter :rename_section =Boss enter :loop_section")
        assert user.editor.transport.looped == range(4, 8)
        await user.type(":section_earlier")
        assert user.editor.tune.sections == ((0, "Boss"), (4, "Intro"), (8, "Boss again"))
        assert [it[:3] for it in written(user.song)[:4]] == [it[:3] for it in written(SONG)[4:8]]
        await user.type(":delete_section")
        assert user.editor.tune.sections == ((0, "Intro"), (4, "Boss again"))
        await user.type(":make_jingle enter")
        await user.sees("This is the new tune 1, Jingle")
        await user.type("ctrl+z :join_section")
        assert user.editor.tune.sections == ((0, "Boss again"),)
