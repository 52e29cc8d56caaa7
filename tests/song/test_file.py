import re
from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies

from tests.random_songs import random_song, seeds, with_further_tracks
from tracker.song.file import file_text, load, save
from tracker.song.limits import MAX_FILE_BYTES
from tracker.song.model import (
    NOTE_OFF,
    Command,
    CommandKind,
    FixedNote,
    Order,
    Row,
    Sequence,
    Track,
)
from tracker.song.reader import loads
from tracker.song.writer import dumps
from tracker.system.errors import TrackerError

TEXT = '''\
# top
format = 1
title = "Árvíztűrő #1"  # beside the title

# above the instrument
[[instrument]]
name = "Lead"
volume = "15 13*2 | 10 9"
# above a key that goes
pitch = ""
arpeggio = "0 +4 B-3 ?C-6"

[[tune]]  # beside a header
name = "Main"
speed = 4.5
lead = [
  "a b",  # inside a list
  "|", "a b -5",
]

[[pattern]]
name = "a b"
rows = """
A#4 00 F U10  # beside a row
; above a row
B-3 ~~ . S6.5
===
# after the rows
"""
# at the end
'''


def test_what_the_text_means():
    song = loads(TEXT)
    assert song.title == "Árvíztűrő #1"
    assert song.instruments[0].volume == Sequence((15, 13, 13, 10, 9), 3)
    assert song.instruments[0].arpeggio.steps == (0, 4, FixedNote(59), FixedNote(84, noise=True))
    assert song.tunes[0].lead == Track((Order("a b"), Order("a b", -5)), 1)
    assert song.patterns[0].rows == (
        Row(70, 0, 15, Command(CommandKind.UP, 16)),
        Row(59, None, None, Command(CommandKind.SPEED, 6.5), legato=True),
        Row(NOTE_OFF),
    )


@given(seeds)
@settings(max_examples=40)
def test_any_song_comes_back_from_its_text(seed):
    song = with_further_tracks(random_song(seed), seed)
    assert loads(dumps(song)) == song
    assert dumps(loads(dumps(song))) == dumps(song)


@given(strategies.text(max_size=40))
def test_any_name_stays_text(name):
    song = loads(TEXT)
    song = replace(song, title=name, tunes=(replace(song.tunes[0], name=name),))
    assert loads(dumps(song)) == song
    assert loads(dumps(song)).remarks == song.remarks


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n"),
        "\ufeff" + TEXT,
        TEXT.replace(" 00 F ", "\t00\tF\t").replace(" = ", "\t=\t"),
        TEXT.replace("\n", "  \n"),
        TEXT.replace("A#4 00 F U10", "a#4 0 f u10").replace("===", "off"),
        TEXT.replace("B-3", "H-3"),
        TEXT.replace("A#4", "Bb4").replace("B-3", "Cb4"),
        TEXT.replace("B-3 ~~ .", "  B3 ~ -").replace('"""', "'''"),
    ],
)
def test_a_file_as_people_save_it_is_the_same_song_and_is_saved_untouched(saved, tmp_path):
    path = tmp_path / "song.tvcsong"
    path.write_bytes(saved.encode())
    song = load(path)
    assert song == loads(TEXT)
    save(song, path)
    assert path.read_bytes() == saved.encode()
    assert loads(dumps(song)) == song


