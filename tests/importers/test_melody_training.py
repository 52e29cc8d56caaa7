"""The labels, split and examples that the melody model learns from, and its benchmark's measure."""

from pathlib import Path

import mido
import numpy as np
import pytest

from tests.benchmarks.melody import f1_scores
from tests.importers.scores import line, melody
from tracker.importers.arrange import melody_model
from training.melody_examples import draw
from training.melody_songs import Role, is_validation, training_songs

TUNE = melody(48)


@pytest.fixture
def folder(tmp_path):
    file = mido.MidiFile(ticks_per_beat=480, tracks=[mido.MidiTrack()])
    for channel, (name, keys) in enumerate({"PIANO": [48, 55] * 24, "MELODY": TUNE}.items()):
        track = file.add_track(name)
        for key in keys:
            track.append(mido.Message("note_on", channel=channel, note=key))
            track.append(mido.Message("note_off", channel=channel, note=key, time=480))
    for number in ("004", "005"):
        file.save(tmp_path / f"{number}.mid")
    return tmp_path


def test_songs_are_labelled_by_track_name_and_every_fifth_is_held_out(folder):
    assert [n for n in range(1, 16) if is_validation(Path(f"{n:03}.mid"))] == [5, 10, 15]
    (song,) = training_songs(folder)
    assert song.notes.pitch[song.role == Role.MELODY].tolist() == TUNE


def test_examples_follow_the_seed_and_suit_the_shipped_weights(folder):
    songs = dict.fromkeys(("pop", "bands", "scores", "tunes"), training_songs(folder))
    one, again, other = (draw(songs, 1000, np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert np.array_equal(one.features, again.features)
    assert not np.array_equal(one.features, other.features)
    assert np.isfinite(melody_model.logits(one.features)).all()


def test_f1_forgives_an_octave_and_notes_in_a_long_rest_but_no_others():
    sung = line([0, 1, 5, 6], [60, 62, 64, 65], 0.5)
    lead = line([0.04, 0.6, 1, 3, 5.2, 6], [72, 50, 62, 50, 64, 65], 0.1)
    assert f1_scores(sung, lead, 0.05) == pytest.approx([6 / 9, 6 / 10])
