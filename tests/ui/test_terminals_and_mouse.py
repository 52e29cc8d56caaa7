"""What differs between terminals, the clipboard, and the mouse."""

import pytest
from textual import events

from tests.ui.driving import editing, open_editor
from tracker.song.model import Order
from tracker.song.presets import PRESETS
from tracker.ui.commands.table import press
from tracker.ui.styled_text import short_order
from tracker.ui.system import clipboard


def test_hints_name_the_key_that_this_terminal_delivers(monkeypatch):
    label = open_editor().keymap.label
    monkeypatch.setenv("TERM_PROGRAM", "Apple_Terminal")
    assert (label("select_down"), label("paste")) == ("Edit ▸ Select a row down", "Ctrl+V")
    monkeypatch.setenv("TERM_PROGRAM", "")
    monkeypatch.setenv("WT_SESSION", "1")
    assert (label("select_down"), label("transpose_octave_up")) == (
        "Shift+↓",
        "Notes ▸ Transpose an octave up",
    )


async def test_rows_are_selected_and_transposed_without_shift_or_ctrl_arrows():
    async with editing() as user:
        await user.type("=zxc home ctrl+b down down up + + :transpose_octave_up")
        assert user.notes("lead 1", 3) == "D-5 E-5 E-4"
        await user.type("down _")  # after another key, an arrow only moves
        assert user.notes("lead 1", 3) == "D-5 E-5 D#4"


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


async def test_the_status_line_the_hints_and_dialogs_take_clicks():
    async with editing() as user:
        await user.click("EDIT")
        await user.click("Enter play")
        await user.sees("JAM", "Enter stop")
        await user.click("00 Lead ")
        await user.click("03 Snare")
        await user.until(lambda: user.editor.cursor.instrument == 3)
        await user.click("BPM")
        await user.click("Esc close")
        await user.until(lambda: not user.app.dialog)
        await user.type(":generate_effect")
        await user.click("coin ▸")
        await user.click("Enter keep")
        await user.until(lambda: user.song.effects)
        assert user.song.effects[0].name == "Jump"


def test_a_narrow_order_keeps_its_number_and_transposition():
    names = [short_order(Order("lead 12", -3), width) for width in (10, 8, 5, 4, 2)]
    assert names == ["lead 12 -3", "lead12-3", "l12-3", "12-3", "12"]
