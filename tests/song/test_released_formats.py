"""A song of each released format must go on playing what its .trace file records."""

from pathlib import Path

import pytest

from tracker.engine.sequencer import Sequencer
from tracker.song.file import load
from tracker.song.keys import FORMAT
from tracker.song.reader import loads
from tracker.song.writer import dumps

RELEASED = Path(__file__).parent / "released"
FRAMES = 120
EFFECT_AT_FRAME = {70: 0, 72: 1, 100: 1}
every_format = pytest.mark.parametrize("version", (1, 2, 3))


def trace(song, version):
    """Lines of tune, frame, cue, and each voice's pitch and volume."""
    most = 2 if version < 3 else None  # dac had two voices then
    for tune in range(len(song.tunes)):
        sequencer = Sequencer(song, tune)
        for frame in range(FRAMES):
            if frame in EFFECT_AT_FRAME:
                sequencer.fire(song.effects[EFFECT_AT_FRAME[frame]])
            voices = "".join(f",{it.pitch},{it.volume}" for it in sequencer.frame()[:most])
            yield f"{tune},{frame},{sequencer.cue}{voices}"


@every_format
def test_it_plays_as_it_did_and_still_does_after_a_save(version):
    song = load(RELEASED / f"format-{version}.tvcsong")
    recorded = (RELEASED / f"format-{version}.trace").read_text().splitlines()
    assert list(trace(song, version)) == recorded
    assert list(trace(loads(dumps(song)), version)) == recorded


@every_format
def test_what_is_not_heard_is_kept_too(version):
    saved = dumps(load(RELEASED / f"format-{version}.tvcsong"))
    song = loads(saved)
    assert f"format = {FORMAT}\n" in saved
    assert song == load(RELEASED / f"format-{version}.tvcsong")
    assert (song.title, song.budget) == ('Árvíztűrő "formátum" [1]', 2000)
    assert song.author.startswith("Model-composed")
    assert [(tune.name, tune.beat, tune.bar) for tune in song.tunes[:2]] == [
        ("Loops", 2, 8),
        ("Ends", 4, 16),
    ]
    for comment in ("# Every key", "# A drum.", "# rises", "; as people type it"):
        assert comment in saved


@pytest.mark.parametrize(("version", "last_volume"), [(2, 4), (3, 0)])
def test_a_release_of_format_2_still_holds_its_last_step(version, last_volume):
    text = f"""format = {version}
        [[instrument]]
        name = "Held"
        release = "8 4"
        [[tune]]
        name = "Main"
        lead = ["a"]
        [[pattern]]
        name = "a"
        rows = "C-4\\n===\\n---"
    """
    sequencer = Sequencer(loads(dumps(loads(text))))
    volumes = [sequencer.frame()[0].volume for _ in range(10)]
    assert volumes[6:] == [8, 4, last_volume, last_volume]
