"""Rows and speeds: on the beat, as coarse as the notes allow, and in real time."""

import random
from itertools import accumulate

import pytest

from tests.importers.midi_files import midi_file, note, run, tempo
from tests.importers.scores import arranged, line, melody, on_calls, pitches, rhythm, rows, score
from tracker.engine.timing import tune_frames
from tracker.importers import note_counts
from tracker.system.errors import TrackerError


def starts(notes):
    return [note.start for note in notes]


def on_time(times):
    return pytest.approx(list(times), abs=0.05)


@pytest.mark.parametrize(("step", "beat"), [(1, 2), (1 / 2, 2), (1 / 3, 3), (1 / 4, 4), (1 / 6, 6)])
def test_the_grid_is_the_coarsest_that_keeps_the_notes(step, beat):
    song, _, lead, _ = arranged(midi_file(run(1, melody(48), step)))
    assert song.tunes[0].beat == beat
    assert starts(lead) == on_time(n * step / 2 for n in range(48))


def test_triplets_against_quarters_still_coincide_on_the_beats():
    _, _, lead, bass = arranged(midi_file(run(1, melody(96), 1 / 3), run(2, [36, 43] * 16)))
    assert (len(lead), len(bass)) == (96, 32)
    assert rows(lead[::3]) == rows(bass)


def test_fast_triplets_among_sixteenths_do_not_limp():
    events = run(1, melody(32), 1 / 4) + run(1, melody(24), 1 / 3, start=8)
    song, _, lead, _ = arranged(midi_file([(0, tempo(170)), *events]))
    assert song.tunes[0].beat == 12
    assert rows(lead[32:]) == list(range(96, 192, 4))


def test_six_notes_in_one_beat_are_all_kept():
    tune = melody(22)
    events = run(1, tune[:8]) + run(1, tune[8:14], 1 / 6, start=8) + run(1, tune[14:], start=9)
    assert pitches(arranged(midi_file(events))[2]) == tune


def test_notes_that_a_chosen_grid_loses_are_reported():
    _, report, lead, _ = arranged(midi_file(run(1, melody(24), 1 / 6)), grid=2)
    assert report.beat == 2
    assert [(reason.startswith(note_counts.NO_ROW), n) for reason, n in report.dropped.items()] == [
        (True, 24 - len(lead))
    ]
    assert report.moved[note_counts.OFF_TIME] > 0


def test_swing_is_kept():
    times = [beat / 2 + offset for beat in range(32) for offset in (0, 1 / 3)]
    song, _, lead, _ = arranged(score(line(times)))
    assert song.tunes[0].beat == 3
    assert rows(lead[:4]) == [0, 2, 3, 5]


def test_rows_that_are_long_and_short_in_turn_become_the_tunes_swing():
    times = list(accumulate([0.14, 0.1] * 64, initial=0))
    clock = tuple((row / 4, time) for row, time in enumerate(times))
    source = score(line(times[:-1]), beat=0.48, tempo_changes=clock, duration=times[-1])
    song, report, lead, _ = arranged(source)
    assert (song.tunes[0].swing, report.speed_changes) == (58, 0)
    assert starts(lead) == pytest.approx(times[:-1], abs=0.021)


def test_a_steady_tempo_needs_no_speed_command_however_long():
    _, report, lead, _ = arranged(midi_file([(0, tempo(133)), *run(1, melody(800))]))
    assert report.speed_changes == 0
    assert starts(lead) == on_time(n * 60 / 133 for n in range(800))


def test_tempo_changes_become_speed_commands_that_the_loop_undoes():
    data = midi_file([(0, tempo(120)), (8.5, tempo(80))], run(1, melody(32), 1 / 2))
    song, report, lead, _ = arranged(data)
    assert report.speed_changes == 1
    assert starts(lead) == on_time(accumulate([0.25] * 17 + [0.375] * 14, initial=0))
    once, twice = (tune_frames(song, song.tunes[0], passes) for passes in (1, 2))
    assert twice == pytest.approx(2 * once, abs=1)


