"""tvctracker import"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tracker
from tracker.cli import arguments
from tracker.cli.progress_bar import progress_bar
from tracker.fitting.aspects import ASPECTS, Aspect
from tracker.importers.options import OPTIONS, split_options
from tracker.system.errors import TrackerError
from tracker.system.option_kinds import COUNT

if TYPE_CHECKING:
    from tracker.api.whole_import import ImportReport


@click.command("import")
@click.argument("source", metavar="IN", type=arguments.FILE)
@click.option("-o", "--output", metavar="SONG", type=arguments.OUTPUT, help="The song to write.")
@click.option(
    "--into",
    metavar="SONG",
    type=arguments.FILE,
    help="Add it to this song as one more tune. With -o, the result goes there instead.",
)
@click.option(
    "--list", "list_parts", is_flag=True, help="Show the subtunes and parts; write nothing."
)
@click.option(
    "--subtunes", metavar="LIST", help="Import several as a game's set: all, or like 1,3-5."
)
@click.option(
    "--max-bytes",
    type=arguments.Value(COUNT),
    help="Simplify the tune until the song's export, driver included, takes at most N.",
)
@click.option(
    "--keep",
    type=arguments.Value(ASPECTS),
    help=f"What --max-bytes must not change: {ASPECTS.expected}.",
)
@arguments.flags(OPTIONS)
@click.option("--force", is_flag=True, help="Replace SONG if it exists.")
def import_command(
    source: Path,
    output: Path | None,
    into: Path | None,
    list_parts: bool,
    subtunes: str | None,
    max_bytes: int | None,
    keep: frozenset[Aspect] | None,
    force: bool,
    **choices: Any,
) -> None:
    """Arrange a MIDI, MOD, XM, S3M, IT, .sid, VGM, YM or AY file, or a SID dump, as a song.

    A part is a MIDI channel or track, a chip's voice or a module's channel; --list numbers them.

    \b
    Example:
      tvctracker import tune.mid --list
      tvctracker import tune.mid -o tune.tvcsong --lead 1 --bass 2
      tvctracker import boss.mid --into tune.tvcsong --max-bytes 4000
      tvctracker import game.ay -o game.tvcsong --subtunes 1,3-5
    """
    target = output or into
    if target is None and not list_parts:
        raise click.UsageError(
            "Name the song to write with -o or --into, or see the parts with --list."
        )
    with arguments.usage_errors():
        reading, _ = split_options(choices)
    if list_parts or target is None:
        from tracker.cli.import_list import print_list

        print_list(source, reading)
        return

    from tracker.song.demos import refuse_demo
    from tracker.song.file import check_name, save
    from tracker.system.outputs import file_lock

    in_place = into is not None and os.path.realpath(into) == os.path.realpath(target)
    arguments.refuse_to_overwrite_input(source, target)
    refuse_demo(target)
    check_name(target)
    _refuse_to_replace(target, force or in_place)
    reports: list[ImportReport] = []
    with file_lock(target, wanted=in_place):
        with progress_bar("Importing") as progress:
            song = tracker.import_song(
                source,
                into=into and arguments.open_song(into),
                max_bytes=max_bytes,
                keep=keep or (),
                subtunes=subtunes,
                on_report=reports.append,
                progress=progress,
                **choices,
            )
        _refuse_to_replace(target, force or in_place)  # again, since importing can take a while
        backups = save(song, target, keep_edited=True)
    warnings = [f"{source}: {text}" for report in reports for text in report.warnings]
    arguments.print_warnings([*warnings, *backups])
    click.echo("\n\n".join("\n".join(report.lines()) for report in reports))
    click.echo(f"Wrote {arguments.shown(target)}")


def _refuse_to_replace(output: Path, force: bool) -> None:
    from tracker.system.files import is_stream

    if output.exists() and not force and not is_stream(output):
        raise TrackerError(f"{output}: it exists already; add --force to replace it")
