"""The dac stage's rules, its drums and the settling of a tune, without a Z80."""

import random
from math import log2

import numpy as np
import pytest

from tests.export.dac_rig import model_levels
from tests.export.dac_stage_rig import chord, random_frames, settled
from tracker.engine.machine import FRAME_TSTATES
from tracker.engine.mixing.dac import waves
from tracker.engine.mixing.dac.bounds import CYCLE_TSTATES
from tracker.engine.mixing.dac.edges import EdgeMixer, random_bytes
from tracker.engine.mixing.dac.settling import level_table
from tracker.engine.mixing.dac.voices import (
    SILENCE,
    TIME_SHARE,
    Method,
    Settings,
    Sound,
    cycle_length,
    fitted_levels,
    frame_waves,
)
from tracker.engine.tuning import split_pitch
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE
from tracker.song.model import Sequence
from tracker.song.notes import note_hz
from tracker.song.presets import PRESETS

SETTINGS = Settings(16, level_table(4), 64)
NOISE_CYCLE_TSTATES = 152


def test_every_pitch_is_within_two_cents():
    for pitch in range(16 * LOWEST_NOTE, 16 * HIGHEST_NOTE + 1):
        note, flat = split_pitch(pitch)
        hz = 256 * waves.SAMPLE_HZ / cycle_length(HIGHEST_NOTE - note, flat)
        assert abs(1200 * log2(hz / note_hz(note)) + 100 * flat / 16) < 2


@pytest.mark.parametrize("percent", (6, 12, 25, 50, 75, 90))
def test_a_pulse_is_high_for_its_percentage(percent):
    levels = model_levels([chord(57, wave=waves.pulse_wave(percent))] * 50, SETTINGS)
    assert 100 * levels.mean() / 4 == pytest.approx(percent, abs=1)


def test_the_size_of_the_pieces_changes_no_write():
    frames = [frame_waves(sounds, SETTINGS) for sounds in random_frames(random.Random(3), 40)]

    def levels(size):
        mixer, held = EdgeMixer(), np.zeros(40 * FRAME_TSTATES, np.int8)
        for first in range(0, 40, size):
            rows = mixer.writes(frames[first : first + size], first * FRAME_TSTATES)
            assert (np.diff(rows[:, 0]) > 0).all()
            assert rows[-1, 0] < (first + size) * FRAME_TSTATES
            ends = np.append(rows[2:, 0], len(held))
            held[rows[1, 0] :] = np.repeat(rows[1:, 2], ends - rows[1:, 0])
        return held

    assert (levels(1) == levels(40)).all()


def test_an_excess_comes_off_the_loudest_voices():
    assert fitted_levels((15, 15, 15, 15, 0), level_table(4)) == [4, 4, 4, 3, 0]
    assert fitted_levels((15, 15, 1, 4, 0), level_table(8)) == [6, 6, 1, 2, 0]
    assert fitted_levels((15,) * 5, level_table(15)) == [3] * 5


def test_split_edges_are_given_up_before_octaves_and_the_lead_last():
    def played(*notes):
        return [(w.method, w.drops) for w in frame_waves(chord(*notes), SETTINGS)[:4]]

    split, whole = (Method.SPLIT, 0), (Method.WHOLE, 0)
    assert played(79, 43, 60, 64) == [split] * 4
    assert played(96, 43, 72, 76) == [whole, split, split, whole]
    assert [drops for _, drops in played(100, 43, 96, 96)] == [0, 0, 2, 2]


def test_each_noise_costs_no_more_than_it_says():
    randoms = list(random_bytes())
    assert len(randoms) > 60_000
    for cost, mask, least_gap in waves.NOISES:
        times = np.cumsum((np.array(randoms * 2) & mask) + least_gap + 1)
        cycles = (times.searchsorted(times + waves.BLOCK_SIZE + 1) - np.arange(len(times))).max()
        assert cycles * NOISE_CYCLE_TSTATES <= cost * CYCLE_TSTATES
    assert waves.NOISES[-1].cost <= TIME_SHARE


def test_a_kick_falls_on_every_block_and_arrives_at_each_note():
    kick = PRESETS["Kick"].arpeggio
    sequence = waves.wave_sequence(kick, Sequence())
    for step, following, wave in zip(kick.steps, kick.steps[1:], sequence.steps, strict=False):
        drum = frame_waves((*[SILENCE] * 4, Sound(16 * step.note, 15, wave)), SETTINGS)[4]
        hz = 128 * waves.SAMPLE_HZ / (drum.high + waves.BLOCKS * drum.sweep)
        assert hz == pytest.approx(note_hz(following.note), rel=0.02)
    assert sequence.steps[-1] == waves.SQUARE


def test_a_snare_is_a_tone_and_then_noise_in_step_with_any_pulse():
    snare = PRESETS["Snare"].arpeggio
    sequence = waves.wave_sequence(snare, Sequence((25, 50, 12), 1))
    assert sequence.steps[0] == waves.pulse_wave(25)
    assert {wave & waves.NOISE for wave in sequence.steps[1:]} == {waves.NOISE}
    assert sequence.loop == 1


def test_a_rare_loud_chord_does_not_set_the_gain():
    usual, loud = chord(60, 48), chord(60, 48, 64, 67)
    assert settled([usual] * 95 + [loud] * 5).levels[-1] == 7
    assert settled([usual] * 50 + [loud] * 50).levels[-1] == 4
    assert settled([chord(60)]).levels[-1] == 15
