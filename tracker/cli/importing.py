"""tvctracker import"""

import re
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tracker.cli.options import FILE, refuse_to_overwrite_input
from tracker.cli.progress import progress_bar
from tracker.errors import TrackerError, located
from tracker.importers.options import MAX_ROWS_A_BEAT, ImportOptions
from tracker.song.limits import MAX_SPEED, MAX_TRANSPOSE, MIN_SPEED

if TYPE_CHECKING:
    from tracker.importers.score import Score


def _time(text: str) -> float:
    match = re.fullmatch(r"(?:([0-9]{1,6}):)?([0-9]{1,9}(?:[.,][0-9]*)?)", text.strip())
    if not match:
        raise click.BadParameter(f"{text!r} is not a time; write seconds, like 90.5, or 1:30")
    return 60 * int(match[1] or 0) + float(match[2].replace(",", "."))


@click.command("import")
@click.argument("source", metavar="IN", type=FILE)
@click.option("-o", "--output", metavar="SONG", type=FILE, help="The song to write.")
@click.option("--list", "list_parts", is_flag=True, help="Show the parts and write nothing.")
@click.option("--lead", type=click.IntRange(1), metavar="N", help="The part for the lead.")
@click.option("--bass", type=click.IntRange(1), metavar="N", help="The part for the bass.")
@click.option("--fill/--no-fill", default=True, help="Put drums and other voices in the gaps.")
@click.option("--loop/--no-loop", default=True, help="Loop the song, or let it end.")
@click.option("--grid", type=click.IntRange(1, MAX_ROWS_A_BEAT), metavar="N", help="Rows a beat.")
@click.option(
    "--speed",
    type=click.FloatRange(MIN_SPEED, MAX_SPEED),
    metavar="FRAMES",
    help="Rows of this fixed length, whatever the beat.",
)
@click.option(
    "--transpose",
    type=click.IntRange(-MAX_TRANSPOSE, MAX_TRANSPOSE),
    default=0,
    metavar="N",
    help="Semitones up or down.",
)
@click.option(
    "--bass-octave",
    type=click.IntRange(-4, 4),
    default=0,
    metavar="N",
    help="Octaves up or down for the bass alone.",
)
@click.option("--start", type=_time, metavar="TIME", help="Begin here: seconds, or M:SS.")
@click.option("--end", type=_time, metavar="TIME", help="Stop here.")
@click.option("--subtune", type=click.IntRange(1), metavar="N", help="Which tune of a .sid or MOD.")
@click.option("--seconds", type=_time, metavar="TIME", help="Read no more than this much.")
@click.option(
    "--rate",
    type=click.FloatRange(1, 2000),
    metavar="HZ",
    help="Calls of the play routine a second, for siddump text.",
)
@click.option("--ntsc", is_flag=True, help="The dump is of an NTSC tune.")
@click.option("--force", is_flag=True, help="Replace SONG if it exists.")
def import_command(
    source: Path,
    output: Path | None,
    list_parts: bool,
    subtune: int | None,
    seconds: float | None,
    rate: float | None,
    ntsc: bool,
    force: bool,
    **choices: Any,
) -> None:
    """Arrange a MIDI, .sid or MOD file, or SID2MIDI or siddump text, as a song.

    A part is a MIDI channel, a SID voice or a MOD channel, counted from 1.

    \b
    Example:
      tvctracker import tune.mid --list
      tvctracker import tune.mid -o tune.tvcsong --lead 1 --bass 2
    """
    if output is None and not list_parts:
        raise click.UsageError("Name the song to write with -o, or see the parts with --list.")
    if choices["grid"] and choices["speed"]:
        raise click.UsageError("Give --grid or --speed, not both.")
    if any(isnan(value or 0) for value in (rate, choices["speed"])):  # NaN is in every range
        raise click.UsageError("--rate and --speed must be numbers.")
    if seconds == 0:
        raise click.UsageError("--seconds must be more than 0.")
    if output and not list_parts:
        refuse_to_overwrite_input(source, output)
        _refuse_to_replace(output, force)

    from tracker.importers.pipeline import arrange
    from tracker.importers.readers import ReadOptions, read_score
    from tracker.song.file import save

    with progress_bar("Reading") as progress:
        score = read_score(source, ReadOptions(subtune, seconds, rate, ntsc), progress)
    if list_parts or output is None:
        _print_parts(score)
        _print_warnings(source, score.warnings)
        return
    with located(source), progress_bar("Arranging") as progress:
        song, report = arrange(score, ImportOptions(**choices), progress)
    _refuse_to_replace(output, force)  # again, since reading can take a while
    save(song, output)
    _print_warnings(source, report.warnings)
    click.echo("\n".join([*report.lines(), f"Wrote {click.format_filename(output)}"]))


def _refuse_to_replace(output: Path, force: bool) -> None:
    if output.exists() and not force:
        raise TrackerError(f"{output}: it exists already; add --force to replace it")


def _print_parts(score: "Score") -> None:
    from tracker.engine.timing import clock_text
    from tracker.importers.report import plain_text, summarise

    click.echo(f"{plain_text(score.title)}: {score.kind}, {clock_text(score.duration)}")
    click.echo(f"Part   Notes   Drums  {'Range':16}  Name" if score.parts else "No notes")
    for number, name, notes, drums, span in map(summarise, score.parts):
        click.echo(f"{number:4} {notes:7,} {drums:7,}  {span:16}  {name}")


def _print_warnings(source: Path, warnings: tuple[str, ...]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {click.format_filename(source)}: {warning}", err=True)
