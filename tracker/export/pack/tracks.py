"""Which of a tune's tracks need a stream, and what each of those must hold."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.engine.flatten import CUT_STEP, EMPTY_STEP, FlatTrack, Step
from tracker.engine.mixer import FURTHER_VOICES, MAIN_VOICES, TRACKS
from tracker.engine.mixing import MODES
from tracker.engine.reduction import reduce_tune
from tracker.export.pack.counters import Counters
from tracker.song.model import Song, Tune

_NO_STREAM = FlatTrack(())


class TuneTracks(NamedTuple):
    tune: Tune
    written: tuple[FlatTrack, ...]
    played: list[FlatTrack]  # one that the mode does not play has only its speeds and cues
    heard: list[bool]

    @property
    def ends(self) -> bool:
        return all(track.loop is None for track in self.written)

    def streams(self, counters: Counters) -> list[FlatTrack]:
        """For each track. The driver learns from the first that the tune has ended."""
        first, *others = (
            track if heard or _has_commands(track) else _NO_STREAM
            for track, heard in zip(
                counters.marked(self.tune, self.written, self.played), self.heard, strict=True
            )
        )
        return [_lasting(first, max(len(it.steps) for it in others) * self.ends), *others]


def tune_tracks(song: Song, tune: Tune) -> TuneTracks:
    written, played, *_ = reduce_tune(song, tune)
    own = MODES[tune.mix].tracks
    heard = [it in MAIN_VOICES or (it in own and played[it].has_notes) for it in TRACKS]
    # A fill needs its mark only where its own track plays too. Elsewhere a volume does as well.
    marked = any(it in own and written[it].has_notes for it in FURTHER_VOICES)
    tracks = [it if heard[n] else it.only_commands() for n, it in enumerate(played)]
    if not marked:
        tracks = [it.with_steps(_softened) for it in tracks]
    result = TuneTracks(tune, written, tracks, heard)
    if result.ends:
        unheard = [it for n, it in enumerate(written) if not heard[n]]
        tracks[0] = _timed_for(tracks[0], unheard)
    return result


def _has_commands(track: FlatTrack) -> bool:
    return any(step != EMPTY_STEP for step in track.steps)


def _softened(step: Step) -> Step:
    if step.later:
        step = step._replace(later=tuple((at, _softened(part)) for at, part in step.later))
    if step.fill is None or step.volume is None:
        return step
    return step._replace(volume=max(step.volume - step.fill.softening, 0), fill=None)


def _lasting(track: FlatTrack, rows: int) -> FlatTrack:
    if (shortfall := rows - len(track.steps)) <= 0:
        return track
    return FlatTrack((*track.steps, CUT_STEP) + (EMPTY_STEP,) * (shortfall - 1))


def _timed_for(track: FlatTrack, others: Sequence[FlatTrack]) -> FlatTrack:
    """As long as these tracks, and with the rows in which their last release plays out."""
    longest = max(others, key=lambda it: len(it.steps), default=_NO_STREAM)
    steps = list(_lasting(track, len(longest.steps)).steps)
    for row in range(longest.rows, len(longest.steps)):
        steps[row] = steps[row]._replace(tail=longest.steps[row].tail)
    return FlatTrack(tuple(steps))
