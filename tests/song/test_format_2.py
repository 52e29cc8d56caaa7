"""The keys of format 2, and comments that TOML alone would lose or misread."""

from dataclasses import replace

import pytest
from hypothesis import given, strategies

from tests.song.test_file import TEXT
from tracker.song.bars import Bar, bar_at, bar_lines, with_bar_lines
from tracker.song.model import Metre, Order, SourceLink, SourceSpan, Track, Tune
from tracker.song.reader import loads
from tracker.song.timeline import remap_timeline, span_at, spans_from
from tracker.song.writer import dumps

SOURCE = '{ path = "../a b.mid", checksum = "0f", options = { lead = 3, fill = false }, spans = '


@pytest.mark.parametrize(
    "old, new",
    [
        ("speed = 4.5", "swing = 67"),
        ("speed = 4.5", "pickup = 4"),
        ("speed = 4.5", "metre = [[0, 3], [6, 4], [10, 2], [12, 5]]"),
        ("speed = 4.5", 'mix = "duo"'),
        ("speed = 4.5", f"source = {SOURCE}[[0, 4, 0, 1.5], [6, 2, 0.25, 0.5]] }}"),
        ("speed = 4.5", 'source = { path = "a.mid", unedited = "0a1b2c 3d4e5f" }'),
        ('pitch = ""', 'release = "9 6 3 0"'),
        ("# at the end", '[[effect]]\nname = "Hum"\nloop = 0\nrows = "C-3"'),
        *(("U10", command) for command in ("N02", "K01", "R22", "V04")),
    ],
)
def test_a_new_key_is_kept_in_the_latest_format(old, new):
    song = loads(TEXT.replace(old, new))
    assert song != loads(TEXT)
    assert "format = 3\n" in dumps(song)
    assert loads(dumps(song)) == song


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("comment", ["# /\\", "# /\\  ", "; C:\\new\\tunes", "# \\_/ \\users"])
def test_a_backslash_in_a_rows_comment_is_text(comment, newline):
    song = loads(TEXT.replace("# beside a row", comment).replace("\n", newline))
    assert song == loads(TEXT)
    for each in (song, loads(dumps(song))):
        assert comment.strip() in [remark.text for remark in each.patterns[0].remarks]


def test_comments_in_an_order_list_stay_by_their_entries():
    entries = '"|",\n"a b", # verse\n# louder\n"a b +5", # chorus\n"a b", # again\n# end\n'
    song = loads(TEXT.replace('"a b",  # inside a list\n  "|", "a b -5",\n', entries))
    verse, chorus, again = song.tunes[0].lead.orders

    def saved(*orders):
        tune = replace(song.tunes[0], lead=Track(orders))
        text = dumps(replace(song, tunes=(tune,)))
        assert dumps(loads(text)) == text
        return " ".join(text.partition("lead = [")[2].partition("]")[0].split())

    assert saved(verse, chorus, Order("a b", 1), again) == (
        '"a b", # verse # louder "a b +5", # chorus "a b +1", "a b", # again # end'
    )
    assert saved(chorus, again) == '# louder "a b +5", # chorus "a b", # again # end'
    assert saved(again, verse) == '"a b", # again "a b", # verse # end'


def test_bars_follow_the_pickup_and_the_metre():
    tune = Tune("", bar=16, pickup=4, metre=(Metre(28, 12),))
    assert bar_lines(tune, 53) == [0, 4, 20, 28, 40, 52]
    bars = [Bar(0, 0, 4), Bar(1, 4, 16), Bar(2, 20, 8), Bar(4, 40, 12)]
    assert [bar_at(tune, row) for row in (3, 4, 27, 51)] == bars


@given(
    strategies.lists(strategies.sampled_from([8, 12, 16, 16]), min_size=1),
    strategies.integers(0, 7),
)
def test_any_bar_lines_can_be_kept(lengths, pickup):
    lines = [pickup + sum(lengths[:count]) for count in range(len(lengths) + 1)]
    tune = with_bar_lines(Tune(""), lines)
    assert bar_lines(tune, lines[-1] + 1) == sorted({0, *lines})
    assert len(set(lengths)) > 1 or tune.metre == ()


def test_bar_lines_and_source_times_follow_their_rows():
    spans = spans_from([*(row / 8 for row in range(20)), *(2.5 + row / 4 for row in range(25))])
    assert spans == (SourceSpan(0, 20, 0, 2.5), SourceSpan(20, 24, 2.5, 8.5))
    tune = with_bar_lines(Tune("", source=SourceLink("a.mid", spans=spans)), [4, 20, 32, 44])
    edited = remap_timeline(tune, [*range(4), *range(32, 44), *[None] * 12, *range(4, 20)])
    assert bar_lines(edited, 44) == [0, 4, 16, 28]
    assert edited.source.spans == ((0, 4, 0, 0.5), (4, 12, 5.5, 8.5), (28, 16, 0.5, 2.5))
    assert span_at(edited.source.spans, 16) is None
    expanded = remap_timeline(tune, [row / 2 for row in range(88)], 0.5)
    assert bar_lines(expanded, 88) == [0, 8, 40, 64]
    assert remap_timeline(expanded, range(0, 88, 2), 2) == tune


def test_equal_bars_stay_equal_when_a_row_is_added():
    assert remap_timeline(Tune(""), [0, None, *range(1, 32)]) == Tune("")
