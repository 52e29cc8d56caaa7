"""Making a song's export fit a budget: the least audible means first, a person's edits last."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixer import FURTHER_VOICES, ChannelId
from tracker.engine.timing import clock_text, loop_rows, row_frames, tune_frames
from tracker.export.build import measure
from tracker.fitting import repeats, thinning, volumes
from tracker.fitting.rewriting import sparing
from tracker.fitting.shortening import phrase_ends, shortened
from tracker.fitting.timing import round_to_rows
from tracker.song.annotations import losses
from tracker.song.bars import bar_at, bar_lines
from tracker.song.edits import instruments
from tracker.song.model import Song
from tracker.song.unedited import (
    TrackBar,
    edited_bars,
    has_annotations,
    is_unedited,
    marked_unedited,
)
from tracker.song.unroll import (
    flat_tracks,
)
from tracker.song.validation import validate
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress
from tracker.system.text import strip_control_chars

_LEAST_SAVING = 4  # bytes; less is not worth a change that can be heard
_MOST_NAMED = 8
_SEARCH_STEPS = 10  # about how many sizes the search for an earlier loop measures


class Change(NamedTuple):
    description: str
    saved: int  # bytes


@dataclass(frozen=True)
class Fitted:
    song: Song
    max_bytes: int
    before: int  # bytes of driver and data
    changes: tuple[Change, ...]
    lost: str  # the names and comments that went

    @property
    def after(self) -> int:
        return self.before - sum(change.saved for change in self.changes)

    def lines(self) -> list[str]:
        if not self.changes:
            return [f"Fit      {self.before:,} bytes, within {self.max_bytes:,} as it is"]
        return [
            f"Fit      {self.before:,} bytes to {self.after:,}, within {self.max_bytes:,}",
            *(f"{-saved:8,} {description}" for description, saved in self.changes),
            *filter(None, [strip_control_chars(self.lost)]),
        ]


class _Means(NamedTuple):
    description: str
    apply: Callable[[Song, Sequence[int]], Song]


class _Stage(NamedTuple):
    description: str
    song: Song


def _means() -> Iterator[_Means]:
    """The least audible first."""
    yield _Means("Rounded note volumes to five levels", volumes.round_volumes)
    merge = volumes.merge_instruments
    yield _Means("Merged instruments with nearly one envelope", partial(merge, tolerance=1))
    yield _Means("Made envelopes move in steps of two", volumes.coarsen_envelopes)
    yield from _thinning()
    yield _Means("Gave each instrument one volume on each track", volumes.level_volumes)
    yield _Means("Merged instruments with similar envelopes", partial(merge, tolerance=2.5))
    yield _Means("Set all notes to full volume", volumes.drop_volumes)
    yield _Means("Rounded note delays and cuts to whole rows", round_to_rows)
    unify = repeats.unify_repeats
    text = "Made repeats identical that differed"
    yield _Means(f"{text} only in note lengths, volumes or timbre", partial(unify, tolerance=0))
    yield _Means("Took out the drum track", partial(thinning.thin_track, track=ChannelId.DRUMS))
    yield _Means(f"{text} in about one note of eight", partial(unify, tolerance=1 / 8))
    yield _Means(f"{text} in about one note of four", partial(unify, tolerance=1 / 4))
    for what, slight in (("hi-hats", True), ("other drums", False)):
        drop = partial(thinning.drop_drums, slight_only=slight)
        yield _Means(f"Took out the {what} in lead and bass", drop)


def _thinning() -> Iterator[_Means]:
    """These leave lead and bass alone, and the drum track its kicks and snares on the beat."""
    further = (*FURTHER_VOICES, ChannelId.DRUMS)
    for tolerance, what in ((1 / 8, "a little"), (1 / 3, "more")):
        unify = partial(repeats.unify_repeats, tolerance=tolerance, tracks=further)
        yield _Means(f"Made repeats in further tracks identical that differed {what}", unify)
    voice3, voice4, drums = (partial(thinning.thin_track, track=track) for track in further)
    yield _Means("Took out the notes between beats in voice4", partial(voice4, off_beat=True))
    yield _Means("Took out the hi-hats between beats", partial(drums, off_beat=True, slight=True))
    yield _Means("Took out voice4", voice4)
    yield _Means("Took out the notes between beats in voice3", partial(voice3, off_beat=True))
    yield _Means("Took out the hi-hats", partial(drums, slight=True))
    yield _Means("Took out voice3", voice3)
    yield _Means("Took out the drums between beats", partial(drums, off_beat=True))


def fit_song(
    song: Song,
    max_bytes: int,
    tune: int | Sequence[int] | None = None,
    progress: Progress | None = None,
) -> Fitted:
    """Change the tunes that are named, or any, until driver and data take at most `max_bytes`."""
    tunes = range(len(song.tunes)) if tune is None else [tune] if isinstance(tune, int) else tune
    means = list(_means())
    sizes: dict[Song, int] = {}

    def size(candidate: Song) -> int:
        if candidate not in sizes:
            sizes[candidate] = measure(candidate).total
            if progress:
                progress(len(sizes), max(len(means) + _SEARCH_STEPS, len(sizes)))
        return sizes[candidate]

    def fits(candidate: Song) -> bool:
        return size(candidate) <= max_bytes

    stages, edited = [_Stage("", song)], {number: edited_bars(song, number) for number in tunes}
    # First with a person's edits spared, and then, if there are any, with nothing spared.
    for spared in [edited, {}] if any(edited.values()) else [edited]:
        for description, apply in means:
            if fits(last := stages[-1].song):
                break
            simpler = sparing(last, apply(last, tunes), spared)
            if size(last) - size(simpler) >= _LEAST_SAVING or fits(simpler):
                stages.append(_Stage(description + _extent(last, simpler, edited), simpler))
        if fits(shortest := stages[-1].song):
            break
        ends = {number: _ends(shortest, number, spared.get(number, ())) for number in tunes}
        for number in filter(ends.get, tunes):
            shortest = shortened(shortest, number, ends[number][0])
        if fits(shortest):
            stages = _with_earlier_loop(stages, ends, fits)
            break
    else:
        smallest = measure(min(sizes, key=size))
        raise TrackerError(
            f"it cannot fit {max_bytes:,} bytes: the smallest that it can be made is"
            f" {smallest.total:,} bytes, of which the driver takes {smallest.driver:,}"
        )
    changes = (
        Change(new.description, size(old.song) - size(new.song)) for old, new in pairwise(stages)
    )
    fitted = validate(_without_orphans(song, stages[-1].song))
    for number in tunes if len(stages) > 1 else ():
        fitted = marked_unedited(
            fitted, number, None if is_unedited(song, number) else edited[number]
        )
    is_own = any(edited.values()) or any(has_annotations(song, number) for number in tunes)
    return Fitted(fitted, max_bytes, size(song), tuple(changes), losses(song, fitted) * is_own)


def _ends(song: Song, tune: int, spared: Sequence[TrackBar]) -> list[int]:
    """The rows at which a tune could stop without losing one of these bars."""
    earliest = max((bar.rows.stop for bar in spared), default=0)
    return [row for row in phrase_ends(song, tune) if row >= earliest]


def _with_earlier_loop(
    stages: list[_Stage], ends: Mapping[int, list[int]], fits: Callable[[Song], bool]
) -> list[_Stage]:
    """Keep as much music as will fit, then give back the means that it turns out not to need."""
    whole, tunes = stages[-1].song, list(ends)
    frames = {tune: row_frames(whole, whole.tunes[tune]) for tune in tunes}
    limits = sorted({frames[tune][row] for tune in tunes for row in ends[tune]}, reverse=True)

    @cache
    def cut(stage: int, limit: int) -> Song:
        """Each tune is at most `limit` frames long, or else one phrase."""
        song = stages[stage].song
        for tune in tunes:
            if ends[tune] and frames[tune][-1] > limit:
                fitting = bisect_right(ends[tune], limit, key=frames[tune].__getitem__)
                song = shortened(song, tune, ends[tune][max(fitting - 1, 0)])
        return song

    stage = len(stages) - 1
    limit = limits[bisect_left(limits[:-1], True, key=lambda it: fits(cut(stage, it)))]
    while stage and fits(cut(stage - 1, limit)):
        stage -= 1
    song = cut(stage, limit)
    cuts = (_describe_cut(whole, song, tune) for tune in tunes)
    return [*stages[: stage + 1], _Stage("; ".join(filter(None, cuts)), song)]


def _describe_cut(whole: Song, song: Song, number: int) -> str:
    old, new = whole.tunes[number], song.tunes[number]
    if song.tune_rows(new) == whole.tune_rows(old):
        return ""
    verb = "Looped" if loop_rows(song, new) else "Ended"
    name = f' "{strip_control_chars(new.name)}"' if len(song.tunes) > 1 else ""
    now, before = (
        clock_text(frames / FRAME_HZ)
        for frames in (tune_frames(song, new), tune_frames(whole, old))
    )
    bar = bar_at(old, song.tune_rows(new) - 1).number
    return f"{verb}{name} earlier, after bar {bar}: {now} of {before}"


def _extent(before: Song, after: Song, edited: Mapping[int, Sequence[TrackBar]]) -> str:
    """How many bars differ, and in an imported tune, which of those that a person has edited."""
    changed, named = 0, []
    for number, bars in edited.items():
        tune, own = before.tunes[number], {(bar.track, bar.rows.start) for bar in bars}
        rows = before.tune_rows(tune)
        pairs = list(zip(flat_tracks(before, number), flat_tracks(after, number), strict=True))
        for start, stop in pairwise([*bar_lines(tune, rows), rows]):
            differing = {
                (track, start)
                for track, (old, new) in enumerate(pairs)
                if old.rows[start:stop] != new.rows[start:stop]
            }
            changed += bool(differing)
            if differing & own and tune.source and tune.source.unedited:
                named.append(str(bar_at(tune, start).number))
    listed = ", ".join(named[:_MOST_NAMED]) + ", ..." * (len(named) > _MOST_NAMED)
    yours = f"; of your edits, bar{'s' * (len(named) > 1)} {listed}" if named else ""
    return f" ({changed:,} bar{'s' * (changed != 1)}{yours})" if changed else ""


def _without_orphans(before: Song, after: Song) -> Song:
    """Remove the instruments that fitting has put out of use."""
    for number in reversed(range(len(after.instruments))):
        if after is before or len(after.instruments) == 1:
            break
        if not instruments.is_used(after, number) and instruments.is_used(before, number):
            after = instruments.remove(after, number, substitute=int(number == 0))
    return after
