"""TOML as people type it: backslashes in comments, and the causes of its usual errors."""

import re
import tomllib
from typing import Any

from tracker.song.rows import ROW_COMMENT
from tracker.system.errors import TrackerError

_ROWS = re.compile(r'^[ \t]*rows[ \t]*=[ \t]*"""[ \t]*\r?\n.*?"""', re.MULTILINE | re.DOTALL)
_BACKSLASH = re.compile(r'\\(u[0-9A-Fa-f]{4}|[\\"])?')
# What to look for, outside quotes and comments, on the line that TOML refuses.
_CAUSES = {
    r"[\u2018-\u201e\u00ab\u00bb]": 'it has curly quotes; type straight ones (") instead',
    r"=\s*[0-9]+,[0-9]": "it has a decimal comma; write a point, as in 6.5",
    r"[\u00a0\u2000-\u200b\u202f\u3000]": "it has a no-break or other special space; retype it",
    r"[\u2010-\u2015\u2212]": "it has a typographic dash; type a plain minus (-) instead",
    r"^\s*\w+\s*:": "a key is followed by '=', not ':'",
    r"^\s*(;|//)": "outside the rows, a comment starts with '#'",
    r"=\s*(?!true|false)[^\W\d]|=\s*[0-9]+ +[0-9|]": 'text must be in quotes ("like this")',
}


def with_plain_backslashes(text: str) -> str:
    """In a row's comment a backslash is itself. TOML would join the next row to the comment."""

    def comment(match: re.Match[str]) -> str:
        return _BACKSLASH.sub(lambda escape: escape[0] if escape[1] else "\\\\", match[0])

    return _ROWS.sub(lambda rows: ROW_COMMENT.sub(comment, rows[0]), text) if "\\" in text else text


def parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise TrackerError(
            _cause(text, error) or f"not a valid song file (TOML): {error}"
        ) from error


def _cause(text: str, error: Exception) -> str | None:
    if not (place := re.search(r"at line ([0-9]+)", str(error))):
        return None
    line = text.split("\n")[int(place[1]) - 1]
    if "\\" in line and re.search(r"Unescaped|hex value|Escaped", str(error)):
        return f"line {place[1]}: a backslash in quotes must be doubled (\\\\)"
    bare = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", '""', line)
    causes = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, bare))
    return next((f"line {place[1]}: {cause}" for cause in causes), None)
