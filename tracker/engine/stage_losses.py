"""What the tunes of a song give up in their output stages."""

from typing import NamedTuple

from tracker.engine.mixing import MODES
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import tune_frames
from tracker.song.model import Song


class Losses(NamedTuple):
    warnings: tuple[str, ...]  # of notes that are changed or missing
    notes: tuple[str, ...]  # of a rougher or softer sound


def song_losses(song: Song) -> Losses:
    """Over a pass of each tune, with no effect."""
    warnings, notes = list[str](), list[str]()
    for number, tune in enumerate(song.tunes):
        if stage := MODES[tune.mix].stage:
            sequencer = Sequencer(song, number)
            in_frames = stage.losses(sequencer, tune_frames(song, tune))
            for text, serious in (*sequencer.reduction.losses, *in_frames):
                if serious:
                    warnings.append(f"tune {tune.name!r} in {tune.mix} mixing: {text}")
                else:
                    notes.append(f"Tune {number} in {tune.mix} mixing: {text}")
    return Losses(tuple(warnings), tuple(notes))
