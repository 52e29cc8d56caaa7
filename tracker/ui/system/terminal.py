"""Keys as terminals send them."""

from enum import Enum
from string import ascii_letters

from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS

_STARTS_A_SEQUENCE = "OP"  # after Esc


def recognise_alt_letters() -> None:
    """Most terminals send Alt+letter as Esc and the letter. Textual waits for a pause to be sure
    of that, and drops the Alt if another key comes first: a held Alt+K would then type notes.
    Sequences in its table are taken at once.
    """
    names = {
        letter: f"alt+{'shift+' * letter.isupper()}{letter.lower()}"
        for letter in ascii_letters
        if letter not in _STARTS_A_SEQUENCE
    }
    if isinstance(ANSI_SEQUENCES_KEYS, dict):
        for key in Enum("AltKeys", names):  # type: ignore[attr-defined]
            ANSI_SEQUENCES_KEYS.setdefault(f"\x1b{key.name}", (key,))


def key_name(event: events.Key) -> str:
    """A printable key goes by its character. Alt+letter carries one too, but is not that key."""
    if event.key == "shift+space":
        return "space"
    if event.is_printable and event.character and event.character != " " and "+" not in event.key:
        return event.character
    return event.key
