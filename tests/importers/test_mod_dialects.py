"""Modules from trackers other than ProTracker, and those that do not say how they are timed."""

import pytest

from tests.importers import libopenmpt_mod as libopenmpt
from tests.importers.mod_files import MELODY, column, mod_file, square
from tracker.importers.formats.mod import mod_reader as mod
from tracker.importers.options import ReadOptions
from tracker.importers.pipeline import arrange_score

pytestmark = pytest.mark.usefixtures("libxmp_in_process")

NOTES = column(1, ["C-2 1"] * 32, 2)


def read(data, **options):
    assert mod.recognises(data)
    return mod.read(data, ReadOptions(**options))


def effects(*placed):
    return NOTES | {(row, 2): f"... . {effect}" for row, effect in placed}


PAUSE = effects((60, "F20"), (61, "F06"))
LENGTHS = {
    "vblank": (mod_file(PAUSE, NOTES, orders=[0] + [1] * 20), 161.8),
    "slow, but short": (mod_file(PAUSE, NOTES), 39.075),
    "slow, with a speed beside the tempo": (
        mod_file(PAUSE | {(60, 3): "... . F06"}, NOTES, orders=[0] + [1] * 20),
        609.075,
    ),
    "eight channels as M.K.": (
        mod_file(effects((31, "D00")), channels=8, tag=b"M.K.", restart=0),
        3.84,
    ),
}


@pytest.mark.parametrize("name", LENGTHS)
def test_lengths(name):
    data, seconds = LENGTHS[name]
    assert read(data).duration == pytest.approx(seconds, abs=0.01)


@libopenmpt.needed
@pytest.mark.parametrize("name", LENGTHS)
def test_libopenmpt_has_the_same_lengths(name):
    data, seconds = LENGTHS[name]
    assert libopenmpt.duration(data) == pytest.approx(seconds, rel=0.002)


def played(*cells, **sample):
    return mod_file(column(1, cells), samples=[square(**sample)])


PITCHES = {
    "plain": (played("A-2 1"), 69),
    "finetune": (played("A-2 1", finetune=-7), 68),
    "E5x": (played("A-2 1 E59"), 68),
    "E5x undoes the sample's": (played("A-2 1 E50", finetune=-7), 69),
    "above the Amiga's octaves": (played("A-4 1"), 93),
    "slide": (played("A-2 1", "... . 10A", ""), 73),
}


@pytest.mark.parametrize("name", PITCHES)
def test_pitches(name):
    data, pitch = PITCHES[name]
    assert read(data).parts[0].notes[-1].pitch == pitch


@libopenmpt.needed
@pytest.mark.parametrize("name", PITCHES)
def test_libopenmpt_has_the_same_pitches(name):
    data, pitch = PITCHES[name]
    assert libopenmpt.pitch(data, 0.3, 0.6) == pytest.approx(pitch, abs=0.45)


@pytest.mark.parametrize("change", [(16, "F03"), (18, "F09"), (50, "FC8"), (62, "F1F")])
def test_the_song_is_as_long_as_the_module_wherever_its_speed_changes(change):
    melody = column(1, [f"{note} 1" for note in MELODY.split()], 4)
    score = read(mod_file(melody | {(change[0], 2): f"... . {change[1]}"}))
    assert arrange_score(score).report.seconds == pytest.approx(score.duration, abs=0.025)


def test_the_title_is_unicode_or_in_the_code_page():
    title = "Tűzpiros virág"
    unicode, legacy = (
        title.encode(each).ljust(20, b"\0") + mod_file(NOTES)[20:] for each in ("utf-8", "cp1250")
    )
    assert (read(unicode).title, read(unicode).warnings) == (title, ())
    assert "encoding='cp1250'" in read(legacy).warnings[0]
    told = read(legacy, encoding="cp1250")
    assert (told.title, told.warnings) == (title, ())
