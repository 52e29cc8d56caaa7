from pathlib import Path

import click

from tracker.cli import options
from tracker.cli.progress import progress_bar


@click.command()
@options.song_argument
@click.option("-o", "--output", required=True, type=options.FILE, help="The WAV file to write.")
@options.tune_option
@options.mix_option
@click.option("--passes", type=click.IntRange(1, 100), help="One pass, then laps of the loop.")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="A length instead.")
@click.option("--track", type=click.Choice(["lead", "bass"]), help="Only this track.")
@click.option(
    "--rate", type=click.IntRange(8_000, 192_000), default=48_000, help="Samples a second."
)
def render(
    song_path: Path,
    output: Path,
    tune: int | None,
    mix: str | None,
    passes: int | None,
    seconds: float | None,
    track: str | None,
    rate: int,
) -> None:
    """Write a tune as 16-bit mono WAV: one pass at 48 kHz, unless told otherwise.

    \b
    Example:
      tvctracker render demo:first-light -o first-light.wav --seconds 20
    """
    from tracker.engine.machine import FRAME_HZ
    from tracker.engine.render import write_wav
    from tracker.engine.timing import clock_text

    if passes and seconds:
        raise click.UsageError("give --passes or --seconds, not both")
    song = options.open_song(song_path, tune, mix)
    options.refuse_to_overwrite_input(song_path, output)
    with progress_bar("Rendering") as progress:
        frames = write_wav(song, output, tune or 0, passes or 1, seconds, track, rate, progress)
    click.echo(f"Wrote {click.format_filename(output)}: {clock_text(frames / FRAME_HZ)}")
