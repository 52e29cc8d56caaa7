"""Fuzzes the song reader with atheris, and the writer and sequencer behind it.

python -m tests.fuzz.song_file -max_total_time=180
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["tracker"]):
    from tracker.engine.sequencer import Sequencer
    from tracker.song.reader import loads
    from tracker.song.writer import dumps
    from tracker.system.errors import TrackerError

from tests.song.test_file import TEXT

EFFECT = '[[effect]]\nname = "e"\nspeed = 1.5\npriority = 3\nrows = "C-4 00 1 G08\\n... .. . C01"\n'


def check(data):
    try:
        song = loads(data.decode("utf-8", "replace"))
    except TrackerError:
        return
    again = loads(dumps(song))
    assert again == song
    sequencer = Sequencer(song)
    for effect in song.effects:
        sequencer.fire(effect)
    for _ in range(20):
        assert all(0 <= voice.pitch < 4095 for voice in sequencer.frame())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "seed").write_text(TEXT + EFFECT, encoding="utf-8")
        atheris.Setup([*sys.argv, folder], check)
        atheris.Fuzz()
