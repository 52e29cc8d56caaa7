"""The steps of fitting, the least audible first."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tracker.engine.mixer import FURTHER_VOICES, TRACKS, ChannelId
from tracker.fitting import sounds, thinning, volumes
from tracker.fitting.aspects import Aspect
from tracker.fitting.repeats import unify_repeats
from tracker.fitting.row_timing import round_to_rows
from tracker.song.model import Song

_Apply = Callable[[Song, Sequence[int]], Song]  # to these tunes


class FitStep(NamedTuple):
    description: str
    apply: _Apply


def fit_steps(keep: Collection[Aspect] = ()) -> list[FitStep]:
    """Those that change nothing of `keep`."""
    kept = [*FURTHER_VOICES] * (Aspect.VOICES in keep) + [ChannelId.DRUMS] * (Aspect.DRUMS in keep)
    steps = _steps([track for track in TRACKS if track not in kept])
    return [
        FitStep(description, apply) for aspect, description, apply in steps if aspect not in keep
    ]


def _steps(tracks: Sequence[ChannelId]) -> Iterator[tuple[Aspect, str, _Apply]]:
    """Bars become repeats only in `tracks`."""
    volume, sound, timing, voices, drums, bends, repeats, _ = tuple(Aspect)
    merge, unify = volumes.merge_instruments, partial(unify_repeats, tracks=tracks)
    further = (*FURTHER_VOICES, ChannelId.DRUMS)
    unify_further = partial(unify, tracks=[track for track in further if track in tracks])
    voice3, voice4, hits = (partial(thinning.thin_track, track=track) for track in further)
    drop = thinning.drop_drums

    yield volume, "Rounded note volumes to five levels", volumes.round_volumes
    yield sound, "Merged instruments with nearly one envelope", partial(merge, tolerance=1)
    yield sound, "Made envelopes move in steps of two", volumes.coarsen_envelopes
    yield sound, "Gave each instrument one pulse width", sounds.steady_pulses
    yield sound, "Replaced rare instruments", sounds.merge_rare_instruments
    yield timing, "Rounded note delays and cuts to whole rows", round_to_rows

    text = "Made repeats in further tracks identical that differed"
    yield repeats, f"{text} a little", partial(unify_further, tolerance=1 / 8)
    yield repeats, f"{text} more", partial(unify_further, tolerance=1 / 3)
    yield voices, "Took out the notes between beats in voice4", partial(voice4, off_beat=True)
    yield drums, "Took out the hi-hats between beats", partial(hits, off_beat=True, slight=True)
    yield voices, "Took out voice4", voice4
    yield voices, "Took out the notes between beats in voice3", partial(voice3, off_beat=True)
    yield drums, "Took out the hi-hats", partial(hits, slight=True)
    yield voices, "Took out voice3", voice3
    yield drums, "Took out the drums between beats", partial(hits, off_beat=True)

    yield sound, "Made every pulse square", partial(sounds.steady_pulses, square=True)
    yield volume, "Gave each instrument one volume on each track", volumes.level_volumes
    yield sound, "Merged instruments with similar envelopes", partial(merge, tolerance=2.5)
    yield volume, "Set all notes to full volume", volumes.drop_volumes
    text = "Made repeats identical that differed"
    yield repeats, f"{text} only in note lengths, volumes or timbre", partial(unify, tolerance=0)
    yield bends, "Took out the vibrato", sounds.drop_vibrato
    yield bends, "Took out the slides", sounds.drop_slides
    yield drums, "Took out the drum track", hits

    yield repeats, f"{text} in about one note of eight", partial(unify, tolerance=1 / 8)
    yield repeats, f"{text} in about one note of four", partial(unify, tolerance=1 / 4)
    yield drums, "Took out the hi-hats in lead and bass", partial(drop, slight_only=True)
    yield drums, "Took out the other drums in lead and bass", partial(drop, slight_only=False)
