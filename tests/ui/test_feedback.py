"""What the editor takes as people type it, and what it tells them of an edit."""

from pathlib import Path

import pytest

from tests.ui.driving import keys_of, open_editor
from tracker.system.errors import TrackerError
from tracker.ui.commands.general import run_command
from tracker.ui.commands.search import find_and_replace
from tracker.ui.commands.table import press
from tracker.ui.dialogs.form import _wrapped
from tracker.ui.state.questions import Entry
from tracker.ui.styled_text import sentence


def after(script):
    editor = open_editor()
    for word in script.split():
        if word[0] == ":":
            run_command(editor, editor.keymap.commands[word[1:]])
        else:
            for key in keys_of(word):
                press(editor, key)
    return editor


def answer(editor, *values):
    form, editor.question = editor.question, None
    for entry, value in zip(form.entries, values, strict=False):
        entry.value = value
    form.accept()
    return editor.message.text if editor.message else ""


def test_a_change_of_octave_is_announced():
    assert after("ctrl+left").message.text == "The piano is now in octave 3"


def test_expanding_is_refused_where_it_would_overwrite_notes():
    editor = after("=zxcvb alt+a shift+down :expand_rows")
    assert editor.message.text.startswith("It would overwrite 2 notes")


def test_find_tells_an_instrument_from_a_note_and_counts_only_what_changes():
    editor = after("=zq :find_and_replace")
    assert answer(editor, "00", "01") == "Replaced instrument 00 in 2 rows"
    find_and_replace(editor)
    assert answer(editor, "C", "C-4") == "Replaced note C in 1 row"
    find_and_replace(editor)
    with pytest.raises(TrackerError, match="would change nothing"):
        answer(editor, "C-4", "C-4")


def test_numbers_are_taken_as_they_are_written():
    assert [Entry("N", it).whole(1, 9999) for it in ("1,024", "1 024", "1024")] == [1024] * 3
    with pytest.raises(TrackerError):
        Entry("N", "1,5").whole(1, 9999)
    editor = after(":scale_tempo")
    answer(editor, "150%")
    assert editor.tune.speed == 4
    with pytest.raises(TrackerError, match="like 80 or 150"):
        answer(after(":scale_tempo"), "fast")


def test_a_files_name_keeps_its_case_at_the_start_of_a_message():
    for name in ("tune.mid", str(Path("songs", "tune"))):
        assert sentence(f"{name} is missing") == f"{name} is missing"
    assert sentence("stopped. Try again") == "Stopped. Try again"


def test_only_a_reports_lines_hang():
    assert _wrapped("It is too large\nLead     part 1 of 2", 12)[:2] == [
        "It is too",
        "large",
    ]
    assert _wrapped("Lead     part one", 14) == ["Lead     part", "         one"]
