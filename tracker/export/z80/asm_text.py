"""Reading the Z80 sources and making them, and users' text, fit for any assembler."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib import resources

from tracker.system.errors import TrackerError

_CONDITIONAL = re.compile(r"\s+(?:IF\s+(\w+)|(ELSE)|(ENDIF))\s*(?:;.*)?", re.IGNORECASE)
# What Unicode decomposition leaves outside ASCII although it has an obvious stand-in.
_STAND_INS = str.maketrans(
    "\u2018\u2019\u201a\u201c\u201d\u201e\u2010\u2013\u2014\u2212øØłŁđĐ", "'''\"\"\"----oOlLdD"
) | str.maketrans({"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "©": "(c)"})
# Some assemblers join lines at a backslash, or look for a closing quote even in a comment.
_COMMENT_SAFE = str.maketrans("\\;\"'", "/,``")


@cache
def player_source(name: str) -> str:
    """The text of player/NAME."""
    return resources.files("tracker.player").joinpath(name).read_text(encoding="utf-8")


def select(source: str, switches: Mapping[str, bool]) -> str:
    """The source with its `IF Name`, `ELSE` and `ENDIF` lines resolved and removed."""
    kept: list[str] = []
    branches: list[bool] = []
    for number, line in enumerate(source.splitlines(keepends=True), 1):
        conditional = _CONDITIONAL.fullmatch(line.rstrip())
        if conditional is None:
            if all(branches):
                kept.append(line)
        elif name := conditional[1]:
            if name not in switches:
                raise TrackerError(f"line {number}: unknown switch {name!r}")
            branches.append(switches[name])
        elif not branches:
            raise TrackerError(f"line {number}: {conditional[2] or conditional[3]} without IF")
        elif conditional[2]:
            branches[-1] = not branches[-1]
        else:
            branches.pop()
    if branches:
        raise TrackerError("an IF has no ENDIF")
    return "".join(kept)


def ascii_text(text: str) -> str:
    """Printable ASCII on one line: accents are dropped and other characters become `?`."""
    letters = unicodedata.normalize("NFKD", text).translate(_STAND_INS)
    unaccented = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.sub(r"[^ -~]", "?", re.sub(r"\s", " ", unaccented))


def comment_text(text: str) -> str:
    """Users' text in a form that stays a comment after `;` in every assembler."""
    return " ".join(ascii_text(text).translate(_COMMENT_SAFE).split())
