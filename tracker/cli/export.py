import re
from functools import partial
from pathlib import Path
from typing import Any

import click

from tracker.cli import options
from tracker.cli.progress import progress_bar
from tracker.export.options import ExportOptions, Format, Player

# No decimal starts with 0: "000" is what a shell leaves of an unquoted $4000.
_ADDRESS_FORMS = re.compile(r"(?:\$|0x)([0-9a-f]{1,8})|([0-9a-f]{1,8})h|(0|[1-9][0-9]{0,9})")


def _address(text: str) -> int:
    match = _ADDRESS_FORMS.fullmatch(text.strip().lower())
    if match is None:
        raise click.BadParameter(
            f"{text!r} is not an address; write 0x4000, 4000h, '$4000' or 16384"
        )
    return int(match[3]) if match[3] else int(match[1] or match[2], 16)


_address_option = partial(click.option, type=_address, metavar="ADDRESS")


def _choice(*choices: object) -> "click.Choice[Any]":
    return click.Choice([str(choice) for choice in choices], case_sensitive=False)


@click.command()
@options.song_argument
@click.option("-o", "--output", required=True, type=options.FILE, help="The file to write.")
@click.option("--format", "kind", type=_choice(*Format), help="If the extension does not say it.")
@click.option(
    "--player",
    type=_choice(*Player),
    help="The program around the music: standalone (the default on .cas, tape and disk),"
    " the resident player for BASIC, or the example game.",
)
@options.tune_option
@options.mix_option
@_address_option("--org", help="Where the driver starts, such as 0x4000 or 4000h.")
@_address_option("--data", help="Put the song's data here, in the file NAME-data.")
@_address_option("--ram", help="Put the variables here, not after the last byte.")
@click.option("--symbols", type=options.FILE, help="Also write the labels' values to this file.")
@click.option(
    "--max-bytes",
    type=click.IntRange(0),
    metavar="N",
    help="Fail if driver and data take more. Without it, the song's budget gives a warning.",
)
@click.option("--machine", type=_choice("32k", "64k"), default="64k", help="The default is 64k.")
@click.option("--rom", type=_choice("1.2", "2.2"), default="2.2", help="2.2 leaves less room.")
@click.option("--disk", type=_choice("360k", "720k"), default="720k", help="The default is 720k.")
@click.option("--name", help="The name for LOAD on tape or disk; by default the file's.")
@click.option("--no-verify", is_flag=True, help="Skip running the export on a Z80.")
def export(
    song_path: Path,
    output: Path,
    kind: str | None,
    player: str | None,
    mix: str | None,
    machine: str,
    disk: str,
    no_verify: bool,
    **same_names: Any,
) -> None:
    """Write a song for the TVC, for a game or for a MIDI program.

    \b
    .cas .dsk      a program that loads and plays; --tune is the one it starts with
    --format tape  the same as a WAV file for the cassette port
    .asm .bin      driver and data for your own program; --tune keeps only that one
    .mid           one tune: lead on channel 1, bass on 2, drums on 10

    \b
    Example:
      tvctracker export demo:first-light -o light.cas
      tvctracker export demo:first-light -o music.bin --org 0x4000 --symbols music.sym
    """
    from tracker.cli.report import print_report
    from tracker.export.formats import export_song, output_paths

    chosen = ExportOptions(
        format=Format(kind) if kind else None,
        player=Player(player) if player else None,
        memory=int(machine.removesuffix("k")),
        disk=int(disk.removesuffix("k")),
        verify=not no_verify,
        **same_names,
    )
    song = options.open_song(song_path, chosen.tune, mix)
    for path in output_paths(output, chosen):
        options.refuse_to_overwrite_input(song_path, path)
    with progress_bar("Exporting") as progress:
        result = export_song(song, output, chosen, progress)

    for path, size in result.files.items():
        click.echo(f"Wrote {click.format_filename(path)}: {size:,} bytes")
    if result.name:
        click.echo(f'On the TVC, type LOAD"{result.name}"')
    if result.free is not None:
        click.echo(f"It leaves {result.free:,} bytes free on a {machine.upper()} machine")
    if result.built:
        print_report(result.song, result.built, result.cost)
    for warning in result.warnings:
        click.echo(f"Warning: {warning}", err=True)
