import random
import subprocess
import sys

import pytest

from tests.importers import libopenmpt_mod as libopenmpt
from tests.importers.mod_files import (
    MELODY,
    column,
    it_file,
    kick,
    mod_file,
    s3m_file,
    square,
    tiny_mod,
    tone,
    xm_file,
)
from tracker.importers.formats.mod import mod_playback
from tracker.importers.formats.mod import mod_reader as mod
from tracker.importers.options import ImportOptions, ReadOptions
from tracker.importers.pipeline import arrange_score
from tracker.system.errors import TrackerError

ROW = 0.12
NOTE = {(0, 1): "C-2 1"}


def read(data, **options):
    assert mod.recognises(data)
    return mod.read(data, ReadOptions(**options))


def effects(*placed):
    """A pattern with one note, and effects given as (row, channel, effect)."""
    return NOTE | {(row, channel): f"... . {effect}" for row, channel, effect in placed}


def heard(*cells):
    notes = read(mod_file(column(1, cells))).parts[0].notes
    return [(round(note.start, 3), round(note.end, 3), note.pitch) for note in notes]


@pytest.mark.parametrize(
    ("patterns", "duration", "loop_start"),
    [
        ([NOTE], 64 * ROW, 0),
        ([effects((0, 2, "F1F"))], 64 * 31 * 0.02, 0),
        ([effects((0, 2, "F20"))], 64 * 6 * 2.5 / 32, 0),
        ([effects((0, 2, "F21"))], 64 * 6 * 2.5 / 33, 0),
        ([effects((0, 2, "F03"), (0, 3, "FFA"))], 64 * 3 * 0.01, 0),
        ([effects((16, 2, "F00")), NOTE], 16 * ROW, None),
        ([effects((0, 2, "E10"), (7, 2, "D16")), NOTE], (8 + 48) * ROW, 0),
        ([NOTE, effects((7, 2, "B01"))], 72 * ROW, 64 * ROW),
        ([effects((0, 2, "E10"), (3, 2, "B02"), (3, 3, "D60")), NOTE, NOTE], 8 * ROW, 0),
        ([effects((4, 2, "E60"), (7, 2, "E62"))], 72 * ROW, 0),
        ([effects((1, 2, "E61"), (3, 3, "E61"))], 72 * ROW, 0),
        ([effects((4, 2, "EE3"))], 67 * ROW, 0),
        ([effects((0, 2, "B00"))], ROW, 0),
    ],
    ids=[
        *("plain", "F1F", "F20", "F21", "speed and tempo", "F00", "break", "jump"),
        *("jump and break", "loop", "nested loops", "delay", "jump to itself"),
    ],
)
def test_effects_that_change_order_and_timing(libxmp_in_process, patterns, duration, loop_start):
    score = read(mod_file(*patterns))
    assert (score.duration, score.loop_start) == pytest.approx((duration, loop_start))
    assert score.ends == (loop_start is None)


def test_the_restart_byte_sets_the_loop():
    assert read(mod_file(NOTE, NOTE, restart=1)).loop_start == pytest.approx(64 * ROW)


def test_a_pattern_loop_that_never_ends_is_the_loop_of_the_song():
    score = read(mod_file(effects((1, 2, "E61"), (3, 2, "E61"))))
    assert score.loop_start is not None
    assert score.duration <= 8 * ROW


def test_a_module_that_plays_for_hours_is_refused():
    data = mod_file(effects((0, 2, "F1F"), (0, 3, "F20")), orders=[0] * 50)
    with pytest.raises(TrackerError, match=r"120 minutes.*option seconds"):
        read(data)
    assert read(data, seconds=10).duration == pytest.approx(10)


def test_orders_that_the_song_never_reaches_are_subtunes():
    data = mod_file(effects((7, 2, "B00")), {(0, 1): "G-2 1", (3, 2): "... . B01"})
    assert "subtune 1 of 2" in read(data).warnings[0]
    second = read(data, subtune=2)
    assert (second.parts[0].notes[0].pitch, second.duration) == (67, 4 * ROW)
    with pytest.raises(TrackerError, match="has 1 to 2"):
        read(data, subtune=3)


