"""Taking one line of a part onto given rows."""

from dataclasses import replace

import pytest

from tests.importers.scores import line, melody, score
from tracker.importers.arrange.lines import Selection
from tracker.importers.arrange.part_rows import part_rows, selections
from tracker.importers.score import Drum
from tracker.song.model import NOTE_OFF
from tracker.song.presets import PRESETS

TUNE, ROOTS = melody(16), [36, 43, 41, 43] * 2
BEATS = [n / 2 for n in range(16)]
SOURCE = score(
    line(BEATS, TUNE, 0.5) + line(BEATS[::2], ROOTS, 1),
    line(BEATS, [0] * 16, 0.1, "Snare", drum=Drum.SNARE),
    line(BEATS, TUNE, 0.25, legato=True),
)
SECOND_BAR = [2 + row / 4 for row in range(9)]


def notes(taken):
    return {at: row.note for at, row in enumerate(taken.rows) if row.note not in (None, NOTE_OFF)}


def test_only_what_a_part_has_is_offered():
    piano, drums, solo = map(selections, SOURCE.parts)
    assert {Selection.UPPER, Selection.LOWER} < set(piano)
    assert (drums, solo) == ((Selection.DRUMS,), (Selection.WHOLE,))


@pytest.mark.parametrize(
    ("selection", "track", "rows", "pitches"),
    [
        (Selection.UPPER, 0, [0, 2, 4, 6], TUNE[4:8]),
        (Selection.LOWER, 1, [0, 4], ROOTS[2:4]),
        (Selection.WHOLE, 1, [0, 2, 4, 6], [ROOTS[2], TUNE[5], ROOTS[3], TUNE[7]]),
    ],
)
def test_a_line_lands_on_the_given_rows(selection, track, rows, pitches):
    taken = part_rows(SOURCE, 1, selection, SECOND_BAR, track, transpose=2)
    assert len(taken.rows) == 8
    assert notes(taken) == {row: pitch + 2 for row, pitch in zip(rows, pitches, strict=True)}


def test_drums_are_taken():
    taken = part_rows(SOURCE, 2, Selection.DRUMS, SECOND_BAR, 1)
    assert (list(notes(taken)), taken.instruments) == ([0, 2, 4, 6], (PRESETS["Snare"],))


def test_the_first_note_has_an_attack_and_a_like_instrument_of_the_song_plays_it():
    mine = replace(PRESETS["Lead"], name="Mine")
    taken = part_rows(SOURCE, 3, Selection.WHOLE, SECOND_BAR, 0, among=[PRESETS["Kick"], mine])
    assert (taken.rows[0].instrument, taken.rows[0].legato, taken.instruments) == (
        0,
        False,
        (mine,),
    )
    unlike = part_rows(SOURCE, 3, Selection.WHOLE, SECOND_BAR, 0, among=[PRESETS["Minor"]])
    assert unlike.instruments == (PRESETS["Lead"],)


def test_rows_past_the_music_are_empty():
    taken = part_rows(SOURCE, 1, Selection.UPPER, [50, 51, 52], 0)
    assert (len(taken.rows), notes(taken), taken.instruments) == (2, {}, ())
