"""Text from users' files: turning bytes into it, and showing it safely."""

import codecs
import re
from math import inf
from typing import NamedTuple

from tracker.errors import TrackerError, option

DEFAULT_ENCODING = "cp1252"
_UNICODE = ("utf_8", "utf_16")
# Control characters, line separators, overrides of the writing direction, and lone surrogates.
_OBEYED = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Decoded(NamedTuple):
    text: str
    legacy: bool  # the bytes were not Unicode, so the code page decided what they say


def decode(data: bytes, encoding: str | None = None) -> str:
    """UTF-8, UTF-16 with its byte order mark, or else text in the code page `encoding`."""
    return decoded(data, encoding).text


def decoded(data: bytes, encoding: str | None = None) -> Decoded:
    from charset_normalizer import from_bytes

    page = code_page(encoding)
    # No threshold: a short name or a table of figures looks like noise, and is text all the same.
    readings = from_bytes(
        data, cp_isolation=[*_UNICODE, page], threshold=inf, preemptive_behaviour=False
    )
    for reading in readings:
        if not set(reading.could_be_from_charset).isdisjoint(_UNICODE):
            return Decoded(str(reading), legacy=False)
    if page.startswith("utf"):
        raise TrackerError(
            f"{option('encoding', encoding)} does not fit: the text is in an older code page."
            " Name that one, such as cp1250. Unicode is recognised without the option"
        )
    return Decoded(data.decode(page, "replace"), legacy=True)


def unicode_text(data: bytes) -> str:
    """For files that we write back, where a wrong guess at the code page would spoil them."""
    text, legacy = decoded(data)
    if legacy:
        line = data.decode("utf-8", "replace").partition("\ufffd")[0].count("\n") + 1
        raise TrackerError(f"line {line}: this is not UTF-8 text. Save the file as UTF-8")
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
        f'"{inert(text)}" is not Unicode, and was read as Western European text. If its letters'
        f" are wrong, give the code page, such as {option('encoding', 'cp1250')} for Hungarian",
    )


def inert(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return _OBEYED.sub(" ", text)
