"""What a `dac` tune's tracks give up where its rows would leave the blocks too little time."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cache, lru_cache, partial
from itertools import accumulate, pairwise

from tracker.engine.flatten import EMPTY_STEP, FlatTrack, Step, merged_steps
from tracker.engine.mixer import ChannelId
from tracker.engine.mixing.dac.bounds import is_in_time, lowering_tstates, spare_time
from tracker.engine.mixing.dac.voices import TIME_SHARE, VOICE_TIME, cycles_at
from tracker.engine.mixing.dac.work import UNPACKING_FRAMES, shortest_rows, tune_work
from tracker.engine.mixing.stage import Loss, Simplified
from tracker.engine.ornaments import song_sounds
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_SOUNDS, MAX_TUNES
from tracker.song.model import TRACK_NAMES, Song, Tune
from tracker.song.model import Sequence as Steps


class _Change(StrEnum):
    """The least audible first."""

    WITHIN_ROW = "retriggers, delays and cuts keep out of a row's last frame"
    SECOND_ROWS = "rows of one frame are played two at a time"
    PLAIN = "plain squares, with no pulse width or vibrato"
    ON_ROWS = "retriggers are left out, and delays and cuts fall on rows"
    FOURTH_ROWS = "rows of one frame are played four at a time"
    LEFT_OUT = "left out"
    NO_COMMANDS = "its speeds and cues are left out"


_TRACKS = (ChannelId.VOICE4, ChannelId.VOICE3, ChannelId.BASS, ChannelId.DRUMS, ChannelId.LEAD)
_PHASES = (0, 1, 2, 3, 1)  # of each track's rows, so that the tracks' events seldom meet
_Changes = tuple[tuple[_Change, ChannelId], ...]
_SLIGHT: _Changes = (
    *((change, track) for change in list(_Change)[:2] for track in _TRACKS),
    *((_Change.PLAIN, track) for track in _TRACKS[:3]),
    *((_Change.ON_ROWS, track) for track in _TRACKS),
)
# With all of these too the lead is alone, and any lead is in time.
_SEVERE: _Changes = (
    *((_Change.PLAIN, track) for track in _TRACKS[3:]),
    *((_Change.FOURTH_ROWS, track) for track in _TRACKS[:2]),
    *((_Change.LEFT_OUT, track) for track in _TRACKS[:2]),
    *((_Change.FOURTH_ROWS, track) for track in _TRACKS[2:]),
    *((_Change.LEFT_OUT, track) for track in (ChannelId.DRUMS, ChannelId.BASS)),
    *((_Change.NO_COMMANDS, track) for track in _TRACKS[:-1]),
)
_LOWERING = lowering_tstates(1)  # at the lowest gain
_MOST_WANTED = 8  # of spare time, with which a lead reaches G-6


@lru_cache(maxsize=MAX_TUNES + 1)  # an export asks for each tune more than once
def simplify(song: Song, tune: Tune, tracks: tuple[FlatTrack, ...]) -> Simplified:
    """Make changes in order until no block is late, then take back each that was not needed.

    Slight changes are also made for the time in which a melody keeps its octave.
    """
    work, wanted = cache(partial(tune_work, song, tune)), _wanted_time(tracks)
    if is_in_time(work(tracks), _LOWERING, wanted):
        return Simplified(tracks)
    frames = shortest_rows(tune, tracks)

    @cache
    def track_with(track: int, changes: frozenset[_Change]) -> FlatTrack:
        changed = _changed(tracks[track], changes, frames[track], _PHASES[track])
        has_room = 2 * len(song_sounds(song)) <= MAX_SOUNDS  # for a plain variant of each
        is_plain = _Change.PLAIN in changes and has_room
        return changed.with_steps(partial(_plain, song)) if is_plain else changed

    def tracks_with(changes: _Changes) -> tuple[FlatTrack, ...]:
        own = (frozenset(it for it, track in changes if track == n) for n in range(len(tracks)))
        return tuple(track_with(*each) for each in enumerate(own))

    def fits(changes: _Changes, spare: int = 0) -> bool:
        return is_in_time(work(tracks_with(changes)), _LOWERING, spare)

    def needed(changes: _Changes, others: _Changes, spare: int) -> _Changes:
        for change in reversed(changes):
            fewer = tuple(it for it in changes if it != change)
            changes = fewer if fits(fewer + others, spare) else changes
        return changes

    count = next((n for n in range(len(_SEVERE)) if fits(_SLIGHT + _SEVERE[:n])), len(_SEVERE))
    severe = needed(_SEVERE[:count], _SLIGHT, 0)
    most = spare_time(work(tracks_with(_SLIGHT + severe)), _LOWERING) or 0
    made = needed(_SLIGHT, severe, min(wanted, most)) + severe
    losses = (
        Loss(f"{TRACK_NAMES[track]}: {change}, since the rows take too much time", serious=True)
        for change, track in reversed(made)
    )
    return Simplified(tracks_with(made), tuple(losses))


def _wanted_time(tracks: Sequence[FlatTrack]) -> int:
    """The spare time that the highest notes of the pitched tracks take."""
    taken = (
        cycles_at(HIGHEST_NOTE - max(step.note or LOWEST_NOTE for step in it.distinct_steps()))
        if it.has_notes
        else -VOICE_TIME
        for it in tracks[: ChannelId.DRUMS]
    )
    return min(max(0, *accumulate(cycles - TIME_SHARE for cycles in taken)), _MOST_WANTED)


def _changed(
    track: FlatTrack, changes: frozenset[_Change], frames: Sequence[int], phase: int
) -> FlatTrack:
    """`frames` are the fewest that each of its rows has."""
    if _Change.NO_COMMANDS in changes:
        track = track.with_steps(lambda step: step._replace(speed=None, cue=None))
    if _Change.LEFT_OUT in changes:
        return track.with_steps(_commands)
    together = 4 if _Change.FOURTH_ROWS in changes else 1 + (_Change.SECOND_ROWS in changes)
    steps, waiting = [], EMPTY_STEP
    for row, (step, length) in enumerate(zip(track.steps, frames, strict=True)):
        commands, over = _commands(step), EMPTY_STEP
        is_last = row + 1 in (track.loop, len(track.steps))  # nothing can wait across a jump
        waits = length == 1 and (row - phase) % together and not is_last
        if step.later and (waits or _Change.ON_ROWS in changes):
            step, over = _ending_by(step, 0, is_last)
        elif step.later and _Change.WITHIN_ROW in changes:
            step, over = _ending_by(step, max(length - UNPACKING_FRAMES, 0), is_last)
        step, waiting = merged_steps(waiting, step), over
        if waits:
            notes = step._replace(speed=None, cue=None, tail=0)
            step, waiting = commands, merged_steps(notes, over)
        steps.append(EMPTY_STEP if step == EMPTY_STEP else step)
    return FlatTrack(tuple(steps), track.loop, track.tail)


def _plain(song: Song, step: Step) -> Step:
    step = step._replace(later=tuple((at, _plain(song, part)) for at, part in step.later))
    if step.attack is None or (sound := step.instrument(song)).is_drum:
        return step
    plain = replace(sound, pitch=Steps(), pulse=Steps())
    return step if plain == sound else step._replace(variant=plain)


def _commands(step: Step) -> Step:
    return Step(speed=step.speed, cue=step.cue, tail=step.tail)


def _ending_by(step: Step, frame: int, is_last: bool) -> tuple[Step, Step]:
    """The step with nothing after this frame of its row, and what it leaves to the next row."""
    timed, over = [(0, step._replace(later=()))], EMPTY_STEP
    times = accumulate(gap for gap, _ in step.later)
    for time, (_, part) in zip(times, step.later, strict=True):
        is_retrigger = part.attack is not None and part.volume is None
        if time > frame and part.cut and not is_last:
            over = part  # sooner would shorten its note
        elif time <= frame or not is_retrigger:
            time = min(time, frame)
            meets = time == timed[-1][0]
            timed.append((time, merged_steps(timed.pop()[1], part) if meets else part))
    later = tuple((time - before, part) for (before, _), (time, part) in pairwise(timed))
    return timed[0][1]._replace(later=later), over
