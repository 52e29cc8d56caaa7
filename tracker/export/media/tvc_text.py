"""Users' text as the TVC shows it and as its file systems accept it."""

import re
import unicodedata

from tracker.export.z80.asm_text import ascii_text
from tracker.system.errors import TrackerError

ACCENTED = {
    letter: first + offset
    for first, letters in ((0x80, "ÁÉÍÓÖŐÚÜŰ"), (0x90, "áéíóöőúüű"))
    for offset, letter in enumerate(letters)
}
_NOT_IN_A_NAME = re.compile(r"[^A-Z0-9_-]")


def screen_text(text: str) -> str:
    """The text on one line, in characters that the TVC has. None of them is a control code."""
    composed = unicodedata.normalize("NFC", text)
    return " ".join("".join(c if c in ACCENTED else ascii_text(c) for c in composed).split())


def screen_codes(shown: str) -> bytes:
    """The TVC's codes for text that has been through `screen_text`."""
    return bytes(ACCENTED.get(character, ord(character)) for character in shown)


def name_from(stem: str, length: int) -> str:
    """The nearest name to a host file's that LOAD can find."""
    name = _NOT_IN_A_NAME.sub("_", ascii_text(stem).upper())[:length]
    return name if name.strip("_") else "MUSIC"


def checked_name(name: str, length: int) -> str:
    """A name that the user chose, in upper case as LOAD looks for it."""
    upper = name.upper()
    if not 1 <= len(upper) <= length or _NOT_IN_A_NAME.search(upper):
        raise TrackerError(
            f"the TVC cannot load the name {name!r}: use 1 to {length} of A-Z, 0-9, - and _"
        )
    return upper
