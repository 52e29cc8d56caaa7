"""From timed notes to a song: grid, lead and bass, fill, instruments, structure, report."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import check_duration, row_frames
from tracker.errors import TrackerError
from tracker.importers import note_counts
from tracker.importers.arrange.blending import Blend, blend_drums
from tracker.importers.arrange.fill import drum_hits, fill
from tracker.importers.arrange.instruments import (
    choose_instruments,
    instruments_of,
    with_unique_names,
)
from tracker.importers.arrange.notation import transpose_into_range, write_rows, write_speeds
from tracker.importers.arrange.placing import Placed, place
from tracker.importers.arrange.roles import Roles, choose_roles
from tracker.importers.excerpt import excerpt
from tracker.importers.options import MAX_ROWS_A_BEAT, ImportOptions
from tracker.importers.report import Report, plain_text
from tracker.importers.score import Score
from tracker.importers.timing.grid import Grid, Onsets, fit_grid
from tracker.importers.timing.loops import Span, find_span
from tracker.importers.timing.pulse import Pulse, find_pulse
from tracker.song.model import Song, Tune
from tracker.song.rows import checked_speed
from tracker.song.structure import RowTrack, cut_tracks
from tracker.song.validation import validate

__all__ = ["ImportOptions", "Report", "arrange"]

_STAGES = 5


def arrange(
    score: Score,
    options: ImportOptions | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[Song, Report]:
    options = _checked(options or ImportOptions())
    advance = progress or (lambda done, total: None)
    score = excerpt(score, options.start, options.end)
    pulse = find_pulse(score, options.speed)
    advance(1, _STAGES)
    bar_times = pulse.time_at(pulse.bars)
    inner_bars = bar_times[(bar_times > 0.1) & (bar_times < score.duration)]
    roles = choose_roles(score, np.concatenate(([0], inner_bars, [score.duration])), options)
    advance(2, _STAGES)
    grid = _grid(score, pulse, roles, options)
    span = find_span(score, grid)
    if not options.loop:
        span = Span(span.rows, None, "as asked")
    advance(3, _STAGES)
    lead, bass = place(roles.lead, grid, span.rows), place(roles.bass, grid, span.rows)
    drums = drum_hits(score, grid) if options.fill else []
    if options.fill:
        fill(drums, roles.spare, lead, bass, grid, span.rows)
    out_of_range = transpose_into_range(lead, options.transpose, options.lead is None)
    bass_shift = options.transpose + 12 * options.bass_octave
    out_of_range += transpose_into_range(bass, bass_shift, options.bass is None)
    choose_instruments(lead, bass, presets=not score.is_dump)
    # A SID's bass has an attack of its own, and a part that was named is played as it is.
    blends = options.fill and options.bass is None and not score.is_dump
    blend = blend_drums(drums, lead, bass, grid) if blends else Blend(bass, [])
    advance(4, _STAGES)
    speeds = grid.speeds(span.rows) if options.speed is None else {0: checked_speed(options.speed)}
    song = _song(score, lead, blend.bass, grid, span, speeds)
    advance(5, _STAGES)

    tune = song.tunes[0]
    frames = row_frames(song, tune)
    tracks = lead, [*bass, *blend.drums]
    kept = note_counts.kept_notes(tracks)
    rows_at: Counter[float] = Counter()
    for start, stop in pairwise([*speeds, span.rows]):
        rows_at[speeds[start]] += stop - start
    off_time = note_counts.count_off_time(kept, grid, frames)
    end = float(grid.times[span.rows - 1 : span.rows + 1].mean())
    return song, Report(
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
        bass=note_counts.shares(score, bass),
        instruments=len(song.instruments),
        patterns=len(song.patterns),
        orders=sum(len(track.orders) for track in tune.tracks),
        notes=sum(len(part.notes) for part in score.parts),
        kept=kept,
        moved=+Counter({note_counts.OUT_OF_RANGE: out_of_range, note_counts.OFF_TIME: off_time}),
        dropped=note_counts.dropped_notes(score, roles, tracks, end, options),
        warnings=score.warnings,
    )


def _checked(options: ImportOptions) -> ImportOptions:
    if options.grid is not None and not 1 <= options.grid <= MAX_ROWS_A_BEAT:
        raise TrackerError(f"the grid must be 1 to {MAX_ROWS_A_BEAT} rows a beat")
    if options.speed is not None:
        checked_speed(options.speed)
        if options.grid is not None:
            raise TrackerError("set the rows by grid or by speed, not both")
    if not all(time is None or time >= 0 for time in (options.start, options.end)):
        raise TrackerError("the start and the end must be 0 seconds or more")
    return options


def _grid(score: Score, pulse: Pulse, roles: Roles, options: ImportOptions) -> Grid:
    lines = []
    for line, named in ((roles.lead, options.lead), (roles.bass, options.bass)):
        attacks = [stroke for stroke in line if not stroke.note.legato]
        # A few legato notes are the ends of slides, which are not worth a finer grid.
        timed = attacks if 2 * len(attacks) > len(line) else line
        starts = np.array([stroke.note.start for stroke in timed])
        lines.append(Onsets(starts, exact=named is not None or score.is_dump))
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
    lead: list[Placed],
    bass: list[Placed],
    grid: Grid,
    span: Span,
    speeds: dict[int, float],
) -> Song:
    instruments = instruments_of([*lead, *bass])
    rows = [write_rows(track, instruments, grid, span) for track in (lead, bass)]
    write_speeds(rows[1], speeds, span.loop)
    patterns, (lead_orders, bass_orders) = cut_tracks(
        [RowTrack(track, span.loop) for track in rows], grid.bar_rows, instruments
    )
    song = Song(
        plain_text(score.title),
        plain_text(score.author),
        with_unique_names(instruments),
        patterns,
        (Tune("Main", lead_orders, bass_orders, speeds[0], beat=grid.beat, bar=grid.bar),),
    )
    check_duration(validate(song))
    return song
