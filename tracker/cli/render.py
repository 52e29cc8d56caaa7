from pathlib import Path
from typing import Any

import click

import tracker
from tracker.cli import arguments
from tracker.cli.progress_bar import progress_bar
from tracker.engine.render_options import OPTIONS, render_options
from tracker.system.text import strip_control_chars


@click.command()
@arguments.song_argument
@click.option("-o", "--output", required=True, type=arguments.OUTPUT, help="The file to write.")
@arguments.mix_option
@arguments.flags(OPTIONS)
def render(song_path: Path, output: Path, mix: str | None, **given: Any) -> None:
    """Write a tune as mono audio: one pass at 48 kHz, unless told otherwise.

    The name's ending chooses the format: .wav, .ogg, .mp3 or .flac. All but MP3 carry the
    tune's loop point, unless it is cut by --seconds or fades out.

    \b
    Example:
      tvctracker render demo:first-light -o first-light.wav --seconds 20
      tvctracker render demo:game-set --tune 1 --passes 2 --fade 8 -o level.mp3
    """
    from tracker.engine.timing import clock_text

    with arguments.usage_errors():
        tune = render_options(**given).tune
    song = arguments.open_song(song_path, tune)
    arguments.refuse_to_overwrite_input(song_path, output)
    with progress_bar("Rendering") as progress:
        done = tracker.render_song(song, output, mix=mix, progress=progress, **given)
    which = f", tune {tune} {strip_control_chars(song.tunes[tune].name)}" * (len(song.tunes) > 1)
    click.echo(f"Wrote {arguments.shown(output)}: {clock_text(done.seconds)}{which}")
    arguments.print_warnings(done.warnings)
