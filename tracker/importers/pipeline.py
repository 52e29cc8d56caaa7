"""From timed notes to a song: grid, roles, instruments, structure, report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixer import TRACKS
from tracker.engine.mixing import MODES
from tracker.engine.timing import check_duration, row_frames
from tracker.importers import note_counts
from tracker.importers.arrange.balance import balanced, bass_lifted_below
from tracker.importers.arrange.contour_commands import with_contour_commands, write_commands
from tracker.importers.arrange.drums import place_drums
from tracker.importers.arrange.instrument_choice import (
    choose_instruments,
    instruments_of,
    with_unique_names,
)
from tracker.importers.arrange.lines import Side
from tracker.importers.arrange.notation import transposed, with_speeds, write_rows
from tracker.importers.arrange.placing import Track, place
from tracker.importers.arrange.rare_features import without_rare_features
from tracker.importers.arrange.roles import DRUMS, Role, choose_roles
from tracker.importers.arrays import Floats
from tracker.importers.bar_cut import cut_by_bars
from tracker.importers.excerpt import excerpt
from tracker.importers.options import ImportOptions, SourceBar, split_options
from tracker.importers.part_names import part_number, with_whole_channels
from tracker.importers.report import Report, plain_text
from tracker.importers.score import Score
from tracker.importers.section_finder import find_sections
from tracker.importers.timing.beat_map import BeatMap
from tracker.importers.timing.find_beats import find_beat_map
from tracker.importers.timing.loop_point import Span, find_span
from tracker.importers.timing.row_grid import Grid, Onsets, fit_grid
from tracker.song.bars import bar_at
from tracker.song.model import Mix, Song, Tune
from tracker.song.rows import checked_speed
from tracker.song.signatures import signature_at
from tracker.song.structure import cut_tracks
from tracker.song.unroll import FlatRows
from tracker.song.validation import validate
from tracker.system.progress import Progress

_STAGES = 5
_FURTHER_WEIGHT = 0.2  # of a further voice in the choice of the grid
_SHORTEST_FIRST_BAR = 0.1  # seconds


class Arrangement(NamedTuple):
    """A song, and how it came from its source."""

    song: Song
    report: Report
    row_times: tuple[float, ...]  # seconds into the whole source: of each row, then of the end


def arrange_score(
    score: Score,
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> Arrangement:
    _, options = split_options(vars(options or ImportOptions()))
    advance = progress or (lambda done, total: None)
    score, options = _with_parts_numbered(score, options)
    start, end = options.start, options.end
    by_bars = isinstance(start, SourceBar) or isinstance(end, SourceBar)
    if isinstance(start, SourceBar) or isinstance(end, SourceBar):
        start = end = None  # bars are counted in the whole source
    score, origin = excerpt(score, start, end), start or 0
    downbeat = None if options.downbeat is None else options.downbeat - origin
    beat_map = find_beat_map(score, options.speed, downbeat, options.metre)
    advance(1, _STAGES)
    roles = _roles(score, beat_map.time_at(beat_map.bars), options)
    advance(2, _STAGES)
    grid = _grid(score, beat_map, roles, options)
    if by_bars:
        score, grid, span, origin = cut_by_bars(score, grid, options)
        roles = _roles(score, beat_map.time_at(beat_map.bars) - origin, options)
    else:
        span = find_span(score, grid, options.loop)
    advance(3, _STAGES)
    tracks = _tracks(score, roles, grid, span.rows, options)
    advance(4, _STAGES)
    speeds = grid.speeds(span.rows) if options.speed is None else {0: checked_speed(options.speed)}
    song = _song(score, roles, tracks, grid, span, speeds, options.mix)
    advance(5, _STAGES)

    tune = song.tunes[0]
    frames = row_frames(song, tune)
    kept = note_counts.kept_notes(tracks)
    rows_at: Counter[float] = Counter()
    for first, stop in pairwise([*speeds, span.rows]):
        rows_at[speeds[first]] += stop - first
    end = float(grid.times[span.rows - 1 : span.rows + 1].mean())
    reasons = note_counts.count_dropped(score, roles, tracks, end, options)
    report = Report(
        kind=score.kind,
        source_seconds=score.duration,
        seconds=frames[-1] / FRAME_HZ,
        rows=span.rows,
        beat=tune.beat,
        bar=tune.bar,
        speed=rows_at.most_common(1)[0][0],
        speed_changes=len(speeds) - 1,
        grid_reason=_grid_reason(beat_map, options),
        loop=span.loop,
        loop_reason=span.reason,
        shares={
            role.name: note_counts.shares(score, track)
            for role, track in zip(roles, tracks, strict=True)
        },
        instruments=len(song.instruments),
        patterns=len(song.patterns),
        orders=sum(len(track.orders) for track in tune.tracks),
        notes=len(kept) + reasons.total(),
        kept=kept,
        moved=note_counts.count_moved(song, tune, kept, grid.skipped),
        dropped=reasons,
        warnings=score.warnings,
        skipped=grid.skipped,
        true_clock=score.nominal_rate is not None,
        signature=signature_at(tune, -1),
        pickup=tune.pickup,
        metre_changes=len(tune.metre),
        bars_reason=beat_map.bars_reason,
        assumed=score.assumed,
        mix=tune.mix,
        unheard=note_counts.count_unheard(song, tune, kept),
        sections=tuple((name, bar_at(tune, row).number) for row, name in tune.sections),
    )
    row_times = grid.times[: span.rows + 1] + origin
    return Arrangement(song, report, tuple(row_times.tolist()))


def _with_parts_numbered(score: Score, options: ImportOptions) -> tuple[Score, ImportOptions]:
    lead, bass = (
        part_number(score, part) if part else None for part in (options.lead, options.bass)
    )
    return with_whole_channels(score, lead, bass), replace(options, lead=lead, bass=bass)


def _roles(score: Score, bar_times: Floats, options: ImportOptions) -> Sequence[Role]:
    inner_bars = bar_times[(bar_times > _SHORTEST_FIRST_BAR) & (bar_times < score.duration)]
    return choose_roles(score, np.concatenate(([0], inner_bars, [score.duration])), options)


def _tracks(
    score: Score, roles: Sequence[Role], grid: Grid, rows: int, options: ImportOptions
) -> list[Track]:
    in_range = []
    reduced = MODES[options.mix].tracks != TRACKS
    lowest = bass_lifted_below([each.note.pitch + options.transpose for each in roles[0].notes])
    for role in roles:
        track = (place_drums if role.name == DRUMS else place)(role.notes, grid, rows)
        is_bass = role.side is Side.BOTTOM
        shift = options.transpose + 12 * options.bass_octave * is_bass
        # In dac a pulse carries a low bass, but the other modes have only squares.
        lift = is_bass and not options.bass_octave and reduced
        in_range.append(
            (role.side, transposed(track, shift, not role.named, lowest if lift else 0))
        )
    own = score.traits.own_sounds
    *pitched, drums = choose_instruments(in_range, not own)
    pitched = [with_contour_commands(track, grid, own) for track in balanced(*pitched)]
    return [*without_rare_features(pitched), drums]


def _grid(score: Score, beat_map: BeatMap, roles: Sequence[Role], options: ImportOptions) -> Grid:
    lines = []
    for role in roles[:-1]:
        attacks = [each for each in role.notes if not each.note.legato]
        # A few legato notes are the ends of slides, which are not worth a finer grid.
        timed = attacks if 2 * len(attacks) > len(role.notes) else role.notes
        starts = np.array([each.note.start for each in timed])
        if role.side is not Side.INNER:
            lines.append(Onsets(starts, exact=role.named or score.traits.frame_timed))
        elif score.traits.own_sounds:
            lines.append(Onsets(starts, exact=False, weight=_FURTHER_WEIGHT))
    hits = np.unique(np.round([each.note.start for each in roles[-1].notes], 2))
    rows_a_beat = options.grid if options.speed is None else beat_map.rows_a_beat
    return fit_grid(score, beat_map, lines, hits, rows_a_beat)


def _grid_reason(beat_map: BeatMap, options: ImportOptions) -> str:
    if options.grid or options.speed:
        return "as asked"
    return "found from the notes" if beat_map.rows_a_beat else "on the file's own beat"


def _song(
    score: Score,
    roles: Sequence[Role],
    tracks: Sequence[Track],
    grid: Grid,
    span: Span,
    speeds: dict[int, float],
    mix: Mix,
) -> Song:
    instruments = instruments_of(tuple(chain(*tracks)))
    written = [
        write_rows(track, instruments, grid, span) if track or role.side is not Side.INNER else []
        for role, track in zip(roles, tracks, strict=True)
    ]
    bass = [role.side for role in roles].index(Side.BOTTOM)
    row_tracks = [
        FlatRows(tuple(write_commands(rows, track)), span.loop if rows else None)
        for rows, track in zip(with_speeds(written, speeds, span.loop, bass), tracks, strict=True)
    ]
    sections = find_sections(score, grid, span)
    patterns, orders = cut_tracks(row_tracks, grid.bar_rows, instruments, sections)
    by_name: dict[str, Any] = {it.name: each for it, each in zip(roles, orders, strict=True)}
    song = Song(
        plain_text(score.title),
        plain_text(score.author),
        with_unique_names(instruments),
        patterns,
        (
            grid.with_bars(
                Tune("Main", speed=speeds[0], mix=mix, sections=sections, **by_name), span.rows
            ),
        ),
    )
    check_duration(validate(song))
    return song