@pytest.mark.parametrize("beats", [3 / 480, 2])
def test_a_burst_of_6666_bpm_loses_no_note(beats):
    tempi = [(0, tempo(120)), (4, tempo(6666)), (4 + beats, tempo(120))]
    tune = melody(12)
    _, _, lead, _ = arranged(midi_file(tempi, run(1, tune[:4]) + run(1, tune[4:], start=4 + beats)))
    assert pitches(lead) == tune
    assert starts(lead) == on_time(n / 2 + (n > 3) * beats * 60 / 6666 for n in range(12))


def test_a_very_slow_tempo_keeps_its_length():
    _, report, lead, _ = arranged(midi_file([(0, tempo(4)), *run(1, melody(4))]), grid=1)
    assert starts(lead) == on_time([0, 15, 30, 45])
    assert report.seconds == pytest.approx(60, abs=0.05)


@pytest.mark.parametrize("late", [0.07, 1.81, 8])
def test_a_late_start_keeps_its_time_and_is_left_out_of_the_loop(late):
    times = [late + row / 8 for row in rhythm(60)]
    song, report, lead, _ = arranged(score(line(times)))
    assert song.tunes[0].beat == 4
    assert starts(lead) == on_time(times)
    assert report.loop == lead[0].row


@pytest.mark.parametrize("drift", [0, 0.2])
def test_live_playing_that_ignores_the_clock_lands_on_its_own_beat(drift):
    wobble, written = random.Random(2), rhythm(200)
    times = [0.3 + r * 0.17 * (1 + drift * r / 800) + wobble.gauss(0, 0.012) for r in written]
    _, report, lead, _ = arranged(score(line(times)), lead=1)
    assert [row - lead[0].row for row in rows(lead)] == written
    assert report.moved.get(note_counts.OFF_TIME, 0) <= 4
    assert report.speed_changes <= (20 if drift else 2)


@pytest.mark.parametrize("calls", [3, 6, 6 * 113 / 112, 6.6, 13.2])
def test_a_dump_with_fractional_rows_gets_one_speed_and_the_right_rows(calls):
    written = rhythm(400)
    times = on_calls(0.04 + row * calls / 50 for row in written)
    _, report, lead, _ = arranged(score(line(times), beat=None))
    assert rows(lead) == written
    assert report.speed_changes == 0
    assert lead[-1].start == pytest.approx(times[-1] - times[0], abs=0.05)


def test_a_dump_keeps_count_through_a_sparse_passage_and_a_long_rest():
    written = rhythm(100)
    written += [written[-1] + 4 * n for n in range(1, 60)]
    written += [written[-1] + 97 + row for row in rhythm(100, seed=2)]
    times = on_calls(row * 6.0536 / 50 for row in written)
    assert rows(arranged(score(line(times), beat=None))[2]) == written


def test_a_dump_that_changes_tempo_keeps_its_rows():
    written = sorted({*rhythm(300), 319, 320, 321})
    times = on_calls((6 * min(row, 320) + 8 * max(row - 320, 0)) / 50 for row in written)
    _, report, lead, _ = arranged(score(line(times), beat=None))
    assert rows(lead) == written
    assert 1 <= report.speed_changes <= 3
    assert starts(lead) == on_time(times)


def test_a_waltz_in_a_dump_gets_bars_of_three():
    bass = line(on_calls(n * 0.48 for n in range(96)), [36, 48, 48, 43, 50, 50] * 16, 0.3)
    lead = line(on_calls(n * 0.12 for n in range(384)), melody(24) * 8 + melody(24, 2) * 8)
    _, report, _, _ = arranged(score(lead, bass, beat=None))
    assert (report.beat, report.bar) == (4, 12)


def test_a_fixed_speed_is_obeyed():
    song, report, lead, _ = arranged(score(line(n * 0.2 for n in range(40))), speed=2.5)
    assert (song.tunes[0].speed, report.speed_changes) == (2.5, 0)
    assert starts(lead) == on_time(n * 0.2 for n in range(40))


def test_too_many_rows_are_refused_before_they_are_made():
    with pytest.raises(TrackerError, match="rows; the limit is 100,000"):
        arranged(midi_file(note(1, 0, 1, 60) + note(1, 14_000, 1, 62)), grid=16)
