"""Writes folk tunes and classical scores from music21's corpus as MIDI files with true bar lines.

    python -m training.bars_scores FOLDER

They teach the bar line model waltzes, jigs, pickups and music with no accompaniment.
"""

import argparse
import random
from itertools import accumulate
from pathlib import Path
from typing import Any

import mido

# Each collection, with how many of its files to take.
COLLECTIONS = {
    "ryansMammoth": 160,
    "oneills1850": 5,
    "bach": 90,
    "haydn": 9,
    "beethoven": 8,
    "schumann_clara": 5,
    "schumann_robert": 4,
    "chopin": 1,
    "joplin": 1,
    "corelli": 1,
    "leadSheet": 2,
}
TICKS = 480
LARGEST_FILE = 150_000  # bytes; larger ones hold several movements


def pickup_rest(lengths: list[float], bar: float) -> float | None:
    """The beats that complete the first bar, or None if the bars are not all alike."""
    rest = -lengths[0] % bar
    ends = {round(rest + end, 3) for end in accumulate(lengths)}
    whole = all(round(n * bar, 3) in ends for n in range(1, int(max(ends) / bar) + 1))
    return rest if whole else None


def as_midi(score: Any, choose: random.Random) -> mido.MidiFile | None:
    measures = score.parts[0].getElementsByClass("Measure")
    signatures = list(score.parts[0].recurse().getElementsByClass("TimeSignature"))
    if len(measures) < 8 or len({each.ratioString for each in signatures}) != 1:
        return None
    signature = signatures[0]
    lengths = [float(measure.quarterLength) for measure in measures]
    rest = pickup_rest(lengths, float(signature.barDuration.quarterLength))
    if rest is None:
        return None
    header = [
        mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(choose.uniform(70, 150))),
        mido.MetaMessage(
            "time_signature", numerator=signature.numerator, denominator=signature.denominator
        ),
    ]
    file = mido.MidiFile(ticks_per_beat=TICKS, tracks=[mido.MidiTrack(header)])
    for channel, part in enumerate(score.parts[:9]):
        events = []
        for note in part.stripTies().flatten().notes:
            start = round((rest + note.offset) * TICKS)
            end = start + round(note.quarterLength * TICKS)
            for pitch in note.pitches if end > start else ():
                events += [(start, 80, pitch.midi), (end, 0, pitch.midi)]
        track, now = file.add_track(), 0
        for tick, velocity, key in sorted(events):
            track.append(
                mido.Message(
                    "note_on", channel=channel, note=key, velocity=velocity, time=tick - now
                )
            )
            now = tick
    return file


def main() -> None:
    import music21  # type: ignore[import-not-found]

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    corpus, choose = music21.common.getCorpusFilePath(), random.Random(1)
    for name, count in COLLECTIONS.items():
        paths = sorted(
            path
            for path in (corpus / name).rglob("*")
            if path.suffix in (".abc", ".mxl", ".xml") and path.stat().st_size < LARGEST_FILE
        )
        for index, path in enumerate(choose.sample(paths, min(count, len(paths)))):
            parsed = music21.converter.parse(path)
            for number, score in enumerate(getattr(parsed, "scores", [parsed])):
                if file := as_midi(score, choose):
                    file.save(folder / f"{name}-{index}-{number}.mid")


if __name__ == "__main__":
    main()
