import pytest

from tracker.importers.score import Drum, Note, Part, Score
from tracker.song.edits.lanes import TrackLane
from tracker.song.model import Order, Pattern, Row, Song, SourceLink, SourceSpan, Track
from tracker.song.presets import PRESETS, instrument
from tracker.ui.state.roll_marks import RollMarks
from tracker.ui.state.source_state import SourceState
from tracker.ui.system.source_file import SourceFile

PLAIN, MAJOR, KICK = range(3)
INSTRUMENTS = (
    instrument("Plain", "15"),
    instrument("Major", "15", "| 0 4 7"),
    PRESETS["Kick"],
)


@pytest.mark.parametrize(
    ("rows", "notes", "dropped"),
    [
        ([Row(60, PLAIN)], [(0, 60), (0, 64)], [(0, 64)]),
        ([Row(60, PLAIN)], [(0, 24)], []),  # moved into range
        ([Row(60, PLAIN)], [(0, 60), (0, 48)], [(0, 48)]),  # one note cannot stand for two
        ([Row(), Row(60, PLAIN)], [(0, 60)], []),  # pushed to a free row
        ([Row(60, PLAIN)], [(0, 60), (1, 60)], [(1, 60)]),
        ([Row(60, MAJOR)], [(0, 60), (0, 52), (0, 67), (1, 67)], [(1, 67)]),
        ([Row(60, KICK)], [(0, None), (0, 60), (1, None)], [(0, 60), (1, None)]),
    ],
)
def test_which_notes_count_as_dropped(rows, notes, dropped):
    """A note is its row and its pitch, or None for a drum."""
    played = (
        Note(row, row + 0.9, pitch or 0, INSTRUMENTS[0], drum=None if pitch else Drum.KICK)
        for row, pitch in notes
    )
    score = Score("MIDI", "", "", (Part(1, "", tuple(played)),), 4)
    by_second = {second: list(score.parts[0].notes) for second in range(4)}
    source, link = SourceState(), SourceLink("a.mid", spans=(SourceSpan(0, 4, 0, 4),))
    source.remember(link, SourceFile(score, "", 0, 0, (), range(60, 61), by_second, {}))
    source.follow(link)
    song = Song(instruments=INSTRUMENTS, patterns=(Pattern("a", (*rows, Row(), Row())),))
    lanes = [TrackLane(song, Track((Order("a"),))), TrackLane(song, Track())]
    marks = RollMarks(source)
    marks.update(lanes)
    count = marks.notes_in(range(4))
    assert len(count.notes) == len(notes)
    assert [notes[number] for number in sorted(count.dropped)] == dropped


def test_a_track_follows_the_bass_part_and_not_a_piano_that_doubles_it():
    piano, bass = (
        [Note(0, 1, it, INSTRUMENTS[0]) for it in part] for part in ((36, 60, 64), (36,))
    )
    score = Score("MIDI", "", "", (Part(1, "", tuple(piano)), Part(2, "", tuple(bass))), 4)
    part_of = {note.number: part.number for part in score.parts for note in part.notes}
    by_second = {0: [note for part in score.parts for note in part.notes]}
    source, link = SourceState(), SourceLink("a.mid", spans=(SourceSpan(0, 4, 0, 4),))
    source.remember(link, SourceFile(score, "", 0, 0, (), range(36, 65), by_second, part_of))
    source.follow(link)
    song = Song(instruments=INSTRUMENTS, patterns=(Pattern("a", (Row(36, PLAIN), Row())),))
    marks = RollMarks(source)
    marks.update([TrackLane(song, Track((Order("a"),)))])
    assert marks.followed(range(2)) == [2]
