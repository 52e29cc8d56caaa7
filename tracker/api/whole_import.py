"""A whole import: read, arrange, link to the source, add to a song, fit to a budget."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.fitting.aspects import Aspect
from tracker.importers.link import linked
from tracker.importers.note_counts import after_fitting
from tracker.importers.options import split_options
from tracker.importers.pipeline import arrange_score
from tracker.importers.readers import read_score
from tracker.importers.report import Report
from tracker.importers.score import Score
from tracker.song.borrowing import find_tune
from tracker.song.edits.banks import take_tune
from tracker.song.model import Song, Tune
from tracker.song.structure import restructure
from tracker.song.unedited import has_annotations, is_unedited
from tracker.system.errors import TrackerError, located
from tracker.system.progress import Progress
from tracker.system.text import strip_control_chars

if TYPE_CHECKING:
    from tracker.fitting.fit import Fitted


@dataclass(frozen=True)
class ImportReport:
    arranging: Report
    tune: int  # its number in the song
    added: str | None  # what became of it, if it went into another song
    fitting: "Fitted | None"
    subtune: int | None = None  # its number in the source, if it is one of a set

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.arranging.warnings

    def after_fitting(self, song: Song) -> "ImportReport":
        return replace(self, arranging=after_fitting(self.arranging, song, song.tunes[self.tune]))

    def lines(self) -> list[str]:
        fitting = self.fitting.lines() if self.fitting else []
        heading = [f"Subtune {self.subtune}"] if self.subtune else []
        return [*heading, *self.arranging.lines(), *fitting, *filter(None, [self.added])]


def import_file(
    path: Path,
    options: Mapping[str, object],
    into: Song | None = None,
    max_bytes: int | None = None,
    progress: Progress | None = None,
    score: Score | None = None,
    keep: Collection[Aspect] = (),
) -> tuple[Song, ImportReport]:
    """`score` is the file's, if it has been read with these options already."""
    reading, choices = split_options(options)
    score = score or read_score(path, reading, progress)
    with located(path):
        arrangement = arrange_score(score, choices, progress)
        song, tune, added = linked(arrangement, path, reading, choices), 0, None
        if into is not None:
            song, tune, added = add_import(into, song, by_origin=max_bytes is not None)
        report, fitting = arrangement.report, None
        if max_bytes is not None:
            from tracker.fitting.fit import fit_song

            if added:
                check_fittable(song, tune, arrangement.song, max_bytes)
            fitting = fit_song(song, max_bytes, tune, progress, keep)
            # Bars that have become equal can now share patterns.
            song = restructure(fitting.song, tune) if fitting.changes else song
            if fitting.changes or song.tune_rows(song.tunes[tune]) < report.rows:
                report = after_fitting(report, song, song.tunes[tune])
    return song, ImportReport(report, tune, added, fitting)


def add_import(
    song: Song, imported: Song, by_origin: bool, others: Collection[int] = ()
) -> tuple[Song, int, str]:
    """The tune is not added again if the song has it, unless as one of `others`."""
    tune = find_tune(song, imported, 0)
    tune = None if tune in others else tune
    if tune is None and by_origin and (origin := _origin(imported.tunes[0])):
        # An earlier run of this very command left a tune that was fitted or edited since.
        tune = next((n for n, it in enumerate(song.tunes) if _origin(it) == origin), None)
    if tune is not None:
        return (
            song,
            tune,
            f"Already there: tune {tune} {strip_control_chars(song.tunes[tune].name)}",
        )
    song, tune = take_tune(song, imported, 0), len(song.tunes)
    return song, tune, f"Added tune {tune} {strip_control_chars(song.tunes[tune].name)}"


def _is_as_imported(song: Song, tune: int, imported: Song) -> bool:
    """Whether nothing but an import and its fitting has touched the tune."""
    plays_the_same = is_unedited(song, tune) or find_tune(song, imported, 0) == tune
    return plays_the_same and not has_annotations(song, tune)


def check_fittable(song: Song, tune: int, imported: Song, max_bytes: int) -> None:
    from tracker.export.build import measure

    if not _is_as_imported(song, tune, imported) and (over := measure(song).total - max_bytes) > 0:
        name = strip_control_chars(song.tunes[tune].name)
        raise TrackerError(
            f"it is in the song already, as tune {tune} {name}, which has"
            f" been edited and so is left as it is. The song is {over:,} bytes over"
            f" {max_bytes:,}: fit it in the editor, or remove that tune first"
        )


def _origin(tune: Tune) -> object:
    return tune.source and (tune.source.checksum, dict(tune.source.options))
