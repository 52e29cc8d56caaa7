"""Measures how well imported songs find the bar lines, as their MIDI export shows them.

    python -m tests.benchmarks.bar_lines FOLDER... [--each]

It takes the validation split, which training never sees. The true bar lines are those of POP909's
beat_midi.txt, or else the file's own. Each file is imported in three ways:

    as saved    unchanged
    shifted     with no time signature, and the notes moved by some sixteenths against the clock
    no clock    as shifted, with the tempo map replaced by one tempo that the notes ignore
"""

import argparse
import io
import random
import statistics
import time
from dataclasses import replace
from pathlib import Path

import mido
import numpy as np

from tracker.export.media.midi import midi_file
from tracker.importers.pipeline import arrange_score
from tracker.importers.readers import read_score
from training.bars_data import LABELS, keeps_to_its_clock, midi_paths

TOLERANCE = 0.07  # seconds


def exported_bar_lines(data):
    """In seconds, by mido alone. A time signature starts a bar."""
    file = mido.MidiFile(file=io.BytesIO(data), charset="utf-8")
    lines, tick, seconds, tempo, line, bar = [], 0, 0.0, 500_000, 0, 4 * file.ticks_per_beat
    for message in file.tracks[0]:
        pace = tempo / 1e6 / file.ticks_per_beat
        while line < tick + message.time:
            lines.append(seconds + (line - tick) * pace)
            line += bar
        tick, seconds = tick + message.time, seconds + message.time * pace
        if message.type == "set_tempo":
            tempo = message.tempo
        elif message.type == "time_signature":
            line, bar = tick, 4 * file.ticks_per_beat * message.numerator / message.denominator
    return np.array(lines)


def f1(found, true):
    """Over the time that the true bar lines span."""
    found = found[(found > true[0] - TOLERANCE) & (found < true[-1] + TOLERANCE)]
    hits = (np.abs(found[:, None] - true) <= TOLERANCE).any(0).sum()
    return 2 * hits / (len(found) + len(true))


def true_bar_lines(path, score):
    if path.with_name(LABELS).exists():
        labels = np.loadtxt(path.with_name(LABELS))
        return labels[labels[:, 2] > 0, 0]
    starts = [note.start for part in score.parts for note in part.notes]
    bars = np.array(score.bars)
    return bars[(bars > min(starts) - TOLERANCE) & (bars < max(starts) + TOLERANCE)]


def with_clock(score, beats):
    beats = tuple(float(time) for time in beats)
    return replace(score, beats=beats, bars=beats[::4], beats_a_bar=4, tempo_changes=(), units=())


def variants(score, seed):
    choose = random.Random(seed)
    beats = np.array([2 * score.beats[0] - score.beats[1], *score.beats])
    places = np.arange(len(beats) - 1) + choose.randrange(1, 4) / 4
    shifted = with_clock(score, np.interp(places, np.arange(len(beats)), beats))
    shifted = replace(shifted, bars=shifted.beats[choose.randrange(4) :: 4])
    unrelated = np.arange(0, score.duration + 1, choose.uniform(0.4, 0.6))
    return {"as saved": score, "shifted": shifted, "no clock": with_clock(score, unrelated)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--each", action="store_true", help="print every file's figures")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        results, paces = [], []
        for path in midi_paths(folder, validation=True):
            score = read_score(path)
            if not (path.with_name(LABELS).exists() or keeps_to_its_clock(score)):
                continue
            true, result = true_bar_lines(path, score), {}
            for name, variant in variants(score, path.name).items():
                began = time.process_time()
                song = arrange_score(variant).song
                paces.append((time.process_time() - began) * 240 / score.duration)
                result[name] = f1(exported_bar_lines(midi_file(song)), true)
            results.append(result)
            if arguments.each:
                print(f"{path.name:44}", *(f"{value:.2f}" for value in result.values()), flush=True)
        means = (f"{name} {statistics.mean(r[name] for r in results):.3f}" for name in results[0])
        print(f"{folder.name}: {len(results)} files. F1:", ", ".join(means))
        print(f"  arranging takes a median of {statistics.median(paces):.2f} CPU s for 4 minutes")


if __name__ == "__main__":
    main()
