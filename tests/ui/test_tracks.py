"""Five tracks in the editor, and typing past the end."""

import pytest

from tests.ui.driving import editing, keys_of, open_editor
from tests.ui.quick_jobs import use_quick_jobs
from tracker.audio.messages import Mute, Preview, SetSong
from tracker.song.edits.lanes import TrackLane
from tracker.song.model import Sequence
from tracker.song.presets import new_song
from tracker.song.rows import format_row
from tracker.ui import theme
from tracker.ui.commands.table import press
from tracker.ui.state import left_out
from tracker.ui.state.document import Document

ADD = ":add_track enter "


def typed(script, editor=None):
    """With no screen. Enter takes a menu's first choice."""
    editor = editor or open_editor()
    for word in script.split():
        if word.startswith(":"):
            editor.keymap.commands[word[1:]].run(editor)
        elif word == "enter" and editor.question:
            menu, editor.question = editor.question, None
            menu.choices[0].choose()
        else:
            for key in keys_of(word):
                press(editor, key)
    return editor


def notes(editor, track, rows):
    lane = TrackLane(editor.song, editor.tune.tracks[track])
    return " ".join(format_row(lane.cell(row).sounding)[:3] for row in rows)


async def test_a_newcomer_adds_drums_and_types_a_beat_by_name():
    async with editing() as user:
        assert "DRUMS" not in user.screen
        await user.click("Add a track")
        await user.sees("voice4")
        await user.type("enter")
        await user.sees("DRUMS", "z Kick  x Snare  c Hi-hat  v Tom  b Crash")
        await user.type("=zcxb")
        await user.sees("0 Kick ", "1 Hi-hat ", "2 Snare ", "3 Crash ")
        crash = user.audio.last(Preview).instrument
        assert user.song.instruments[crash].name == "Crash"
        await user.type("up right")
        await user.sees(f"3 C-4 {crash:02X}")


def test_a_drum_that_the_song_lacks_is_heard_in_jam_mode_and_not_added():
    editor = typed(ADD + "space =v")
    audio = editor.transport.audio
    assert audio.last(SetSong).song.instruments[audio.last(Preview).instrument].name == "Tom"
    assert editor.song.instruments == new_song().instruments


async def test_five_whole_tracks_fit_the_smallest_terminal_in_every_view():
    async with editing() as user:
        await user.type(ADD * 3 + "=z tab =x tab =c tab =v tab =b home")
        await user.sees("LEAD", "BASS", "VOICE3", "VOICE4", "DRUMS", "Snare  · ···")
        assert user.screen.count(" 00 · ···") == 3
        assert user.screen.count(" 01 · ···") == 1
        assert "Add a track" not in user.screen
        await user.pilot.click("TrackGrid", offset=(6 + 14 * 3 + 9, 3))
        spot = user.editor.spot
        assert (spot.row, spot.lane, spot.field.name) == (2, 3, "VOLUME")
        await user.type("f3")
        await user.sees("↻ lead 1", "↻ voic4.1", "↻ drums")
        await user.type("right :remove_track f2")
        await user.sees("Add a track")
        assert "DRUMS" not in user.screen
        assert "drums 1" not in user.song.pattern_named


async def test_notes_that_the_mixing_leaves_out_are_dimmed(monkeypatch):
    use_quick_jobs(monkeypatch, "state.left_out")
    monkeypatch.setattr(left_out, "PAUSE", 0)

    def is_dimmed(note):
        strips = user.app.screen._compositor.render_strips()
        style = next(style for strip in strips for text, style, _ in strip if note in text)
        return style.color.name != theme.CHANNELS[2]

    async with editing() as user:
        await user.type("=z down down =1 tab ctrl+home =z down down =1")
        await user.type(":add_track down enter ctrl+home =x down down down =c")
        await user.type("ctrl+home")
        await user.sees("Not heard in smart")
        await user.type("down")
        await user.until(lambda: is_dimmed("D-4") and not is_dimmed("E-4"))


def test_the_cursor_and_solo_pass_over_hidden_tracks():
    editor = typed(ADD + "left")
    assert editor.spot.lane == 1
    assert [typed(key, editor).spot.lane for key in ("tab", "tab", "shift+tab")] == [4, 0, 4]
    assert typed("@", editor).transport.audio.last(Mute).tracks == {0, 1}
    assert not typed("@", editor).transport.muted


def test_pasted_tracks_go_back_to_their_own_or_start_at_the_cursor():
    editor = typed(ADD * 3 + "tab tab =z up tab =x up shift+tab shift+right")
    typed("shift+right shift+right shift+right ctrl+c down ctrl+v tab ctrl+v", editor)
    assert [notes(editor, track, range(3)) for track in range(4)] == [
        "C-4 C-4 ...",
        "D-4 D-4 ...",
        "... ... C-4",
        "... ... D-4",
    ]


def test_pasting_into_another_song_adds_the_tracks_that_have_notes():
    editor = typed(ADD + "=x ctrl+a ctrl+a ctrl+c")
    editor.open(Document(new_song()))
    typed("ctrl+v", editor)
    assert editor.shown_tracks == [0, 1, 4]
    assert editor.song.instruments[editor.tracks[4].cell(0).written.instrument].name == "Snare"


@pytest.mark.parametrize(
    ("script", "rows", "expected"),
    [
        ("ctrl+end =zxc", (63, 64, 65), "C-4 D-4 E-4"),
        ("ctrl+end =z down =x", (63, 64), "C-4 D-4"),
        ("ctrl+end =zx ctrl+z =c", (63, 64), "C-4 E-4"),
        ("ctrl+end up alt+k alt+k =zx", (62, 63, 64, 65), "C-4 ... ... D-4"),
        ("ctrl+end =z ctrl+c ctrl+v ctrl+v", (63, 64, 65), "C-4 C-4 C-4"),
    ],
)
def test_what_is_typed_past_the_last_row_lengthens_the_tune(script, rows, expected):
    editor = typed(script)
    assert notes(editor, 0, rows) == expected
    assert [lane.length for lane in editor.tracks] == [128, 128, 0, 0, 0]
    assert editor.tune.lead.loop == 0


@pytest.mark.parametrize(
    "script", ["=z", "=z up down =x", "=z tab =x", "=z delete =x", "=z right =01"]
)
def test_the_last_row_itself_is_filled_and_corrected_with_no_new_rows(script):
    assert typed(f"ctrl+end {script}").rows == 64


async def test_an_effect_grows_by_the_rows_that_are_typed():
    async with editing() as user:
        await user.type("f9 & enter ctrl+end =zxc")
        assert [row.note for row in user.song.effects[0].rows[7:]] == [60, 62, 64]


async def test_a_pulse_starts_as_a_square_and_has_bars_in_the_smallest_terminal():
    async with editing() as user:
        await user.type("f4 down tab tab up tab up tab up tab down right ctrl+u")
        assert user.editor.instrument.pulse == Sequence((49, 49))
        await user.sees("Volume", "Arpeggio", "Pitch", "Release", "Pulse", " 99 ", "49  49")


def test_the_piano_takes_each_tracks_instrument_unless_another_was_just_chosen():
    editor = typed("tab")
    assert editor.instrument.name == "Bass"
    assert typed("} } } } z tab", editor).instrument.name == "Lead"
    assert typed("tab", editor).instrument.name == "Pluck"
    assert typed("} tab", editor).instrument.name == "Major"
