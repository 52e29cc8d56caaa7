"""Arguments that several commands share."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tracker.system.errors import TrackerError
from tracker.system.text import strip_control_chars

if TYPE_CHECKING:
    from tracker.song.model import Song

# Not checked by click: a file that cannot be read is bad input (status 1), not a wrong call.
FILE = click.Path(path_type=Path, readable=False)


class _Output(click.Path):
    """When the file is standard output, the command's report moves to standard error."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from tracker.system.files import descriptor_of

        if ctx and descriptor_of(Path(value)) == 1:
            ctx.with_resource(redirect_stdout(sys.stderr))
        return super().convert(value, param, ctx)


OUTPUT = _Output(path_type=Path, readable=False)


def time(text: str) -> float:
    """An option's type: a length, written as an import's times are."""
    from tracker.importers.options import OPTIONS

    with suppress(TrackerError, ValueError):
        seconds = OPTIONS["end"].parse(text) if {":", ","} & set(text) else float(text)
        if isinstance(seconds, float) and seconds > 0:
            return seconds
    raise click.BadParameter(f"it must be seconds above 0, like 90.5 or 1:30, not {text!r}")


song_argument = click.argument("song_path", metavar="SONG", type=FILE)
tune_option = click.option(
    "--tune", type=click.IntRange(0), metavar="N", help="Which tune, counted from 0."
)
mix_option = click.option(
    "--mix",
    type=click.Choice(["strict", "smart", "duo", "dac"]),
    help="Mix this way, whatever the song says.",
)


def open_song(path: Path, tune: int | None = None, mix: str | None = None) -> "Song":
    """The song at `path`, or the demo of that name, with --tune checked and --mix applied."""
    from tracker.api.functions import load_song, with_mix
    from tracker.song.notes import spelling_warnings

    song = load_song(path)
    print_warnings(f"{path}: {each}" for each in spelling_warnings(song.file_text))
    if tune is not None and tune >= len(song.tunes):
        raise TrackerError(f"{path}: there is no tune {tune}; it has 0 to {len(song.tunes) - 1}")
    return with_mix(song, mix)


def refuse_to_overwrite_input(source: Path, output: Path) -> None:
    if source.exists() and output.exists() and source.samefile(output):
        raise TrackerError(f"{output}: this is the input file; choose another output")


def shown(path: Path) -> str:
    return strip_control_chars(click.format_filename(path))


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {strip_control_chars(warning)}", err=True)
