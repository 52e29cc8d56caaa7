"""tvctracker import --list"""

from dataclasses import replace
from pathlib import Path

import click

from tracker.cli import arguments
from tracker.cli.progress_bar import progress_bar
from tracker.engine.timing import clock_text
from tracker.importers.options import ReadOptions
from tracker.importers.readers import Source, open_source
from tracker.importers.report import plain_text, summarise
from tracker.importers.score import Score
from tracker.system.errors import TrackerError, located
from tracker.system.text import strip_control_chars

_PREVIEW_SECONDS = 30  # of each subtune: enough to tell a tune from a jingle or an effect


def print_list(path: Path, reading: ReadOptions) -> None:
    source = open_source(path)
    with located(path):
        names, default = source.subtunes(reading)
        has_table = len(names) > 1 and reading.subtune is None
        if has_table:
            with progress_bar("Reading") as progress:
                previews = []
                for number in range(1, len(names) + 1):
                    previews.append(_preview(source, replace(reading, subtune=number)))
                    progress(number, len(names))
            click.echo(f"Subtune  {'Length':12}  Name" if any(names) else "Subtune  Length")
            for number, (name, (length, why)) in enumerate(zip(names, previews, strict=True), 1):
                remarks = f"{name} {why and f'({why})'}".strip()
                click.echo(strip_control_chars(f"{number:7}  {length:12}  {remarks}").rstrip())
            if previews[default - 1][1]:
                return
            click.echo(f"\nThe parts of subtune {default}, the default:")
            reading = replace(reading, subtune=default)
        with progress_bar("Reading") as progress:
            score = source.read(reading, progress)
    _print_parts(score)
    arguments.print_warnings(f"{path}: {warning}" for warning in score.warnings)


def _preview(source: Source, reading: ReadOptions) -> tuple[str, str]:
    """A subtune's length, and why it cannot be imported if that is so."""
    seconds = reading.seconds or _PREVIEW_SECONDS
    try:
        score = source.read(replace(reading, seconds=seconds))
    except TrackerError as error:
        return "-", str(error)
    if score.duration > seconds - 0.1:
        return f"over {clock_text(seconds)}", ""
    if not score.parts:
        return "-", "no notes"
    length = f"{score.duration:.1f} s" if score.duration < 10 else clock_text(score.duration)
    return length + ", loops" * (score.loop_start is not None), ""


def _print_parts(score: Score) -> None:
    click.echo(f"{plain_text(score.title)}: {score.kind}, {clock_text(score.duration)}")
    for text in score.assumed:
        click.echo(f"Assumed {text}")
    click.echo(f"Part   Notes   Drums  {'Range':16}  Name" if score.parts else "No notes")
    for number, name, notes, drums, span in map(summarise, score.parts):
        click.echo(f"{number:4} {notes:7,} {drums:7,}  {span:16}  {strip_control_chars(name)}")
