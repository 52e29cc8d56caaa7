"""Rendered audio carries its loop, joins without a click, and fades."""

import re
import struct
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tracker import NOTE_OFF, Instrument, Order, Pattern, Row, Song, Track, Tune, render_song

RATE = 12_500
ROW = 1256  # samples: five frames of 62,800 T-states
PATTERNS = {
    "a": (Row(60, 0), Row(), Row(64), Row()),
    "b": (Row(67, 0), Row(), Row(55), Row(), Row(57), Row()),
    "late": (Row(), Row(), Row(72, 0), Row()),
    "end": (Row(60, 0), Row(NOTE_OFF)),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def track(text):
    names = text.split()
    loop = names.index("|") if "|" in names else None
    return Track(tuple(Order(name) for name in names if name != "|"), loop)


def rendered(lead, bass="", name="a.wav", **options):
    song = Song(
        title="Ősz",
        instruments=(Instrument("A"),),
        patterns=tuple(Pattern(*each) for each in PATTERNS.items()),
        tunes=(Tune("T", lead=track(lead), bass=track(bass), speed=5),),
    )
    render_song(song, name, rate=RATE, **options)
    return soundfile.read(name)[0], loop_of(Path(name).read_bytes())


def loop_of(data):
    if data[-68:-64] == b"smpl":
        assert struct.unpack_from("<I", data, 4) == (len(data) - 8,)
        first, last = struct.unpack("<2I", data[-16:-8])
        return first, last + 1 - first
    return tuple(int(it) for it in re.findall(rb"LOOP(?:START|LENGTH)=([0-9]+)", data))


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.ogg"])
def test_each_format_has_the_loop_in_samples(name):
    samples, loop = rendered("a | b", name=name)
    assert (len(samples), loop) == (10 * ROW, (4 * ROW, 6 * ROW))
    assert soundfile.SoundFile(name).title == ("" if name == "a.wav" else "Ősz")


@pytest.mark.parametrize(
    ("lead", "bass", "options", "rows"),
    [
        ("| a", "", {}, (0, 4)),
        ("a | b", "", {"passes": 3}, (16, 6)),
        ("| a", "| b", {}, (0, 12)),  # until both tracks end a lap together
        ("| a", "| b", {"passes": 1}, (0, 6)),
        ("| a", "end", {}, (2, 4)),  # after the track that ends
        ("a | late", "", {}, (6, 4)),  # the intro's last note is not the loop's
    ],
)
def test_the_loop_is_what_the_tune_repeats_and_joins_without_a_step(lead, bass, options, rows):
    samples, (start, length) = rendered(lead, bass, **options)
    assert (start / ROW, length / ROW, start + length) == (*rows, len(samples))
    before_the_start = np.append(np.zeros(2), samples[:start])[-2:]
    assert samples[-1] == before_the_start[-1]
    assert abs(samples[-2] - before_the_start[-2]) < 0.02
    plain, _ = rendered(lead, bass, seconds=len(samples) / RATE)
    assert np.array_equal(samples[:-63], plain[:-63])


@pytest.mark.parametrize("lead, options", [("a", {}), ("| a", {"seconds": 1})])
def test_what_ends_or_is_cut_has_no_loop(lead, options):
    assert rendered(lead, **options)[1] == ()


@pytest.mark.parametrize(
    ("lead", "options", "length"),
    [
        ("| a", {"passes": 2}, 8 * ROW + 10 * ROW // 5),
        ("| a", {"seconds": 1}, RATE),
        ("a end", {}, 6 * ROW),
    ],
)
def test_a_fade_follows_the_laps_or_takes_the_last_seconds(lead, options, length):
    samples, loop = rendered(lead, fade=0.2, **options)
    assert (len(samples), loop) == (length, ())
    plain, _ = rendered(lead, seconds=length / RATE)
    gain = np.append(np.ones(length - 2500), np.linspace(1, 0, 2500))
    assert np.abs(samples - plain * gain).max() < 0.001 and samples[-1] == 0
