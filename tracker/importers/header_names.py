"""Titles and names in the fixed fields of a binary header."""

from collections.abc import Iterable

from tracker.system.text import decoded, legacy_warning


def header_names(
    fields: Iterable[bytes], encoding: str | None
) -> tuple[list[str], tuple[str, ...]]:
    """The text of each field, and a warning for the first that needed the code page."""
    names = [decoded(field.partition(b"\0")[0], encoding) for field in fields]
    doubtful = next((name.text.strip() for name in names if name.legacy), None)
    warnings = legacy_warning(doubtful, encoding) if doubtful else ()
    return [name.text.strip() for name in names], warnings
