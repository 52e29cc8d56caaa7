from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli import options
from tracker.cli.progress import progress_bar
from tracker.errors import located

if TYPE_CHECKING:
    from tracker.export.build import Build
    from tracker.export.z80.proof import Cost
    from tracker.song.model import Song


@click.command()
@options.song_argument
@click.option("--json", "as_json", is_flag=True, help="Print JSON for programs to read.")
@click.option("--no-verify", is_flag=True, help="Skip the Z80 run, and with it the T-states.")
@options.mix_option
def info(song_path: Path, as_json: bool, no_verify: bool, mix: str | None) -> None:
    """Show a song's length, exported size, CPU cost and warnings.

    \b
    Example:
      tvctracker info demo:first-light --json
    """
    import json

    from tracker.engine.advice import warnings
    from tracker.export.build import build
    from tracker.export.z80.proof import prove

    song = options.open_song(song_path, mix=mix)
    with located(song_path), progress_bar("Running the export on a Z80") as progress:
        built = build(song)
        cost = None if no_verify else prove(song, built, progress)
    found = warnings(song)
    if song.budget is not None and built.sizes.total > song.budget:
        found.append(f"the export is {built.sizes.total - song.budget:,} bytes over its budget")
    if as_json:
        click.echo(json.dumps(_facts(song, built, cost) | {"warnings": found}, indent=2))
        return
    _describe(song, built, cost)
    for warning in found:
        click.echo(f"Warning: {warning}")


def _facts(song: "Song", built: "Build", cost: "Cost | None") -> dict[str, object]:
    from tracker.engine.machine import FRAME_HZ
    from tracker.engine.timing import loop_rows, tune_frames

    sizes = built.sizes
    return {
        "title": song.title,
        "author": song.author,
        "tunes": [
            {
                "name": tune.name,
                "rows": song.tune_rows(tune),
                "frames": (frames := tune_frames(song, tune)),
                "seconds": round(frames / FRAME_HZ, 2),
                "loops": bool(loop_rows(song, tune)),
                "mix": tune.mix,
                "bytes": size,
            }
            for tune, size in zip(song.tunes, sizes.tunes, strict=True)
        ],
        "patterns": len(song.patterns),
        "instruments": len(song.instruments),
        "effects": len(song.effects),
        "features": built.features.names(),
        "bytes": {
            name: getattr(sizes, name)
            for name in ("driver", "data", "total", "ram", "tables", "instruments", "effects")
        }
        | {"tunes": sum(sizes.tunes), "stack": cost and cost.stack, "budget": song.budget},
        "tstates": {name: cost and getattr(cost, name) for name in ("mean", "worst", "effect")},
    }


def _describe(song: "Song", built: "Build", cost: "Cost | None") -> None:
    from tracker.cli.report import one_line, print_report
    from tracker.engine.machine import FRAME_HZ
    from tracker.engine.timing import bpm, clock_text, loop_rows, tune_frames

    for line in filter(None, (song.title, song.author)):
        click.echo(one_line(line))
    click.echo(f"Instruments: {len(song.instruments)}, patterns: {len(song.patterns)}")
    for number, tune in enumerate(song.tunes):
        length = clock_text(tune_frames(song, tune) / FRAME_HZ)
        click.echo(
            f"Tune {number}: {one_line(tune.name)}: {length},"
            f" {song.tune_rows(tune):,} rows, {bpm(tune.speed, tune.beat):.0f} BPM, {tune.mix},"
            f" {'loops' if loop_rows(song, tune) else 'ends'}"
        )
    for number, effect in enumerate(song.effects):
        click.echo(f"Effect {number}: {one_line(effect.name)}, priority {effect.priority}")
    print_report(song, built, cost)
