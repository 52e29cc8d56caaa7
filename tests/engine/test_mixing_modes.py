import subprocess
import sys

import pytest

from tests.random_songs import FEATURES, random_song
from tracker.engine.mixing import MODES, STAGES
from tracker.engine.ports import PortWriter
from tracker.engine.sequencer import Sequencer
from tracker.export.z80.asm_text import player_source
from tracker.song.model import Mix


@pytest.mark.parametrize("mix", MODES)
def test_a_frame_names_its_mode(mix):
    assert Sequencer(random_song(1, FEATURES), 0, mix).frame().mix is mix


@pytest.mark.parametrize("stage", STAGES, ids=lambda stage: stage.switch)
def test_a_stage_has_its_z80_file(stage):
    assert stage.entry.replace("Tvc", "TvcOn") + ":" in "".join(map(player_source, stage.files))


def test_the_mode_may_change_between_two_frames():
    song = random_song(1, FEATURES)
    frames = [Sequencer(song, 0, mix).frame() for mix in (*MODES, Mix.SMART)]
    times = PortWriter().writes(frames)[:, 0]
    assert (times[1:] >= times[:-1]).all()
    assert {time // 62_800 for time in times} == set(range(len(frames)))


def test_the_sequencer_loads_no_numpy():
    check = "import sys, tracker.engine.sequencer; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
