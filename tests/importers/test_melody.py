"""Finding the melody inside a part, with the weights that ship."""

from dataclasses import replace

import numpy as np
import pytest

from tests.importers.scores import arranged, line, melody, pitches, rhythm, score
from tracker.importers.arrange import melody_model
from tracker.importers.arrange.lines import Selection
from tracker.importers.arrange.melody import best_line
from tracker.importers.arrange.melody_features import (
    NoteTable,
    note_features,
    note_table,
    reading_order,
)
from tracker.importers.arrange.part_rows import selected_notes, selections

BAR = 2
ROOTS = [48, 45, 53, 43]


def tune(low=67, seed=1, bars=16):
    """Phrases of three bars, each with a bar's rest after it."""
    starts = [row / 4 for row in rhythm(8 * bars, seed) if row < 8 * bars and row % 32 < 26]
    notes = line(starts, melody(len(starts), seed, low))
    return [replace(note, end=min(note.end, note.start + 0.75) - 0.03) for note in notes]


def figure(steps, step, octaves=0, bars=16, **details):
    """The same figure on the root of each bar."""
    starts = [n * step for n in range(int(bars * BAR / step))]
    keys = [
        ROOTS[int(start / BAR) % 4] + 12 * octaves + steps[n % len(steps)]
        for n, start in enumerate(starts)
    ]
    return line(starts, keys, step, **details)


def f1(played, wanted):
    got = {(round(note.start * 4), note.pitch) for note in played}
    right = {(round(note.start * 4), note.pitch) for note in wanted}
    return 2 * len(got & right) / (len(got) + len(right))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_broken_chord_between_the_tunes_notes_is_not_taken(seed):
    sung = tune(seed=seed)
    _, _, lead, _ = arranged(score(sung + figure([0, 7, 12, 7], 0.25) + figure([0], 2, -1)))
    assert f1(lead, sung) > 0.9


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_tune_is_found_under_a_higher_ostinato_and_kept_out_of_the_bass(seed):
    sung = tune(low=60, seed=seed)
    above = figure([12, 7], 0.5, 3, loudness=0.6)
    _, _, lead, bass = arranged(score(sung + above + figure([0], 2, -1)), fill=False, mix="dac")
    assert f1(lead, sung) > 0.85
    assert pitches(bass) == [root - 12 for root in ROOTS * 4]


def test_running_notes_over_an_alberti_bass_are_all_melody():
    runs = line([n / 8 for n in range(256)], melody(256, low=72), 1 / 8)
    _, _, lead, bass = arranged(score(runs + figure([0, 7, 4, 7], 0.25)), fill=False)
    assert pitches(lead) == pitches(runs)
    assert pitches(bass) == pitches(figure([0, 7, 4, 7], 0.25))


def test_block_chords_keep_their_top_voice():
    top = line([n / 2 for n in range(32)], length=0.5)
    under = [replace(note, pitch=note.pitch - drop) for note in top for drop in (5, 8, 24)]
    assert pitches(arranged(score(top + under), fill=False)[2]) == pitches(top)


def test_an_accompanied_line_with_a_few_chords_loses_no_note_of_its_top_voice():
    top = line([n / 4 for n in range(96)], melody(40) + [60, 64, 55, 64] * 4 + melody(40), 0.25)
    thirds = [replace(note, pitch=note.pitch - 4) for note in top[:20]]
    _, _, lead, _ = arranged(score(top + thirds, figure([0], 2, -1, bars=12)), fill=False)
    assert pitches(lead) == pitches(top)


def test_the_melody_can_be_taken_from_a_part():
    sung = tune(low=60)
    part = score(sung + figure([12, 7], 0.5, 3, loudness=0.6) + figure([0], 2, -1)).parts[0]
    assert Selection.MELODY in selections(part)
    taken, top = (
        f1([each.note for each in selected_notes(part, selection)], sung)
        for selection in (Selection.MELODY, Selection.UPPER)
    )
    assert taken > 0.85 > top


def decoded(*notes):
    """The notes are (start, end, pitch, chance), in reading order."""
    start, end, pitch, chances = map(np.array, zip(*notes, strict=True))
    table = NoteTable(start, end, pitch, np.ones(len(notes)))
    return pitch[best_line(table, reading_order(table)[1], chances)].tolist()


def test_decoding_takes_one_note_of_a_chord_and_no_unlikely_note():
    assert decoded((0, 1, 76, 0.8), (0, 1, 72, 0.9), (1, 2, 74, 0.2), (2, 3, 71, 0.6)) == [72, 71]
    assert decoded((0, 1, 76, 0.01)) == []


