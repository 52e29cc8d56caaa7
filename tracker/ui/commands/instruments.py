"""Editing an instrument's sequences."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tracker.song import borrowing, presets
from tracker.song.edits import instruments, steps
from tracker.song.edits.parts import change_instrument
from tracker.song.edits.steps import Steps
from tracker.song.limits import FINE_STEPS, MAX_SEQUENCE_STEPS
from tracker.song.model import Instrument, Song
from tracker.song.sequences import ARPEGGIO, PITCH, SEQUENCE_KEYS, SequenceKey, format_sequence
from tracker.system.errors import TrackerError
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Entry, Picker, prompt

STEPS = Group("Instrument sequences", Focus.STEPS)


_FAR_STEPS = {ARPEGGIO: 12, PITCH: FINE_STEPS}  # an octave; a semitone


def current(editor: Editor) -> tuple[SequenceKey, Steps]:
    kind = SEQUENCE_KEYS[editor.cursor.sequence]
    return kind, kind.of(editor.instrument)


def store(editor: Editor, sequence: Steps, merge: bool = False) -> None:
    key = SEQUENCE_KEYS[editor.cursor.sequence].key
    song = change_instrument(editor.song, editor.cursor.instrument, **{key: sequence})
    editor.apply(f"{key} sequence", song, merge)


def _move_by(editor: Editor, by: int) -> None:
    editor.cursor.step += by


def nudge(editor: Editor, by: int) -> None:
    store(editor, steps.nudge(*current(editor), editor.cursor.step, by))


def _nudge_far(editor: Editor, by: int) -> None:
    kind = current(editor)[0]
    nudge(editor, by * _FAR_STEPS.get(kind, (kind.highest + 1) // 4))


for _name, _keys, _title, _action, _by in (
    ("previous_step", "left", "Previous step", _move_by, -1),
    ("next_step", "right", "Next step, or one past the end", _move_by, 1),
    ("first_step", "home", "First step", _move_by, -MAX_SEQUENCE_STEPS),
    ("last_step", "end", "Past the last step", _move_by, MAX_SEQUENCE_STEPS),
    ("raise_step", "up", "Raise the step", nudge, 1),
    ("lower_step", "down", "Lower the step", nudge, -1),
    ("raise_step_far", "pageup", "Raise the step a long way", _nudge_far, 1),
    ("lower_step_far", "pagedown", "Lower the step a long way", _nudge_far, -1),
):
    STEPS.motion(_name, _keys, _title, partial(_action, by=_by))


@STEPS.command("enter", "Edit the sequence as text")
def edit_as_text(editor: Editor) -> None:
    kind, sequence = current(editor)
    notes = ", fixed notes (C-3) or noise (?C-6)" * (kind is ARPEGGIO)
    words = f"A step a frame: {kind.help}{notes}. 3*4 repeats a step; | starts the loop"
    entry = Entry(kind.key.capitalize(), format_sequence(sequence), words)
    editor.ask(
        prompt(editor.instrument.name, entry, lambda _: store(editor, kind.parse(entry.value)))
    )


@STEPS.command("ctrl+u insert", "Double the step")
def insert_step(editor: Editor) -> None:
    store(editor, steps.insert(*current(editor), editor.cursor.step))


@STEPS.command("delete backspace", "Delete the step")
def delete_step(editor: Editor) -> None:
    store(editor, steps.delete(*current(editor), editor.cursor.step))


@STEPS.command(": alt+l", "Loop from this step, or stop")
def loop_step(editor: Editor) -> None:
    store(editor, steps.toggle_loop(current(editor)[1], editor.cursor.step))


@STEPS.command("~ í alt+h", "Arpeggio step: offset, fixed, noise")
def step_kind(editor: Editor) -> None:
    store(editor, steps.cycle_step(*current(editor), editor.cursor.step))


def choose_preset(editor: Editor) -> None:
    def add(preset: Instrument) -> None:
        editor.apply("new instrument", instruments.add(editor.song, preset))
        editor.cursor.instrument = len(editor.song.instruments) - 1

    def hear(preset: Instrument) -> Callable[[], None]:
        return partial(preview_from, editor, Song(instruments=(preset,)), 0)

    choices = [
        Choice(preset.name, partial(add, preset), group, hear(preset))
        for group, members in presets.PRESET_GROUPS.items()
        for preset in members
    ]
    choices.append(Choice("Blank", partial(add, Instrument("Instrument"))))
    editor.ask(Picker("New instrument", choices, closed=partial(end_preview, editor)))


def preview_from(editor: Editor, donor: Song, number: int, is_effect: bool = False) -> None:
    """Play an instrument or effect of another song. Call `end_preview` afterwards."""
    audio = editor.transport.audio
    with suppress(TrackerError):  # a full song has no room for it
        if is_effect:
            merged = borrowing.take_effect(editor.song, donor, number)
            audio.set_song(merged, editor.cursor.tune)
            audio.fire(borrowing.find_effect(merged, donor, number) or 0)
        else:
            merged = borrowing.take_instrument(editor.song, donor, number)
            audio.set_song(merged, editor.cursor.tune)
            found = borrowing.find_instrument(merged, donor.instruments[number])
            audio.preview(editor.lowest_note, found or 0)


def end_preview(editor: Editor) -> None:
    editor.transport.audio.set_song(editor.song, editor.cursor.tune)
