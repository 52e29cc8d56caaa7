"""The piano, and typing into rows."""

from functools import partial
from string import hexdigits

from tracker.song import borrowing
from tracker.song.edits import fields, lanes, selections
from tracker.song.edits.comments import comment
from tracker.song.edits.fields import Field
from tracker.song.limits import MAX_PATTERN_ROWS
from tracker.song.model import NOTE_OFF, Command, CommandKind, Row, Song
from tracker.song.notes import clamp_note
from tracker.song.presets import drum_kit
from tracker.song.rows import COMMANDS, format_speed, parse_speed
from tracker.system.errors import TrackerError
from tracker.ui.commands import recording
from tracker.ui.commands.tracks import lengthen_after_overrun, remember_overrun
from tracker.ui.keymap import Group
from tracker.ui.piano import is_black, white_key
from tracker.ui.state.cursor import COMMAND_LETTER, STOPS, Focus, clamp, first_stop
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Entry, Picker, prompt

ENTRY = Group("Entering notes", Focus.ROWS)
PIANO = Group("Piano")
ROWS = Group("Rows", Focus.ROWS)
ROW_COMMANDS = Group("Row commands", Focus.ROWS)  # their keys are their letters

_LOWEST_OCTAVE, _HIGHEST_OCTAVE = 1, 7
_DRUM_NOTE = 60  # a drum sounds the same on every note
_UNTRANSPOSED = 60  # the note that fires an effect as it is written


def type_character(editor: Editor, character: str) -> None:
    writing = editor.editing and editor.cursor.focus in Focus.ROWS
    if writing and editor.spot.field is not Field.NOTE and not editor.transport.recording:
        _type_in_field(editor, character.upper())
    elif character in editor.layout.off:
        if editor.transport.recording:
            recording.write(editor, NOTE_OFF, editor.cursor.instrument)
        elif writing:
            note_off(editor)
    elif (semitone := editor.layout.semitone(character)) is not None:
        play_note(editor, editor.lowest_note + semitone)


def play_note(editor: Editor, note: int) -> None:
    """Sound a key of either keyboard, and write it if a row is being edited."""
    audio, cursor = editor.transport.audio, editor.cursor
    if cursor.focus is Focus.EFFECT_LIST and editor.song.effects:
        audio.fire(cursor.effect, note - _UNTRANSPOSED)
        editor.say(f"Fired {editor.song.effects[cursor.effect].name} {note - _UNTRANSPOSED:+}")
        return
    if editor.on_drum_track:
        kit = drum_kit(editor.song)
        drum = kit[white_key(note - editor.lowest_note) % len(kit)]
        song = borrowing.take_instrument(editor.song, Song(instruments=(drum,)), 0)
        note, instrument = _DRUM_NOTE, borrowing.find_instrument(song, drum) or 0
        if len(song.instruments) > len(editor.song.instruments):
            audio.set_song(song, cursor.tune)  # to be heard also where nothing is written
            if editor.transport.recording or (editor.editing and cursor.focus in Focus.ROWS):
                editor.apply(f"add {drum.name}", song)
    else:
        instrument = cursor.instrument
    audio.preview(clamp_note(note), instrument)
    if editor.transport.recording:
        recording.write(editor, note, instrument)
    elif editor.editing and cursor.focus in Focus.ROWS:
        _put_note(editor, "note", note, instrument)


def drum_keys(editor: Editor) -> list[tuple[str, str]]:
    """In the drum track, each white key of the piano plays one drum of the kit."""
    layout = editor.layout
    keys = (key for at, key in enumerate(layout.lower[:12] + layout.upper) if not is_black(at))
    return [(key, drum.name) for key, drum in zip(keys, drum_kit(editor.song), strict=False)]


def _put_note(editor: Editor, label: str, note: int, instrument: int) -> None:
    lengthened = lengthen_after_overrun(editor)
    _put(editor, label, fields.with_note(editor.cell.sounding, note, instrument), lengthened)
    _advance(editor)


def _type_in_field(editor: Editor, character: str) -> None:
    lengthened = character in hexdigits and lengthen_after_overrun(editor)
    spot, row = editor.spot, editor.cell.sounding
    stop = STOPS[spot.stop]
    on_speed = row.command is not None and row.command.kind is CommandKind.SPEED
    if character == ".":
        clear(editor)
    elif spot.stop == COMMAND_LETTER:
        if character not in COMMANDS:
            raise TrackerError(f"a command starts with one of {', '.join(COMMANDS)}")
        _start_command(editor, CommandKind(character))
    elif stop.field is Field.COMMAND and on_speed:
        _ask_speed(editor)
    elif character in hexdigits:
        row = fields.with_digit(row, stop.field, int(character, 16), stop.high)
        _put(editor, stop.field.name.lower(), row, lengthened)
        if stop.high:
            spot.stop += 1
        else:
            spot.stop = first_stop(stop.field)
            _advance(editor)
    else:
        raise TrackerError("this column takes 0-9 and A-F; the piano plays in the note column")


def _start_command(editor: Editor, kind: CommandKind) -> None:
    """Write a command's letter, and leave the cursor on its digits."""
    if kind is CommandKind.SPEED:
        _ask_speed(editor)
    else:
        _put(editor, "command", fields.with_command_kind(editor.cell.sounding, kind))
        editor.spot.stop, editor.editing = COMMAND_LETTER + 1, True


for _kind, _info in COMMANDS.items():
    _title, _run = f"Write {_kind}{_info.digits}: {_info.name}", partial(_start_command, kind=_kind)
    ROW_COMMANDS.add(f"write_{_kind}", "", _title, _run, words=f"command {_info.help}")


