from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import tracker
from tracker.cli import options
from tracker.cli.progress import progress_bar
from tracker.engine.controls import Control
from tracker.export import option_values
from tracker.export.options import OPTIONS, export_options
from tracker.system.errors import TrackerError

if TYPE_CHECKING:
    from tracker.export.formats import ExportResult

_Command = TypeVar("_Command", bound=Callable[..., None])


def flags(*names: str) -> Callable[[_Command], _Command]:
    """Give a command these export options, or all of them."""

    def decorate(command: _Command) -> _Command:
        for each in reversed(OPTIONS):
            if each.name in names or not names:
                flag = f"--{each.name.replace('_', '-')}"
                command = click.option(flag, help=f"{each.help}.", **_behaviour(each.value))(
                    command
                )
        return command

    return decorate


def _checked(value: option_values.Value) -> Callable[[str], object]:
    def read(text: str) -> object:
        try:
            return value.read(text)
        except TrackerError as error:
            raise click.BadParameter(str(error)) from error

    return read


def _behaviour(value: option_values.Value) -> dict[str, Any]:
    if not value.metavar:
        return {"is_flag": True}
    if value.choices:
        return {"type": click.Choice(value.choices, case_sensitive=False)}
    paths = {option_values.INPUT: options.FILE, option_values.OUTPUT: options.OUTPUT}
    return {"type": paths.get(value, _checked(value)), "metavar": value.metavar}


@click.command()
@options.song_argument
@click.option("-o", "--output", required=True, type=options.OUTPUT, help="The file to write.")
@options.mix_option
@flags()
@click.option(
    "--control",
    multiple=True,
    metavar="NAME",
    type=_checked(option_values.CONTROLS),
    help=f"Add only this one of the controls: {', '.join(Control)}. Repeat it for more.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def export(song_path: Path, output: Path, mix: str | None, as_json: bool, **given: Any) -> None:
    """Write a song for the TVC, for a game or for a MIDI program.

    \b
    .cas .dsk      a program that loads and plays
    --format tape  the same as a WAV file for the cassette port
    .asm .bin .c   driver and data for your own program; .c comes with a .h
    .mid           one tune: lead on channel 1, bass on 2, drums on 10

    \b
    Example:
      tvctracker export demo:first-light -o light.cas
      tvctracker export demo:first-light -o music.bin --org 0x4000 --symbols music.sym
    """
    import json

    from tracker.export.facts import export_facts
    from tracker.export.formats import format_of

    singly = frozenset().union(*given.pop("control"))
    given["controls"] = given["controls"] or singly
    chosen = export_options(**given)
    song = options.open_song(song_path, chosen.tune)
    for path in filter(None, (output, chosen.symbols)):
        options.refuse_to_overwrite_input(song_path, path)
    with progress_bar("Exporting") as progress:
        result = tracker.export_song(song, output, mix=mix, progress=progress, **given)
    if as_json:
        click.echo(json.dumps(export_facts(result, format_of(output, chosen), chosen), indent=2))
    else:
        _describe(result, chosen.memory)
    options.print_warnings(result.warnings)


def _describe(result: "ExportResult", memory: int) -> None:
    from tracker.cli.report import print_basic_memory, print_files, print_report

    print_files(result.files, result.name)
    for path in result.removed:
        click.echo(f"Removed {options.shown(path)}, a tune of an earlier export")
    if result.free is not None:
        click.echo(f"It leaves {result.free:,} bytes free on a {memory}K machine")
    if result.basic:
        print_basic_memory(result.basic)
    for note in result.notes:
        click.echo(note)
    if result.built and result.ceiling:
        print_report(result.song, result.built, result.cost, result.ceiling)
