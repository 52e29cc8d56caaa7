from pathlib import Path
from typing import Any

import click

from tracker.cli import arguments
from tracker.export.export_options import OPTIONS, Format, export_options
from tracker.system.option_kinds import choice


@click.command()
@click.argument("program", type=arguments.FILE)
@click.argument("files", nargs=-1, type=arguments.FILE)
@click.option("-o", "--output", required=True, type=arguments.OUTPUT, help="The file to write.")
@click.option(
    "--format",
    type=arguments.Value(choice(*(kind for kind in Format if kind.runnable))),
    help="If the file's ending does not say it.",
)
@arguments.flags(OPTIONS, "machine", "rom", "disk", "name")
def wrap(program: Path, files: tuple[Path, ...], output: Path, **given: Any) -> None:
    """Put your own program on a .cas, a disk or a tape (.wav).

    PROGRAM is a finished .cas, a BASIC listing (.bas), a binary for 1A03h, or one for 19EFh that
    begins with its own BASIC line. FILES follow it on the disk or tape, for it to load by name.

    \b
    Example:
      tvctracker wrap game.bin -o game.cas
      tvctracker wrap game.cas -o game.wav
      tvctracker wrap game.bin music-0.bin music-1.bin -o game.dsk
    """
    from tracker.cli.report import print_files
    from tracker.export import wrapping

    for path in (program, *files):
        arguments.refuse_to_overwrite_input(path, output)
    size, name, warnings = wrapping.wrap(program, files, output, export_options(**given))
    print_files({output: size}, name)
    arguments.print_warnings(warnings)
