"""A stretch of a tune as a jingle."""

import random

import pytest

from tests.random_songs import random_song, with_further_tracks
from tests.songs_by_text import rows, song_of, voices
from tracker.engine.timing import tune_frames
from tracker.song.edits.jingle import add_jingle
from tracker.song.edits.parts import change_tune, with_tune
from tracker.song.model import NOTE_OFF, Instrument
from tracker.song.unroll import flat_tracks, is_note
from tracker.song.validation import validate
from tracker.system.errors import TrackerError

SONG = song_of(
    "C-4 01 . S8, ..., ..., E-4 .. A, ..., G-4, C-5, G-4, E-4, C-5, A-4, B-4, C-5, ..., ..., ...",
    "C-3, ..., ..., ..., C-3, ..., ..., ..., F-2, ..., G-2, ..., C-3, ..., ..., ...",
    [Instrument("First"), Instrument("Second")],
    beat=2,
    bar=4,
)


def test_it_starts_as_the_tune_was_there_and_closes_on_the_home_chord():
    song = add_jingle(SONG, 0, range(4, 12), "Won")
    lead, bass, *_ = flat_tracks(song, 1)
    assert (song.tunes[1].speed, lead.loop, bass.loop) == (8, None, None)
    assert lead.rows[0] == rows("E-4 01 A")[0]
    assert (lead.rows[8].note, bass.rows[8].note) == (72, 48)
    heard = voices(with_tune(song, 0, song.tunes[1]), tune_frames(song, song.tunes[1]))
    fading = [voice.volume for voice in heard[64:]]
    assert fading == sorted(fading, reverse=True)
    assert fading[-1] == 0 < fading[-9] < 5 < fading[0]


@pytest.mark.parametrize(("stop", "resolve"), [(16, True), (12, False)])
def test_no_chord_is_added_to_a_close_of_its_own_or_against_the_choice(stop, resolve):
    lead = flat_tracks(add_jingle(SONG, 0, range(stop), "Won", resolve), 1)[0]
    assert not any(map(is_note, lead.rows[stop:]))
    assert lead.rows[-1].note == NOTE_OFF


def test_silence_is_refused():
    with pytest.raises(TrackerError, match="no notes"):
        add_jingle(song_of("C-4, ===, ..., ..."), 0, range(2, 4), "Nothing")


@pytest.mark.parametrize("seed", range(40))
def test_any_jingle_ends_every_note_and_changes_no_other_tune(seed):
    song, chance = with_further_tracks(random_song(seed), seed), random.Random(seed)
    played = [at for flat in flat_tracks(song, 0) for at, it in enumerate(flat.rows) if is_note(it)]
    if not played:
        return
    row, length = chance.choice(played), song.tune_rows(song.tunes[0])
    stretch = range(chance.randint(0, row), chance.randint(row + 1, length))
    after = validate(add_jingle(song, 0, stretch, "Jingle"))
    for tune in range(len(song.tunes)):
        assert flat_tracks(after, tune) == flat_tracks(song, tune)
    for track, loop in flat_tracks(after, len(song.tunes)):
        assert loop is None
        assert [it.note for it in track if it.note is not None][-1:] in ([], [NOTE_OFF])


@pytest.mark.parametrize(("lead", "closing"), [("G#4", 68), ("A-4", 69), ("C-5", 65)])
def test_the_closing_chord_has_only_a_third_that_was_played(lead, closing):
    song = song_of(f"F-4, {lead}, C-5, A#4", "F-2, F-2, F-2, C-3")
    song = change_tune(song, 0, voice3=song.tunes[0].lead)
    assert flat_tracks(add_jingle(song, 0, range(4), "End"), 1)[2].rows[4].note == closing
