import pytest

from tests.importers.scores import arranged, line, score
from tracker.engine.timing import bpm
from tracker.song.edits.tempo import main_speed


def test_an_odd_first_row_does_not_set_the_tempo():
    song, *_ = arranged(score(line(0.07 + n * 0.3 for n in range(64)), beat=0.6))
    tune = song.tunes[0]
    assert bpm(tune.speed, tune.beat) > 150
    assert bpm(main_speed(song, tune), tune.beat) == pytest.approx(100, abs=0.1)
