"""The most time that each row of a tune can take of its frames in the `dac` stage.

It is worked out from the notes, and holds however they are packed and whatever controls the export
has, so that the preview knows it too. The tests hold it against the Z80.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from math import lcm
from typing import NamedTuple

from tracker.engine.clock import TICKS_A_FRAME, swung_ticks
from tracker.engine.effect import effect_frames
from tracker.engine.flatten import EMPTY_STEP, FlatTrack, Step
from tracker.engine.mixer import MAIN_VOICES
from tracker.engine.mixing.dac import waves
from tracker.engine.mixing.dac.bounds import RowWork, Work, voice_tstates
from tracker.engine.reach import note_range
from tracker.song.limits import FINE_STEPS, HIGHEST_NOTE, MAX_SPEED, MAX_TRACK_ROWS, MAX_VOLUME
from tracker.song.model import FixedNote, Instrument, Song, Tune
from tracker.song.notes import clamp_note

LONGEST_CHAIN = 1  # of replays that the packer may have a track enter for one event

# TvcClock, in T-states.
_CLOCK = 510  # a frame with no row work, during a fade
_ROW = 620  # starting a row that has no events
_COUNTING = 220  # a row off tracks that have no event on it
_DELAYS = 700  # a turn of TvcRunDelays with no event due
_REPLAYS = LONGEST_CHAIN * 330
_EVENT = 700 + _REPLAYS  # unpacking one, with a duration and the jump to the loop
_COUNTERS = 420  # which any one track can have on any row
_PLAY = 590
_CODES = {"note": 110, "volume": 125, "fill": 140, "cut_in": 155, "slide": 270, "cue": 260}
_CODES |= {"speed": 380, "tail": 380, "later": 270}
_LONGEST_EVENT = 32  # rows, after which comes a wait
UNPACKING_FRAMES = 2
_LONGEST_ROW = 8  # frames; more idle ones make no difference
_MOST_LAPS = 8  # of the longest loop, to wait for the others to end with it
_NO_STREAM = FlatTrack(())

# TvcDacTracks.
_TRACK = 680  # with a volume sequence and a master volume
_SEQUENCE = 160
_NOISE = 100
_SLIDE = 280
_BEND = 70
_EFFECT = 300


class _TrackRow(NamedTuple):
    """A track's part in a row."""

    unpack: int  # its dearest event, or 0 for none
    sequences: int  # on each frame
    voice: int
    delays: tuple[int, ...]  # the frames into the row of its later events


def tune_work(song: Song, tune: Tune, tracks: Sequence[FlatTrack]) -> Work:
    voices = sum(it.has_notes or (not n and bool(song.effects)) for n, it in enumerate(tracks))
    tracks = [
        it if n in MAIN_VOICES or _has_events(it) else _NO_STREAM for n, it in enumerate(tracks)
    ]
    count, together = _rows_to_follow(tracks)
    columns = [_column(song.instruments, track, count) for track in tracks]
    rows, frames = list(zip(*columns, strict=True)), list(_row_frames(tune, tracks, count))
    if not together:  # then any rows can meet, but a track with no stream only waits
        count = _LONGEST_EVENT + 1
        dearest = (
            [_dearest(column)] * count if track.steps else _track_rows(song, track, count)
            for track, column in zip(tracks, columns, strict=True)
        )
        rows, frames = list(zip(*dearest, strict=True)), [min(frames)] * count
    effect = _effect(song)
    shapes = zip(pairwise(rows), frames, strict=False)
    return Work(tuple(_row_work(*pair, length, effect) for pair, length in shapes), voices)


def _has_events(track: FlatTrack) -> bool:
    return any(step != EMPTY_STEP for step in track.steps)


def shortest_rows(tune: Tune, tracks: Sequence[FlatTrack]) -> list[list[int]]:
    """For each step of each track, the fewest frames that its row has on any lap."""
    found = [[MAX_SPEED] * len(track.steps) for track in tracks]
    for row, frames in enumerate(_row_frames(tune, tracks, _rows_to_follow(tracks)[0])):
        for track, own in zip(tracks, found, strict=True):
            if (position := track.position(row)) is not None:
                own[position] = min(own[position], frames)
    return found