@libopenmpt.needed
@pytest.mark.parametrize("seed", range(3))
def test_the_duration_is_that_of_libopenmpt(seed):
    chance = random.Random(seed)
    patterns = []
    for _ in range(4):
        rows = sorted(chance.sample(range(1, 64), 6))
        placed = [f"F0{chance.randint(1, 9)}", "E60", f"EE{chance.randint(0, 4)}"]
        placed += [f"E6{chance.randint(1, 3)}", f"F{chance.randint(32, 255):02X}"]
        placed.append(chance.choice(["D00", "C10"]))
        patterns.append(effects(*((row, 2, fx) for row, fx in zip(rows, placed, strict=True))))
    data = mod_file(*patterns, orders=[0, 1, 2, 1, 3])
    # libopenmpt rounds each tick down to whole samples.
    assert read(data).duration == pytest.approx(libopenmpt.duration(data), rel=0.002)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["C-2 1", "", "E-2", "... . C00"], [(0, 0.24, 60), (0.24, 0.36, 64)]),
        (["C-2 1 EC3"], [(0, 0.06, 60)]),
        (["C-2 1 ED3", "... . C00"], [(0.06, 0.12, 60)]),
        (["C-2 1 E93", "... . C00"], [(0, 0.06, 60), (0.06, 0.12, 60)]),
        (["C-2 1", "... . A08", "... . A08"], [(0, 0.3, 60)]),
        (["C-2 1", "... . C00", "... . C40", "... . C00"], [(0, 0.12, 60), (0.24, 0.36, 60)]),
        (["C-2 1 C00", "... . C40", "... . C00"], [(0.12, 0.24, 60)]),
        (["C-2 1", "G-2 . 320", "... . 300", "... . C00"], [(0, 0.14, 60), (0.14, 0.36, 67)]),
        (["C-2 1", "... . 109", "", "... . C00"], [(0, 0.16, 60), (0.16, 0.36, 62)]),
        (["C-2 1", "D-2 2"], [(0, 0.12, 60)]),
    ],
    ids=[
        *("volume", "cut", "delay", "retrigger", "fade", "gate", "silent start", "glide"),
        *("slide", "empty sample"),
    ],
)
def test_effects_that_shape_notes(libxmp_in_process, cells, expected):
    assert heard(*cells) == expected


def test_a_glide_is_legato_and_volume_is_loudness():
    first, second = read(mod_file(column(1, ["C-2 1 C20", "G-2 . 320"]))).parts[0].notes
    assert (first.loudness, first.legato, second.legato) == (0.5, False, True)


def test_arpeggios_are_in_the_contour():
    cells = ["C-2 1 047", "... . 047", "... . 037", "... . 037", "D-2 1 059", "... . C00"]
    notes = read(mod_file(column(1, cells))).parts[0].notes
    assert [(note.pitch, note.contour.cycle) for note in notes] == [
        (60, (0, 4, 7)),
        (60, (0, 3, 7)),
        (62, (0, 5, 9)),
    ]


def test_a_sample_number_with_no_note_changes_the_wave():
    data = mod_file(column(1, ["C-2 1", "", "... 2"]), samples=[square(), square(16)])
    assert [(note.start, note.pitch) for note in read(data).parts[0].notes] == [(0, 60), (0.24, 72)]


@pytest.mark.parametrize(("build", "kind"), [(xm_file, "XM"), (s3m_file, "S3M"), (it_file, "IT")])
def test_other_trackers(build, kind):
    score = read(build([0, 4, 7, 12]))
    assert (score.kind, score.title, score.loop_start) == (kind, "Tiny module", 0)
    assert (score.duration, score.bars[1]) == pytest.approx((64 * ROW, 16 * ROW))
    assert [note.pitch for note in score.parts[0].notes] == [60, 64, 67, 72]
    assert [note.start for note in score.parts[0].notes] == pytest.approx([0, ROW, 0.24, 0.36])


