"""Bar lines follow the music, and the song, its patterns, its loop and its MIDI export agree."""

import io
import random

import mido
import numpy as np
import pytest

from tests.benchmarks.bar_lines import exported_bar_lines
from tests.importers.midi_files import meta, midi_file, note, tempo
from tests.importers.scores import arranged, melody
from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import row_frames
from tracker.export.media import midi as export
from tracker.importers.timing import bar_model
from tracker.importers.timing.bar_search import best_bars
from tracker.song.bars import bar_lines
from tracker.system.errors import TrackerError
from training import bars as training

CHORDS = [(48, 52, 55), (45, 48, 52), (41, 45, 48), (43, 47, 50)]
FIGURES = {2: (1, 1), 3: (1.5, 0.5, 1), 3.5: (1, 1, 1.5), 4: (1.5, 0.5, 1, 1)}


def band(bars, start=0, upbeat=0):
    """A tune, a bass and chords, over bars of these many beats; and the beat of each bar line."""
    events, lines, tune = [], [], iter(melody(4 * len(bars), low=60 + 12))
    events += note(1, start - upbeat, upbeat, 67) if upbeat else []
    for number, beats in enumerate(bars):
        lines.append(start)
        chord, at = CHORDS[number % 4], start
        events += note(2, start, beats, chord[0] - 12)
        events += [
            e for n in range(int(beats)) for key in chord for e in note(3, start + n, 1, key)
        ]
        for length in FIGURES[beats]:
            events += note(1, at, length, next(tune))
            at += length
        start += beats
    return events, lines


def signature(beat, count, power=2):
    return beat, meta(0x58, bytes([count, power, 24, 8]))


def check_bars(data, beats, beat_seconds=0.5, **options):
    """The song and its export have these bar lines from the first of them on, and no others."""
    song, report, _, _ = arranged(data, **options)
    tune, wanted = song.tunes[0], np.array(beats) * beat_seconds
    lines = bar_lines(tune, report.rows)
    in_song = np.array(row_frames(song, tune))[lines] / FRAME_HZ
    for found in (in_song, exported_bar_lines(export.midi_file(song))):
        assert found[found > wanted[0] - 0.06] == pytest.approx(wanted, abs=0.06)
    for track in tune.tracks:
        assert set(song.order_rows(track)[:-1]) <= {*lines, report.loop}
    return tune, report


@pytest.mark.parametrize("start", [0, 0.25, 0.5, 1, 2, 2.75, 3, 1 / 3, 5.13])
def test_bars_follow_the_music_against_a_shifted_clock(start):
    events, lines = band([4] * 12, start)
    tune, report = check_bars(midi_file(events), lines)
    assert (report.rows - report.loop) % tune.bar == 0


@pytest.mark.parametrize("upbeat", [0.5, 1, 2])
@pytest.mark.parametrize("stated", [True, False])
def test_a_pickup_comes_before_bar_one(upbeat, stated):
    events, lines = band([4] * 8, upbeat, upbeat)
    signatures = [signature(0, int(2 * upbeat), 3), signature(upbeat, 4)] * stated
    tune, report = check_bars(midi_file(signatures, events), lines)
    assert (tune.pickup, tune.bar, tune.metre) == (upbeat * tune.beat, 4 * tune.beat, ())
    assert report.rows - report.loop == 8 * tune.bar
    assert report.loop == (tune.pickup if upbeat >= 1 else 0)


def test_a_pickup_comes_round_again_if_the_last_bar_leaves_room():
    events, lines = band([4] * 7 + [3], 1, 1)
    tune, report = check_bars(midi_file([signature(0, 1), signature(1, 4)], events), lines)
    assert (report.loop, report.rows) == (0, 8 * tune.bar)


@pytest.mark.parametrize(
    "bars",
    [[3] * 16, [4] * 8 + [2] + [4] * 8, [4] * 12 + [3] * 16],
    ids=["3/4", "2/4 once", "both"],
)
def test_metres_that_the_file_does_not_state_are_found(bars):
    events, lines = band(bars)
    check_bars(midi_file(events), lines)


@pytest.mark.parametrize("bars", [[2] * 16, [3.5] * 8, [4, 3, 4, 2, 3.5, 4, 4, 3]])
def test_stated_metres_are_kept(bars):
    events, lines = band(bars)
    signatures = [signature(at, int(2 * n), 3) for at, n in zip(lines, bars, strict=True)]
    check_bars(midi_file(signatures, events), lines)


@pytest.mark.parametrize("pickup", [0, 0.25])
def test_a_deliberate_signature_holds_against_the_music(pickup):
    events, _ = band([4] * 14, pickup)
    signatures = [signature(0, 1, 4)] * bool(pickup) + [signature(pickup, 7, 4)]
    check_bars(midi_file(signatures, events), pickup + np.arange(0, 56, 1.75))


def test_a_stated_waltz_is_not_recounted_in_four():
    check_bars(midi_file([signature(0, 3)], band([4] * 12)[0]), range(0, 48, 3))


def test_a_lone_signature_may_leave_its_pickup_unstated():
    events, lines = band([3] * 16, 1, 1)
    check_bars(midi_file([signature(0, 3)], events), lines)


@pytest.mark.parametrize("options", [{}, {"downbeat": 0.5}, {"metre": "3/4"}])
def test_rows_of_a_fixed_speed_keep_the_bars(options):
    events, lines = band([3] * 16, 1, 1)
    data = midi_file([signature(0, 3)], events)
    tune, _ = check_bars(data, lines, speed=2, **options)
    assert tune.pickup == tune.beat
    assert exported_signatures(arranged(data, speed=2, **options)[0]) == [(1, 4), (3, 4)]


