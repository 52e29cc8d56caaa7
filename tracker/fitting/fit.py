"""Making a song's export fit a budget: the least audible steps first, a person's edits last."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixer import TRACKS
from tracker.engine.timing import clock_text, loop_rows, row_frames, tune_frames
from tracker.export.build import measure
from tracker.fitting.aspects import Aspect
from tracker.fitting.fitting_steps import fit_steps
from tracker.fitting.rewriting import BarsByTune, in_patterns, with_bars_restored
from tracker.fitting.shortening import phrase_ends, shortened
from tracker.fitting.sizes import DraftSizes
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
from tracker.song.unroll import flat_tracks
from tracker.song.validation import validate
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress
from tracker.system.text import strip_control_chars

_MOST_NAMED = 8
_NEAR_ENOUGH = 0.03  # of the budget: with less to spare, nothing is given back


class Change(NamedTuple):
    description: str
    saved: int  # bytes
    estimated: bool = False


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
            *(f"{'~' * rough + f'{-saved:,}':>8} {text}" for text, saved, rough in self.changes),
            *filter(None, [strip_control_chars(self.lost)]),
        ]


class _Draft(NamedTuple):
    description: str  # of the step that made it from the draft before
    song: Song


def fit_song(
    song: Song,
    max_bytes: int,
    tune: int | Sequence[int] | None = None,
    progress: Progress | None = None,
    keep: Collection[Aspect] = (),
) -> Fitted:
    """Change the tunes that are named, or any, until driver and data take at most `max_bytes`."""
    tunes = range(len(song.tunes)) if tune is None else [tune] if isinstance(tune, int) else tune
    search = _Search(song, max_bytes, tunes, keep, progress)
    if search.fits(song):
        return Fitted(song, max_bytes, search.sizes.exact(song), (), "")
    edited = {number: edited_bars(song, number) for number in tunes}
    locked = {number: _locked_bars(song, number) for number in tunes}
    both = {number: edited[number] + locked[number] for number in tunes}
    if not (any(edited.values()) and search.run(both)) and not search.run(locked):
        smallest = measure(search.sizes.smallest())
        limits = [*sorted(keep), *["the locked bars"] * any(locked.values())]
        raise TrackerError(
            f"it cannot fit {max_bytes:,} bytes{' and keep ' * bool(limits)}{', '.join(limits)}:"
            f" the smallest that it can be made is {smallest.total:,} bytes, of which the driver"
            f" takes {smallest.driver:,}"
        )
    sizes = search.sizes
    changes = tuple(
        Change(
            description + _changed_bars_text(old, new, edited),
            sizes.estimate(old) - sizes.estimate(new),
            estimated=not (sizes.is_measured(old) and sizes.is_measured(new)),
        )
        for (_, old), (description, new) in pairwise(search.drafts)
    )
    fitted = validate(_without_orphans(song, in_patterns(song, search.song, tunes)))
    for number in tunes:
        fitted = marked_unedited(
            fitted, number, None if is_unedited(song, number) else edited[number]
        )
    is_own = any(edited.values()) or any(has_annotations(song, number) for number in tunes)
    return Fitted(fitted, max_bytes, sizes.exact(song), changes, losses(song, fitted) * is_own)


def _locked_bars(song: Song, tune: int) -> list[TrackBar]:
    return [TrackBar(track, range(*it)) for it in song.tunes[tune].locked for track in TRACKS]


class _Search:
    """Drafts of a song, each simpler than the one before, up to the first that fits."""

    def __init__(
        self,
        song: Song,
        max_bytes: int,
        tunes: Sequence[int],
        keep: Collection[Aspect],
        progress: Progress | None,
    ) -> None:
        self.drafts, self.sizes = [_Draft("", song)], DraftSizes(song)
        self._max_bytes, self._tunes, self._keep, self._progress = max_bytes, tunes, keep, progress

    @property
    def song(self) -> Song:
        return self.drafts[-1].song

    def fits(self, song: Song) -> bool:
        return self.sizes.exact(song) <= self._max_bytes

    def run(self, protected: BarsByTune) -> bool:
        """Whether the song can be made to fit with these bars as they are."""
        self._simplify(protected)
        if self.fits(self.song):
            while self.fits(self.drafts[-2].song):  # an estimate was too high
                self.drafts.pop()
            self._narrow_last_step()
            return True
        return Aspect.LENGTH not in self._keep and self._shorten(protected)

    def _simplify(self, protected: BarsByTune) -> None:
        steps = fit_steps(self._keep)
        for done, (description, apply) in enumerate(steps):
            if self._progress:
                self._progress(done, len(steps))
            last = self.song
            simpler = with_bars_restored(last, apply(last, self._tunes), protected)
            if simpler == last:
                continue
            fits = self.sizes.estimate(simpler) <= self._max_bytes and self.fits(simpler)
            if fits or self.sizes.is_worthwhile(last, simpler):
                self.drafts.append(_Draft(description, simpler))
            if fits:
                break

    def _narrow_last_step(self) -> None:
        """Where it saved far more than was needed, the tunes' first phrases are spared it."""
        (_, before), (description, after) = self.drafts[-2:]
        ends = {tune: [0, *phrase_ends(before, tune)] for tune in self._tunes}
        count = max(map(len, ends.values()))

        def spared(phrases: int) -> Song:
            rows = {tune: range(it[len(it) * phrases // count]) for tune, it in ends.items()}
            bars = {tune: [TrackBar(track, it) for track in TRACKS] for tune, it in rows.items()}
            return with_bars_restored(before, after, bars)

        drafts = cache(lambda it: after if not it else before if it == count else spared(it))
        best = self._last_fitting(drafts, count, tries=1 if self.sizes.is_long else 3)
        self.drafts[-1] = _Draft(description, drafts(best))

    def _last_fitting(self, draft: Callable[[int], Song], high: int, tries: int) -> int:
        """Drafts grow about evenly from 0, which fits, to `high`, which does not."""
        low, aim = 0, self._max_bytes * (1 - _NEAR_ENOUGH / 2)
        for _ in range(tries):
            small, large = (self.sizes.exact(draft(it)) for it in (low, high))
            if high - low < 2 or (low and small >= self._max_bytes * (1 - _NEAR_ENOUGH)):
                break
            if (share := (aim - small) / (large - small)) <= 0:
                break
            guess = min(max(low + round((high - low) * share), low + 1), high - 1)
            low, high = (guess, high) if self.fits(draft(guess)) else (low, guess)
        return low

    def _shorten(self, protected: BarsByTune) -> bool:
        """Keep as much music as will fit, then take back the steps that it does not need."""
        whole, tunes = self.song, self._tunes
        ends = {tune: _ends(whole, tune, protected[tune]) for tune in tunes}
        frames = {tune: row_frames(whole, whole.tunes[tune]) for tune in tunes}
        limits = sorted({frames[tune][row] for tune in tunes for row in ends[tune]})

        @cache
        def cut(draft: int, limit: int) -> Song:
            """Each tune is at most `limits[limit]` frames long, or else one phrase."""
            song = self.drafts[draft].song
            for tune in tunes if limit < len(limits) else ():
                if ends[tune] and frames[tune][-1] > limits[limit]:
                    fitting = bisect_right(ends[tune], limits[limit], key=frames[tune].__getitem__)
                    song = shortened(song, tune, ends[tune][max(fitting - 1, 0)])
            return song

        draft = len(self.drafts) - 1
        if not self.fits(cut(draft, 0)):
            return False
        limit = self._last_fitting(lambda it: cut(draft, it), len(limits), tries=len(limits))
        while draft and self.fits(cut(draft - 1, limit)):
            draft -= 1
        song = cut(draft, limit)
        cuts = (_describe_cut(whole, song, tune) for tune in tunes)
        self.drafts[draft + 1 :] = [_Draft("; ".join(filter(None, cuts)), song)]
        return True


def _ends(song: Song, tune: int, protected: Sequence[TrackBar]) -> list[int]:
    """The rows at which a tune could stop without losing one of these bars."""
    earliest = max((bar.rows.stop for bar in protected), default=0)
    return [row for row in phrase_ends(song, tune) if row >= earliest]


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


def _changed_bars_text(before: Song, after: Song, edited: BarsByTune) -> str:
    """How many bars differ, and in an imported tune, which of those that a person has edited."""
    changed, named = 0, []
    for number, bars in edited.items():
        tune, own = before.tunes[number], {(bar.track, bar.rows.start) for bar in bars}
        rows = before.tune_rows(tune)
        if after.tune_rows(after.tunes[number]) < rows:
            continue
        both = zip(flat_tracks(before, number), flat_tracks(after, number), strict=True)
        pairs = [(track, old, new) for track, (old, new) in enumerate(both) if old != new]
        for start, stop in pairwise([*bar_lines(tune, rows), rows]):
            differing = {
                (track, start)
                for track, old, new in pairs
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
    orphans = instruments.used(before) - instruments.used(after)
    for number in sorted(orphans, reverse=True)[: len(after.instruments) - 1]:
        after = instruments.remove(after, number, substitute=int(number == 0))
    return after
