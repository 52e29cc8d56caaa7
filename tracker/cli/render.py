from pathlib import Path
from typing import Any

import click

import tracker
from tracker.cli import options
from tracker.cli.progress import progress_bar
from tracker.system.text import strip_control_chars


@click.command()
@options.song_argument
@click.option("-o", "--output", required=True, type=options.OUTPUT, help="The file to write.")
@options.tune_option
@options.mix_option
@click.option("--passes", type=click.IntRange(1, 100), help="One pass, then laps of the loop.")
@click.option("--seconds", type=options.time, help="A length instead, like 20 or 1:30.")
@click.option("--fade", type=options.time, help="Play on for this long, fading out.")
@click.option("--track", type=click.Choice(["lead", "bass"]), help="Only this track.")
@click.option(
    "--rate", type=click.IntRange(8_000, 192_000), default=48_000, help="Samples a second."
)
def render(song_path: Path, output: Path, tune: int | None, **same_names: Any) -> None:
    """Write a tune as mono audio: one pass at 48 kHz, unless told otherwise.

    The name's ending chooses the format: .wav, .ogg, .mp3 or .flac. All but MP3 carry the
    tune's loop point, unless it is cut by --seconds or fades out.

    \b
    Example:
      tvctracker render demo:first-light -o first-light.wav --seconds 20
      tvctracker render demo:game-set --tune 1 --passes 2 --fade 8 -o level.mp3
    """
    from tracker.engine.timing import clock_text

    if same_names["passes"] and same_names["seconds"]:
        raise click.UsageError("give --passes or --seconds, not both")
    song = options.open_song(song_path, tune)
    options.refuse_to_overwrite_input(song_path, output)
    with progress_bar("Rendering") as progress:
        done = tracker.render_song(song, output, tune=tune or 0, progress=progress, **same_names)
    which = f", tune {tune or 0} {strip_control_chars(song.tunes[tune or 0].name)}" * (
        len(song.tunes) > 1
    )
    click.echo(f"Wrote {options.shown(output)}: {clock_text(done.seconds)}{which}")
    options.print_warnings(done.warnings)