def exported_signatures(song):
    track = mido.MidiFile(file=io.BytesIO(export.midi_file(song))).tracks[0]
    return [(m.numerator, m.denominator) for m in track if m.type == "time_signature"]


@pytest.mark.parametrize("pause", [0.25, 0.5, 0.75])
def test_free_playing_gets_bars_of_whole_beats(pause):
    before, early = band([4] * 8, 1.3)
    after, late = band([4] * 8, 33.3 + pause)
    wobble = random.Random(1)
    played = [
        (beat * 1.27 + wobble.gauss(0, 0.01) - 0.05 * (event[0] < 0x90), event)
        for beat, event in before + after
    ]
    data = midi_file([(0, tempo(120)), *played])
    tune, _ = check_bars(data, early + late, 1.27 / 2)
    assert [change.bar % tune.beat for change in tune.metre] == [0] * len(tune.metre)
    assert 2 * tune.pickup % tune.beat == 0


@pytest.mark.parametrize(("rest", "reason"), [(0, "the pickup"), (1, "the pickup's first note")])
def test_the_report_says_where_in_the_pickup_the_loop_is(rest, reason):
    events, _ = band([4] * 7 + [3], 1 + rest, 1)
    report = arranged(midi_file([signature(0, 1 + rest), signature(1 + rest, 4)], events))[1]
    assert (report.loop, report.loop_reason) == (rest * report.beat, reason)


@pytest.mark.parametrize(
    ("options", "loop", "end"),
    [
        ({"start": 1}, 2, 14),
        ({"start": 3}, 2, 10),
        ({"start": 4}, 0, 8),
        ({"start": 10}, 0, 12),
        ({"start": 3, "end": 10}, 0, 14),
    ],
)
def test_an_excerpt_keeps_the_loop_marks_that_lie_ahead(options, loop, end):
    marks = [(4, meta(6, b"[")), (16, meta(6, b"]"))]
    report = arranged(midi_file(marks, band([4] * 8)[0]), **options)[1]
    assert (report.loop, report.rows) == (loop * report.beat, end * report.beat)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": 9, "end": 3}, r"end \(3 s\) is before .*start \(9 s\)"),
        ({"start": 99}, "the file is shorter, with 32.0 s"),
        ({"downbeat": 99}, "downbeat must not be after the end"),
        ({"start": 28, "downbeat": 0}, "downbeat must not be more than 16 s before"),
    ],
)
def test_a_time_outside_the_music_is_explained(options, message):
    with pytest.raises(TrackerError, match=message):
        arranged(midi_file(band([4] * 16)[0]), **options)


def test_a_file_in_one_four_does_not_know_its_bars():
    events, lines = band([4] * 8)
    check_bars(midi_file([signature(0, 1)], events), lines)


# Without the model's beat, the slow one is counted in eighths.
@pytest.mark.parametrize("stretch", [1.27, 2.13])
def test_playing_that_ignores_the_clock_gets_beats_and_bars_of_its_own(stretch):
    events, lines = band([4] * 16, 2, 1)
    wobble = random.Random(1)
    played = [(at * stretch + wobble.gauss(0, 0.01) - 0.05 * (e[0] < 0x90), e) for at, e in events]
    tune, _ = check_bars(midi_file([(0, tempo(120)), *played]), lines, stretch / 2)
    assert tune.speed * tune.beat / FRAME_HZ == pytest.approx(stretch / 2, rel=0.02)


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ({"downbeat": 0.52}, range(1, 33, 4)),
        ({"downbeat": 4.5}, range(1, 33, 4)),
        ({"metre": "2/4"}, range(0, 32, 2)),
        ({"metre": "6/8", "downbeat": 1}, range(2, 32, 3)),
        ({"metre": "7/8", "downbeat": 0}, np.arange(0, 32, 3.5)),
        ({"downbeat": 5, "start": 4}, range(2, 24, 4)),
    ],
)
def test_options_override_the_downbeat_and_the_metre(options, lines):
    check_bars(midi_file(band([4] * 8)[0]), lines, loop=False, **options)


def test_a_metre_alone_leaves_the_downbeat_to_the_music():
    events, lines = band([3.5] * 12, 1, 1)
    check_bars(midi_file(events), lines, metre="7/8")


@pytest.mark.parametrize(
    "options", [{"metre": "3/5"}, {"metre": "waltz"}, {"metre": "0/4"}, {"downbeat": 99}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises(TrackerError, match=f"{next(iter(options))} must"):
        arranged(midi_file(band([4] * 2)[0]), **options)


@pytest.mark.parametrize(("strength", "after"), [(0.1, 160), (3, 168)])
def test_an_odd_bar_has_to_pay_for_itself(strength, after):
    odds = np.full(320, -5.0)
    odds[::8], odds[:160:16] = -strength, 3
    odds[168::16] = strength
    lines = best_bars(odds, {16: 0}, slip_cost=16).lines
    assert lines[-1] % 16 == after % 16


def test_the_weights_are_small():
    assert bar_model.WEIGHTS_FILE.stat().st_size <= 60_000


def test_training_follows_the_true_gradient():
    random = np.random.default_rng(1)
    weights = {k: v.astype(float) for k, v in training.initial_weights(5, random).items()}
    batch = random.random((80, 5)), (random.random((80, 3)) < 0.5).astype(float)
    loss, slopes = training.gradients(weights, *batch)
    for name, slope in slopes.items():
        step = random.normal(0, 1e-7, slope.shape)
        moved, _ = training.gradients(weights | {name: weights[name] + step}, *batch)
        assert moved - loss == pytest.approx((slope * step).sum(), rel=0.01)