def _ask_speed(editor: Editor) -> None:
    cell, row = editor.cell, editor.spot.row
    kind, value = cell.written.command or (None, 0)
    speed = value if kind is CommandKind.SPEED else editor.tune.speed

    def accept(entry: Entry) -> None:
        command = Command(CommandKind.SPEED, parse_speed(entry.value.strip()))
        editor.spot.row = row
        changed = cell.written._replace(command=command)
        editor.apply("speed command", lanes.write(editor.song, [(cell, changed)]))
        _advance(editor)

    entry = Entry("Speed", format_speed(speed), "Frames a row from here on, like 6 or 4.5")
    editor.ask(prompt("Speed command", entry, accept))


def _put(editor: Editor, label: str, sounding: Row, merge: bool = False) -> None:
    cell = editor.cell
    editor.apply(label, lanes.write(editor.song, [(cell, cell.to_written(sounding))]), merge)
    editor.spot.marked = editor.spot.overrun = None


def _advance(editor: Editor) -> None:
    if not (editor.transport.following and editor.cursor.focus is Focus.PATTERNS):
        editor.spot.row += editor.edit_step
        remember_overrun(editor, editor.spot.row)


@ENTRY.command("space", "Switch between edit and jam")
def toggle_edit(editor: Editor) -> None:
    editor.guard_demo()
    editor.editing = not editor.editing


def _change_octave(editor: Editor, by: int) -> None:
    editor.octave = clamp(editor.octave + by, _LOWEST_OCTAVE, _HIGHEST_OCTAVE)
    # Alt+B and Alt+F arrive as these keys, so it may not have been meant.
    editor.say(f"The piano is now in octave {editor.octave}")


def _change_instrument(editor: Editor, by: int) -> None:
    editor.cursor.instrument += by


def _change_step(editor: Editor, by: int) -> None:
    editor.edit_step = clamp(editor.edit_step + by, 0, MAX_PATTERN_ROWS)


for _name, _keys, _title, _change, _by in (
    ("octave_down", "< ( alt+left ctrl+left", "Octave down", _change_octave, -1),
    ("octave_up", "> ) alt+right ctrl+right", "Octave up", _change_octave, 1),
    ("previous_instrument", "{ á alt+up", "Previous instrument", _change_instrument, -1),
    ("next_instrument", "} ű alt+down", "Next instrument", _change_instrument, 1),
    ("smaller_step", "' alt+j", "Smaller edit step", _change_step, -1),
    ("larger_step", '" alt+k', "Larger edit step", _change_step, 1),
):
    PIANO.add(_name, _keys, _title, partial(_change, by=_by))


@PIANO.command("", "Choose the octave")
def choose_octave(editor: Editor) -> None:
    def accept(entry: Entry) -> None:
        editor.octave = entry.whole(_LOWEST_OCTAVE, _HIGHEST_OCTAVE)

    words = f"Of the piano's lower row, {_LOWEST_OCTAVE} to {_HIGHEST_OCTAVE}"
    editor.ask(prompt("Piano", Entry("Octave", str(editor.octave), words), accept))


@PIANO.command("", "Choose the edit step")
def choose_step(editor: Editor) -> None:
    def accept(entry: Entry) -> None:
        editor.edit_step = entry.whole(0, MAX_PATTERN_ROWS)

    words = "Rows that the cursor moves after each note; may be 0"
    editor.ask(prompt("Piano", Entry("Step", str(editor.edit_step), words), accept))


@PIANO.command("", "Choose the instrument")
def choose_instrument(editor: Editor) -> None:
    def choose(number: int) -> None:
        editor.cursor.instrument = number

    hear = partial(editor.transport.audio.preview, editor.lowest_note)
    choices = [
        Choice(f"{number:02X} {each.name}", partial(choose, number), preview=partial(hear, number))
        for number, each in enumerate(editor.song.instruments)
    ]
    editor.ask(Picker("Instrument", choices, start=editor.cursor.instrument))


@ENTRY.command("", "Note off (1 on the piano)", words="release rest ===")
def note_off(editor: Editor) -> None:
    _put_note(editor, "note off", NOTE_OFF, editor.cursor.instrument)


@ENTRY.command("~ í alt+h", "Legato: no new attack", words="tie slur")
def legato(editor: Editor) -> None:
    row = fields.with_legato_toggled(editor.cell.sounding, editor.cursor.instrument)
    _put(editor, "legato", row)


@ROWS.command("delete", "Clear the field or the selection")
def clear(editor: Editor) -> None:
    if marked := editor.spot.marked:
        editor.apply("clear", selections.clear(editor.song, editor.lanes, marked))
    else:
        _put(editor, "clear", fields.cleared(editor.cell.sounding, editor.spot.field))
        _advance(editor)
        editor.spot.overrun = None  # the last row is free to be typed on


@ROWS.command("ctrl+u insert", "Insert a row, pushing the rest down")
def insert_row(editor: Editor) -> None:
    editor.apply("insert row", lanes.push_down(editor.song, editor.cell))


@ROWS.command("backspace", "Delete the row, pulling the rest up")
def delete_row(editor: Editor) -> None:
    editor.apply("delete row", lanes.pull_up(editor.song, editor.cell))


@ROWS.command("#", "Comment on this row")
def comment_row(editor: Editor) -> None:
    cell = editor.cell

    def accept(entry: Entry) -> None:
        editor.apply("comment", lanes.comment_row(editor.song, cell, entry.value))

    entry = Entry("Comment", comment(cell.block.remarks, cell.offset), "Kept in the song file")
    editor.ask(prompt(f"Row {cell.offset} of {cell.block.name}", entry, accept))
