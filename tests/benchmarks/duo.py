"""The duo stage against its targets, on a Z80 with the tone interrupt's timing.

python -m tests.benchmarks.duo [SONG...]
python -m tests.benchmarks.duo --picture docs/images/duo.png RECORDING.wav

Each song named, and each demo, is also played whole as a duo tune. The picture sets an emulator's
recording of the export of demo:long-shadows, 16-bit mono, beside the previews.
"""

import argparse
import random
import wave
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from tests.export.duo_rig import LONGEST_HOLD_OFF, DuoRig, as_duo
from tests.export.test_duo_stage import held, lateness, leaps, playing
from tests.spectra import RATE, draw_spectrograms, log_audio, on_note_share, peak_hz, preview
from tracker.engine.machine import FRAME_TSTATES, PITCH_RANGE
from tracker.engine.mixing import duo_method
from tracker.engine.mixing.duo import Duo
from tracker.engine.timing import tune_frames
from tracker.export.build import build
from tracker.export.z80.proof import prove
from tracker.song.demos import demo_paths
from tracker.song.file import load
from tracker.song.model import Mix
from tracker.song.notes import note_hz

STEADY = slice(RATE // 4, RATE * 9 // 4)
G2, GS2, DS5, C6 = 43, 44, 75, 84


def sound(pair, **game):
    return log_audio(playing(held(*pair), 128, **game).log)[STEADY]


def random_pairs():
    rng = random.Random(0)
    return [(rng.randint(60, 84), rng.randint(36, 55)) for _ in range(20)]


def print_other_method():
    """In the preview, since the Z80 plays only high notes this way."""
    duo_method._settings.cache_clear()
    with patch.object(duo_method, "HIGHEST_SUMMED", PITCH_RANGE):
        sounds = [(preview(held(*pair), Mix.DUO)[STEADY], pair) for pair in random_pairs()]
    duo_method._settings.cache_clear()
    both, bass = (np.median([on_note_share(s, pair[n:]) for s, pair in sounds]) for n in (0, 1))
    print(f"The tone generator for every lead: {both:.1%} on the notes; the bass {bass:.1%}")


def print_purity():
    pairs = random_pairs()
    for held_off in (0, LONGEST_HOLD_OFF):
        sounds = [(sound(pair, held_off=held_off, free=2500), pair) for pair in pairs]
        both = [on_note_share(samples, pair) for samples, pair in sounds]
        bass = [on_note_share(samples, pair[1:]) for samples, pair in sounds]
        print(
            f"Interrupts off for {held_off} T in {held_off + 2500}:"
            f" {np.median(both):.1%} on the notes, {min(both):.1%} at worst;"
            f" the bass {np.median(bass):.1%}, {min(bass):.1%} at worst"
        )


def print_tuning():
    places = {
        "as the upper voice": lambda note: (note, 31),
        "as the lower voice": lambda note: (83, note) if note < 72 else (note, None),
        "as a lone lead": lambda note: (note, None),
        "as a lone bass": lambda note: (None, note),
    }
    for name, pair in places.items():
        cents = [
            abs(1200 * np.log2(peak_hz(sound(pair(note)), note) / note_hz(note)))
            for note in range(G2, C6 + 1)
        ]
        print(f"Tuning from G-2 to C-6 {name}: {max(cents):.1f} cents")


def print_hold_off():
    for top in ("C-8", "C-7"):
        song, limit = leaps(top), 100
        while not any(
            playing(song, 160, held_off=limit + 50, free=free).timer.lost for free in (50, 333)
        ):
            limit += 50
        print(f"With notes up to {top}, interrupts may be off for {limit} T")


def tempo_error(song, built, **game):
    rig = DuoRig(built, **game)
    rig.start()
    rig.run(tune_frames(song, song.tunes[0]))
    late = lateness(rig)
    return np.polyfit(np.arange(len(late)), late, 1)[0] / FRAME_TSTATES, np.abs(np.diff(late)).max()


def print_song(name, song):
    song = as_duo(replace(song, tunes=song.tunes[:1]))
    built = build(song)
    smart = build(replace(song, tunes=(replace(song.tunes[0], mix=Mix.SMART),)))
    cpu = prove(song, built).stages[Duo.stage]
    slow, jitter = tempo_error(song, built)
    slower, _ = tempo_error(song, built, held_off=LONGEST_HOLD_OFF, free=2500)
    print(
        f"{name}: CPU {cpu.mean_share:.1%}, {cpu.worst_share:.1%} at worst; {cpu.stack} B of stack;"
        f" +{built.sizes.total - smart.sizes.total} B; {slow:.3%} slow,"
        f" {slower:.3%} with interrupts held off; a tick {jitter:,} T off at most"
    )


def draw(path, recording):
    with wave.open(recording) as wav:
        samples = np.frombuffer(wav.readframes(wav.getnframes()), np.int16) / 32767
        times = np.arange(len(samples)) / wav.getframerate()
    recorded = np.interp(np.arange(0, times[-1], 1 / RATE), times, samples)
    song, shown = load(demo_paths()["long-shadows"]), slice(4 * RATE, 16 * RATE)
    duo, smart = (preview(song, mix, 800) for mix in (Mix.DUO, Mix.SMART))
    # The tune is what follows the last second of silence.
    loud = np.flatnonzero(np.abs(recorded) > 0.1 * np.abs(recorded).max())
    starts = loud[np.diff(loud, prepend=-RATE) >= RATE]
    recorded = recorded[starts[-1] :][shown]
    sounds = {
        "duo, recorded from the emulator": recorded * duo[shown].std() / recorded.std(),
        "duo, the preview": duo[shown],
        "smart, the preview": smart[shown],
    }
    draw_spectrograms(path, sounds, 1500, window=4096)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("songs", nargs="*", type=Path)
    parser.add_argument("--songs-only", action="store_true")
    parser.add_argument("--picture", nargs=2, metavar=("PNG", "WAV"))
    arguments = parser.parse_args()
    if arguments.picture:
        draw(*arguments.picture)
        return
    print_song("D#5 over G#2", held(DS5, GS2))
    for name, path in ({path.stem: path for path in arguments.songs} | demo_paths()).items():
        print_song(name, load(path))
    if not arguments.songs_only:
        print_purity()
        print_other_method()
        print_tuning()
        print_hold_off()


if __name__ == "__main__":
    main()
