"""Writes the option tables of docs/reference/commands.md: python -m tests.option_tables"""

import re
from pathlib import Path

import click

from tracker.cli import commands

PAGE = Path(__file__).parents[1] / "docs" / "reference" / "commands.md"


def table(command):
    context = click.Context(command)
    lines = ["| Option | Does |", "|---|---|"]
    for option in command.params:
        if isinstance(option, click.Option):
            flags, text = option.get_help_record(context)
            flags = flags.replace("|", r"\|")
            lines.append(f"| `{flags}` | {' '.join(text.split()).rstrip('.')} |")
    return "\n".join(lines) + "\n"


def with_fresh_tables(page):
    """Each command has a section of its name, and that section's first table is its options."""
    for name, command in commands.commands.items():
        section = re.search(rf"(?m)^## {name}\n(?:(?!## ).*\n)*?((?:\|.*\n)+)", page)
        assert section, f"add a section with a table for {name}"
        page = page[: section.start(1)] + table(command) + page[section.end(1) :]
    return page


if __name__ == "__main__":
    PAGE.write_text(with_fresh_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
