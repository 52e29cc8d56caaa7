"""Spectrum measurements for tests and benchmarks, on samples at 48 kHz."""

import numpy as np

from tracker.song.notes import note_hz

RATE = 48_000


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
