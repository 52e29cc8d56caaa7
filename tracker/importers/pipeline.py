"""From timed notes to a song: grid, lead and bass, fill, instruments, structure, report."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import check_duration, row_frames
from tracker.importers import note_counts
from tracker.importers.arrange.blending import Blend, blend_drums
from tracker.importers.arrange.fill import drum_hits, fill
from tracker.importers.arrange.instruments import (
    choose_instruments,
    instruments_of,
    with_unique_names,
)
from tracker.importers.arrange.notation import transposed, with_speeds, write_rows
from tracker.importers.arrange.placing import Track, place
from tracker.importers.arrange.roles import Roles, choose_roles
from tracker.importers.excerpt import excerpt
from tracker.importers.options import ImportOptions, split_options
from tracker.importers.parts import part_number, with_whole_channels
from tracker.importers.report import Kept, Report, plain_text
from tracker.importers.score import Score
from tracker.importers.timing.grid import Grid, Onsets, fit_grid
from tracker.importers.timing.loops import Span, find_span
from tracker.importers.timing.pulse import Pulse, find_pulse
from tracker.song.model import Song, Tune
from tracker.song.rows import checked_speed
from tracker.song.structure import cut_tracks
from tracker.song.unroll import FlatRows
from tracker.song.validation import validate

__all__ = ["Arrangement", "ImportOptions", "Report", "arrange", "arrange_score"]

_STAGES = 5
_SHORTEST_FIRST_BAR = 0.1  # seconds


@dataclass(frozen=True)
class Arrangement:
    """A song, and how it came from its source."""

    song: Song
    report: Report
    row_times: tuple[float, ...]  # seconds into the whole source: of each row, then of the end
    bar_lines: tuple[int, ...]  # rows
    dropped: Mapping[int, str]  # why each note that is not kept was dropped, by its number

    @property
    def kept(self) -> tuple[Kept, ...]:
        return self.report.kept


def arrange(
    score: Score,
    options: ImportOptions | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[Song, Report]:
    arrangement = arrange_score(score, options, progress)
    return arrangement.song, arrangement.report


def arrange_score(
    score: Score,
    options: ImportOptions | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Arrangement:
    _, options = split_options(vars(options or ImportOptions()))
    advance = progress or (lambda done, total: None)
    score, options = _with_parts_numbered(score, options)
    score = excerpt(score, options.start, options.end)
    downbeat = None if options.downbeat is None else options.downbeat - (options.start or 0)
    pulse = find_pulse(score, options.speed, downbeat, options.metre)
    advance(1, _STAGES)
    bar_times = pulse.time_at(pulse.bars)
    inner_bars = bar_times[(bar_times > _SHORTEST_FIRST_BAR) & (bar_times < score.duration)]
    roles = choose_roles(score, np.concatenate(([0], inner_bars, [score.duration])), options)
    advance(2, _STAGES)
    grid = _grid(score, pulse, roles, options)
    span = find_span(score, grid, options.loop)
    advance(3, _STAGES)
    lead, blend, out_of_range = _tracks(score, roles, grid, span.rows, options)
    advance(4, _STAGES)
    speeds = grid.speeds(span.rows) if options.speed is None else {0: checked_speed(options.speed)}
    song = _song(score, lead, blend.bass, grid, span, speeds)
    advance(5, _STAGES)

    tune = song.tunes[0]
    frames = row_frames(song, tune)
    tracks = lead, (*blend.played, *blend.drums)
    kept = note_counts.kept_notes(tracks)
    rows_at: Counter[float] = Counter()
    for start, stop in pairwise([*speeds, span.rows]):
        rows_at[speeds[start]] += stop - start
    off_time = note_counts.count_off_time(kept, grid, frames)
    end = float(grid.times[span.rows - 1 : span.rows + 1].mean())
    reasons = note_counts.dropped_notes(score, roles, tracks, end, options)
    report = Report(
        kind=score.kind,
        source_seconds=score.duration,
        seconds=frames[-1] / FRAME_HZ,
        rows=span.rows,
        beat=tune.beat,
        bar=tune.bar,
        speed=rows_at.most_common(1)[0][0],
        speed_changes=len(speeds) - 1,
        grid_reason=_grid_reason(pulse, options),
        loop=span.loop,
        loop_reason=span.reason,
        lead=note_counts.shares(score, lead),
        bass=note_counts.shares(score, blend.played),
        instruments=len(song.instruments),
        patterns=len(song.patterns),
        orders=sum(len(track.orders) for track in tune.tracks),
        notes=len(kept) + reasons.total(),
        kept=kept,
        moved=+Counter({note_counts.OUT_OF_RANGE: out_of_range, note_counts.OFF_TIME: off_time}),
        dropped=reasons,
        warnings=score.warnings,
        pickup=tune.pickup,
        metre_changes=len(tune.metre),
        bars_reason=pulse.bars_reason,
        assumed=score.assumed,
    )
    return Arrangement(
        song,
        report,
        tuple((grid.times[: span.rows + 1] + (options.start or 0)).tolist()),
        tuple(row for row in grid.bar_rows if row < span.rows),
        note_counts.drop_reasons(score, roles, tracks, end, options),
    )


def _with_parts_numbered(score: Score, options: ImportOptions) -> tuple[Score, ImportOptions]:
    lead, bass = (
        part_number(score, part) if part else None for part in (options.lead, options.bass)
    )
    return with_whole_channels(score, lead, bass), replace(options, lead=lead, bass=bass)


def _tracks(
    score: Score, roles: Roles, grid: Grid, rows: int, options: ImportOptions
) -> tuple[Track, Blend, int]:
    """The lead, the bass with its drums, and how many notes had to move by octaves."""
    lead, bass = place(roles.lead, grid, rows), place(roles.bass, grid, rows)
    drums = drum_hits(score.parts, grid) if options.fill else ()
    if options.fill:
        lead, bass = fill(drums, roles, lead, bass, grid, rows)
    lead, lead_moved = transposed(lead, options.transpose, options.lead is None)
    bass_shift = options.transpose + 12 * options.bass_octave
    bass, bass_moved = transposed(bass, bass_shift, options.bass is None)
    lead, bass = choose_instruments(lead, bass, presets=not score.traits.own_sounds)
    # A part that was named is played as it is.
    blends = options.bass is None and not score.traits.own_bass_attack
    return lead, blend_drums(drums if blends else (), lead, bass, grid), lead_moved + bass_moved


def _grid(score: Score, pulse: Pulse, roles: Roles, options: ImportOptions) -> Grid:
    lines = []
    for line, named in ((roles.lead, options.lead), (roles.bass, options.bass)):
        attacks = [each for each in line if not each.note.legato]
        # A few legato notes are the ends of slides, which are not worth a finer grid.
        timed = attacks if 2 * len(attacks) > len(line) else line
        starts = np.array([each.note.start for each in timed])
        lines.append(Onsets(starts, exact=named is not None or score.traits.frame_timed))
    drums = [note.start for part in score.parts for note in part.notes if note.drum]
    hits = np.unique(np.round(drums if options.fill else [], 2))
    rows_a_beat = options.grid if options.speed is None else pulse.rows_a_beat
    return fit_grid(score, pulse, lines, hits, rows_a_beat)


def _grid_reason(pulse: Pulse, options: ImportOptions) -> str:
    if options.grid or options.speed:
        return "as asked"
    return "found from the notes" if pulse.rows_a_beat else "on the file's own beat"


def _song(
    score: Score,
    lead: Track,
    bass: Track,
    grid: Grid,
    span: Span,
    speeds: dict[int, float],
) -> Song:
    instruments = instruments_of((*lead, *bass))
    lead_rows, bass_rows = (write_rows(track, instruments, grid, span) for track in (lead, bass))
    rows = lead_rows, with_speeds(bass_rows, speeds, span.loop)
    patterns, (lead_orders, bass_orders) = cut_tracks(
        [FlatRows(tuple(track), span.loop) for track in rows], grid.bar_rows, instruments
    )
    song = Song(
        plain_text(score.title),
        plain_text(score.author),
        with_unique_names(instruments),
        patterns,
        (grid.with_bars(Tune("Main", lead_orders, bass_orders, speeds[0]), span.rows),),
    )
    check_duration(validate(song))
    return song
