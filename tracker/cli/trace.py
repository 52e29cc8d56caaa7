import sys
from pathlib import Path

import click

from tracker.cli import arguments
from tracker.system.option_kinds import COUNT


@click.command()
@arguments.song_argument
@click.option("--frames", type=arguments.Value(COUNT), help="How many; one pass by default.")
@arguments.tune_option
@arguments.mix_option
@click.option("--voices", is_flag=True, help="Show lead and bass apart, as duo and dac play them.")
def trace(
    song_path: Path, frames: int | None, tune: int | None, mix: str | None, voices: bool
) -> None:
    """Print the pitch and volume of every frame as CSV.

    A pitch is the 12-bit port value, and 0 on a silent frame. Without --voices this is what
    TvcFrame plays, which for a duo or dac tune is its smart mix.

    \b
    Example:
      tvctracker trace demo:first-light --frames 8
    """
    from tracker.engine.mixing import MODES
    from tracker.engine.sequencer import Sequencer
    from tracker.engine.timing import tune_frames

    song = arguments.open_song(song_path, tune, mix)
    chosen = song.tunes[tune or 0]
    mode = MODES[chosen.mix]
    if voices:  # every mode with a stage picks the same two voices
        mixing = next(each.mix for each in (mode, *MODES.values()) if each.stage)
    else:
        mixing = mode.one_voice
        if mode.stage:
            hint = f"This is the {mode.mix} tune on one voice; add --voices to see both."
            click.echo(hint, err=True)
    sequencer = Sequencer(song, tune or 0, mixing)
    print("frame,lead_pitch,lead_volume,bass_pitch,bass_volume" if voices else "frame,pitch,volume")
    for number in range(tune_frames(song, chosen) if frames is None else frames):
        columns = "".join(f",{voice.pitch},{voice.volume}" for voice in sequencer.frame())
        sys.stdout.write(f"{number}{columns}\n")
