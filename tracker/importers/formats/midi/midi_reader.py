"""Standard MIDI files as timed notes, a part for each instrument."""

from math import ceil

from tracker.engine.timing import clock_text
from tracker.importers.formats.midi.events import Meta, header_position, parse
from tracker.importers.formats.midi.key_parts import make_parts
from tracker.importers.formats.midi.loop_marks import loop_marks
from tracker.importers.formats.midi.names import read_names
from tracker.importers.formats.midi.performance import perform
from tracker.importers.formats.midi.tempo_map import TempoMap, bar_lines
from tracker.importers.options import ReadOptions
from tracker.importers.score import Score, Traits, check_limits
from tracker.song.limits import MAX_TRACK_ROWS
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress

OPTIONS = ()

_LONGEST_FINAL_SILENCE = 10  # seconds
_MOST_WARNINGS = 5


def recognises(data: bytes) -> bool:
    return header_position(data) >= 0


def read(data: bytes, options: ReadOptions, progress: Progress | None = None) -> Score:
    file = parse(data)
    clock, events = TempoMap(file), file.events
    end = clock.seconds(events[-1].tick) if events else 0
    cut_short = options.seconds is not None and end > options.seconds
    if options.seconds is not None and cut_short:
        end = options.seconds
        events = [event for event in events if clock.seconds(event.tick) < end]
    meta_events = [event for event in events if isinstance(event.message, Meta)]
    played = perform(events, clock, end, progress)
    names = read_names(meta_events, {sender.track for sender in played}, options.encoding)
    parts, left_out = make_parts(played, names.tracks)
    warnings = [*file.warnings[:_MOST_WARNINGS], *names.warnings]
    marks = loop_marks(events)
    loop_start, loop_end = (
        None if tick is None else clock.seconds(tick) for tick in (marks.start, marks.end)
    )
    last_sound = max((note.end for part in parts for note in part.notes), default=0)
    if end > (last_needed := max(last_sound, loop_end or 0)) + _LONGEST_FINAL_SILENCE:
        warnings.append(f"{clock_text(end - last_needed)} of silence at the end was left out")
        end = last_needed
    beats = _checked_beats(clock, end)
    bars, beats_a_bar, units = bar_lines(meta_events, clock.ticks_a_beat, beats)
    # Loop marks on bar lines show that the author worked with those bar lines.
    inner_marks = (tick for tick in (marks.start, marks.end) if tick and tick < events[-1].tick)
    on_lines = [tick / clock.ticks_a_beat in bars for tick in inner_marks]
    bars_checked = marks.exported or (bool(on_lines) and all(on_lines))
    return Score(
        "MIDI",
        names.title,
        names.author,
        tuple(parts),
        end,
        beats=tuple(map(clock.beat_time, range(beats + 1))),
        beats_a_bar=beats_a_bar,
        bars=tuple(map(clock.beat_time, bars)),
        units=tuple((clock.beat_time(beat), unit) for beat, unit in units.items()),
        tempo_changes=clock.changes(end),
        markers=tuple((clock.seconds(tick), name) for tick, name in names.markers),
        loop_start=loop_start,
        loop_end=loop_end,
        ends=marks.ends,
        warnings=tuple(warnings),
        traits=Traits(doubtful_bars=not bars_checked, ragged_end=not cut_short),
        left_out=tuple((+left_out).items()),
    )


def _checked_beats(clock: TempoMap, end: float) -> int:
    check_limits(seconds=end)
    beats = ceil(round(clock.tick(end) / clock.ticks_a_beat, 6))
    if beats > MAX_TRACK_ROWS:
        raise TrackerError(f"the music has {beats:,} beats; the limit is {MAX_TRACK_ROWS:,}")
    return beats
