"""What a sample is taken to be, from its data."""

import numpy as np
import pytest

from tests.importers.mod_files import Sample, column, kick, mod_file, noise, square, tone
from tests.importers.scores import with_sounds
from tracker.importers.formats.mod import mod_reader as mod
from tracker.importers.options import ReadOptions
from tracker.importers.score import Drum

pytestmark = pytest.mark.usefixtures("libxmp_in_process")


def notes(sample, *names):
    cells = [f"{name} 1" for name in names or ["C-2"]]
    score = mod.read(mod_file(column(1, cells, 8), samples=[sample]), ReadOptions())
    return with_sounds(score.parts[0].notes)


@pytest.mark.parametrize(
    ("sample", "pitch"),
    [
        (square(8), 84),
        (square(32), 60),
        (square(128), 36),
        (square(24), 65),
        (square(32, finetune=-8), 59),
        (tone([31]), 31),
        (tone([57]), 57),
        (tone([86], partials=(1,)), 86),
        (tone([50], partials=(0.3, 1, 0.6, 0.4)), 50),
    ],
)
def test_the_pitch_is_the_one_heard(sample, pitch):
    assert [note.drum or note.pitch for note in notes(sample, "C-2", "G-2")] == [pitch, pitch + 7]


@pytest.mark.parametrize(
    ("sample", "kind"),
    [
        (square(), "Lead"),
        (square(128), "Bass"),
        (tone([64], half_life=0.08), "Pluck"),
        (tone([62, 66, 69]), "Major"),
        (tone([62, 65, 69]), "Minor"),
    ],
)
def test_the_instrument_is_named_for_the_sound(sample, kind):
    assert notes(sample, "C-2", "D-2")[0].sound.name == f"{kind} 1"


def test_a_chord_with_a_faint_bass_note_lies_where_it_is_heard():
    chord = tone([43, 55, 67, 67, 70, 70, 74, 74], partials=(1,))
    assert notes(chord)[0].pitch >= 55


def test_the_pulse_width_follows_the_second_harmonic():
    narrow = Sample(np.repeat([1.0, -1.0], [8, 24]), looped=True)
    assert [notes(it)[0].sound.pulse.steps for it in (square(), narrow)] == [(), (25,)]


def test_a_chord_has_the_pitch_of_its_root():
    note = notes(tone([57, 62, 66]))[0]
    assert (note.pitch, note.sound.arpeggio.steps) == (62, (0, 0, 4, 4, 7, 7))


@pytest.mark.parametrize(
    ("sample", "name", "drum"),
    [
        (kick(), "C-2", Drum.KICK),
        (noise(0.05, bright=False), "C-3", Drum.SNARE),
        (noise(0.02, bright=True), "C-3", Drum.HI_HAT),
        (noise(0.8, bright=True), "C-3", Drum.CRASH),
    ],
)
def test_drums_need_no_name(sample, name, drum):
    assert notes(sample, name)[0].drum is drum


def test_a_deep_pure_boom_on_one_pitch_is_a_kick():
    boom = tone([26], half_life=0.15, partials=(1,))
    assert notes(boom, *["C-2"] * 8)[0].drum is Drum.KICK
    assert notes(boom, *["C-2", "G-2"] * 4)[0].drum is None


def test_a_name_does_not_make_a_tune_into_drums():
    found = notes(tone([60], name="greets to tom"), "C-2", "D-2", "E-2", "F-2", "G-2")
    assert [note.drum for note in found] == [None] * 5


def test_a_name_settles_a_doubt():
    assert notes(tone([45], half_life=0.1, name="ST-01:lowtom tom"))[0].drum is Drum.TOM


def test_a_note_ends_with_its_sample_and_sooner_when_higher():
    low, high = notes(tone([60], seconds=0.5, half_life=9), "C-2", "C-3")
    assert (low.end - low.start, high.end - high.start) == pytest.approx((0.5, 0.25), abs=0.02)
