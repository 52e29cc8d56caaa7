"""Things in a valid song that its composer probably did not mean."""

from collections import Counter
from collections.abc import Iterator

from tracker.engine.flatten import flatten_track
from tracker.engine.timing import loop_rows
from tracker.song.model import NOTE_OFF, TRACK_NAMES, Song, Track, Tune
from tracker.song.notes import clamp_note


def warnings(song: Song) -> list[str]:
    found = [
        f"tune {tune.name!r}: {warning}"
        for tune in song.tunes
        for warning in _tune_warnings(song, tune)
    ]
    used = {order.pattern for tune in song.tunes for track in tune.tracks for order in track.orders}
    if unused := [pattern.name for pattern in song.patterns if pattern.name not in used]:
        names = ", ".join(map(repr, unused[:5])) + ", ..." * (len(unused) > 5)
        found.append(f"no tune uses these patterns, so they are not exported: {names}")
    return found


def loop_drift(song: Song, tune: Tune) -> str | None:
    """Why the tracks would not stay together. A loop that fits evenly into the other is fine."""
    loops = loop_rows(song, tune)
    if len(loops) == 2 and max(loops) % min(loops):
        return f"the lead loops every {loops[0]} rows and the bass every {loops[1]}: they drift"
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
    return sum(
        uses
        for (name, transpose), uses in Counter(track.orders).items()
        for row in song.pattern_named[name].rows
        if row.note is not None and row.note != NOTE_OFF
        if clamp_note(row.note + transpose) != row.note + transpose
    )
