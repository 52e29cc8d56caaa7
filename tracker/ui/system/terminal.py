"""Keys as terminals send them."""

import codecs
import re
import sys
from enum import Enum
from functools import partial
from importlib import import_module
from string import ascii_letters

from textual import events

_STARTS_A_SEQUENCE = "OP"  # after Esc
_MODIFIER = re.compile(r"(_(shift|control|alt|super|hyper|meta)|(caps|num|scroll)_lock)$")


def recognise_alt_letters() -> None:
    """Most terminals send Alt+letter as Esc and the letter. Textual waits for a pause to be sure
    of that, and drops the Alt if another key comes first: a held Alt+K would then type notes.
    Sequences in its table are taken at once.
    """
    try:
        from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
    except ImportError:  # it is private; without it, only a held Alt+letter suffers
        return
    names = {
        letter: f"alt+{'shift+' * letter.isupper()}{letter.lower()}"
        for letter in ascii_letters
        if letter not in _STARTS_A_SEQUENCE
    }
    if isinstance(ANSI_SEQUENCES_KEYS, dict):
        for key in Enum("AltKeys", names):  # type: ignore[attr-defined]
            ANSI_SEQUENCES_KEYS.setdefault(f"\x1b{key.name}", (key,))


def tolerate_legacy_bytes() -> None:
    """A Latin-2 terminal sends bytes that are not UTF-8, and they crash Textual's reader."""
    if sys.platform != "win32":
        lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="ignore")
        driver = import_module("textual.drivers.linux_driver")
        # The name is private; if it goes, only such terminals suffer.
        if vars(driver).get("getincrementaldecoder") is codecs.getincrementaldecoder:
            vars(driver)["getincrementaldecoder"] = lambda _: lenient


def key_name(event: events.Key) -> str | None:
    """A printable key goes by its character. Alt+letter carries one too, but is not that key.

    None is a modifier on its own, which terminals with the kitty protocol report.
    """
    if _MODIFIER.search(event.key):
        return None
    if event.key == "shift+space":
        return "space"
    if event.is_printable and event.character and event.character != " " and "+" not in event.key:
        return event.character
    return event.key
