"""Text from users' files: turning bytes into it, and showing it safely."""

import codecs
import json
import re
from typing import NamedTuple

from tracker.system.errors import TrackerError, option

DEFAULT_ENCODING = "cp1252"
_UNICODE = ("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be")
# Control characters, line separators, overrides of the writing direction, and lone surrogates.
_CONTROL_CHARS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Decoded(NamedTuple):
    text: str
    legacy: bool  # the bytes were not Unicode, so the code page decided what they say


def decoded(data: bytes, encoding: str | None = None) -> Decoded:
    """Unicode, or else text in the code page `encoding`. Latin-1 takes what the page cannot."""
    from bs4 import UnicodeDammit

    page = code_page(encoding)
    if not data:  # the library would log a warning
        return Decoded("", legacy=False)
    read = UnicodeDammit(data, user_encodings=["utf-8", page, "latin-1"])
    legacy = read.original_encoding not in _UNICODE
    if legacy and page.startswith("utf"):
        raise TrackerError(
            f"{option('encoding', encoding)} does not fit: the text is in an older code page."
            " Name that one, such as cp1250. Unicode is recognised without the option"
        )
    return Decoded(read.unicode_markup or "", legacy)


def unicode_text(data: bytes) -> str:
    """For files that we write back, where a wrong guess at the code page would spoil them."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TrackerError(
            f"line {line}: this is not UTF-8 text. Save the file as UTF-8"
        ) from error
    return text if "\n" in text else text.replace("\r", "\n")  # the old Mac line end


def code_page(encoding: str | None) -> str:
    """Python's name for a code page given as 1250, cp1250, windows-1250 or latin2."""
    try:
        name = codecs.lookup((encoding or DEFAULT_ENCODING).strip()).name
        b"\xe9".decode(name, "replace")  # refuses codecs that are not for text, such as hex
    except (LookupError, ValueError) as error:
        raise TrackerError(
            f"{option('encoding', encoding)}: there is no such code page."
            " Try cp1250 (Central European Windows), cp852 (its DOS) or cp1252 (Western)"
        ) from error
    return name


def legacy_warning(text: str, encoding: str | None) -> tuple[str, ...]:
    """What to say of a name that needed the code page, unless the user chose that page."""
    if encoding:
        return ()
    return (
        f'"{strip_control_chars(text)}" is not Unicode, and was read as Western European text.'
        " If its letters are wrong, give the code page,"
        f" such as {option('encoding', 'cp1250')} for Hungarian",
    )


def strip_control_chars(text: str) -> str:
    """One line that is safe to print: each control character becomes a space."""
    return _CONTROL_CHARS.sub(" ", text)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
