"""Note names. C-4 is MIDI 60."""

import re

from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE
from tracker.system.errors import TrackerError

_NAMES = ("C-", "C#", "D-", "D#", "E-", "F-", "F#", "G-", "G#", "A-", "A#", "B-")
_LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11, "H": 11}
_ACCIDENTALS = {"": 0, "-": 0, "#": 1, "♯": 1, "B": -1, "♭": -1}
_NOTE = re.compile(r"([A-H])([-#B♯♭]?)([0-9])")
# In a song's text: a row's note, or an arpeggio's fixed one.
_WRITTEN = r"""(?im)^[ \t]*(?:arpeggio[ \t]*=.*?[^\w#])?({}[0-9])(?![^\s;"'|])"""


def note_name(note: int) -> str:
    return f"{_NAMES[note % 12]}{note // 12 - 1}"


def note_number(text: str) -> int:
    """The MIDI number of a name such as C#4, db4, C4 or H-3, in or out of the TVC's range."""
    match = _NOTE.fullmatch(text.upper())
    if not match:
        raise TrackerError(f"{text!r} is not a note; write one like C-4, F#3 or Bb2")
    letter, accidental, octave = match.groups()
    return _LETTERS[letter] + _ACCIDENTALS[accidental] + 12 * (int(octave) + 1)


def parse_note(text: str, highest: int = HIGHEST_NOTE) -> int:
    note = note_number(text)
    if not LOWEST_NOTE <= note <= highest:
        allowed = f"{note_name(LOWEST_NOTE)} to {note_name(highest)}"
        raise TrackerError(f"note {text} is out of range; notes run from {allowed}")
    return note


def spelling_warnings(song_text: str) -> list[str]:
    """Where H is the note above A#, as in Hungarian and German, B is the one below it."""
    h = re.search(_WRITTEN.format("H[-#B♯♭]?"), song_text)
    b = h and re.search(_WRITTEN.format("B-?"), song_text)
    if not (h and b):
        return []
    h_line, b_line = (song_text.count("\n", 0, each.start()) + 1 for each in (h, b))
    return [
        f"line {b_line}: {b[1]} is read as H, but beside {h[1]} on line {h_line} it may mean"
        f" B flat. Write Bb{b[1][-1]} for B flat, or H{b[1][-1]}"
    ]


def clamp_note(note: int) -> int:
    return min(max(note, LOWEST_NOTE), HIGHEST_NOTE)


def note_hz(note: float) -> float:
    return float(440 * 2 ** ((note - 69) / 12))
