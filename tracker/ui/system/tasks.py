"""What Jobs run. Each imports what it needs in the child, so the editor never loads it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tracker.engine.render_options import RenderOptions
from tracker.export.export_options import ExportOptions
from tracker.fitting.aspects import Aspect
from tracker.song.model import Song
from tracker.system.progress import Progress


class BarBytes(NamedTuple):
    row: int
    rows: int
    tracks: tuple[float, ...]


class TuneMeasures(NamedTuple):
    name: str
    mix: str
    seconds: float
    size: int


class Measures(NamedTuple):
    total: int
    parts: tuple[tuple[str, int], ...]
    tunes: tuple[TuneMeasures, ...]
    ram: int
    warnings: tuple[str, ...]
    bars: tuple[tuple[BarBytes, ...], ...] = ()  # of each tune
    mean: int | None = None  # T-states a frame
    ceiling: int | None = None
    stage: tuple[str, float, float] | None = None  # its entry, and its mean and highest CPU share
    losses: tuple[str, ...] = ()  # all that the tunes give up in their mixing


def measure(song: Song, progress: Progress) -> Iterator[Measures]:
    """The sizes first, then again with the cost once the slower Z80 run has ended."""
    from tracker.engine.advice import warnings
    from tracker.engine.machine import FRAME_HZ, FRAME_TSTATES
    from tracker.engine.stage_losses import song_losses
    from tracker.engine.timing import check_duration, tune_frames
    from tracker.export import build
    from tracker.fitting.costs import bar_costs

    check_duration(song)
    sizes = build.measure(song)  # also for a song that is too large, to show what takes the room
    parts = (
        ("driver", sizes.driver),
        ("tables", sizes.tables),
        ("instruments", sizes.instruments),
        ("tunes", sum(sizes.tunes)),
        ("effects", sizes.effects),
    )
    tunes = tuple(
        TuneMeasures(tune.name, tune.mix, tune_frames(song, tune) / FRAME_HZ, size)
        for tune, size in zip(song.tunes, sizes.tunes, strict=True)
    )
    bars = tuple(
        tuple(BarBytes(bar.row, bar.rows, bar.tracks) for bar in bar_costs(song, tune))
        for tune in range(len(song.tunes))
    )
    lost, notes = song_losses(song)
    found = (*warnings(song), *lost)
    measures = Measures(sizes.total, parts, tunes, sizes.ram, found, bars, losses=lost + notes)
    yield measures

    from tracker.export.z80.ceiling import find_ceiling
    from tracker.export.z80.proof import prove

    built = build.build(song)
    cost, ceiling = prove(song, built, progress), find_ceiling(song, built)
    for stage, load in cost.stages.items():
        shares = load.mean_share, ceiling.stages[stage] / FRAME_TSTATES
        measures = measures._replace(stage=(stage.entry, *shares))
    yield measures._replace(mean=cost.mean, ceiling=ceiling.frame)


def assembly(song: Song, progress: Progress) -> str:
    from tracker.export.build import build

    return build(song).source


class Written(NamedTuple):
    summary: str
    warnings: tuple[str, ...]


def export(song: Song, path: Path, options: ExportOptions, progress: Progress) -> Written:
    from tracker.engine.timing import check_duration
    from tracker.export.formats import export_song

    check_duration(song)
    result = export_song(song, path, options, progress)
    files = ", ".join(f"{file.name} ({size:,} bytes)" for file, size in result.files.items())
    summary = f"Wrote {files}"
    if result.built and result.free is not None:  # the file is larger than a budget by its player
        summary += f". The music takes {result.built.sizes.total:,} bytes"
    if result.removed:
        summary += f". Removed {', '.join(file.name for file in result.removed)}"
    if basic := result.basic:
        summary += f". X=USR({basic.play},T) plays tune T; BASIC has {basic.first_free}"
        summary += f" to {basic.last_free}"
    return Written(". ".join([summary, *result.notes]), tuple(result.warnings))


def render(song: Song, path: Path, options: RenderOptions, progress: Progress) -> Written:
    from tracker.engine.render import write_audio
    from tracker.engine.timing import clock_text

    result = write_audio(song, path, options, progress)
    return Written(f"Wrote {path.name} ({clock_text(result.seconds)})", tuple(result.warnings))


def restructure(song: Song, tune: int, progress: Progress) -> Song:
    from tracker.song.structure import restructure

    return restructure(song, tune)


class Proposal(NamedTuple):
    """A song for the user to hear, and to accept or not."""

    song: Song
    report: tuple[str, ...]


def fit(
    song: Song, max_bytes: int, tune: int | None, keep: frozenset[Aspect], progress: Progress
) -> Proposal:
    from tracker.fitting.fit import fit_song

    fitted = fit_song(song, max_bytes, tune, progress, keep)
    return Proposal(fitted.song, tuple(fitted.lines()))
