"""The settings of a tune and of the whole song, as lines that change while the music plays."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from tracker.engine.timing import bpm, speed_for_bpm
from tracker.song import limits
from tracker.song.edits.comments import comment, with_comment, without_file_text
from tracker.song.edits.parts import change_tune
from tracker.song.edits.tempo import with_main_speed
from tracker.song.model import Mix, Song
from tracker.song.rows import checked_speed, format_speed
from tracker.system.errors import TrackerError
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, prompt

SHEET = Group("Settings", Focus.SHEET)


class Setting(NamedTuple):
    label: str
    help: str
    read: Callable[[Editor], str]
    write: Callable[[Editor, Entry], Song]
    stride: float = 0  # what one press of an arrow key adds to a number
    choices: tuple[str, ...] = ()


def _tune(editor: Editor, **changes: Any) -> Song:
    return change_tune(editor.song, editor.cursor.tune, **changes)


def _with_speed(editor: Editor, entry: Entry) -> Song:
    return with_main_speed(editor.song, editor.cursor.tune, checked_speed(entry.number()))


def _with_bpm(editor: Editor, entry: Entry) -> Song:
    beat = editor.tune.beat
    slowest, fastest = bpm(limits.MAX_SPEED, beat), bpm(limits.MIN_SPEED, beat)
    if not slowest <= (wanted := entry.number("125 or 92.5")) <= fastest:
        raise TrackerError(f"with {beat} rows a beat, BPM runs from {slowest:.1f} to {fastest:.1f}")
    return with_main_speed(editor.song, editor.cursor.tune, speed_for_bpm(wanted, beat))


def _song_text(label: str, words: str, key: str) -> Setting:
    def write(editor: Editor, entry: Entry) -> Song:
        changes: dict[str, Any] = {key: entry.value}
        return replace(editor.song, **changes)

    return Setting(label, words, lambda editor: getattr(editor.song, key), write)


def _whole(label: str, words: str, key: str, highest: int, lowest: int = 1) -> Setting:
    return Setting(
        label,
        words,
        lambda editor: str(getattr(editor.tune, key)),
        lambda editor, entry: _tune(editor, **{key: entry.whole(lowest, highest)}),
        stride=1,
    )


TUNE_SETTINGS = (
    Setting(
        "Name",
        "Its label in the assembly",
        lambda editor: editor.tune.name,
        lambda editor, entry: _tune(editor, name=entry.value),
    ),
    Setting(
        "Speed",
        "Frames a row; S commands follow",
        lambda editor: format_speed(editor.main_speed),
        _with_speed,
        stride=0.25,
    ),
    Setting(
        "BPM",
        "The speed in beats a minute",
        lambda editor: f"{bpm(editor.main_speed, editor.tune.beat):.1f}",
        _with_bpm,
        stride=1,
    ),
    Setting(
        "Mixing",
        ", ".join(Mix),
        lambda editor: str(editor.tune.mix),
        lambda editor, entry: _tune(editor, mix=Mix(entry.value)),
        choices=tuple(map(str, Mix)),
    ),
    _whole("PlacedRow", "Frames a track keeps the voice", "slot", limits.MAX_SLOT),
    _whole("Beat", "Rows a beat", "beat", limits.MAX_PATTERN_ROWS),
    _whole("Bar", "Rows a bar", "bar", limits.MAX_PATTERN_ROWS),
    _whole("Pickup", "Rows before the first bar line", "pickup", limits.MAX_PATTERN_ROWS - 1, 0),
    _whole(
        "Swing",
        "50 is even, 67 a shuffle",
        "swing",
        limits.MAX_SWING,
        limits.MIN_SWING,
    ),
    _whole("Swing on", "Rows a swung note: 2 for eighths", "swing_rows", limits.MAX_SWING_ROWS),
)
SONG_SETTINGS = (
    _song_text("Title", "Shown by the TVC player", "title"),
    _song_text("Author", "Shown under the title", "author"),
    Setting(
        "Budget",
        "Bytes to fit in; may be empty",
        lambda editor: str(editor.song.budget or ""),
        lambda editor, entry: replace(
            editor.song, budget=entry.optional_whole(1, limits.MAX_BUDGET)
        ),
        stride=100,
    ),
    Setting(
        "Comment",
        "Kept in the song file",
        lambda editor: comment(editor.song.remarks),
        lambda editor, entry: without_file_text(
            replace(editor.song, remarks=with_comment(editor.song.remarks, entry.value))
        ),
    ),
)
SETTINGS = TUNE_SETTINGS + SONG_SETTINGS


def _move_by(editor: Editor, by: int) -> None:
    editor.cursor.setting = (editor.cursor.setting + by) % len(SETTINGS)


def _nudge(editor: Editor, by: int) -> None:
    setting = SETTINGS[editor.cursor.setting]
    value = setting.read(editor)
    if setting.choices:
        value = setting.choices[(setting.choices.index(value) + by) % len(setting.choices)]
    elif setting.stride:
        number = (round(float(value or 0) / setting.stride) + by) * setting.stride
        value = f"{max(number, 0):g}"
    else:
        return
    editor.apply(setting.label.lower(), setting.write(editor, Entry(setting.label, value)))


SHEET.motion("previous_setting", "up", "Previous setting", partial(_move_by, by=-1))
SHEET.motion("next_setting", "down", "Next setting", partial(_move_by, by=1))
SHEET.motion("decrease", "left", "Decrease the setting", partial(_nudge, by=-1))
SHEET.motion("increase", "right", "Increase the setting", partial(_nudge, by=1))


def _ask(editor: Editor, setting: Setting) -> None:
    def accept(entry: Entry) -> None:
        if entry.value != setting.read(editor):
            editor.apply(setting.label.lower(), setting.write(editor, entry))

    entry = Entry(setting.label, setting.read(editor), setting.help, setting.choices)
    editor.ask(prompt("Tune" if setting in TUNE_SETTINGS else "Song", entry, accept))


def type_setting(editor: Editor) -> None:
    _ask(editor, SETTINGS[editor.cursor.setting])


SHEET.motion("type_setting", "enter", "Type the setting's value", type_setting)
for _label, _words in (
    ("Speed", "frames"),
    ("BPM", "tempo faster slower"),
    ("Swing", "shuffle groove"),
    ("Title", "name"),
    ("Budget", "size bytes"),
):
    _run = partial(_ask, setting=next(each for each in SETTINGS if each.label == _label))
    _title = f"Set the {_label if _label.isupper() else _label.lower()}"
    SHEET.add(f"set_{_label.lower()}", "", _title, _run, Focus.ANYWHERE, _words)
