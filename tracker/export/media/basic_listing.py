"""A BASIC program from a text listing."""

import re
import unicodedata

from tracker.export.media.basic_tokens import LAST_LINE_NUMBER, LINE_END, tokenise
from tracker.export.media.tvc_text import ACCENTED
from tracker.system.errors import TrackerError, located
from tracker.system.text import decoded

_HUNGARIAN_WINDOWS = "cp1250"
_LONGEST_TEXT = 251  # a line's length is one byte, and counts itself, its number and its end
_STORED_LOWER = range(0x80, 0xA0)  # a line holds these characters 80h lower, clear of the tokens
# Western code pages have no double acute, so Hungarians type the nearest letters.
_STAND_INS = str.maketrans("õûÕÛ\t", "őűŐŰ ")

_LINE = re.compile(r"([0-9]+) *(.*)")
# Programs that turn a .cas into text write these: a stored byte, a character's code, a backslash.
_ESCAPE = re.compile(r"\\[xt][0-9a-fA-F]{2}|\\\\")
_BYTES = re.compile(r"(?:[0-9a-f]{4}: *)?BYTES +'(.*)'", re.IGNORECASE)


def listing_body(listing: bytes, rom: str) -> bytes:
    """The program that typing the listing in would leave in memory."""
    text, legacy = decoded(listing, _HUNGARIAN_WINDOWS)
    text = unicodedata.normalize("NFC", text).translate(_STAND_INS).rstrip("\x1a")
    if not legacy:  # in DOS's code page, the byte of a no-break space is a letter
        text = text.replace("\N{NO-BREAK SPACE}", " ")
    escapes = "\\" not in _ESCAPE.sub("", text)
    lines: dict[int, bytes] = {}
    places: dict[int, int] = {}
    code = b""
    for place, typed in enumerate(re.split("\r*\n|\r", text), 1):
        with located(f"line {place}"):
            if found := _BYTES.fullmatch(typed := typed.strip(" ")):
                code += _codes(found[1], escapes)
            elif typed.upper() not in ("", "AUTORUN"):
                number, line = _line(typed, escapes, rom)
                if (first := places.setdefault(number, place)) != place:
                    raise TrackerError(f"the number {number} is on line {first} too; change one")
                lines[number] = line
    if not any(lines.values()):
        raise TrackerError("this is no BASIC program: it has no lines")
    return b"".join(lines[number] for number in sorted(lines)) + b"\0" + code


def _line(typed: str, escapes: bool, rom: str) -> tuple[int, bytes]:
    if not (found := _LINE.fullmatch(typed)):
        raise TrackerError(
            f"{typed[:20]!r} has no line number. Each line of a BASIC listing begins with one"
        )
    if len(found[1]) > 9 or not 1 <= (number := int(found[1])) <= LAST_LINE_NUMBER:
        raise TrackerError(f"BASIC numbers lines from 1 to {LAST_LINE_NUMBER}, not {found[1][:9]}")
    text = tokenise(_codes(found[2], escapes), rom)
    if len(text) > _LONGEST_TEXT:
        raise TrackerError(
            f"BASIC line {number} takes {len(text):,} bytes, and {_LONGEST_TEXT} is the most;"
            " split it"
        )
    line = bytes([len(text) + 4, *number.to_bytes(2, "little"), *text, LINE_END])
    return number, line if text else b""


def _codes(text: str, escapes: bool) -> bytes:
    return bytes(map(_code, re.findall(f"{_ESCAPE.pattern}|.", text) if escapes else text))


def _code(character: str) -> int:
    if character.startswith("\\x"):
        return int(character[2:], 16)
    if character.startswith("\\t"):
        code = int(character[2:], 16)
    elif " " <= character <= "~":
        code = ord(character[0])
    elif character in ACCENTED:
        code = ACCENTED[character]
    else:
        cure = 'Use " for quotes' if character in "„“”" else "Replace it"
        raise TrackerError(
            f"the TVC has no character {character!r}. {cure}; or, if you see another character"
            " there, save the listing as UTF-8"
        )
    return code - _STORED_LOWER.start if code in _STORED_LOWER else code
