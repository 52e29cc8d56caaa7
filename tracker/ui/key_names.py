"""Key names: as the settings file writes them, as the screen shows them, and which ones arrive.

A chord is two keys pressed one after the other, written `ctrl+k,i`. The first is its prefix.
Only a user's settings file binds chords.
"""

import os
import re

from tracker.system.errors import TrackerError, suggestion

CURSOR_KEYS = ("up", "down", "left", "right", "pageup", "pagedown", "home", "end")

_MODIFIERS = ("alt", "ctrl", "shift")  # in the order in which Textual writes them
_NAMED_KEYS = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "home": "Home",
    "end": "End",
    "insert": "Ins",
    "delete": "Del",
    "backspace": "Backspace",
    "space": "Space",
    "tab": "Tab",
    "enter": "Enter",
    "escape": "Esc",
    **{f"f{number}": f"F{number}" for number in range(1, 25)},
}
_INDISTINGUISHABLE = {"ctrl+i": "Tab", "ctrl+m": "Enter", "ctrl+h": "Backspace"}

# What each terminal, or the system around it, keeps for itself with its default settings.
# Windows Terminal's Ctrl+V is left out: it does reach the editor, as a paste event.
_ARROW, _PAGING = "(up|down|left|right)", "(pageup|pagedown|home|end)"
WINDOWS_TERMINAL_TAKES = re.compile(
    rf"f11|alt\+(enter|space|f4)|alt\+(shift\+)?{_ARROW}|alt\+shift\+[-+d]"
    r"|ctrl\+shift\+.+|ctrl\+tab|(ctrl|shift)\+insert"
)
TERMINAL_APP_TAKES = re.compile(
    rf"f11|insert|shift\+(up|down)|ctrl\+(shift\+)?{_ARROW}|alt\+.+|.+\+{_PAGING}"
)


def arrives_here(key: str) -> bool:
    """Whether the terminal that the editor runs in passes a key on, as far as is known."""
    if os.environ.get("TERM_PROGRAM") == "Apple_Terminal":
        return not any(map(TERMINAL_APP_TAKES.fullmatch, strokes(key)))
    if "WT_SESSION" in os.environ:
        return not any(map(WINDOWS_TERMINAL_TAKES.fullmatch, strokes(key)))
    return True


def strokes(key: str) -> tuple[str, ...]:
    """A chord's two keys, or a plain key alone."""
    chord = re.fullmatch(r"(.*?[^+]),(.+)", key)
    return chord.groups() if chord else (key,)


def clash(one: str, other: str) -> bool:
    """Whether two bindings are the same, or one is the other's prefix."""
    return all(a == b for a, b in zip(strokes(one), strokes(other), strict=False))


def unmodified(key: str) -> str:
    return _split(key)[1].lower()


def key_label(key: str) -> str:
    labels = []
    for stroke in strokes(key):
        modifiers, last = _split(stroke)
        name = _NAMED_KEYS.get(last, last.upper() if modifiers else last)
        labels.append("+".join([*map(str.capitalize, modifiers), name]))
    return " ".join(labels)


def parse_key(text: str) -> str:
    """A key or chord as a person wrote it, in the form in which it arrives."""
    return ",".join(map(_parse_stroke, strokes(text)))


def _split(key: str) -> tuple[list[str], str]:
    *modifiers, last = re.split(r"\+(?=.)", key)
    return modifiers, last


def _parse_stroke(key: str) -> str:
    if len(key) == 1:
        return key
    modifiers, last = _split(key.lower())
    if not set(modifiers) <= set(_MODIFIERS) or not (last in _NAMED_KEYS or last.isalnum()):
        raise TrackerError(f"{key!r} is not a key; write one like f5, ctrl+t or shift+up")
    if len(last) > 1 and last not in _NAMED_KEYS:
        raise TrackerError(f"{last!r} is not a key.{suggestion(last, _NAMED_KEYS)}")
    if modifiers == ["shift"] and len(last) == 1:
        return last.upper()
    key = "+".join([*sorted(set(modifiers)), last])
    if key in _INDISTINGUISHABLE:
        raise TrackerError(f"terminals send {key} as {_INDISTINGUISHABLE[key]}; choose another key")
    return key
