"""A stretch of a tune as a new tune that plays once and comes to a close."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import correlation

from tracker.song.bars import bar_at, bar_lines, with_bar_lines
from tracker.song.edits import banks, stretches
from tracker.song.edits.parts import change_tune, with_tune
from tracker.song.edits.splice import with_flat_tracks
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_VOLUME
from tracker.song.model import EMPTY_ROW, NOTE_OFF, TRACK_NAMES, CommandKind, Row, Song
from tracker.song.sequences import dies_away
from tracker.song.unroll import (
    FlatRows,
    PlacedRow,
    flat_tracks,
    is_attack,
    is_note,
    row_speeds,
    unroll_tune,
)
from tracker.system.errors import TrackerError

_RING_FRAMES = 64  # about a second and a quarter
_BASS, _DRUMS = map(TRACK_NAMES.index, ("bass", "drums"))
# Krumhansl and Kessler's ratings of how well each semitone suits a key, by the key's third.
_KEY_PROFILES = {
    4: (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88),
    3: (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17),
}
_FIFTH = 7


def add_jingle(song: Song, tune: int, rows: range, name: str, resolve: bool = True) -> Song:
    """The jingle is the last tune. Its last notes ring on and fade.

    With `resolve`, a stretch that does not end on its key's home chord gets one after it.
    """
    old, index = song.tunes[tune], len(song.tunes)
    before = unroll_tune(song, old)
    speed = row_speeds(before, old.speed)[rows[-1]]
    ring = max(round(_RING_FRAMES / speed / old.beat), 1) * old.beat
    openings = [_opening(song, track.slots, rows) for track in before]
    song = banks.add_tune(song, replace(old, name=name, remarks=(), sections=()))
    song = stretches.play_once(song, index, [*rows, *[None] * (ring + 1)])
    lines = bar_lines(old, bar_at(old, rows[-1]).stop + 1)[bool(old.pickup) :]
    lines = [line - rows.start for line in lines if line >= rows.start]
    song = with_tune(song, index, with_bar_lines(song.tunes[index], lines))

    tracks = [
        [*flat.rows, *[EMPTY_ROW] * len(rows)][: len(rows)] for flat in flat_tracks(song, index)
    ]
    for track, opening in zip(tracks, openings, strict=True):
        for at, row in opening.items():
            track[at] = row._replace(command=track[at].command)
    if not any(is_note(row) for track in tracks for row in track):
        raise TrackerError("there are no notes in these bars")
    chord = _home_chord(song, tracks) if resolve else {}
    ended = [
        FlatRows((*track, *_ending(track, chord.get(number), ring)), None)
        if any(map(is_note, track))
        else FlatRows(tuple(track) if set(track) != {EMPTY_ROW} else (), None)
        for number, track in enumerate(tracks)
    ]
    return change_tune(with_flat_tracks(song, index, ended), index, source=None)


def _opening(song: Song, slots: Sequence[PlacedRow], rows: range) -> dict[int, Row]:
    """By row: an attack for a note that is held into the stretch, or that ties on to one."""
    held = next(
        (it for it in reversed(slots[: rows.start]) if it.row.note is not None), PlacedRow()
    )
    first, sound = slots[rows.start], song.instruments[held.instrument or 0]
    if first.row.note is None and is_note(held.row) and not (first.silent or dies_away(sound)):
        volume = _volume([slot.row for slot in slots[: rows.start + 1]])
        return {0: Row(held.row.note, held.instrument, volume if volume < MAX_VOLUME else None)}
    for at, slot in enumerate(slots[rows.start : rows.stop]):
        if is_note(slot.row):
            return {at: slot.row._replace(instrument=slot.instrument, legato=False)}
    return {}


def _pitched(song: Song, track: Sequence[Row]) -> dict[int, Row]:
    """By row, the notes that are no drums, each with its instrument."""
    notes, instrument = {}, 0
    for at, row in enumerate(track):
        instrument = instrument if row.instrument is None else row.instrument
        if is_note(row) and not song.instruments[instrument].is_drum:
            notes[at] = Row(row.note, instrument)
    return notes


def _key(song: Song, tracks: Sequence[Sequence[Row]]) -> tuple[int, int] | None:
    """The home note from C, and the semitones of its third. The bass counts double."""
    rows_on: Counter[int] = Counter()
    for number, track in enumerate(tracks[:_DRUMS]):
        notes, note = _pitched(song, track), None
        for at, row in enumerate(track):
            note = note if row.note is None else notes.get(at, EMPTY_ROW).note
            if note is not None:
                rows_on[note % 12] += 1 + (number == _BASS)
    if len({rows_on[note] for note in range(12)}) == 1:
        return None
    home, third = max(
        ((home, third) for home in range(12) for third in _KEY_PROFILES),
        key=lambda key: correlation(
            _KEY_PROFILES[key[1]], [rows_on[(key[0] + step) % 12] for step in range(12)]
        ),
    )
    # Riffs and modal tunes fit either profile, so take the third that is played, or none.
    third = max((third, 3, 4), key=lambda step: rows_on[(home + step) % 12])
    return home, third if rows_on[(home + third) % 12] else 0


def _home_chord(song: Song, tracks: Sequence[Sequence[Row]]) -> dict[int, Row]:
    """By track, the nearest note of the home chord. Empty if the stretch has come home itself."""
    if (key := _key(song, tracks)) is None:
        return {}
    home, third = key
    chord, is_home = {}, True
    for number, step in enumerate((0, 0, third, _FIFTH)):
        if not (notes := list(_pitched(song, tracks[number]).values())):
            continue
        last = notes[-1].note or 0
        pitches = [it for it in range(LOWEST_NOTE, HIGHEST_NOTE + 1) if (it - home) % 12 == step]
        pitch = min(pitches, key=lambda each: abs(each - last))
        # An arpeggio that was written for another note may not suit this one.
        tones = {0, third, _FIFTH}
        suited = (it for it in reversed(notes) if _tones(song, it.instrument or 0, step) <= tones)
        volume = _volume(tracks[number])
        chord[number] = next(suited, notes[-1])._replace(
            note=pitch, volume=volume if 0 < volume < MAX_VOLUME else None
        )
        is_home = is_home and (number > _BASS or pitch == last)
    if hit := next(filter(is_note, tracks[_DRUMS]), None):
        chord[_DRUMS] = hit._replace(command=None)
    last_rows = (max(_pitched(song, track), default=0) for track in tracks[: _BASS + 1])
    is_held = len(tracks[0]) - max(last_rows) > song.tunes[-1].beat
    return {} if is_home and is_held else chord


def _tones(song: Song, instrument: int, step: int) -> set[int]:
    offsets = song.instruments[instrument].arpeggio.steps
    return {(step + offset) % 12 for offset in offsets if isinstance(offset, int)}


def _volume(track: Sequence[Row]) -> int:
    """The one in force after these rows."""
    for row in reversed(track):
        if row.command and row.command.kind is CommandKind.VOLUME_SLIDE:
            return int(row.command.value) >> 4
        if row.volume is not None or is_attack(row):
            return MAX_VOLUME if row.volume is None else row.volume
    return MAX_VOLUME


def _ending(track: Sequence[Row], closing: Row | None, ring: int) -> list[Row]:
    """`ring` rows in which the last note is held and then fades, and one that ends it."""
    rows = [closing or EMPTY_ROW, *[EMPTY_ROW] * (ring - 1)]
    played = [*track, *rows]
    if next(row.note for row in reversed(played) if row.note is not None) == NOTE_OFF:
        return [*rows, EMPTY_ROW]
    volume, fade = _volume(played), ring - ring // 3
    last = volume
    for at in range(max(ring - fade, 1), ring):
        if (softer := round(volume * (ring - at) / (fade + 1))) != last:
            rows[at], last = Row(volume=softer), softer
    return [*rows, Row(NOTE_OFF)]
