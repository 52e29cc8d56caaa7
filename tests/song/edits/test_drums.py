"""A drum sounds the same on every note, so it has no range."""

from dataclasses import replace

import pytest

from tests.songs_by_text import rows, song_of, voices
from tracker.engine.advice import warnings
from tracker.song.edits import orders, patterns, search, selections
from tracker.song.edits.lanes import TrackLane
from tracker.song.edits.orders import OrderPlace
from tracker.song.edits.selections import Selection
from tracker.song.model import Instrument
from tracker.song.sequences import parse_arpeggio
from tracker.system.errors import TrackerError

KIT = [Instrument("Bass"), Instrument("Kick", arpeggio=parse_arpeggio("G-3 C-3"))]
SONG = song_of("C-2 01, C-2, A-3 00", instruments=KIT)
FIRST = OrderPlace(0, 0, 0)


def lane(song):
    return TrackLane(song, song.tunes[0].lead)


def test_only_pitched_notes_stop_a_transposition():
    everything = Selection(range(3), range(4))
    lower = selections.transpose(SONG, [lane(SONG)], everything, -12)
    assert voices(lower, 18) == voices(song_of("C-2 01, C-2, A-2 00", instruments=KIT), 18)
    with pytest.raises(TrackerError, match="notes run from"):
        selections.transpose(SONG, [lane(SONG)], everything, -36)


def test_a_drums_note_can_be_replaced_by_one_past_the_range():
    song = song_of("G-1 01", instruments=KIT)
    note = search.Target.NOTE
    change = search.parse_wanted(note, "G"), search.parse_change(note, "F")
    assert search.replace_all(song, search.whole_song(song), *change) == song


def test_only_pitched_notes_are_warned_of():
    lower = orders.set_transpose(SONG, FIRST, -7)
    assert warnings(lower) == []
    assert "takes 2 lead notes past" in warnings(replace(lower, instruments=(KIT[0],) * 2))[0]


def test_a_drum_is_typed_into_and_joined_to_a_transposed_order():
    (drum,) = rows("C-2 01")
    assert lane(orders.set_transpose(SONG, FIRST, 12)).cell(0).to_written(drum).instrument == 1
    song = orders.set_transpose(orders.repeat(SONG, FIRST), FIRST._replace(order=1), -12)
    assert voices(patterns.join(song, FIRST), 36) == voices(song, 36)
