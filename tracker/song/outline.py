"""What tomllib does not report: the line of each key, and the comments."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tracker.song.model import TRACK_NAMES, Remark

END = "end of table"  # the anchor of comments that nothing follows

# No possessive quantifiers: Debian 12's Python 3.11.2 matches them wrongly.
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*)
      | \"{3}[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"{3,5} | '{3}.*?'{3,5}
      | "[^"\\]*(?:\\.[^"\\]*)*" | '[^']*'
      | [][{}=\n] | [^][{}=\s"'\#]+""",
    re.VERBOSE | re.DOTALL,
)


@dataclass
class TableLines:
    lines: dict[str, int] = field(default_factory=dict)  # by key; "" is the header
    # Where a multi-line string's content starts, by key.
    content_lines: dict[str, int] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)


def outline(text: str) -> defaultdict[tuple[str, int], TableLines]:
    """The tables of valid TOML by table name and number; ("", 0) is the top of the file."""
    outlines: defaultdict[tuple[str, int], TableLines] = defaultdict(TableLines)
    seen: Counter[str] = Counter()
    written = outlines["", 0]
    waiting: list[str] = []  # comments above a statement that has not begun yet
    key: str | None = None
    line, depth = 1, 0
    entries, entry_line = 0, 0  # of the list in hand: how many so far, and where the last one is
    tokens = _TOKEN.finditer(text)
    for match in tokens:
        token = match[0]
        if match["comment"]:
            if key is None:
                waiting.append(token.rstrip())
            elif depth and key in TRACK_NAMES:
                beside = entries > 0 and entry_line == line
                written.remarks.append(Remark(f"{key} {entries - beside}", token.rstrip(), beside))
            else:
                written.remarks.append(Remark(key, token.rstrip(), inline=depth == 0))
        elif token == "\n":
            key = key if depth else None
        elif key is None:
            key, entries = token.strip("\"'"), 0
            if token == "[":
                while (table := next(tokens)[0]) == "[":
                    depth += 1
                table, key, depth = table.strip("\"'"), "", depth + 1
                written = outlines[table, seen[table]]
                seen[table] += 1
            written.lines.setdefault(key, line)
            written.remarks += [Remark(key, comment, inline=False) for comment in waiting]
            waiting = []
        elif token[:3] in ("'''", '"""'):
            written.content_lines[key] = line + token.startswith(("\n", "\r\n"), 3)
        elif token[0] in "\"'":
            entries, entry_line = entries + 1, line
        else:
            depth += (token in ("[", "{")) - (token in ("]", "}"))
        line += token.count("\n")
    outlines["", 0].remarks += [Remark(END, comment, inline=False) for comment in waiting]
    return outlines
