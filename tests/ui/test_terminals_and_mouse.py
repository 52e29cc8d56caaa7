"""What differs between terminals, the clipboard, the palette's words and the mouse."""

import pytest
from textual import events

from tests.ui.driving import editing, open_editor
from tracker.song.model import Order
from tracker.song.presets import PRESETS
from tracker.ui.commands.table import GROUPS, press
from tracker.ui.keys import TERMINAL_APP_TAKES, WINDOWS_TERMINAL_TAKES, strokes
from tracker.ui.system import clipboard
from tracker.ui.text import short_order

COMMANDS = [command for group in GROUPS for command in group.commands]


def is_taken(key):
    return any(
        taken.fullmatch(stroke)
        for taken in (WINDOWS_TERMINAL_TAKES, TERMINAL_APP_TAKES)
        for stroke in strokes(key)
    )


def test_every_command_has_a_key_that_both_terminals_deliver_and_a_palette_entry():
    known = "ctrl+v alt+shift+d ctrl+shift+up f11 ctrl+up ctrl+left shift+up shift+down"
    assert all(map(is_taken, known.split()))
    assert [each.name for each in COMMANDS if all(map(is_taken, each.keys))] == []
    press(editor := open_editor(), "ctrl+p")
    assert {each.title for each in COMMANDS} <= {each.label for each in editor.question.choices}


def test_hints_name_the_key_that_this_terminal_delivers(monkeypatch):
    label = open_editor().keymap.label
    monkeypatch.setenv("TERM_PROGRAM", "Apple_Terminal")
    assert (label("transpose_up"), label("open_demo")) == ("Alt+Shift+Y ↑", "Alt+Shift+D")
    monkeypatch.setenv("TERM_PROGRAM", "")
    monkeypatch.setenv("WT_SESSION", "1")
    assert (label("transpose_up"), label("open_demo")) == ("Ctrl+↑", "Alt+Shift+Z d")


async def test_rows_are_selected_and_transposed_without_shift_or_ctrl_arrows():
    async with editing() as user:
        await user.type("=zxc home alt+shift+m down down up alt+shift+y up up right escape")
        assert user.notes("lead 1", 3) == "D-5 E-5 E-4"
        await user.type("alt+shift+y left =v")  # a letter after the arrows is a note again
        assert user.notes("lead 1", 3) == "D-4 F-4 E-4"
        await user.type("alt+shift+b =q")
        assert (user.message, user.notes("lead 1", 3)) == (
            "Alt+Shift+B q does nothing here",
            "D-4 F-4 E-4",
        )


def test_a_chord_can_be_bound_and_takes_its_prefix_from_a_command():
    editor = open_editor(settings='[keys]\nundo = "Ctrl+K,u"\nredo = "alt+shift+b"')
    for key in ("z", "ctrl+k", "u"):
        press(editor, key)
    assert not editor.document.dirty
    press(editor, "alt+shift+b")
    assert editor.document.dirty
    assert editor.keymap.commands["stop"].keys == ("f8",)


async def test_the_terminals_paste_gives_the_copied_rows_or_rows_from_elsewhere():
    async with editing() as user:
        await user.type("=zx home shift+down ctrl+c down")
        for text in (user.app.clipboard, "something else", "g-4 01\r=== \r"):
            user.app.post_message(events.Paste(text))
        await user.type("alt+r")
        user.app.post_message(events.Paste("verse\r\n"))
        await user.type("enter")
        assert user.notes("verse", 9) == "C-4 D-4 C-4 D-4 C-4 D-4 G-4 === ..."
        await user.type("ctrl+end ctrl+v")
        assert user.message == "1 row did not fit before the end"


async def test_pasted_rows_keep_their_sounds_when_instruments_move_or_are_missing():
    async with editing() as user:
        await user.type("f4 alt+n =bell enter f2 =z { =x home shift+down ctrl+c")
        await user.type("f4 shift+up tab down f2 down ctrl+v")
        assert user.rows("lead 1", 4)[2:] == ["C-4 08 . ...", "D-4 06 . ..."]
        assert len(user.song.instruments) == 9
        await user.type("ctrl+n alt+d ctrl+v")
        played = [user.song.instruments[row.instrument] for row in user.song.patterns[0].rows[:2]]
        assert played == [PRESETS["Bell"], PRESETS["Minor"]]
        assert user.message == "Brought along: Bell"


async def test_selecting_by_bars_takes_whole_bars_in_both_directions():
    async with editing() as user:
        await user.type("pagedown shift+pagedown shift+pagedown")
        assert user.editor.spot.marked.rows == range(16, 48)
        await user.type("shift+pageup shift+pageup shift+pageup")
        assert user.editor.spot.marked.rows == range(16)


@pytest.mark.parametrize(
    ("tool", "words"), [(True, "Copied 2 lines"), (False, "Asked the terminal")]
)
async def test_copying_claims_no_more_than_is_known(monkeypatch, tool, words):
    monkeypatch.setattr(clipboard, "copy", lambda _: tool)
    async with editing() as user:
        user.editor.copy_text("a\nb", "2 lines")
        await user.sees(words)
        assert user.app.clipboard == "a\nb"


async def test_the_palette_knows_a_musicians_words():
    meant = {
        "tempo": "Set the BPM",
        "vibrato": "Vibrato on the instrument",
        "slide": "Write Uxx: slide up",
        "chord": "Chord on the instrument",
        "intro": "Loop the tune back to the cursor",
        "halve": "End the tune at the cursor",
        "cut song": "End the tune at the cursor",
        "sfx": "Generate a sound effect",
        "select a row down": "Select a row down",
    }
    async with editing() as user:
        await user.type("ctrl+p")
        assert {words: user.app.dialog.search(words)[0].label for words in meant} == meant


async def test_the_status_line_the_hints_and_dialogs_take_clicks():
    async def click(text):
        await user.sees(text)
        lines = user.screen.split("\n")
        y = max(y for y, line in enumerate(lines) if text in line)
        await user.pilot.click(offset=(lines[y].index(text), y))

    async with editing() as user:
        await click("EDIT")
        await click("Enter play")
        await user.sees("JAM", "Enter stop")
        await click("00 Lead ")
        await click("03 Snare")
        await user.until(lambda: user.editor.cursor.instrument == 3)
        await click("BPM")
        await click("Esc close")
        await user.until(lambda: not user.app.dialog)
        await user.type("alt+shift+g")
        await click("coin   ")
        await click("jump   ")
        await click("Enter keep")
        await user.until(lambda: user.song.effects)
        assert user.song.effects[0].name == "Jump"


def test_a_narrow_order_keeps_its_number_and_transposition():
    names = [short_order(Order("lead 12", -3), width) for width in (10, 8, 5, 4, 2)]
    assert names == ["lead 12 -3", "lead12-3", "l12-3", "12-3", "12"]
