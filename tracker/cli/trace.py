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
@click.option("--voices", is_flag=True, help="Show each track apart, as dac mixing plays them.")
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
    from tracker.engine.mixer import MAIN_VOICES
    from tracker.engine.mixing import MODES
    from tracker.engine.sequencer import Sequencer
    from tracker.engine.timing import tune_frames
    from tracker.song.model import TRACK_NAMES

    song = arguments.open_song(song_path, tune, mix)
    chosen = song.tunes[tune or 0]
    mode = MODES[chosen.mix]
    if voices:
        mixing = max(MODES.values(), key=lambda each: len(each.tracks)).mix
        shown = [n for n, track in enumerate(chosen.tracks) if track.orders or n in MAIN_VOICES]
        prefixes = [f"{TRACK_NAMES[number]}_" for number in shown]
    else:
        mixing, shown, prefixes = mode.one_voice, [0], [""]
        if mode.stage:
            hint = f"This is the {mode.mix} tune on one voice; add --voices to see each track."
            click.echo(hint, err=True)
    sequencer = Sequencer(song, tune or 0, mixing)
    print("frame" + "".join(f",{prefix}pitch,{prefix}volume" for prefix in prefixes))
    for number in range(tune_frames(song, chosen) if frames is None else frames):
        frame = sequencer.frame()
        columns = "".join(f",{frame[it].pitch},{frame[it].volume}" for it in shown)
        sys.stdout.write(f"{number}{columns}\n")