def test_a_crash_of_libxmp_is_an_error(monkeypatch):
    def crashing(*_):
        command = [sys.executable, "-c", "import os; os._exit(139)"]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    monkeypatch.setattr(mod_playback, "launch", crashing)
    with pytest.raises(TrackerError, match="damaged"):
        read(tiny_mod())


def test_a_melody_on_channel_4_is_found():
    score = read(tiny_mod())
    song = arrange_score(score).song
    lead = [
        row.note + order.transpose
        for order in song.tunes[0].lead.orders
        for row in song.pattern_named[order.pattern].rows
        if row.note and row.note > 0
    ]
    assert lead == [note.pitch for note in score.parts[3].notes]
    assert len(lead) == len(MELODY.split())


@pytest.mark.parametrize(("speed", "rows_a_beat"), [("F06", 4), ("F03", 8), ("F0C", 2)])
def test_beats_are_a_walking_pace_whatever_the_speed(speed, rows_a_beat):
    assert len(read(mod_file(effects((0, 2, speed)))).beats) == 64 // rows_a_beat


def test_a_short_first_pattern_is_a_pickup():
    bars = read(mod_file(effects((3, 2, "D00")), NOTE, NOTE)).bars
    assert bars[:3] == pytest.approx((0, 4 * ROW, 20 * ROW))


def test_bar_lines_start_again_after_a_break_in_mid_beat():
    bars = read(mod_file(effects((17, 2, "D00")), NOTE)).bars
    assert bars[:4] == pytest.approx((0, 16 * ROW, 18 * ROW, 34 * ROW))


def test_patterns_of_48_rows_are_in_three():
    assert read(mod_file(effects((47, 2, "D00")))).beats_a_bar == 3


@pytest.mark.parametrize(
    ("channels", "tag"), [(4, b"M!K!"), (4, b"FLT4"), (6, b"6CHN"), (8, b"OCTA"), (12, b"12CH")]
)
def test_tags(channels, tag):
    score = read(mod_file({(2, channels): "E-2 1"}, channels=channels, tag=tag))
    assert [(part.number, part.notes[0].pitch) for part in score.parts] == [(channels, 64)]


def test_startrekker_stores_eight_channels_as_two_patterns():
    score = read(mod_file(NOTE, {(0, 1): "E-2 1"}, orders=[0], tag=b"FLT8"))
    assert [(part.number, part.notes[0].pitch) for part in score.parts] == [(1, 60), (5, 64)]


def test_a_soundtracker_module_has_no_tag():
    data = mod_file(NOTE, tag=b"", slots=15, restart=120, samples=[tone([60])])
    assert read(data).parts[0].notes[0].pitch == 60
    assert not mod.recognises(bytes(4_000))
    assert not mod.recognises(b"Some text.\n" * 400)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (xm_file([0])[:100], "damaged or cut off"),
        (b"IMPMtune", "damaged or cut off"),
        (b"PP20" + bytes(40), "crunched"),
        (mod_file(NOTE)[:1_500], "damaged or cut off"),
        (mod_file(NOTE)[:-32], "samples are all empty or cut off"),
        (mod_file({(0, 1): "C-2 2"}, samples=[square()] * 2)[:-32], "cut off before the samples"),
        (mod_file(NOTE, orders=[]), "order list is empty"),
        (mod_file({(0, 1): "... . F00"}), "F00 stops the song on its first row"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(TrackerError, match=message):
        read(data)


@pytest.mark.parametrize(
    ("whole", "lost"),
    [(mod_file(NOTE, samples=[square()] * 2), 32), (xm_file([0]), 8)],
    ids=["MOD", "XM"],
)
def test_a_module_that_ends_among_its_samples_draws_a_warning(whole, lost):
    assert read(whole).warnings == ()
    assert "cut off" in read(whole[:-lost]).warnings[0]


def test_the_report_names_the_samples_that_each_track_has_from_a_channel():
    data = mod_file(column(1, ["C-2 1", "C-2 2", "E-2 1", "C-2 2"] * 4), samples=[square(), kick()])
    shares = arrange_score(read(data), ImportOptions()).report.shares
    assert (shares["lead"][0].name, shares["drums"][0].name) == ("sample 1", "Kick")
