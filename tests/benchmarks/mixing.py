"""The dac stage's rate, tuning, purity, buzz and size, from its port writes on a Z80.

python -m tests.benchmarks.mixing [--picture docs/images/mixing.png]
"""

import argparse
import random
from dataclasses import replace

import numpy as np

from tests.export.dac_rig import DacRig, held_notes, log_hz
from tests.export.test_driver import song_with_exactly
from tests.random_songs import ONE_VOICE_FEATURES
from tests.songs_by_text import song_of
from tests.spectra import RATE, draw_spectrograms, log_audio, on_note_share, spectrum
from tracker.engine.machine import CLOCK_HZ, FRAME_HZ, FRAME_TSTATES
from tracker.engine.mixing import MODES, dac
from tracker.engine.render import Renderer
from tracker.engine.sequencer import Sequencer
from tracker.export.build import build
from tracker.song.model import Mix
from tracker.song.notes import note_hz
from tracker.song.presets import PRESETS

FRAMES = 120
STEADY = slice(RATE // 4, RATE * 9 // 4)
G2, C7 = 43, 96


def with_every_feature(song):
    """The song as tune 0 of a file that switches on the whole driver."""
    other = song_with_exactly(ONE_VOICE_FEATURES)[0]
    patterns = [
        replace(p, rows=tuple(r._replace(instrument=len(other.instruments)) for r in p.rows))
        for p in song.patterns
    ]
    return replace(
        other,
        instruments=other.instruments + song.instruments,
        patterns=(*other.patterns, *patterns),
        tunes=song.tunes + other.tunes,
    )


def port_log(song):
    rig = DacRig(build(song))
    rig.play(0, FRAMES)
    return rig.log


def preview(song, mix, frames=FRAMES):
    sequencer = Sequencer(song, 0, mix)
    return Renderer().render([sequencer.frame() for _ in range(frames)]) / 32767


def ideal_log(notes, pause):
    """A loop that is in tune and never slows, but holds its level for `pause` T-states a frame."""
    beats = np.arange(FRAMES * FRAME_TSTATES // dac.SAMPLE_TSTATES)
    beats = beats[beats * dac.SAMPLE_TSTATES % FRAME_TSTATES >= pause]
    levels = sum(
        (beats * dac.phase_step(note * 16) >> 15 & 1) * level
        for note, level in zip(notes, (8, 7), strict=True)
    )
    return [
        (beat * dac.SAMPLE_TSTATES, 6, level << 2)
        for beat, level in zip(beats, levels, strict=True)
    ]


def buzz(samples, notes):
    """The power from 40 Hz to 5 kHz that is not within 10 Hz of an odd harmonic, in dB."""
    hz, power = spectrum(samples[STEADY])
    band = (hz >= 40) & (hz <= 5000)
    stray = band.copy()
    for frequency in map(note_hz, notes):
        harmonic = 2 * np.floor(hz / frequency / 2) + 1
        stray &= np.abs(hz - harmonic * frequency) > 10 + hz * 0.003  # and 5 cents of tuning
    return 10 * np.log10(power[stray].sum() / power[band].sum())


def print_tuning():
    for name, dress in (("fewest", lambda song: song), ("all", with_every_feature)):
        errors = {
            note: max(
                abs(1200 * np.log2(log_hz(port_log(dress(held_notes(*pair)))) / note_hz(note)))
                for pair in ((note, None), (None, note))
            )
            for note in range(31, C7 + 1)
        }
        low, high = (max(errors[n] for n in notes) for notes in (range(31, G2), range(G2, C7 + 1)))
        song = dress(held_notes(60, 48))
        smart = replace(song, tunes=(replace(song.tunes[0], mix=Mix.SMART), *song.tunes[1:]))
        added = build(song).sizes.total - build(smart).sizes.total
        print(
            f"With {name} features: {high:.1f} cents from G-2 to C-7, {low:.1f} below; +{added} B"
        )


def print_purity():
    rng = random.Random(0)
    pairs = [(rng.randint(60, 84), rng.randint(36, 55)) for _ in range(20)]
    logs = [port_log(held_notes(*pair)) for pair in pairs]
    rate = sum(port == 6 for _, port, _ in logs[0]) * FRAME_HZ / FRAMES
    print(f"{rate:,.0f} samples a second; {CLOCK_HZ / dac.SAMPLE_TSTATES:,.0f} in the loop")
    sounds = {
        "strict": [preview(held_notes(*pair), Mix.STRICT) for pair in pairs],
        "dac, the Z80": [log_audio(log) for log in logs],
        "dac, the preview": [preview(held_notes(*pair), Mix.DAC) for pair in pairs],
        "dac with no work at all": [log_audio(ideal_log(pair, 0)) for pair in pairs],
        "dac with one pause of 3,000 T": [log_audio(ideal_log(pair, 3000)) for pair in pairs],
    }
    for name, each in sounds.items():
        shares = [on_note_share(s[STEADY], pair) for s, pair in zip(each, pairs, strict=True)]
        stray = np.median([buzz(s, pair) for s, pair in zip(each, pairs, strict=True)])
        on_notes = f"{np.median(shares):.1%} on the notes, {min(shares):.1%} at worst"
        print(f"{name}: {on_notes}; {stray:.1f} dB")


def draw(path):
    song = song_of(
        "E-5 00, ..., ..., G-5, A-5, ..., ===, ..., C-6, B-5, G-5, ..., E-5, ..., ..., ...",
        "A-3 01, ..., ..., ..., ===, ..., E-3, ..., F-3, ..., ..., ..., C-3, ..., ===, ...",
        [PRESETS["Lead"], PRESETS["Bass"]],
        speed=12,
    )
    draw_spectrograms(path, {mix: preview(song, mix, 192) for mix in MODES}, 1500)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picture", help="draw one phrase in each mode, and measure nothing")
    if path := parser.parse_args().picture:
        draw(path)
    else:
        print_purity()
        print_tuning()


if __name__ == "__main__":
    main()
