"""Accounts for every note of the source: kept, moved or dropped, and why."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tracker.engine.flatten import Step, flatten_track
from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixing import MODES
from tracker.engine.reduction import left_out
from tracker.engine.timing import row_frames
from tracker.importers.arrange.lines import numbers
from tracker.importers.arrange.placing import Track
from tracker.importers.arrange.roles import DRUMS, Role
from tracker.importers.options import ImportOptions
from tracker.importers.report import Kept, Report, Share, plain_text
from tracker.importers.score import Note, Score, sample_names
from tracker.importers.timing.row_grid import AUDIBLE_ERROR
from tracker.song.model import Song, Tune
from tracker.system.errors import option

OUT_OF_RANGE = "by octaves, into the range of the TVC or its loudspeaker"
OFF_TIME = "in time by more than 50 ms"
SLIGHTLY_OFF_TIME = "in time by 30 to 50 ms"
REPEAT = "after the end of the loop"
NO_ROW = "too close to another note for this grid"
IN_CHORD = "in chords, which keep one note or become an arpeggio"
NO_ROOM_FOR_DRUM = "of the drums, under another, between rows or too soft"
NO_ROOM = "of other voices, which double a track or find none free"
NO_FILL = "of the drums and other voices, since filling is off"
FITTED = "to fit the bytes"

_NOTICEABLE_ERROR = 0.03  # seconds


def kept_notes(tracks: Sequence[Track]) -> tuple[Kept, ...]:
    return tuple(
        Kept(
            number,
            note.row,
            None if note.sound.is_drum else note.pitch,
            note.part,
            note.original.start,
            note.out_of_range,
            note.in_doubt,
        )
        for number, track in enumerate(tracks)
        for note in track
    )


def shares(score: Score, track: Track) -> tuple[Share, ...]:
    names = {part.number: plain_text(part.name) for part in score.parts}
    counts = Counter(note.part for note in track)
    for part in score.parts:
        # A channel that is named for its samples may give each track different ones.
        if part.number in counts and part.name == sample_names(part.notes):
            names[part.number] = sample_names(it.original for it in track if it.part == part.number)
    return tuple(Share(part, names[part], notes) for part, notes in counts.most_common())


def count_moved(song: Song, tune: Tune, kept: Sequence[Kept], skipped: float) -> Counter[str]:
    """Times are those at which the song plays. Rounding to frames is not counted."""
    frames = row_frames(song, tune)
    tracks = [flatten_track(song, track) for track in tune.tracks]
    counts = Counter(OUT_OF_RANGE for note in kept if note.out_of_range)
    for note in kept:
        step = tracks[note.track].step_at(note.row)
        delay = step.later[0][0] if step.later and step.attack is None else 0
        error = abs((frames[note.row] + delay) / FRAME_HZ + skipped - note.source_time)
        if error > _NOTICEABLE_ERROR:
            counts[OFF_TIME if error > AUDIBLE_ERROR else SLIGHTLY_OFF_TIME] += 1
    return counts


def count_unheard(song: Song, tune: Tune, kept: Sequence[Kept]) -> int:
    rows = left_out(song, tune, MODES[tune.mix].one_voice)
    return sum(note.row in rows[note.track] for note in kept)


def after_fitting(report: Report, song: Song, tune: Tune) -> Report:
    """The report of what is left of the tune."""
    rows = song.tune_rows(tune)
    tracks = [flatten_track(song, track) for track in tune.tracks]
    kept = tuple(
        note
        for note in report.kept
        if note.row < rows and _starts_note(tracks[note.track].step_at(note.row))
    )
    counts = Counter((note.track, note.part) for note in kept)
    left = {
        name: [it._replace(notes=counts[track, it.part]) for it in old if counts[track, it.part]]
        for track, (name, old) in enumerate(report.shares.items())
    }
    loop = next((track.loop for track in tracks if track.loop is not None), None)
    patterns = {order.pattern for track in tune.tracks for order in track.orders}
    return replace(
        report,
        seconds=row_frames(song, tune)[-1] / FRAME_HZ,
        rows=rows,
        loop=loop,
        loop_reason=report.loop_reason if (rows, loop) == (report.rows, report.loop) else FITTED,
        shares={name: tuple(sorted(it, key=lambda s: -s.notes)) for name, it in left.items()},
        instruments=len({s.attack for it in tracks for s in it.distinct_steps()} - {None}),
        patterns=len(patterns),
        orders=sum(len(track.orders) for track in tune.tracks),
        kept=kept,
        unheard=count_unheard(song, tune, kept),
        moved=count_moved(song, tune, kept, report.skipped),
        dropped=Counter(report.dropped) + Counter({FITTED: len(report.kept) - len(kept)}),
    )


def _starts_note(step: Step) -> bool:
    steps = (step, *(later for _, later in step.later))
    return any(each.attack is not None or each.note is not None for each in steps)


def count_dropped(
    score: Score, roles: Sequence[Role], tracks: Sequence[Track], end: float, options: ImportOptions
) -> Counter[str]:
    """How many notes are on no track, by reason, with those that the reader left out."""
    placed = [note for track in tracks for note in track]
    kept = {note.original.number for note in placed}
    chosen = [each for role in roles if role.name != DRUMS for each in role.notes]
    crowded = numbers(chosen)
    in_chords = {n.number for notes in (placed, chosen) for each in notes for n in each.chord}
    no_row = f"{NO_ROW} (try {option('grid')})"

    def reason(note: Note) -> str:
        if note.start >= end:
            return REPEAT
        if note.number in crowded:
            return no_row
        if note.number in in_chords:
            return IN_CHORD
        if options.fill:
            return NO_ROOM_FOR_DRUM if note.drum else NO_ROOM
        return NO_FILL

    dropped = (note for part in score.parts for note in part.notes if note.number not in kept)
    return Counter(map(reason, dropped)) + Counter(dict(score.left_out))
