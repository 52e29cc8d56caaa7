"""Spectrum measurements for tests and benchmarks, on samples at 48 kHz."""

import numpy as np

from tracker.engine.machine import CLOCK_HZ, PITCH_RANGE, PORT_RESTART, TONE_STEPS
from tracker.engine.render import Renderer
from tracker.engine.sequencer import Sequencer
from tracker.engine.synth import Synth
from tracker.song.notes import note_hz

RATE = 48_000


def log_audio(log):
    """The samples of a port log of (T-state, port, value), through the product's synth."""
    writes = np.array([write for write in log if write[1] in (4, 5, 6, PORT_RESTART)])
    writes[:, 0] -= writes[0, 0]
    synth, blocks, block = Synth(RATE), [], CLOCK_HZ // 4
    for end in range(block, writes[-1, 0], block):
        blocks.append(synth.run(writes[(end - block <= writes[:, 0]) & (writes[:, 0] < end)], end))
    return np.concatenate(blocks)


def preview(song, mix, frames=120):
    sequencer = Sequencer(song, 0, mix)
    return Renderer().render([sequencer.frame() for _ in range(frames)]) / 32767


def spectrum(samples):
    """The frequencies and their power, under a window whose leakage is below -130 dB."""
    power = np.abs(np.fft.rfft(samples * np.kaiser(len(samples), 18))) ** 2
    return np.fft.rfftfreq(len(samples), 1 / RATE), power


def on_note_share(samples, notes):
    """The share of 40 Hz to 5 kHz that lies within 50 cents of the notes' harmonics 1, 3 and 5."""
    hz, power = spectrum(samples)
    band = (hz >= 40) & (hz <= 5000)
    near = np.zeros(len(hz), bool)
    for centre in (note_hz(note) * harmonic for note in notes for harmonic in (1, 3, 5)):
        near |= (hz > centre / 2 ** (1 / 24)) & (hz < centre * 2 ** (1 / 24))
    return power[band & near].sum() / power[band].sum()


def peak_hz(samples, note):
    """The strongest frequency within a semitone of a note, placed between two bins."""
    hz, power = spectrum(samples)
    top = np.argmax(power * (np.abs(hz / note_hz(note) - 1) < 0.06))
    before, at, after = np.log(power[top - 1 : top + 2])
    return hz[top] + hz[1] * (before - after) / (before - 2 * at + after) / 2


def stray_level(samples, frequencies, highest=RATE / 2, width=8):
    """The power that is not within `width` Hz of any harmonic, against the whole, in dB."""
    hz, power = spectrum(samples)
    band = hz <= highest
    stray = band.copy()
    for frequency in frequencies:
        stray &= np.abs(hz - frequency * np.rint(hz / frequency)) > width
    return 10 * np.log10(power[stray].sum() / power[band].sum())


def band_levels(samples):
    """The level of each octave from 80 Hz up, in dB, with a floor 30 dB below the whole."""
    hz, power = spectrum(samples)
    bands = [power[(hz >= low) & (hz < 2 * low)].sum() for low in 80 * 2 ** np.arange(8)]
    return 10 * np.log10(np.array(bands) + power.sum() / 1000)


def draw_spectrograms(path, sounds, highest, window=2048):
    """One under another, each titled with its key."""
    import matplotlib.pyplot as plt

    size = (9, 2.3 * len(sounds))
    figure, axes = plt.subplots(len(sounds), figsize=size, sharex=True, layout="constrained")
    for (title, samples), plot in zip(sounds.items(), axes, strict=True):
        plot.specgram(
            samples + 1e-9,
            NFFT=window,
            Fs=RATE,
            noverlap=window * 7 // 8,
            pad_to=8192,
            vmin=-62,
            vmax=-28,
            cmap="magma",
        )
        plot.set(ylim=(0, highest), ylabel="Hz", title=title)
    axes[-1].set_xlabel("seconds")
    figure.savefig(path, dpi=80)


def pitch_hz(pitch):
    return CLOCK_HZ / TONE_STEPS / (PITCH_RANGE - pitch)
