"""The three lists: instruments, effects and tunes. The same keys work on each."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from tracker.song.edits import banks, instruments, parts
from tracker.song.edits.comments import comment, with_comment, without_file_text
from tracker.song.edits.lanes import resized
from tracker.song.edits.patterns import drop_orphans
from tracker.song.limits import MAX_PATTERN_ROWS, MAX_PRIORITY
from tracker.song.model import Song
from tracker.song.rows import checked_speed, format_speed
from tracker.song.sequences import SEQUENCE_KEYS
from tracker.system.errors import TrackerError
from tracker.ui.commands.instruments import choose_preset
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus, clamp
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Entry, Form, Picker, prompt

BANKS = Group("In the view's list", Focus.BANKS)
LISTS = Group("In the view's list", Focus.LISTS)
NEW_SOUND = Group("New", Focus.INSTRUMENTS)
NEW_TUNE = Group("New", Focus.TUNES)
EFFECT = Group("Effect", Focus.EFFECTS)


class Bank(NamedTuple):
    word: str  # also the Cursor's attribute, and with an s the Song's
    add: Callable[[Song, Any], Song]
    change: Callable[..., Song]

    def items(self, song: Song) -> tuple[Any, ...]:
        return tuple(getattr(song, f"{self.word}s"))

    def number(self, editor: Editor) -> int:
        return int(getattr(editor.cursor, self.word))

    def current(self, editor: Editor) -> Any:
        if not self.items(editor.song):
            raise TrackerError(f"there is no {self.word}; {editor.keymap.label('new')} makes one")
        return self.items(editor.song)[self.number(editor)]

    def select(self, editor: Editor, number: int) -> None:
        setattr(editor.cursor, self.word, clamp(number, 0, len(self.items(editor.song)) - 1))

    def append(self, editor: Editor, song: Song) -> None:
        editor.apply(f"new {self.word}", song)
        self.select(editor, len(self.items(editor.song)))


INSTRUMENTS = Bank("instrument", instruments.add, parts.change_instrument)
EFFECTS = Bank("effect", banks.add_effect, parts.change_effect)
TUNES = Bank("tune", banks.add_tune, parts.change_tune)
_BY_VIEW = {Focus.INSTRUMENTS: INSTRUMENTS, Focus.EFFECTS: EFFECTS, Focus.TUNES: TUNES}


def _bank(editor: Editor) -> Bank:
    return _BY_VIEW[editor.cursor.focus.view]


def _next_part(editor: Editor, by: int) -> None:
    cursor = editor.cursor
    view = cursor.focus.view
    if view is Focus.INSTRUMENTS:
        at = cursor.sequence + 1 if cursor.focus is Focus.STEPS else 0
        at = (at + by) % (len(SEQUENCE_KEYS) + 1)
        cursor.focus = Focus.STEPS if at else Focus.INSTRUMENT_LIST
        cursor.sequence, cursor.step = max(at - 1, 0), 0
    else:
        cursor.focus = view & ~cursor.focus


BANKS.motion("next_part", "tab", "Next part of the view", partial(_next_part, by=1))
BANKS.motion("previous_part", "shift+tab", "Previous part of the view", partial(_next_part, by=-1))


@BANKS.command("& § alt+n", "Add to the list")
def new(editor: Editor) -> None:
    bank = _bank(editor)
    if bank is INSTRUMENTS:
        choose_preset(editor)
        return

    def accept(entry: Entry) -> None:
        make = banks.new_effect if bank is EFFECTS else banks.new_tune
        bank.append(editor, make(editor.song, entry.value))
        editor.cursor.focus = editor.cursor.focus.view & ~Focus.LISTS
        editor.spot.row = 0

    editor.ask(prompt(f"New {bank.word}", Entry("Name", bank.word.capitalize()), accept))


NEW_SOUND.add("new_instrument", "", "New instrument or drum", new, words="preset")
NEW_SOUND.add("new_effect", "", "New sound effect", new, Focus.EFFECTS)
NEW_TUNE.add("new_tune", "", "New tune", new, words="add")


@BANKS.command("alt+c", "Clone instrument, effect or tune")
def clone(editor: Editor) -> None:
    bank = _bank(editor)
    bank.append(editor, bank.add(editor.song, bank.current(editor)))


@BANKS.command("alt+r", "Rename instrument, effect or tune")
def rename(editor: Editor) -> None:
    bank = _bank(editor)
    part = bank.current(editor)
    name = Entry("Name", part.name)
    note = Entry("Comment", comment(part.remarks), "Kept in the song file")

    def accept() -> None:
        song = bank.change(editor.song, bank.number(editor), name=name.value)
        if note.value != comment(part.remarks):
            remarks = with_comment(part.remarks, note.value)
            song = without_file_text(bank.change(song, bank.number(editor), remarks=remarks))
        editor.apply(f"rename {bank.word}", song)

    editor.ask(Form(f"Rename the {bank.word}", [name, note], accept))


@EFFECT.command("alt+z", "Effect length, speed, priority and loop", words="settings sfx")
def effect_settings(editor: Editor) -> None:
    effect = EFFECTS.current(editor)
    rows = Entry("Rows", str(len(effect.rows)), f"1 to {MAX_PATTERN_ROWS}")
    speed = Entry("Speed", format_speed(effect.speed), "Frames a row; may be fractional")
    priority = Entry("Priority", str(effect.priority), "It interrupts the same or a lower priority")

    again = "The row that follows the last, until the game stops the effect; empty plays it once"
    loop = Entry("Loop", "" if effect.loop is None else str(effect.loop), again, if_empty="none")

    def accept() -> None:
        changed = resized(effect, rows.whole(1, MAX_PATTERN_ROWS))
        song = parts.change_effect(
            editor.song,
            editor.cursor.effect,
            rows=changed.rows,
            remarks=changed.remarks,
            speed=checked_speed(speed.number()),
            priority=priority.whole(0, MAX_PRIORITY),
            loop=loop.optional_whole(0, len(changed.rows) - 1),
        )
        editor.apply("effect settings", song)

    editor.ask(Form(f"Effect {effect.name}", [rows, speed, priority, loop], accept))


@EFFECT.command(": alt+l", "Loop the effect from this row, or stop", words="engine sfx")
def loop_effect(editor: Editor) -> None:
    row = editor.spot.row if editor.cursor.focus is Focus.EFFECT_ROWS else 0
    loop = None if EFFECTS.current(editor).loop == row else row
    editor.apply("effect loop", parts.change_effect(editor.song, editor.cursor.effect, loop=loop))
    looping = f"The effect loops from row {row} until it is stopped"
    editor.say("The effect plays once" if loop is None else looping)


def _move_by(editor: Editor, by: int) -> None:
    bank = _bank(editor)
    bank.select(editor, bank.number(editor) + by)


LISTS.motion("list_up", "up", "Previous in the list", partial(_move_by, by=-1))
LISTS.motion("list_down", "down", "Next in the list", partial(_move_by, by=1))
LISTS.motion("list_page_up", "pageup", "Eight up the list", partial(_move_by, by=-8))
LISTS.motion("list_page_down", "pagedown", "Eight down the list", partial(_move_by, by=8))
LISTS.motion("list_edit", "right", "Edit the list's entry", partial(_next_part, by=1))
_ENTERED = Focus.INSTRUMENT_LIST | Focus.TUNE_LIST
LISTS.motion(
    "list_open", "enter", "Open the instrument or tune", partial(_next_part, by=1), _ENTERED
)


def _shift(editor: Editor, by: int) -> None:
    bank = _bank(editor)
    bank.current(editor)
    number = bank.number(editor)
    if bank is INSTRUMENTS:
        song = instruments.move(editor.song, number, number + by)
    else:
        items: dict[str, Any] = {
            f"{bank.word}s": parts.moved(bank.items(editor.song), number, number + by)
        }
        song = replace(editor.song, **items)
    editor.apply(f"move {bank.word}", song)
    bank.select(editor, number + by)


LISTS.add("shift_up", "shift+up", "Move up the list", partial(_shift, by=-1))
LISTS.add("shift_down", "shift+down", "Move down the list", partial(_shift, by=1))


@LISTS.command("delete backspace", "Remove instrument, effect or tune")
def remove(editor: Editor) -> None:
    editor.guard_demo()
    bank = _bank(editor)
    name, number = bank.current(editor).name, bank.number(editor)

    def removed(song: Song) -> None:
        editor.apply(f"remove {bank.word}", song)
        editor.say(f"Removed {name}; {editor.keymap.label('undo')} brings it back")

    def substitute(other: int) -> None:
        removed(instruments.remove(editor.song, number, other))

    if bank is TUNES:
        removed(drop_orphans(editor.song, banks.remove_tune(editor.song, number)))
    elif bank is EFFECTS:
        removed(banks.remove_effect(editor.song, number))
    elif len(editor.song.instruments) == 1 or not instruments.is_used(editor.song, number):
        substitute(0 if number else 1)
    else:
        choices = [
            Choice(f"{other:02X} {each.name}", partial(substitute, other))
            for other, each in enumerate(editor.song.instruments)
            if other != number
        ]
        editor.ask(Picker(f"Remove {name} and give its notes to", choices))
