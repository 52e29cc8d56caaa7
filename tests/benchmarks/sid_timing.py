"""Holds the timing and pitch of each .sid file in a folder against sidplayfp's sound.

python -m tests.benchmarks.sid_timing FOLDER

Timing: our gates and leaps of pitch are shifted and stretched to lie best on the sound's attacks.
The drift is that stretch. Pitch: for each tone that we log as held, the strongest partial within
two semitones of it is found in the sound.
"""

import argparse
import os
import subprocess
import tempfile
import time
from itertools import groupby
from pathlib import Path

import numpy as np
import soundfile

from tracker.importers.formats.sid import sid_file
from tracker.importers.formats.sid.sid_log import NTSC, PAL
from tracker.importers.formats.sid.sid_player import SidPlayer
from tracker.importers.readers import read_score
from tracker.system.errors import TrackerError

SECONDS, RATE, HOP, WINDOW = 60, 16_000, 16, 256
EARLIEST_START, LATEST_START = 20, 500  # milliseconds before and after ours
DRIFTS = np.linspace(-0.01, 0.01, 201)
HELD_SECONDS = 0.1
# Without a KERNAL, sidplayfp 2.4 never returns from a handler that leaves through one.
STAND_IN = {
    0xEA31: "EA" * 0x4D + "2C 0D DC 68 A8 68 AA 68 40",
    0xFEBC: "4C 81 EA",
    0xFE43: "6C 18 03",
    0xFF48: "48 8A 48 98 48 6C 14 03",
    0xFFFA: "43 FE 00 E0 48 FF",
}


def sidplayfp_sound(path, folder):
    rom = bytearray(b"\x60" * 0x2000)
    for address, text in STAND_IN.items():
        code = bytes.fromhex(text)
        rom[address - 0xE000 : address - 0xE000 + len(code)] = code
    (folder / "sidplayfp").mkdir(exist_ok=True)
    (folder / "sidplayfp" / "kernal").write_bytes(rom)
    wav = folder / "tune.wav"
    options = ["-q", "-os", "-nf", "-m", "--resid", "--delay=0", f"-f{RATE}", f"-t{SECONDS + 1}"]
    subprocess.run(
        ["sidplayfp", *options, f"-w{wav}", path],
        env=os.environ | {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
        timeout=300,
    )
    return soundfile.read(wav)[0]


def our_recording(path):
    file = sid_file.parse(path.read_bytes())
    machine = SidPlayer(file, file.first_subtune, NTSC if file.ntsc else PAL, None)
    while machine.times[-1] < SECONDS - 1:
        machine.play()
    return machine.chip_log(machine.calls)


def attack_strength(sound):
    """How much the spectrum grows in each millisecond."""
    frames = np.lib.stride_tricks.sliding_window_view(sound, WINDOW)[::HOP] * np.hanning(WINDOW)
    levels = np.sqrt(np.abs(np.fft.rfft(frames)))
    return np.maximum(levels[8:] - levels[:-8], 0).sum(axis=1)


def timing(sound, recording):
    """The sound's time in seconds as a function of ours, and the drift as a share."""
    strength = np.pad(attack_strength(sound), (EARLIEST_START + WINDOW // HOP // 2, 0))
    semitones = 12 * np.log2(np.maximum(recording.hz, 1))
    leaps = (np.abs(np.diff(semitones, axis=0, prepend=0)) > 0.9) & recording.gate
    onsets = np.round(recording.times[:-1][(recording.attack | leaps).any(axis=1)] * 1000)
    lags = np.arange(LATEST_START)

    def fits(drift):
        return strength[np.round(onsets * (1 + drift)).astype(int)[:, None] + lags].sum(axis=0)

    drift = max(DRIFTS, key=lambda each: fits(each).max())
    start = (fits(drift).argmax() - EARLIEST_START) / 1000
    return lambda at: start + at * (1 + drift), drift


def pitch_errors(sound, recording, heard_at):
    """In cents."""
    tones = np.where(recording.gate & recording.tone & ~recording.noise, recording.hz, 0)
    for voice in tones.T:
        start = 0
        for hz, calls in groupby(voice):
            end = start + len(list(calls))
            began, ended = (heard_at(recording.times[call]) for call in (start, end))
            start = end
            if 100 < hz < RATE / 3 and ended - began >= HELD_SECONDS:
                part = sound[max(0, int(began * RATE)) : int(ended * RATE)][:RATE]
                spectrum = np.abs(np.fft.rfft(part * np.hanning(len(part)), 4 * RATE))
                low, high = (int(4 * hz * 2 ** (semitones / 12)) for semitones in (-2, 2))
                yield 1200 * np.log2((low + spectrum[low:high].argmax()) / (4 * hz))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    print(f"{'file':32} kind  read in  length   drift  tones  median error")
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(parser.parse_args().folder.rglob("*.sid")):
            began = time.process_time()
            try:
                score = read_score(path)
                seconds = time.process_time() - began
                recording = our_recording(path)
            except TrackerError as error:
                print(f"{path.name:32} refused: {error}")
                continue
            sound = sidplayfp_sound(path, Path(folder))
            heard_at, drift = timing(sound, recording)
            errors = np.abs(list(pitch_errors(sound, recording, heard_at)))
            error = f"{np.median(errors):.1f} cents" if len(errors) else "no held tones"
            print(
                f"{path.name:32} {score.kind} {seconds:6.1f} s {score.duration:5.0f} s"
                f" {drift:+7.2%} {len(errors):6}  {error}",
                flush=True,
            )


if __name__ == "__main__":
    main()