def test_a_doubtful_note_neither_cuts_a_held_one_short_nor_leaps_away():
    assert decoded((0, 1, 72, 0.9), (1, 2, 74, 0.4), (2, 3, 72, 0.9)) == [72, 74, 72]
    assert decoded((0, 2, 72, 0.9), (1, 2, 74, 0.4), (2, 3, 72, 0.9)) == [72, 72]
    assert decoded((0, 1, 72, 0.9), (1, 2, 93, 0.4), (2, 3, 72, 0.9)) == [72, 72]


def test_a_long_part_read_in_windows_gives_nearly_what_one_reading_does():
    table = note_table(tune(bars=64) + figure([0, 7, 12, 7], 0.25, bars=64))
    order, chord = reading_order(table)
    features = note_features(table.take(order), chord)
    whole = melody_model._network(features[:, None])[:, 0]
    assert len(features) > 600
    assert ((melody_model.logits(features) > 0) == (whole > 0))[:, 0].mean() > 0.99


def test_the_weights_fit_their_share_of_the_package():
    assert melody_model.WEIGHTS.stat().st_size <= 440_000


def left_hand(strokes, times=8):
    """One note or chord on each beat."""
    return [
        note
        for beat, keys in enumerate(strokes * times)
        for note in line([beat / 2] * len(keys), keys, 0.475, loudness=0.55)
    ]


@pytest.mark.parametrize("options", [{}, {"lead": 1}])
@pytest.mark.parametrize(
    "strokes",
    [
        [[48], [55, 64], [55, 64], [43], [55, 62], [55, 62]],
        [[48], [52, 55, 60], [52, 55, 60], [43], [53, 55, 59], [53, 55, 59]],
        [[48], [55, 64], [43], [55, 64]],
    ],
)
def test_an_oom_pah_part_keeps_its_roots_in_the_bass(strokes, options):
    sung = line([n / 2 for n in range(8 * len(strokes))], melody(8 * len(strokes), low=72), 0.475)
    _, _, lead, bass = arranged(score(sung, left_hand(strokes)), fill=False, **options)
    assert pitches(lead) == pitches(sung)
    assert pitches(bass) == [min(keys) for keys in strokes] * 8


def busy_tune():
    """Leaps about, so that the model does not take it for a singer."""
    keys = [key - 12 * (n % 3 == 1) for n, key in enumerate(melody(256, low=67))]
    starts = [row / 8 for row in rhythm(256) if row < 8 * 16 * BAR]
    return line(starts, keys[: len(starts)])


@pytest.mark.parametrize("part_for_each_voice", [False, True])
def test_a_choir_that_holds_the_top_of_the_chords_does_not_take_the_lead(part_for_each_voice):
    starts = [bar * BAR + at for bar in range(16) for at in (0, 0.75, 1)]
    choir = line(starts, [69, 69, 67, 69, 69, 71, 69, 67, 67, 69, 71, 69] * 4)
    under = [[replace(note, pitch=note.pitch - drop) for note in choir] for drop in (4, 7, 12)]
    chords = under[:2] if part_for_each_voice else [[n for voice in under for n in voice]]
    _, report, _, _ = arranged(score(busy_tune(), choir, *chords, figure([0], 0.5, -1)))
    assert [share.part for share in report.shares["lead"]] == [1]


def test_a_singer_who_repeats_one_note_wins_over_a_riff_even_with_chords_on_every_note():
    phrase = (0, 0.25, 0.5, 1, 1.25, 1.5, 4, 4.25, 4.5, 5, 5.5, 6)
    sung = line([8 * n + at for n in range(4) for at in phrase], ([67] * 10 + [69, 67]) * 4, 0.24)
    chords = [replace(note, pitch=note.pitch - drop) for note in sung for drop in (12, 15, 19)]
    riff = figure([0, 4, 7, 4], 0.25, 1, loudness=0.55)
    _, report, _, _ = arranged(score(sung, riff, chords, figure([0], 0.5, -1)))
    assert report.shares["lead"][0][::2] == (1, len(sung))


def test_the_report_says_when_no_part_is_left_for_the_bass():
    sung = line([n / 2 for n in range(64)], melody(64, low=60), 0.475)
    source = score(sung + figure([0], 2, -1) + line([n / 4 for n in range(128)], [84, 79] * 64))
    assert "Bass     none" in arranged(source, lead=1, fill=False)[1].lines()
