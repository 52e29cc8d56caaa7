"""Random commands with random answers, on random songs, with every view drawn on the way."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

from tests.random_songs import random_song, with_further_tracks
from tests.ui.driving import editing, open_editor
from tracker.song.edits.parts import change_tune
from tracker.song.edits.patterns import drop_unused
from tracker.song.edits.selections import Selection
from tracker.song.file import file_text, save
from tracker.song.model import Section, SourceLink, SourceSpan
from tracker.song.reader import loads
from tracker.song.writer import dumps
from tracker.system.errors import TrackerError
from tracker.ui.commands import output
from tracker.ui.commands.table import MENUS, press
from tracker.ui.state.cursor import Focus
from tracker.ui.state.document import Document
from tracker.ui.state.questions import Form, Picker

LEAVING_THE_SONG = {"find_structure", "choose_layout", "choose_midi_input", "palette", "show_help"}
COMMANDS = [
    command
    for groups in MENUS.values()
    for group in groups
    if group not in (*MENUS["File"], output.EMULATOR)
    for command in group.commands
    if command.name not in LEAVING_THE_SONG
]
ANSWERS = ["1", "2", "3", "7", "16", "-5", "4.5", "256", "300", "", "a +1", 'ő "[x]\n#', "9 | 3 1"]
ANSWERS += ["C", "D-4", "G", "S3", "."]  # to find and replace
PATH = Path("song.tvcsong")


def act(editor, chance):
    if chance.random() < 0.3:
        press(editor, chance.choice("zxcqwe1023fugdsc."))
    else:
        here = [command for command in COMMANDS if editor.cursor.focus in command.where]
        with editor.user_action():
            chance.choice(here).run(editor)
    question, editor.question = editor.question, None
    with editor.user_action():
        if isinstance(question, Picker) and question.choices:
            chance.choice(question.choices).choose()
        elif isinstance(question, Form):
            for entry in question.entries:
                if chance.random() < 0.7:
                    entry.value = chance.choice(entry.choices or ANSWERS)
            question.accept()


@pytest.mark.parametrize("seed", range(16))
def test_any_run_of_edits_fully_undone_gives_back_the_same_file(seed):
    chance = random.Random(seed)
    link = SourceLink(str(Path("x.mid").absolute()), spans=(SourceSpan(0, 50, 0, 9),))
    song = change_tune(
        with_further_tracks(random_song(seed), seed),
        0,
        source=link if seed % 2 else None,
        sections=(Section(0, "A"), Section(5, "B"), Section(12, "A again"))[: seed % 4],
    )
    save(song, PATH)
    PATH.write_bytes(original := b"# by hand\n" + PATH.read_bytes() + b"\n\n")
    editor = open_editor()
    for turn in range(400):
        act(editor, chance)
        if turn % 80 == 0:
            assert loads(file_text(editor.song)) == editor.song
    with suppress(TrackerError):
        while editor.document.history.redo():
            pass
    last, undone = editor.song, 0
    assert loads(file_text(last)) == last
    with suppress(TrackerError):
        while editor.document.history.undo():
            undone += 1
    editor.document.save(PATH.absolute())
    assert undone > 10
    assert PATH.read_bytes() == original
    for _ in range(undone):
        editor.document.history.redo()
    assert editor.song is last


@pytest.mark.parametrize(("seed", "size"), [(1, (80, 24)), (2, (160, 50)), (3, (30, 8))])
async def test_every_panel_draws_whatever_the_edits_leave(seed, size):
    chance = random.Random(seed)
    save(with_further_tracks(random_song(seed), seed), PATH)
    async with editing(size=size) as user:
        for focus in [*Focus] * 2:
            user.editor.cursor.focus = focus
            user.editor.sync()
            for _ in range(8):
                act(user.editor, chance)
                await user.app.update_screen()
            await user.pilot.pause(0)
            assert {len(line) for line in user.screen.split("\n")} == {size[0]}


NO_EDITS = [f"{verb}_section" for verb in ("go_to", "next", "previous", "select", "loop")]
WHOLE_SONG_EDITS = {
    **{it.name: {} for group in MENUS["Bars"] for it in group.commands if it.name not in NO_EDITS},
    "start_section": {"Name": "Boss"},
    "rename_section": {"Name": "Boss"},
    "make_jingle": {},
    "move_bars": {"Before bar": "1"},
    "scale_tempo": {"Percent": "80"},
    "set_metre": {"Rows": "3"},
    "find_and_replace": {"Find": "C", "Replace with": "D", "Within": "song"},
    "make_echo": {},
    "make_vibrato": {},
    "generate_effect": {},
}


@pytest.mark.parametrize("name", WHOLE_SONG_EDITS)
def test_a_whole_song_edit_is_one_undo_step_and_makes_no_unused_pattern(name):
    changed = 0
    for seed in range(8):
        song = change_tune(
            with_further_tracks(random_song(seed), seed), 0, bar=4, swing=50, pickup=0, metre=()
        )
        rows = song.tune_rows(song.tunes[0])
        starts = sorted({0, rows // 3, rows - rows // 4})
        song = change_tune(song, 0, sections=tuple(Section(row, "A") for row in starts))
        editor = open_editor()
        editor.open(Document(song := drop_unused(song)))
        editor.go_to_row(editor.rows // 2)
        if name == "make_echo":  # one random pattern seldom has a note with room after it
            editor.spot.marked = Selection(range(editor.rows), range(4))
        with editor.user_action():
            editor.keymap.commands[name].run(editor)
            if form := editor.question:
                for entry in form.entries:
                    entry.value = WHOLE_SONG_EDITS[name].get(entry.label, entry.value)
                form.accept()
        changed += editor.song != song
        assert editor.song == loads(dumps(editor.song))
        unused = editor.song.pattern_named.keys() - drop_unused(editor.song).pattern_named.keys()
        assert unused <= song.pattern_named.keys()  # named ones are kept
        press(editor, "ctrl+z")
        assert editor.song is song
    assert changed