def _rows_to_follow(tracks: Sequence[FlatTrack]) -> tuple[int, bool]:
    """Also whether the loops have met again by then."""
    laps = [len(it.steps) - it.loop for it in tracks if it.loop is not None]
    together = lcm(*laps) <= min(_MOST_LAPS * max(laps, default=1), MAX_TRACK_ROWS)
    longest = max(len(it.steps) for it in tracks)
    return longest + 2 * (lcm(*laps) if together else max(laps)) + 1, together


def _dearest(rows: Sequence[_TrackRow]) -> _TrackRow:
    unpack, sequences, voice, delays = zip(*set(rows), strict=True)
    latest = max(max(each, default=0) for each in delays)
    return _TrackRow(max(unpack), max(sequences), max(voice), (latest,) * max(map(len, delays)))


def _row_frames(tune: Tune, tracks: Sequence[FlatTrack], count: int) -> Iterator[int]:
    """The least that each row can have."""
    shortest = cache(lambda speed: min(swung_ticks(tune, speed)) // TICKS_A_FRAME)
    changing = [it for it in tracks if any(step.speed or step.tail for step in set(it.steps))]
    speed = tune.speed
    for row in range(count):
        tail = 0
        for step in (track.step_at(row) for track in reversed(changing)):
            speed, tail = step.speed or speed, step.tail or tail
        yield tail or max(shortest(speed), 1)


@lru_cache(maxsize=4096)
def _row_work(
    row: tuple[_TrackRow, ...],
    after: tuple[_TrackRow, ...],
    frames: int,
    effect: tuple[int, int],
) -> RowWork:
    """As player/rows.asm shares the work out."""
    latest = max(max(it.delays, default=0) for it in row)
    frames = min(frames, max(_LONGEST_ROW, latest + 1 + UNPACKING_FRAMES))
    clock = [_CLOCK] * frames
    clock[0] += _ROW + _PLAY * min(sum(bool(it.unpack) for it in row) + 1, len(row))
    lead, bass, *further = (it.unpack for it in after)
    whole = _COUNTING + _unpacking([lead, bass, *further])
    if frames < UNPACKING_FRAMES:
        clock[0] += whole
    else:
        # The bass is unpacked early unless the song has two further tracks.
        clock[-2] += _unpacking(further + [bass] * (sum(map(bool, further)) < len(MAIN_VOICES)))
        clock[-1] += _unpacking([lead, bass])
    for frame in range(1, frames):
        clock[frame] += _delayed(row, frame - 1, frame)
    overdue = 0  # an event that is still to come keeps the next row from being unpacked ahead
    if any(it.delays and it.delays[-1] > frames - UNPACKING_FRAMES for it in row):
        overdue = _delayed(row, frames - 1, None) + whole
    tracks = sum(it.sequences + it.voice for it in row)
    return RowWork(tuple(clock), tracks, overdue, effect[0] + max(effect[1] - row[0].voice, 0))


def _unpacking(events: Sequence[int]) -> int:
    """The counters may bring an event that the notes do not show."""
    return _COUNTING + sum(events) + _COUNTERS + _EVENT * (not all(events))


def _delayed(row: tuple[_TrackRow, ...], after: int, until: int | None) -> int:
    """Of the events that are due in these frames of their row."""
    due = [(it, sum(after < at <= (until or at) for at in it.delays)) for it in row if it.delays]
    turns = max((count + (until is None) or 1 for _, count in due), default=0)
    return _DELAYS * turns + sum((it.unpack + _PLAY) * count for it, count in due)


@lru_cache(maxsize=16)  # an edit or a simplification leaves most tracks as they were
def _column(instruments: tuple[Instrument, ...], track: FlatTrack, count: int) -> list[_TrackRow]:
    return list(_track_rows(Song(instruments=instruments), track, count))


def _track_rows(song: Song, track: FlatTrack, count: int) -> Iterator[_TrackRow]:
    highest = clamp_note(note_range(song, [track], (), False)[-1])
    codes = _codes(track.distinct_steps())

    @cache
    def row_of(
        step: Step, instrument: Instrument | None, slides: bool
    ) -> tuple[_TrackRow, Instrument | None, bool]:
        """Also what is playing after the row."""
        states = [] if step.attack is not None or step.cut else [(instrument, slides)]
        for each in (step, *(it for _, it in step.later)):
            if each.cut or each.attack is not None:
                instrument = None if each.cut else each.instrument(song)
            slides = slides if each.slide is None else bool(each.slide.rate)
            states.append((instrument, slides))
        times = [_sound(*state, highest) for state in states]
        unpack = max(_unpack(it, codes) for _, it in ((0, step), *step.later))
        unpack += _CODES["later"] * (len(step.later) > 1)
        delays = tuple(accumulate(at for at, _ in step.later))
        sequences, voice = map(max, zip(*times, strict=True))
        return (
            _TrackRow(unpack * (step != EMPTY_STEP), sequences, voice, delays),
            instrument,
            slides,
        )

    instrument, slides, last_step, last_lap = None, False, 0, 0
    for row in range(count):
        found, instrument, slides = row_of(track.step_at(row), instrument, slides)
        last_step = row if found.unpack else last_step
        last_lap = row if found.unpack or track.position(row) == (track.loop or 0) else last_lap
        waits = 0 in ((row - last_step) % _LONGEST_EVENT, (row - last_lap) % _LONGEST_EVENT)
        yield found._replace(unpack=_EVENT) if waits and not found.unpack else found


def _effect(song: Song) -> tuple[int, int]:
    """Its row and sequences, and its voice. A game can fire any, on any frame and any note."""
    steps = [it for each in song.effects for it in effect_frames(song, each).track.distinct_steps()]
    if not steps:
        return 0, 0
    codes, slides = _codes(steps), any(it.slide and it.slide.rate for it in steps)
    row = max(_unpack(step, codes) for step in steps) - _REPLAYS + _PLAY
    played = {None if step.attack is None else step.instrument(song) for step in steps}
    sounds = [_sound(it, slides, HIGHEST_NOTE) for it in played]
    sequences, voice = map(max, zip(*sounds, strict=True))
    return _EFFECT + row + sequences, voice


def _codes(steps: Sequence[Step]) -> dict[str, int]:
    """Those that a stream can have: a setting that never leaves its first value needs none."""
    values = {name: {getattr(step, name) for step in steps} - {None, ()} for name in _CODES}
    values["slide"] = {slide for slide in values["slide"] if slide.rate}
    first = {"volume": MAX_VOLUME, "fill": (0, 0), "tail": 0}
    return {name: time for name, time in _CODES.items() if values[name] - {first.get(name)}}


def _unpack(step: Step, codes: dict[str, int]) -> int:
    own = (name for name in codes if getattr(step, name) != getattr(EMPTY_STEP, name))
    return _EVENT + sum(codes[name] for name in own)


def _sound(instrument: Instrument | None, slides: bool, highest: int) -> tuple[int, int]:
    """Of a channel's sequences, and of its voice beyond what a silent one takes."""
    if instrument is None:
        return _TRACK + _SLIDE * slides, 0
    shapes, bends = waves.instrument_waves(instrument).steps, any(instrument.pitch.steps)
    fixed = any(isinstance(step, FixedNote) for step in instrument.arpeggio.steps)
    stepped = bool(instrument.arpeggio.steps) + bends + any(shapes)
    tone = max((wave for wave in shapes if not wave & waves.NOISE), default=waves.SQUARE)
    flat = (slides or bends) and not instrument.is_drum
    return (
        _TRACK + _SEQUENCE * stepped + _NOISE * fixed + _BEND * bends + _SLIDE * slides,
        voice_tstates(highest * FINE_STEPS - flat, tone),
    )
