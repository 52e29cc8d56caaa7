"""Writes the tables of docs/reference/keys.md from the commands: python -m tests.ui.key_tables"""

from pathlib import Path

from tracker.ui.commands.table import MENUS
from tracker.ui.key_names import key_label
from tracker.ui.piano import LAYOUTS, diagram

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "keys.md"
MARK = "<!-- python -m tests.ui.key_tables writes the rest of this page. -->\n"
RULE = "|---|---|---|"


def with_fresh_tables(page):
    lines = [
        "",
        "## The piano",
        "",
        "The lower row starts at C of the current octave, and the upper",
    ]
    lines[-1] += " row an octave higher."
    for code, layout in LAYOUTS.items():
        rows = [*diagram(layout.upper), *diagram(layout.lower)]
        lines += ["", f"{layout.name}, `{code}`; `{layout.off[0]}` is note off:", ""]
        lines += ["```text", *rows, "```"]
    for menu, groups in MENUS.items():
        lines += ["", f"## {menu} menu", "", "| Command | Keys | Name |", RULE]
        commands = [command for group in groups for command in group.commands]
        motions, keyless = [], []
        for command in commands:
            keys = " ".join(f"`{key_label(key)}`" for key in command.keys)
            if not keys:
                keyless.append(f"`{command.name}`")
            elif command.is_motion:
                motions.append(f"`{command.name}` {keys}")
            else:
                keys = keys.replace("|", r"\|")
                lines.append(f"| {command.title} | {keys} | `{command.name}` |")
        if lines[-1] == RULE:  # a menu with no keys
            del lines[-3:]
        for label, listed in (("Other keys", motions), ("With no key", keyless)):
            if listed:
                lines += ["", f"{label}: {', '.join(listed)}."]
    return page[: page.index(MARK)] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(with_fresh_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
