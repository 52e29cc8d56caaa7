"""Edits keep the names and comments that a person wrote, and name what goes."""

import pytest

from tests.song.edits.small_songs import orders, song_with, written
from tracker.song.annotations import all_remarks, losses
from tracker.song.edits import lanes, patterns, spacing, stretches
from tracker.song.edits import orders as order_edits
from tracker.song.edits.lanes import TrackLane
from tracker.song.edits.orders import OrderPlace
from tracker.song.file import file_text
from tracker.song.reader import loads
from tracker.song.structure import restructure
from tracker.system.errors import TrackerError

NOTES = {"intro": "CDEFGABC", "verse": "EEFGGFED", "chorus": "GAGEGAGC", "groove": "CGCGCGCA"}
ENTRIES = ["intro", "| loop", "verse quiet", "chorus boss", "verse loud"]
SONG = loads(
    'format = 2\n[[instrument]]\nname = "a"\n[[tune]]\nname = "t"\nbeat = 2\nbar = 8\nlead = [\n'
    + "".join(f'"{entry.split()[0]}", # {entry.split()[-1]}\n' for entry in ENTRIES)
    + ']\nbass = [\n"|",\n"groove", # steady\n]\n'
    + "".join(
        f'# about {name}\n[[pattern]]\nname = "{name}"\nrows = """\n'
        + "-4 00\n".join(notes)
        + f'-4 00 # last of {name}\n"""\n'
        for name, notes in NOTES.items()
    )
)
SECOND = OrderPlace(0, 0, 1)


def saved(song, track="lead"):
    """An order list in the file, with its comments."""
    text = file_text(song).partition(f"{track} = [")[2].partition("]")[0]
    return " ".join(text.replace('"', "").replace("# ", "#").split())


@pytest.mark.parametrize(
    "edit",
    [lambda: stretches.move(SONG, 0, range(8, 16), 16), lambda: order_edits.move(SONG, SECOND, 1)],
)
def test_an_orders_comment_moves_with_it(edit):
    assert saved(edit()) == "intro, #intro |, #loop chorus, #boss verse, #quiet verse, #loud"


@pytest.mark.parametrize(
    "edit",
    [lambda: stretches.delete(SONG, 0, range(8, 16)), lambda: order_edits.remove(SONG, SECOND)],
)
def test_an_orders_comment_goes_with_it_and_is_named(edit):
    assert saved(edit()) == "intro, #intro |, #loop chorus, #boss verse, #loud"
    assert saved(edit(), "bass") == "|, groove, #steady"
    assert losses(SONG, edit()) == 'Comments gone: "quiet"'


def test_equal_orders_that_change_places_take_their_comments_along():
    swapped = order_edits.move(order_edits.move(SONG, SECOND, 2), SECOND, 1)
    assert swapped == SONG
    assert saved(swapped).endswith("verse, #loud chorus, #boss verse, #quiet")


@pytest.mark.parametrize(
    "edit",
    [
        lambda: stretches.duplicate(SONG, 0, range(8, 24)),
        lambda: stretches.insert(SONG, 0, 12, 8),
        lambda: order_edits.clone(SONG, SECOND),
        lambda: patterns.rename(patterns.rename(SONG, "verse", "x"), "x", "verse"),
        lambda: patterns.split(SONG, "verse", 4),
        lambda: patterns.join(SONG, SECOND),
        lambda: spacing.expand_tune(SONG, 0),
        lambda: restructure(SONG, 0),
    ],
)
def test_other_edits_keep_each_orders_comment_once(edit):
    assert [saved(edit()).count(f"#{it.split()[-1]}") for it in ENTRIES] == [1] * len(ENTRIES)


@pytest.mark.parametrize("first", ["G-4", "G-4 02"])
def test_a_whole_pattern_stays_when_a_bar_is_moved_past_it(first):
    song = song_with("verse chorus", "", verse="C-4 01,D-4,E-4,F-4", chorus=f"{first},A-4 # keep")
    after = stretches.move(song, 0, range(2, 4), 4)
    assert orders(after)[0] == "verse chorus verse 2"
    assert after.pattern_named["chorus"] == song.pattern_named["chorus"]
    assert not losses(song, after)


def test_named_patterns_outlive_their_last_use():
    for after in (stretches.end_at(SONG, 0, 16), stretches.delete(SONG, 0, range(16, 24))):
        assert [(it, it.remarks) for it in after.patterns] == [
            (it, it.remarks) for it in SONG.patterns
        ]
        assert losses(SONG, after).endswith('Kept unplayed: "chorus"')


def test_finding_the_structure_keeps_names_and_comments():
    after = restructure(SONG, 0)
    assert orders(after) == orders(SONG)
    assert sorted(map(repr, all_remarks(after))) == sorted(map(repr, all_remarks(SONG)))


def test_finding_the_structure_names_a_pattern_that_it_merges_into_its_twin():
    bar = ",".join(f"{note}-4" for note in NOTES["verse"])
    song = song_with("one two", "", one=bar, two=f"{bar} # again")
    after = restructure(song, 0)
    assert (orders(after)[0], losses(song, after)) == ("one one", 'Patterns gone: "two"')
    assert [remark.text for remark in all_remarks(after)] == ["# again"]


def test_a_row_is_not_inserted_where_it_would_push_a_note_out():
    song = song_with("a", "", a="C-4,D-4,...")
    once = lanes.push_down(song, TrackLane(song, song.tunes[0].lead).cell(0))
    assert written(once) == ["", "C-4", "D-4"]
    with pytest.raises(TrackerError, match="D-4 would fall off"):
        lanes.push_down(once, TrackLane(once, once.tunes[0].lead).cell(0))
