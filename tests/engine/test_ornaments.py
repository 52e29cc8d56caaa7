"""The arpeggio and vibrato commands."""

import io

import mido
import pytest

from tests.songs_by_text import effect, notes, rows, song_of, voices
from tracker.engine.advice import warnings
from tracker.engine.sequencer import Sequencer
from tracker.export.media.midi import midi_file
from tracker.song.edits.halving import stretched
from tracker.song.model import FixedNote, Instrument, Sequence

FADING = Instrument("Fading", Sequence(tuple(range(15, 0, -1))))


@pytest.mark.parametrize(
    ("lead", "expected"),
    [
        ("C-4 00 . A47, ..., D-4", [60, 64, 67, 60, 64, 67, 62, 62, 62]),
        ("C-4 00 . A47, ... .. . A37, ... .. . A00", [60, 64, 67, 60, 63, 67, 60, 60, 60]),
        ("C-4 00 . A47, D-4 ~~", [60, 64, 67, 62, 66, 69]),
        ("C-4 00 . A47, ... .. . R01", [60, 64, 67, 60, 60, 64]),
        ("C-4 00 . U10, ... .. . A0C", [61, 62, 63, 64, 65, 78]),
        ("C-4 00 . H88, ..., ...", [60, 60.6875, 61, 60.6875, 60, 59.3125, 59, 59.3125, 60]),
        ("C-4 00 . A47, ... .. . H88", [60, 64, 67, 60, 64.6875, 68]),
    ],
)
def test_each_lasts_until_the_next_attack_or_zero(lead, expected):
    assert notes(song_of(lead, speed=3), len(expected)) == expected


def test_the_envelope_runs_on_through_a_change():
    song = song_of("C-4 00 E, ... .. . H84, ... .. . A47", instruments=[FADING], speed=3)
    assert [voice.volume for voice in voices(song, 9)] == list(range(14, 5, -1))


def test_an_effect_takes_them_and_a_drum_does_not():
    drum = Instrument("Drum", arpeggio=Sequence((FixedNote(50),)))
    sound = effect("C-4 00 . A47, C-4 01 . A47", speed=3)
    sequencer = Sequencer(song_of(instruments=[FADING, drum], effects=[sound]))
    sequencer.fire(sound, 2)
    assert notes(sequencer, 6) == [62, 66, 69, 50, 50, 50]


def test_midi_has_one_note_for_a_held_one():
    file = mido.MidiFile(file=io.BytesIO(midi_file(song_of("C-4 00 . A47, ... .. . H84, D-4"))))
    assert [it.note for it in file if it.type == "note_on"] == [60, 62]


def test_stretching_keeps_their_digits():
    for row in rows("C-4 00 . A47, ... .. . H84"):
        assert stretched(row, 2) == row


def test_past_the_drivers_limit_the_rarest_give_way():
    song = song_of(",".join(f"C-4 00 . A{it:02X}" for it in [*range(1, 121), 120]), speed=3)
    assert notes(song, 363)[-3:] == [60, 67, 68]
    assert "make 121 sounds" in warnings(song)[0]
