"""Taking instruments, effects and tunes from another song."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.song import borrowing, demos
from tracker.song.edits.banks import take_tune
from tracker.song.file import load
from tracker.song.model import Song
from tracker.system.outputs import SONG_ENDING
from tracker.system.text import counted
from tracker.ui.commands.banks import EFFECTS, INSTRUMENTS, TUNES, Bank
from tracker.ui.commands.files import folder
from tracker.ui.commands.instruments import end_preview, preview_from
from tracker.ui.state.cursor import Spot
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, FileQuestion, Picker

_COPY_PART: dict[Bank, Callable[[Song, Song, int], Song]] = {
    INSTRUMENTS: borrowing.take_instrument,
    EFFECTS: borrowing.take_effect,
    TUNES: take_tune,
}


def take(editor: Editor) -> None:
    def accept(path: Path) -> None:
        _offer_parts(editor, load(demos.locate(path)))

    editor.ask(
        FileQuestion("Take from a song", accept, folder(editor), suffix=SONG_ENDING, demos=True)
    )


def take_parts(editor: Editor, donor: Song, bank: Bank, numbers: range) -> None:
    song = before = editor.song
    for number in numbers:
        song = _COPY_PART[bank](song, donor, number)
    editor.apply("take from another song", song)
    added = {each: len(each.items(song)) - len(each.items(before)) for each in _COPY_PART}
    if added[bank]:
        bank.select(editor, len(bank.items(before)))
    if added[TUNES]:
        editor.cursor.music = Spot()
    words = ", ".join(counted(count, each.word) for each, count in added.items() if count)
    editor.say(f"Added {words}" if words else "The song has that already")


def _offer_parts(editor: Editor, donor: Song) -> None:
    choices, everything = [], []
    for bank in _COPY_PART:
        parts, taking = bank.items(donor), partial(take_parts, editor, donor, bank)
        for number, part in enumerate(parts):
            choose = partial(taking, range(number, number + 1))
            hear = partial(preview_from, editor, donor, number, is_effect=bank is EFFECTS)
            choices.append(Choice(part.name, choose, bank.word, None if bank is TUNES else hear))
        if len(parts) > 1:
            everything.append(Choice(f"All {bank.word}s", partial(taking, range(len(parts)))))
    title = f"Take from {donor.title}"
    editor.ask(Picker(title, everything + choices, closed=partial(end_preview, editor)))
