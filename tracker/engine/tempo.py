"""The tempo that a listener would give a tune whose speed changes."""

from tracker.engine.timing import bpm
from tracker.song.edits.tempo import main_speed
from tracker.song.model import Song, Tune


def prevailing_bpm(song: Song, tune: Tune) -> float:
    return bpm(main_speed(song, tune), tune.beat)
