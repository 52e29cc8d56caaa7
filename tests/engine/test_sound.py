import random
import wave

import numpy as np
import pytest

from tests.random_songs import random_song
from tests.songs_by_text import song_of
from tests.spectra import RATE, pitch_hz, spectrum, stray_level
from tracker.engine.chip import Chip
from tracker.engine.machine import CLOCK_HZ, FRAME_HZ
from tracker.engine.render import Renderer, write_audio
from tracker.engine.render_options import RenderOptions
from tracker.engine.sequencer import Sequencer
from tracker.engine.synth import Synth
from tracker.song.model import Mix


def tone(pitch, volume=15, time=0):
    return [(time, 4, pitch & 255), (time, 5, 0x10 | pitch >> 8), (time, 6, volume << 2)]


def counted_levels(writes, until):
    """The hardware as its schematic has it, one clock at a time."""
    ports, counter, steps, levels = {4: 0, 5: 0, 6: 0}, -1, 0, []
    pending = list(reversed(writes))
    for time in range(until):
        while pending and pending[-1][0] == time:
            _, port, ports[port] = pending.pop()
        counter += 1
        if counter == 4096:
            counter, steps = (ports[5] & 15) << 8 | ports[4], (steps + 1) % 16
        levels.append((ports[6] >> 2 & 15) * (steps >> 3 if ports[5] & 0x10 else 1))
    return levels


@pytest.mark.parametrize("seed", range(4))
def test_the_chip_equals_a_clock_by_clock_model(seed):
    rng, until = random.Random(seed), 120_000
    values = {4: range(240), 5: [0x1F, 0x1F, 0x1E, 0x1C, 0x0F], 6: range(256)}
    writes = [
        (time, port := rng.choice([4, 5, 6]), rng.choice(values[port]))
        for time in sorted(rng.sample(range(until), 150))
    ]
    chip, jumps = Chip(), np.zeros(until)
    for start in range(0, until, 30_000):
        block = np.array([write for write in writes if start <= write[0] < start + 30_000])
        np.add.at(jumps, *chip.run(block, start + 30_000))
    assert np.cumsum(jumps).tolist() == counted_levels(writes, until)


def held(writes):
    synth = Synth(RATE)
    synth.run(np.array(writes), CLOCK_HZ)
    return synth.run(np.zeros((0, 3), np.int64), 2 * CLOCK_HZ)


def test_a_tone_has_its_pitch_no_offset_and_no_aliases():
    samples = held(tone(3985))
    hz, power = spectrum(samples)
    assert hz[power.argmax()] == pytest.approx(1760, abs=1)
    assert abs(samples.mean()) < 1e-3
    assert stray_level(samples, [pitch_hz(3985)]) < -90


def test_volume_is_linear():
    assert held(tone(3652, 5)).std() == pytest.approx(held(tone(3652, 15)).std() / 3)


@pytest.mark.parametrize("writes", [tone(4094), [(0, 6, 60)]], ids=["ultrasonic", "tone off"])
def test_a_steady_level_clicks_and_dies_away(writes):
    assert Synth(RATE).run(np.array(writes), CLOCK_HZ // 10).max() > 0.3
    assert np.abs(held(writes)).max() < 1e-6


@pytest.mark.parametrize("mix", list(Mix))
@pytest.mark.parametrize("rate", [48_000, 44_100, 8_001])
def test_the_block_size_does_not_change_the_samples(mix, rate):
    sequencer = Sequencer(random_song(3), 0, mix)
    frames = [sequencer.frame() for _ in range(120)]
    whole, renderer = Renderer(rate).render(frames), Renderer(rate)
    assert len(whole) == int(120 / FRAME_HZ * rate)
    assert whole.any()
    assert np.array_equal(np.concatenate([renderer.render([frame]) for frame in frames]), whole)


def test_the_lowest_loudest_note_does_not_clip():
    sequencer = Sequencer(song_of("G-1, ===, C-8, G-1, G-1 00 1", speed=9))
    assert np.abs(Renderer().render([sequencer.frame() for _ in range(200)])).max() < 32_000


def read_wav(path):
    with wave.open(str(path)) as wav:
        assert wav.getparams()[:3] == (1, 2, RATE)
        return np.frombuffer(wav.readframes(wav.getnframes()), np.int16)


def test_wav_lengths_and_single_tracks(tmp_path):
    song, path = song_of("A-5, ...", "A-3, ...", speed=25), tmp_path / "out.wav"
    for arguments, samples in (({}, 48_230), ({"passes": 2}, 96_460), ({"seconds": 0.5}, 24_000)):
        write_audio(song, path, RenderOptions(**arguments))
        assert len(read_wav(path)) == samples
    for track, expected in (("lead", 880), ("bass", 220)):
        write_audio(song, path, RenderOptions(track=track))
        hz, power = spectrum(read_wav(path))
        assert hz[power.argmax()] == pytest.approx(expected, abs=2)