def test_comments_survive_an_edit_and_follow_what_they_were_on():
    song = loads(TEXT)
    renamed = replace(song.instruments[0], name="New")
    text = file_text(replace(song, instruments=(replace(renamed, remarks=()), renamed)))
    for comment in re.findall(r"[#;] [a-z ]+", TEXT):
        assert text.count(comment) == 1, comment
    assert "U10  # beside a row\n; above a row\nB-3" in text
    assert text.index('name = "New"') < text.index("# above the instrument")
    assert dumps(loads(text)) == text


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("speed", "sped", "line 15: tune 'Main': unknown key 'sped'. Did you mean 'speed'?"),
        ("[[tune]]", "[[tunes]]", "line 13: unknown key 'tunes'. Did you mean 'tune'?"),
        ("[[tune]]", "[tune]", "line 13: tune: must be a table whose header has double brackets"),
        ("format", "fromat", "format = 3 ('fromat' is not a key)"),
        ("format = 1", "format = 4", "upgrade TVC Tracker"),
        ("A#4", "C-1", "line 24: pattern 'a b': row 0: note C-1 is out of range; notes run from"),
        ("===", "X", "line 27: pattern 'a b': row 2: 'X' is not a note"),
        ("===", "C-4 07", "line 27: pattern 'a b': row 2: there is no instrument 07; the song has"),
        ("00 F", "00 15", "row 0: the volume must be hexadecimal 0 to F, not '15'"),
        ("U10", "Q10", "they start with U, D, G, S, C"),
        ("4.5", "0", "line 15: tune 'Main': speed: speed must be 1 to 99"),
        ("4.5", "nan", "speed must be 1 to 99"),
        ("4.5", "4,5", "line 15: it has a decimal comma"),
        ('"Main"', "\u201cMain\u201d", "line 14: it has curly quotes"),
        ('"Main"', "\u201eMain\u201d", "line 14: it has curly quotes"),
        ('"Main"', '"Main\u201d', "line 14: it has curly quotes"),
        ('"Main"', "Main", "line 14: text must be in quotes"),
        ('"Main"', '"C:\\Users"', "line 14: a backslash in quotes must be doubled"),
        ("speed = ", "speed\u00a0= ", "line 15: it has a no-break"),
        ("speed = ", "speed: ", "line 15: a key is followed by '='"),
        ("speed = 4.5", "swing = 90", "line 15: tune 'Main': swing must be 25 to 75, not 90"),
        ("speed = 4.5", "metre = [12]", "line 15: tune 'Main': metre: must be a list of [row,"),
        ("speed = 4.5", "metre = [[8, 4], [8, 6]]", "metre: the next row must be 9 to"),
        ("speed = 4.5", 'source = "a.mid"', 'source: must be like { path = "tune.mid" }'),
        ("10 9", "10 16", "line 8: instrument 'Lead': volume: '16' must be a whole number from 0"),
        ("13*2", "13*255", "255 steps at most"),
        (
            '"a b -5"',
            '"a c"',
            "line 16: tune 'Main': lead: there is no pattern 'a c'. Did you mean",
        ),
        ('"|", "a b -5"', '"|"', "the loop mark '|' needs a pattern after it"),
        ("===\n", "===\n" * 300, "256 rows at most"),
        ('name = "Lead"', "", "line 6: instrument 0: the key 'name' is missing"),
    ],
)
def test_a_mistake_is_named_with_its_place(old, new, message, tmp_path):
    path = tmp_path / "bad.tvcsong"
    path.write_text(TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(TrackerError) as raised:
        load(path)
    assert str(raised.value).startswith(f"{path}: ")
    assert message in str(raised.value)


def test_other_encodings_and_huge_files_are_refused(tmp_path):
    path = tmp_path / "bad.tvcsong"
    path.write_bytes(TEXT.encode("cp1250"))
    with pytest.raises(TrackerError, match="line 3: this is not UTF-8"):
        load(path)
    path.write_bytes(b"#" * (MAX_FILE_BYTES + 1))
    with pytest.raises(TrackerError, match="larger than the limit"):
        load(path)


def test_a_small_file_cannot_describe_an_endless_song():
    text = TEXT.replace("===\n", "===\n" * 254).replace('"|",', '"a b",' * 400)
    with pytest.raises(TrackerError, match="the limit is 100,000"):
        loads(text)


@given(strategies.data())
@settings(max_examples=300)
def test_damaged_text_is_read_or_refused_cleanly(data):
    at = data.draw(strategies.integers(0, len(TEXT)))
    inserted = data.draw(strategies.text("\"'[]{}=#|*.\n\\ -09Ca", max_size=4))
    try:
        song = loads(TEXT[:at] + inserted + TEXT[at + data.draw(strategies.integers(0, 9)) :])
    except TrackerError:
        return
    assert loads(dumps(song)) == song
