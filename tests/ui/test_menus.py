"""The menu bar, F1, the start screen and the demos."""

import re

import pytest
from textual import events

from tests.ui.driving import FIRST_DEMO, TITLES, editing, open_editor
from tracker.ui.commands.table import MENUS, press
from tracker.ui.dialogs.help import HelpDialog
from tracker.ui.dialogs.line_edit import LineEdit
from tracker.ui.dialogs.menu_bar import MenuBarDialog
from tracker.ui.state.cursor import VIEWS
from tracker.ui.state.questions import OpenMenu


def text_of(dialog, size=(80, 24)):
    dialog.poll()
    return "\n".join("".join(each.text for each in line) for line in dialog.draw(*size))


def test_the_arrows_alone_reach_every_command_with_its_whole_title_and_key():
    editor, seen = open_editor(), []
    dialog = MenuBarDialog(editor, OpenMenu())
    for name in MENUS:
        assert dialog.title == name
        for _ in dialog.shown:
            lines = text_of(dialog).splitlines()
            assert len(lines) < 24
            seen += [line[2:-2].strip() for line in lines if line[1] == "▸"]
            dialog.press("down")
        dialog.press("right")
    found = [re.split("  +", line) for line in seen]
    assert sorted(title for title, *_ in found) == sorted(TITLES.values())
    assert ["Undo", "Ctrl+Z"] in found


def test_a_search_knows_a_musicians_words_and_every_title():
    meant = {
        "tempo": "Set the BPM",
        "vibrato": "Vibrato on the instrument",
        "slide": "Write Uxx: slide up",
        "chord": "Chord on the instrument",
        "intro": "Loop the tune back to the cursor",
        "halve": "End the tune at the cursor",
        "cut song": "End the tune at the cursor",
        "sfx": "Generate a sound effect",
        "fit": "Fit the song to a budget",
        "smaller": "Fit the song to a budget",
        "loop": "Loop the pattern or the selection",
        "drum": "New instrument or drum",
        "export": "Export for the TVC, a game or MIDI",
    }
    dialog = MenuBarDialog(open_editor(), OpenMenu())
    assert {words: dialog.search(words)[0].label for words in meant} == meant
    assert len(set(TITLES.values())) == len(TITLES)


async def test_the_menus_take_clicks_and_the_keys_that_they_show():
    async with editing() as user:
        await user.click("Play")
        await user.sees("Mute this track")
        await user.click("Pattern  Bars")
        await user.click("Repeat the pattern")
        await user.until(lambda: len(user.editor.tune.lead.orders) == 2)
        await user.type("ctrl+p")
        await user.sees("Save as")
        await user.type("ctrl+z")
        assert not (user.app.dialog or user.editor.document.dirty)
        await user.type("ctrl+p")
        await user.pilot.click(offset=(75, 10))
        await user.until(lambda: not user.app.dialog)


@pytest.mark.parametrize("view", VIEWS)
def test_the_keys_of_a_view_fit_one_small_screen(view):
    editor = open_editor()
    editor.cursor.focus = view.first
    text = text_of(HelpDialog(editor))
    assert text == text_of(HelpDialog(editor), (80, 99))
    assert "z x c v b n m" in text and VIEWS[view] in text


async def test_the_start_screen_offers_recent_songs_and_takes_keys():
    press(open_editor("earlier.tvcsong"), "ctrl+s")
    async with editing(None) as user:
        await user.sees("New song", "Open a song", "Import", "earlier.tvcsong", "first-light")
        await user.type("=earl enter")
        assert user.editor.document.name == "earlier.tvcsong"
    async with editing(None) as user:
        await user.type("ctrl+n =z")
        assert user.notes("lead 1", 1) == "C-4"


async def test_no_stray_key_edits_a_demo():
    async with editing(FIRST_DEMO) as user:
        for keys in ("'=hello world'", "delete", "backspace", "+", "%", "f3 -", "f4 delete"):
            await user.type(f"{keys} enter")
        await user.type("f2")
        user.app.post_message(events.Paste("C-4 01"))
        await user.sees("Edit the demo?")
        assert not user.editor.document.dirty
        await user.type("down enter =z")
        assert user.editor.document.dirty


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("x", "x"),
        ("home x end y", "xone twoy"),
        ("end ctrl+w", "one "),
        ("home ctrl+right delete backspace", "ontwo"),
        ("left ctrl+k ctrl+a space", " "),
    ],
)
def test_a_line_is_edited(keys, text):
    box = LineEdit("one two")
    for key in keys.split():
        box.press(key)
    assert box.text == text
    assert sum(len(each.text) for each in box.draw(4)) == 4


async def test_an_empty_field_says_what_to_type():
    async with editing() as user:
        await user.type(":fit_song")
        await user.sees("Bytes: type a whole number from 1")
