"""Swing, delays, short notes and time signatures come through as they were written."""

import io
import random
from dataclasses import replace

import mido
import pytest

from tests.importers.midi_files import midi_file, note, program, run, tempo
from tests.importers.scores import arranged, melody
from tests.importers.test_bar_lines import band, signature
from tracker.api.whole_import import import_file
from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import clock_text, tune_frames
from tracker.export.build import measure
from tracker.export.media import midi as export
from tracker.importers import note_counts
from tracker.importers.options import split_options
from tracker.song.edits import metres, spacing
from tracker.song.model import Metre
from tracker.song.reader import loads
from tracker.song.signatures import counted_rows, signature_at, signature_rows
from tracker.song.writer import dumps
from tracker.system.errors import TrackerError

FRAME = 1 / FRAME_HZ
FLUTE = (0, program(1, 73))


def tune_at(beats, length):
    pitches = melody(len(beats))
    return [
        FLUTE,
        *(e for at, key in zip(beats, pitches, strict=True) for e in note(1, at, length, key)),
    ]


def bass(beats):
    return run(2, [48, 43, 45, 41] * (beats // 8), 2)


def commands(song):
    return [str(row.command.kind) for it in song.patterns for row in it.rows if row.command]


def exported_signatures(song):
    track = mido.MidiFile(file=io.BytesIO(export.midi_file(song))).tracks[0]
    return [f"{it.numerator}/{it.denominator}" for it in track if it.type == "time_signature"]


@pytest.mark.parametrize(
    ("offsets", "swing"),
    [
        ((0, 0.58), (58, 1, 2)),
        ((0, 0.62), (62, 1, 2)),
        ((0, 0.71), (71, 1, 2)),
        ((0, 0.29, 0.5, 0.79), (58, 1, 4)),
        ((0, 0.29, 0.58, 0.79), (58, 2, 4)),
    ],
)
def test_swing_becomes_the_tunes_own(offsets, swing):
    beats = [beat + offset for beat in range(32) for offset in offsets]
    song, report, lead, _ = arranged(midi_file(tune_at(beats, 0.2), bass(32)))
    tune = song.tunes[0]
    assert (tune.swing, tune.swing_rows, tune.beat) == swing
    assert [it.start for it in lead] == pytest.approx([at / 2 for at in beats], abs=1.25 * FRAME)
    assert not report.moved
    assert not {"N", "S"} & set(commands(song))


def test_a_swung_passage_in_straight_music_gets_delays():
    beats = [beat + late for beat in range(32) for late in (0, 0.58 if beat >= 20 else 0.5)]
    song, report, lead, _ = arranged(midi_file(tune_at(beats, 0.4), bass(32)))
    assert [it.start for it in lead] == pytest.approx([at / 2 for at in beats], abs=FRAME)
    assert (song.tunes[0].swing, report.moved) == (50, {})


@pytest.mark.parametrize("swing", [0.5, 0.6])
def test_loose_playing_is_tidied_and_reported(swing):
    hand = random.Random(1)
    beats = [n + late + hand.uniform(-0.04, 0.04) for n in range(4, 68) for late in (0, swing)]
    beats[41] += 0.08
    song, report, lead, _ = arranged(midi_file(tune_at(beats, 0.38), bass(64)))
    assert not {"N", "K"} & set(commands(song))
    assert song.tunes[0].swing == pytest.approx(100 * swing, abs=1)
    errors = [abs(it.start - at / 2) for it, at in zip(lead, beats, strict=True)]
    moved = report.moved[note_counts.OFF_TIME] + report.moved[note_counts.SLIGHTLY_OFF_TIME]
    assert moved == sum(error > 0.03 for error in errors) > 0


@pytest.mark.parametrize("beats", [1 / 8, 1 / 4, 0.4, 0.5, 0.7, 0.85, 0.95])
def test_lengths_are_within_two_frames_and_repeats_share_a_pattern(beats):
    song, _, lead, _ = arranged(midi_file([FLUTE, *run(1, melody(16) * 4, length=beats)], bass(64)))
    assert [it.end - it.start for it in lead] == pytest.approx([beats / 2] * 64, abs=2 * FRAME)
    assert len({order.pattern for order in song.tunes[0].lead.orders}) == 1


def test_a_tempo_change_leaves_a_short_bass_note_short():
    short = [(0, program(2, 70)), *run(2, [48, 43] * 8, length=1 / 8)]
    data = midi_file([(8, tempo(100))], [FLUTE, *run(1, melody(16))], short)
    _, report, _, low = arranged(data)
    assert report.speed_changes == 1
    assert max(it.end - it.start for it in low) < 0.1


def test_six_eight_is_kept_through_saving_editing_and_export():
    data = midi_file([signature(0, 3), signature(12, 6, 3)], band([3] * 7)[0])
    song = arranged(data)[0]
    tune = song.tunes[0]
    assert tune.metre == (Metre(4 * tune.bar, tune.bar, 8),)
    assert loads(dumps(song)) == song
    assert [str(signature_at(tune, bar * tune.bar)) for bar in (3, 4)] == ["3/4", "6/8"]
    assert [tune.bar / counted_rows(tune, bar * tune.bar) for bar in (3, 4)] == [3, 2]
    for each in song, spacing.expand_tune(song, 0):
        assert exported_signatures(each) == ["3/4", "6/8"]
    edited = metres.set_metre(song, 0, 0, *signature_rows("6/8", tune.beat))
    assert (edited.tunes[0].metre, exported_signatures(edited)) == ((), ["6/8"])


@pytest.mark.parametrize(("count", "power", "text"), [(2, 1, "2/2"), (12, 3, "12/8")])
def test_a_stated_or_asked_unit_is_kept(count, power, text):
    tune = run(1, melody(48))
    stated = arranged(midi_file([signature(0, count, power)], tune))[0]
    asked, report, _, _ = arranged(midi_file(tune), metre=text, downbeat=0)
    assert exported_signatures(stated) == exported_signatures(asked) == [text]
    assert str(report.signature) == text


def test_a_unit_must_be_a_note_value():
    song = arranged(midi_file(run(1, melody(8))))[0]
    with pytest.raises(TrackerError, match="6 is not a time signature's lower number"):
        loads(dumps(replace(song, tunes=(replace(song.tunes[0], unit=6),))))


def slow_sextuplets():
    chords = [(48, 52, 55), (45, 48, 52), (41, 45, 48), (43, 47, 50), (40, 43, 47)]
    hand = random.Random(3)
    harmony = [hand.choice(chords) for _ in range(48)]
    broken = [key + up for chord in harmony for up in (0, 12, 0, 12) for key in chord]
    low = run(3, [chord[0] - 12 for chord in harmony], 2)
    return [(0, tempo(50)), *run(1, melody(48), 2), *run(2, broken, 1 / 6), *low]


def sextuplets_under_a_free_melody():
    hand, events, beat = random.Random(1), [(0, tempo(52))], 0
    roots = [hand.choice([48, 50, 53, 55, 57]) for _ in range(36)]
    while beat < 72:
        length = hand.choice([0.5, 1, 2, 2, 3])
        events += note(1, beat, length, hand.choice([72, 74, 76, 77, 79]))
        beat += length
    return events + run(2, [root + up for root in roots for up in (0, 7, 12, 16, 12, 7) * 2], 1 / 6)


def shuffle():
    keys = [72, 74, 76, 79, 77, 76, 74, 71] * 8
    notes = (note(1, n // 2 + n % 2 * 2 / 3, 0.27, key) for n, key in enumerate(keys))
    return [*(event for each in notes for event in each), *bass(32)]


def fermata(bpm):
    return [(7, tempo(bpm)), (8, tempo(120)), *run(1, melody(16)), *bass(16)]


@pytest.mark.parametrize(
    "events",
    [shuffle(), slow_sextuplets(), sextuplets_under_a_free_melody(), fermata(12), fermata(4)],
    ids=["shuffle", "sextuplets", "syncopation", "5 s fermata", "15 s fermata"],
)
def test_a_right_four_four_stays(events):
    tune = arranged(midi_file([signature(0, 4)], events))[0].tunes[0]
    assert (tune.pickup, tune.bar, tune.metre) == (0, 4 * tune.beat, ())


@pytest.mark.parametrize("upbeat", [1, 2])
def test_a_stated_four_four_still_yields_to_a_plain_pickup(upbeat):
    data = midi_file([signature(0, 4)], band([4] * 8, upbeat, upbeat)[0])
    tune = arranged(data)[0].tunes[0]
    assert tune.pickup == upbeat * tune.beat


def test_the_report_is_of_the_fitted_tune(tmp_path):
    (path := tmp_path / "long.mid").write_bytes(midi_file(run(1, melody(256), 1 / 2)))
    whole, _ = import_file(path, {})
    song, report = import_file(path, {}, max_bytes=measure(whole).total - 60)
    rows, seconds = song.tune_rows(song.tunes[0]), tune_frames(song, song.tunes[0]) / FRAME_HZ
    assert rows < 256
    assert f"Song     {clock_text(seconds)}, {rows} rows" in report.lines()
    assert f"Kept     {rows} of 256 notes" in report.lines()


def test_fitting_gives_up_delays_and_cuts_before_any_note(tmp_path):
    beats = [beat + late for beat in range(32) for late in (0, 0.58 if beat >= 20 else 0.5)]
    (path := tmp_path / "short.mid").write_bytes(midi_file(tune_at(beats, 1 / 8)))
    whole, _ = import_file(path, {"grid": 2})
    song, report = import_file(path, {"grid": 2}, max_bytes=measure(whole).total - 60)
    assert (set(commands(whole)), commands(song)) == ({"N", "K"}, [])
    assert len(report.arranging.kept) == len(beats)


def test_a_start_past_what_is_read_names_both_options():
    with pytest.raises(TrackerError, match=r"start \(50 s\) is past what the option seconds"):
        split_options({"start": 50, "seconds": 40})
