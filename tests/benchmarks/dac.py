"""The dac stage's size, purity, tuning and room on a Z80, and the speed of its model and proof.

python -m tests.benchmarks.dac [--cas FILE] [--picture FILE [--recording WAV]]
"""

import argparse
import random
import time
import wave
from pathlib import Path

import numpy as np

from tests.export import dac_stage_rig as rig
from tests.spectra import RATE, draw_spectrograms, log_audio, peak_hz, spectrum
from tracker.engine.machine import FRAME_HZ, FRAME_TSTATES
from tracker.engine.mixing.dac import waves
from tracker.engine.mixing.dac.bounds import Work
from tracker.engine.mixing.dac.edges import EdgeMixer
from tracker.engine.mixing.dac.proof import prove_stage
from tracker.engine.mixing.dac.settings import losses, settle
from tracker.engine.mixing.dac.voices import SILENCE, Sound, frame_waves
from tracker.engine.synth import Synth
from tracker.export.media.cas import LOAD_ADDRESS, cas_file
from tracker.export.z80.assembler import assemble
from tracker.song.model import Sequence
from tracker.song.notes import note_hz
from tracker.song.presets import PRESETS

ROWS = (5500, 2500, 200, 200, 200, 200)
WORK = Work(ROWS, 2500)  # 8,000 T-states at most
STEADY = slice(RATE // 2, RATE * 9 // 2)
LONG_SONG = round((7 * 60 + 41) * FRAME_HZ)
PRINT_USR = bytes.fromhex("0F0A00DD2055535296 36363539 95FF00")  # 10 PRINT USR(6659)


def settled(frames):
    return settle(frames, lambda _: WORK)


def on_z80(frames):
    stage = rig.StageRig(frames, settled(frames), ROWS)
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


def drum(name, frames):
    instrument = PRESETS[name]
    sequences = instrument.arpeggio, instrument.volume
    for frame in range(frames):
        step, volume, shape = (
            each.steps[min(frame, len(each.steps) - 1)]
            for each in (*sequences, waves.wave_sequence(instrument.arpeggio, Sequence()))
        )
        yield Sound(16 * step.note, volume, shape)


def band(length):
    """Four voices with vibrato, a changing pulse and decays, over a beat."""
    kit = ("Kick", "Hi-hat", "Snare", "Hi-hat", "Tom", "Hi-hat", "Snare", "Crash")
    beat = [sound for name in kit for sound in drum(name, 12)]
    roots, rng = list(chords(40)), random.Random(0)
    frames = []
    for frame in range(length):
        top, bass, third, fifth = roots[frame // 48 % len(roots)]
        if frame % 24 == 0:
            lead = top + rng.choice((0, 2, 5, 7))
        vibrato = (1, 3, 3, 1, -1, -3, -3, -1)[frame % 8] * (frame % 24 > 8)
        frames.append(
            (
                Sound(16 * lead + vibrato, 15 - frame % 24 // 6, waves.pulse_wave(25)),
                Sound(16 * bass, 15 - frame % 12 // 3, waves.pulse_wave(50 - frame % 24)),
                Sound(16 * third, 10),
                Sound(16 * fifth, 10),
                beat[frame % len(beat)],
            )
        )
    return frames


def show_piece():
    """A held chord, the band, and its drums alone."""
    held = [rig.chord(79, 43, 71, 74)] * 250
    return held + band(192) + [(*[SILENCE] * 4, sounds[4]) for sounds in band(96)]


def model_audio(frames, settings):
    mixer, synth, blocks = EdgeMixer(), Synth(RATE), []
    for first in range(0, len(frames), 48):
        part = [frame_waves(sounds, settings) for sounds in frames[first : first + 48]]
        writes = mixer.writes(part, first * FRAME_TSTATES)
        blocks.append(synth.run(writes, (first + len(part)) * FRAME_TSTATES))
    return np.concatenate(blocks)


def write_cas(path):
    start = PRINT_USR.ljust(6659 - LOAD_ADDRESS, b"\0")
    source = " XOR A\n JP TvcPlayDac\n" + rig.stage_source() + rig.SEQUENCER
    code = assemble(source + "Tune:\n DS 17\nFrames:\n", 6659).code[:-17]
    frames = show_piece()
    path.write_bytes(cas_file(start + code + rig.tune_bytes(frames, settled(frames), ROWS)))


def draw(path, recording):
    frames = show_piece()
    sounds = {"The model": model_audio(frames, settled(frames))}
    if recording:
        with wave.open(str(recording)) as file:
            samples = np.frombuffer(file.readframes(file.getnframes()), np.int16) / 32768
            step = file.getframerate() / RATE
        count = round(len(samples) / step)
        samples = np.fft.irfft(np.fft.rfft(samples), count)
        loud = np.flatnonzero(np.abs(samples) > 0.3 * np.abs(samples).max())
        start = loud[loud > 5 * RATE][0]
        samples = samples[start : start + len(sounds["The model"])]
        print(f"recording: {off_harmonics(samples[STEADY], (79, 43, 71, 74)):.1f} dB off harmonics")
        sounds["The recording"] = samples * sounds["The model"].std() / samples.std()
    print(f"model: {off_harmonics(sounds['The model'][STEADY], (79, 43, 71, 74)):.1f} dB")
    draw_spectrograms(path, {name: 4 * each for name, each in sounds.items()}, 8000, 1024)


def measure():
    symbols = rig.assembled(0).symbols
    code, ram = symbols["StageEnd"] - symbols["TvcOnPlayDac"], symbols["TvcDacRamEnd"]
    print(f"size: {code} B of code and tables, {ram} B of variables and pages")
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

    frames = band(LONG_SONG)
    started = time.process_time()
    settings = settled(frames)
    print(f"settling 7:41: {time.process_time() - started:.2f} s; {settings}")
    for voice, lost in enumerate(losses(frames, settings)):
        print(f"  voice {voice}: {lost.text()}")
    frame_waves.cache_clear()
    started = time.process_time()
    model_audio(frames, settings)
    print(f"model and synth: {461 / (time.process_time() - started):.0f} times real time")
    frame_waves.cache_clear()
    started, mixer = time.process_time(), EdgeMixer()
    for first in range(0, len(frames), 48):
        mixer.writes([frame_waves(sounds, settings) for sounds in frames[first : first + 48]], 0)
    print(f"model alone: {461 / (time.process_time() - started):.0f} times real time")
    started, part = time.process_time(), frames[:2500]
    list(prove_stage(rig.proof_machine(part, settings, ROWS), 0, part, settings))
    print(f"proof: {(time.process_time() - started) * LONG_SONG / len(part):.1f} s for 7:41")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--cas", "--picture", "--recording"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    if args.cas:
        write_cas(args.cas)
    elif args.picture:
        draw(args.picture, args.recording)
    else:
        measure()


if __name__ == "__main__":
    main()
