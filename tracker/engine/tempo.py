"""The tempo that a listener would give a tune whose speed changes."""

from tracker.engine.flatten import flatten_track
from tracker.engine.timing import bpm
from tracker.song.edits.tempo import main_speed
from tracker.song.model import Song, Tune


def row_speeds(song: Song, tune: Tune) -> list[float]:
    """The speed of each row of one pass, before swing. The first track's command wins."""
    tracks = [flatten_track(song, track) for track in tune.tracks if track.orders]
    speeds, speed = [], tune.speed
    for row in range(song.tune_rows(tune)):
        speed = next(filter(None, (track.step_at(row).speed for track in tracks)), speed)
        speeds.append(speed)
    return speeds


def prevailing_bpm(song: Song, tune: Tune) -> float:
    return bpm(main_speed(song, tune), tune.beat)
