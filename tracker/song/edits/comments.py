"""The comments in a song file: keeping them with their rows, and rewording them."""

from collections.abc import Callable
from dataclasses import replace

from tracker.song.model import Remark, Remarks, Song


def renumbered(remarks: Remarks, new_row: Callable[[int], int | None], rows: int) -> Remarks:
    """Follow rows that move. None drops a comment; one whose row is gone goes after the last."""
    kept = []
    for remark in remarks:
        if isinstance(remark.anchor, str):
            kept.append(remark)
        elif (row := new_row(remark.anchor)) is not None:
            kept.append(Remark(min(row, rows), remark.text, remark.inline and row < rows))
    return tuple(kept)


def on_rows(remarks: Remarks) -> Remarks:
    return tuple(remark for remark in remarks if isinstance(remark.anchor, int))


def comment(remarks: Remarks, row: int | None = None) -> str:
    """The comments on a row, or on the table itself, one a line."""
    return "\n".join(remark.text[1:].strip() for remark in remarks if _belongs(remark, row))


def with_comment(remarks: Remarks, text: str, row: int | None = None) -> Remarks:
    """Each line of `text` takes the place in the file of the line that it replaces."""
    old = [remark for remark in remarks if _belongs(remark, row)]
    lines = ["".join(filter(str.isprintable, line)).strip() for line in text.splitlines()]
    fresh = Remark("" if row is None else row, "", inline=row is not None and len(lines) == 1)
    places = old + [fresh] * len(lines)
    new = [
        place._replace(text=f"# {line}".strip()) for place, line in zip(places, lines, strict=False)
    ]
    return (*(remark for remark in remarks if not _belongs(remark, row)), *new)


def without_file_text(song: Song) -> Song:
    """For a change of comments alone, after which a save would otherwise write the old text."""
    return replace(song, file_text="")


def _belongs(remark: Remark, row: int | None) -> bool:
    return isinstance(remark.anchor, str) if row is None else remark.anchor == row
