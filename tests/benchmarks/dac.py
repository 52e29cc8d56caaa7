"""The dac stage's size, purity and tuning on a Z80, and the speed of a song's export and render.

python -m tests.benchmarks.dac [SONG...]
python -m tests.benchmarks.dac --recording WAV --picture docs/images/mixing.png

The recording is an emulator's, of `tvctracker export demo:four-winds -o demo.cas`, from power-on.
"""

import argparse
import random
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from tests.export import dac_stage_rig as rig
from tests.spectra import RATE, draw_spectrograms, log_audio, peak_hz, preview, spectrum
from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixing.dac import DacStage, waves
from tracker.engine.render import write_audio
from tracker.engine.render_options import RenderOptions
from tracker.engine.sequencer import settle
from tracker.export.build import build
from tracker.export.export_options import export_options
from tracker.export.formats import export_song
from tracker.song.demos import demo_paths
from tracker.song.file import load
from tracker.song.model import Mix
from tracker.song.notes import note_hz

ROWS = (5500, 2500, 200, 200, 200, 200)
STEADY = slice(RATE // 2, RATE * 9 // 2)
DEMO = demo_paths()["four-winds"]
SHOWN = slice(round(7.7 * RATE), round(15.4 * RATE))  # the first four bars of its melody


def on_z80(frames):
    stage = rig.stage_rig(frames, rig.settled(frames, ROWS, 3000), ROWS)
    stage.play()
    return log_audio(stage.log)


def off_harmonics(samples, notes):
    """The share of 40 Hz to 5 kHz that is over 2.5 Hz from every harmonic, in dB."""
    hz, power = spectrum(samples)
    band = (hz >= 40) & (hz <= 5000)
    stray = band.copy()
    for note in notes:
        found = peak_hz(samples, note)
        stray &= np.abs(hz - found * np.rint(hz / found)) > 2.5
    return 10 * np.log10(power[stray].sum() / power[band].sum())


def chords(count):
    """A bass from C-2 to B-2, a third and a fifth two octaves up, and the root three up."""
    rng = random.Random(0)
    for root in (rng.randrange(36, 48) for _ in range(count)):
        yield root + 36, root, root + 24 + rng.choice((3, 4)), root + 31


def draw(path, recording):
    song = load(DEMO)
    frames = round(SHOWN.stop / RATE * FRAME_HZ) + 1
    model, smart = (preview(song, mix, frames) for mix in (Mix.DAC, Mix.SMART))
    samples, rate = soundfile.read(recording)
    samples = np.fft.irfft(np.fft.rfft(samples), round(len(samples) * RATE / rate))
    size = len(samples) + len(model)
    match = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(model[SHOWN], size).conj())
    start = np.argmax(np.abs(match[: len(samples)]))
    recorded = samples[start : start + len(model[SHOWN])]
    print(f"correlation with the preview: {np.corrcoef(recorded, model[SHOWN])[0, 1]:.3f}")
    sounds = {
        "dac: the export, recorded in ep128emu": recorded * model[SHOWN].std() / recorded.std(),
        "dac: the preview": model[SHOWN],
        "smart: the preview": smart[SHOWN] / 3,
    }
    draw_spectrograms(path, {name: 2 * each for name, each in sounds.items()}, 3000)


def measure_song(path):
    song = load(path)
    song = replace(song, tunes=(replace(song.tunes[0], mix=Mix.DAC),))
    with TemporaryDirectory() as folder:
        started = time.process_time()
        export_song(song, Path(folder, "out.cas"), export_options())
        exported = time.process_time()
        settle.cache_clear()
        seconds = write_audio(song, Path(folder, "out.wav"), RenderOptions(passes=1)).seconds
        speed = seconds / (time.process_time() - exported)
    built = build(song)
    symbols, tables = built.symbols, sum(len(table.values) for table in DacStage.tables)
    code = symbols["TvcStart"] + built.sizes.driver - symbols["TvcOnPlayDac"] + tables
    print(
        f"{path.stem}: proven export in {exported - started:.1f} s, render at {speed:.0f} times"
        f" real time; the stage has {code} B, and {symbols['TvcDacRamEnd'] - symbols['TvcDacRam']}"
        " B of RAM"
    )


def measure_sound():
    for percent in (50, 25):
        levels = [
            off_harmonics(
                on_z80([rig.chord(*notes, wave=waves.pulse_wave(percent))] * 240)[STEADY], notes
            )
            for notes in chords(20)
        ]
        print(f"{percent}% pulses: median {np.median(levels):.1f} dB, worst {max(levels):.1f} dB")
    cents = [
        1200 * np.log2(peak_hz(on_z80([rig.chord(note)] * 60)[RATE // 8 :], note) / note_hz(note))
        for note in (*range(31, 96, 5), *range(96, 109))
    ]
    print(f"tuning: within {np.abs(cents).max():.2f} cents")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("songs", nargs="*", type=Path, help="time these, and measure no sound")
    for name in ("--picture", "--recording"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    if args.picture:
        draw(args.picture, args.recording)
        return
    for path in args.songs or [DEMO]:
        measure_song(path)
    if not args.songs:
        measure_sound()


if __name__ == "__main__":
    main()
