"""Takes and recordings among random edits, with a real source beside the song."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from tests.sourced_songs import sourced_song
from tests.ui.driving import open_editor
from tests.ui.quick_jobs import use_quick_jobs
from tests.ui.test_any_edits import PATH, act
from tracker import save_song
from tracker.engine.flatten import flatten_track
from tracker.song.edits.parts import change_tune
from tracker.song.edits.selections import Selection
from tracker.song.model import SourceSpan
from tracker.system.errors import TrackerError
from tracker.ui.commands import recording
from tracker.ui.commands.source import chosen_rows, take_part
from tracker.ui.commands.table import press
from tracker.ui.panels.source_view import SourceRoll
from tracker.ui.state.cursor import Focus, lane_columns


@pytest.fixture(autouse=True)
def song(tmp_path, monkeypatch):
    use_quick_jobs(monkeypatch, "state.source_state")
    return sourced_song(tmp_path)


def take_somewhere(editor, chance):
    """Returns whether there was anything to take."""
    spot, before = editor.cursor.music, editor.song
    spot.row, spot.lane = chance.randrange(max(editor.rows, 1)), chance.randrange(2)
    stop = min(spot.row + chance.randint(1, 40), max(editor.rows, 1))
    spot.marked = Selection(range(spot.row, stop), lane_columns(spot.lane))
    editor.cursor.focus, rows, length = Focus.SOURCE, chosen_rows(editor), editor.rows
    with editor.user_action():
        take_part(editor)
        menu, editor.question = editor.question, None
        chance.choice(menu.choices).choose()
        menu.closed()
    for number, (old, new) in enumerate(zip(before.tunes, editor.song.tunes, strict=True)):
        for track in range(2):
            was = flatten_track(before, old.tracks[track])
            now = flatten_track(editor.song, new.tracks[track])
            if (number, track) != (editor.cursor.tune, spot.lane):
                assert now == was
                continue
            for row in (row for row in range(length) if row not in rows):
                assert now.step_at(row).attack == was.step_at(row).attack or row >= rows.stop
                assert now.step_at(row).note == was.step_at(row).note or was.step_at(row).slide
    return editor.song is not before


@pytest.mark.parametrize("seed", range(3))
def test_takes_change_no_other_place_and_are_undone_with_the_rest(seed):
    chance, original, editor = random.Random(seed), PATH.read_bytes(), open_editor()
    takes = 0
    for turn in range(120):
        editor.poll()
        if turn % 4 == 0:
            takes += take_somewhere(editor, chance)
        elif turn % 15 == 0:
            with editor.user_action():
                editor.transport.record(0, None)
                for row in chance.choices(range(editor.rows + 1), k=3):
                    editor.transport.audio.report(playing=True, nearest_row=row)
                    recording.write(editor, chance.randrange(20, 120), editor.cursor.instrument)
        else:
            act(editor, chance)
    with suppress(TrackerError):
        while editor.document.history.undo():
            pass
    editor.document.save(PATH.absolute())
    assert takes
    assert PATH.read_bytes() == original


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ({"path": "."}, "missing"),
        ({"path": "song.tvcsong"}, "song already"),
        ({"path": "//server/share/tune.mid"}, "outside the song"),
        ({"options": (("transpose", "far"),)}, "transpose"),
        ({"options": (("from_a_later_version", 1),)}, "All parts"),
        ({"spans": (SourceSpan(0, 1, 0, 7000), SourceSpan(3, 9, 5, 5))}, "All parts"),
        ({"spans": ()}, "no notes"),
    ],
)
def test_a_link_that_was_edited_by_hand_does_no_harm(song, changes, shown):
    link = replace(song.tunes[0].source, **changes)
    save_song(change_tune(song, 0, source=link), PATH)
    editor = open_editor()
    editor.poll()
    editor.cursor.focus = Focus.SOURCE
    lines = SourceRoll(editor).draw(200, 12)
    assert shown in "".join(segment.text for segment in lines[0])
    for key in ("space", "right", "alt+w", "f2", "z"):
        press(editor, key)
    assert editor.document.dirty
