"""Assembly text that knows its own size."""

from collections.abc import Iterable

from tracker.export.z80.asm_text import comment_text

_INDENT = " " * 8
_COMMENT_COLUMN = 31
_BYTES_A_LINE = 16
_LONGEST_COMMENT = 100


class Listing:
    def __init__(self) -> None:
        self.size = 0
        self._lines: list[str] = []

    def heading(self, text: str) -> None:
        self._lines += ["", f"; {comment_text(text)[:_LONGEST_COMMENT]}".rstrip()]

    def label(self, name: str) -> None:
        self._lines.append(f"{name}:")

    def constant(self, name: str, value: object, comment: str = "") -> None:
        self._add(f"{name}: EQU {value}", comment)

    def bytes(self, values: Iterable[int], comment: str = "") -> None:
        items = [f"${value:02X}" for value in values]
        self.size += len(items)
        for start in range(0, len(items), _BYTES_A_LINE):
            line = ",".join(items[start : start + _BYTES_A_LINE])
            self._add(f"{_INDENT}DB {line}", "" if start else comment)

    def words(self, values: Iterable[object], comment: str = "") -> None:
        items = [str(value) for value in values]
        self.size += 2 * len(items)
        self._add(f"{_INDENT}DW {','.join(items)}", comment)

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines)

    def _add(self, statement: str, comment: str) -> None:
        if comment := comment_text(comment)[:_LONGEST_COMMENT]:
            statement = f"{statement:<{_COMMENT_COLUMN}} ; {comment}"
        self._lines.append(statement)
