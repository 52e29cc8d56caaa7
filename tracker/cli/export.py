from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tracker
from tracker.cli import arguments
from tracker.cli.progress_bar import progress_bar
from tracker.engine.controls import Control
from tracker.export.export_options import CONTROLS, OPTIONS, export_options

if TYPE_CHECKING:
    from tracker.export.formats import ExportResult


@click.command()
@arguments.song_argument
@click.option("-o", "--output", required=True, type=arguments.OUTPUT, help="The file to write.")
@arguments.mix_option
@arguments.flags(OPTIONS)
@click.option(
    "--control",
    multiple=True,
    metavar="NAME",
    type=arguments.Value(CONTROLS),
    help=f"Add only this one of the controls: {', '.join(Control)}. Repeat it for more.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def export(song_path: Path, output: Path, mix: str | None, as_json: bool, **given: Any) -> None:
    """Write a song for the TVC, for a game or for a MIDI program.

    \b
    .cas .dsk      a program that loads and plays
    --format tape  the same as a WAV file for the cassette port
    .asm .bin .c   driver and data for your own program; .c comes with a .h
    .mid           one tune: lead, bass, voice3 and voice4 on channels 1 to 4, drums on 10

    \b
    Example:
      tvctracker export demo:first-light -o light.cas
      tvctracker export demo:first-light -o music.bin --org 0x4000 --symbols music.sym
    """
    import json

    from tracker.export.facts import export_facts
    from tracker.export.option_rules import format_of

    chosen = export_options(**given)
    song = arguments.open_song(song_path, chosen.tune)
    for path in filter(None, (output, chosen.symbols)):
        arguments.refuse_to_overwrite_input(song_path, path)
    with progress_bar("Exporting") as progress:
        result = tracker.export_song(song, output, mix=mix, progress=progress, **given)
    if as_json:
        click.echo(json.dumps(export_facts(result, format_of(output, chosen), chosen), indent=2))
    else:
        _describe(result, chosen.memory)
    arguments.print_warnings(result.warnings)


def _describe(result: "ExportResult", memory: int) -> None:
    from tracker.cli.report import print_basic_memory, print_files, print_report

    print_files(result.files, result.name)
    for path in result.removed:
        click.echo(f"Removed {arguments.shown(path)}, a tune of an earlier export")
    if result.free is not None:
        click.echo(f"It leaves {result.free:,} bytes free on a {memory}K machine")
    if result.basic:
        print_basic_memory(result.basic)
    for note in result.notes:
        click.echo(note)
    if result.built and result.ceiling:
        print_report(result.song, result.built, result.cost, result.ceiling)
