from dataclasses import replace

import numpy as np
import pytest

from tests.audio.test_playback import SONG, SPEED, frames, notes, started
from tracker.audio.messages import (
    HearSource,
    Metronome,
    Play,
    Preview,
    SetSourceNotes,
    SourceNote,
    Stop,
)
from tracker.audio.metronome import Click, click_on, count_in
from tracker.audio.monitor import Monitor
from tracker.song.edits.parts import change_tune
from tracker.song.model import SourceLink, SourceSpan, Tune

RATE, FRAME = 48_000, 960
# Rows 0-3 are seconds 10-12, rows 4-5 are new, and rows 6-7 repeat the first two.
LINK = SourceLink("a.mid", spans=(SourceSpan(0, 4, 10, 12), SourceSpan(6, 2, 10, 11)))
LINKED = change_tune(SONG, 0, source=LINK, beat=2, bar=4)


def each_frame(playback, count, read):
    return [playback.frame() and read(playback) for _ in range(count)]


def sound(monitor, stretches):
    silence = np.zeros(FRAME, np.int16)
    return np.concatenate([monitor.add_to(silence, each, None) for each in stretches]) / 32767


def stretches(start, count):
    return [(start + n / 50, start + (n + 1) / 50) for n in range(count)]


def loaded(*source_notes):
    monitor = Monitor(RATE)
    monitor.load(SetSourceNotes.of(source_notes).packed)
    return monitor


def test_the_source_takes_over_at_the_same_place_and_hands_back():
    playback = started(Play(), song=LINKED)
    frames(playback, SPEED + 2)
    playback.handle(HearSource(True))
    assert notes(playback, 1) == [None]
    assert playback.playhead.source_seconds == pytest.approx((10.75, 10.875))
    playback.handle(HearSource(False))
    undisturbed = started(Play(), song=LINKED)
    assert frames(playback, 20) == frames(undisturbed, SPEED + 23)[-20:]
    assert playback.playhead.source_seconds is None


def test_the_source_follows_the_rows_through_gaps_repeats_and_the_loop():
    playback = started(HearSource(True), Play(), song=LINKED)
    seconds = each_frame(playback, 9 * SPEED, lambda it: it.playhead.source_seconds)[::SPEED]
    assert [it and it[0] for it in seconds] == [10, 10.5, 11, 11.5, None, None, 10, 10.5, 10]


def test_a_chord_sounds_as_its_notes_for_as_long_as_they_last():
    monitor = loaded(*(SourceNote(1, 1.5, pitch, 1) for pitch in (69, 73, 76)))
    before, chord, after = np.split(sound(monitor, stretches(0.5, 75)), 3)
    spectrum = abs(np.fft.rfft(chord * np.hanning(len(chord))))
    peaks = [2 * at for at in np.flatnonzero(spectrum > 0.7 * spectrum.max())]
    assert {round(69 + 12 * np.log2(hertz / 440)) for hertz in peaks} == {69, 73, 76}
    assert not before.any()
    assert not after[2 * FRAME :].any()


def test_a_line_alone_is_about_as_loud_as_a_band():
    alone, band = (
        sound(loaded(*(SourceNote(0, 1, pitch, 0.8) for pitch in pitches)), stretches(0, 40)).std()
        for pitches in ([60], range(40, 80, 5))
    )
    assert 0.8 < alone / band < 1.25


def test_a_jump_or_a_stop_in_mid_note_does_not_crack():
    monitor = loaded(SourceNote(0, 1, 40, 1), SourceNote(5, 6, 45, 1))
    samples = sound(monitor, [*stretches(0.2, 3), *stretches(5.3, 3), None, None])
    assert abs(samples).max() > 0.1
    assert abs(np.diff(samples)).max() < 0.03
    assert not samples[-FRAME:].any()


def test_a_crowd_of_notes_does_not_wrap_round():
    monitor = loaded(*[SourceNote(0, 1, 40, 1)] * 100)
    loud = np.full(FRAME, 24_000, np.int16)
    mixed = [monitor.add_to(loud, each, None) for each in stretches(0.1, 2)][-1].astype(int)
    assert mixed.max() == 32767
    assert abs(np.diff(mixed)).max() < 10_000


def test_the_metronome_marks_bars_and_beats_and_leaves_the_chip_alone():
    playback = started(Metronome(True), Play(), song=LINKED)
    clicks = each_frame(playback, 5 * SPEED, lambda it: it.playhead.click)
    assert {at: it for at, it in enumerate(clicks) if it} == {
        0: Click.BAR,
        2 * SPEED: Click.BEAT,
        4 * SPEED: Click.BAR,
    }
    assert frames(playback, 9) == frames(started(Play(), song=LINKED), 5 * SPEED + 9)[-9:]
    assert Monitor(RATE).add_to(np.zeros(FRAME, np.int16), None, Click.BEAT).max() > 10_000


def test_a_pickup_is_counted_as_the_end_of_a_bar():
    tune = replace(Tune(""), beat=4, bar=12, pickup=6)
    assert [row for row in range(12) if click_on(tune, row)] == [2, 6, 10]
    assert click_on(tune, 6) is Click.BAR
    counted = count_in(tune, 0, speed=1)
    assert len(counted) == 12 + 6
    assert [at for at, it in enumerate(counted) if it is Click.BAR] == [0, 12]


def test_the_tune_starts_on_the_frame_after_the_count_in_and_keys_sound_meanwhile():
    playback = started(Play(4, count_in=True), Preview(80, 0, 15, 1), song=LINKED)
    assert notes(playback, 1) == [80]
    assert (playback.playhead.click, playback.status().count_in) == (Click.BAR, 2)
    counting = each_frame(playback, 4 * SPEED - 1, lambda it: it.status())
    assert all(it.playing and it.row is None and not it.sounding for it in counting)
    assert [it.nearest_row for it in counting[-SPEED - 2 :]] == [None] * 2 + [4] * SPEED
    assert notes(playback, 1) == [64]


def test_a_stop_ends_the_count_in():
    playback = started(Play(count_in=True), song=LINKED)
    frames(playback, 2)
    playback.handle(Stop())
    assert notes(playback, 30) == [None] * 30
    assert not playback.sounding


@pytest.mark.parametrize(
    ("play", "nearest"),
    [
        (Play(6), [6, 6, 7, 7, 7, 7, 0, 0]),
        (Play(2, range(2, 4)), [2, 2, 3, 3, 3, 3, 2, 2]),
    ],
)
def test_the_second_half_of_a_row_is_nearest_to_the_row_that_follows(play, nearest):
    assert each_frame(started(play), 8, lambda it: it.status().nearest_row) == nearest
