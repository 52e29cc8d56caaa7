"""Things in a valid song that its composer probably did not mean."""

from collections.abc import Iterator
from itertools import combinations

from tracker.engine.flatten import flatten_track
from tracker.engine.ornaments import stand_ins
from tracker.engine.reduction import left_out
from tracker.engine.timing import loop_rows
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_SOUNDS
from tracker.song.model import TRACK_NAMES, Song, Track, Tune
from tracker.song.order_text import pattern_uses
from tracker.song.unroll import is_attack, unroll


def warnings(song: Song) -> list[str]:
    found = [
        f"tune {tune.name!r}: {warning}"
        for tune in song.tunes
        for warning in _tune_warnings(song, tune)
    ]
    if rare := len(stand_ins(song)):
        found.append(
            f"instruments with their A and H commands make {MAX_SOUNDS + rare:,} sounds, and the"
            f" driver holds {MAX_SOUNDS}: the rarest play as the nearest of the others"
        )
    used = pattern_uses(song.tunes)
    if unused := [pattern.name for pattern in song.patterns if pattern.name not in used]:
        names = ", ".join(map(repr, unused[:5])) + ", ..." * (len(unused) > 5)
        found.append(f"no tune uses these patterns, so they are not exported: {names}")
    return found


def note_summary(song: Song, tune: Tune) -> str:
    """The notes of each track that has any, and how many of them the tune's mode leaves out."""
    parts = []
    for name, track, lost in zip(TRACK_NAMES, tune.tracks, left_out(song, tune), strict=True):
        if notes := sum(step.has_note for step in flatten_track(song, track).steps):
            parts.append(f"{name} {notes:,}" + f" ({len(lost):,} not heard)" * bool(lost))
    return ", ".join(parts) or "none"


def loop_drift(song: Song, tune: Tune) -> str | None:
    """Why the tracks would not stay together. A loop that fits evenly into another is fine."""
    names = [name for name, it in zip(TRACK_NAMES, tune.tracks, strict=True) if it.loop is not None]
    loops = zip(names, loop_rows(song, tune), strict=True)
    for (one, rows), (other, other_rows) in combinations(loops, 2):
        if max(rows, other_rows) % min(rows, other_rows):
            return (
                f"the {one} loops every {rows} rows and the {other} every {other_rows}: they drift"
            )
    return None


def _tune_warnings(song: Song, tune: Tune) -> Iterator[str]:
    if drift := loop_drift(song, tune):
        yield drift
    if not any(
        step.attack is not None
        for track in tune.tracks
        for step in flatten_track(song, track).steps
    ):
        yield "it has no notes"
    for name, track in zip(TRACK_NAMES, tune.tracks, strict=True):
        if count := _notes_out_of_range(song, track):
            yield f"transposition takes {count} {name} notes past G-1 or C-8; they stop there"


def _notes_out_of_range(song: Song, track: Track) -> int:
    """Not counting drums, which sound the same on every note."""
    count = 0
    for slot in unroll(song, track).slots if any(it.transpose for it in track.orders) else ():
        if slot.order and slot.row.note in (LOWEST_NOTE, HIGHEST_NOTE):
            written = song.pattern_named[slot.order.pattern].rows[int(slot.offset)].note or 0
            is_drum = is_attack(slot.row) and song.instruments[slot.instrument or 0].is_drum
            count += written + slot.order.transpose != slot.row.note and not is_drum
    return count
