"""Writes the part of music21's corpus that the melody model learns from, as MIDI files.

    python -m training.music21_scores FOLDER

`scores/` gets quartets, songs and chorales, a track for each part, with the top part named MELODY.
`tunes/` gets unaccompanied airs and dances. `piano/` gets a few pieces that only the benchmark
uses, with the upper staff named MELODY. Mozart's piano sonatas are in none of them.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mido
from music21 import corpus

_TICKS_A_BEAT = 480
_MOST_BEATS = 700  # of each score, so that no long quartet outweighs the rest
# A part of the corpus, and one in how many of its works is taken.
_SCORES = {
    "haydn": 1,
    "mozart/k80": 1,
    "mozart/k155": 1,
    "mozart/k156": 1,
    "mozart/k458": 1,
    "beethoven/opus18no1": 1,
    "beethoven/opus59no2": 1,
    "schumann_robert": 1,
    "schubert": 1,
    "handel": 1,
    "verdi": 1,
    "corelli": 1,
    "johnson_j_r": 1,
    "liliuokalani": 1,
    "bach": 10,
}
_TUNES = {"ryansMammoth": 10, "oneills1850": 8}
_PIANO = {"cpebach": 1, "joplin": 1, "schumann_clara/polonaise": 1}


def _works(collections: dict[str, int]) -> Iterator[tuple[str, Any]]:
    for name, step in collections.items():
        paths = (path for path in corpus.getCorePaths() if f"/corpus/{name}" in path.as_posix())
        for path in sorted(path for path in paths if path.suffix != ".krn")[::step]:
            parsed = corpus.parse(path)
            for number, score in enumerate(getattr(parsed, "scores", None) or [parsed]):
                work = path.with_suffix("").as_posix().rpartition("/corpus/")[2]
                yield f"{work.replace('/', '-')}-{number}", score


def _track(part: Any, name: str, channel: int) -> mido.MidiTrack:
    spans: list[list[float]] = []
    tied: dict[int, list[float]] = {}
    for chord in part.flatten().notes:
        start, end = float(chord.offset), float(chord.offset + chord.quarterLength)
        if start >= min(end, _MOST_BEATS):
            continue
        for pitch in (each.midi for each in chord.pitches):
            if chord.tie and chord.tie.type != "start" and pitch in tied:
                tied[pitch][1] = end
            else:
                tied[pitch] = [start, end, pitch]
                spans.append(tied[pitch])
    events = sorted(
        (round(beat * _TICKS_A_BEAT), velocity, int(pitch))
        for start, end, pitch in spans
        for beat, velocity in ((start, 80), (end, 0))
    )
    track = mido.MidiTrack([mido.MetaMessage("track_name", name=name)])
    now = 0
    for tick, velocity, pitch in events:
        track.append(
            mido.Message("note_on", channel=channel, note=pitch, velocity=velocity, time=tick - now)
        )
        now = tick
    return track


def _write(score: Any, path: Path) -> None:
    file = mido.MidiFile(ticks_per_beat=_TICKS_A_BEAT, tracks=[mido.MidiTrack()])
    for metre in score.flatten().getElementsByClass("TimeSignature")[:1]:
        signature = {"numerator": metre.numerator, "denominator": metre.denominator}
        file.tracks[0].append(mido.MetaMessage("time_signature", **signature))
    for channel, part in enumerate(list(score.parts)[:9]):
        file.tracks.append(_track(part, f"part {channel}" if channel else "MELODY", channel))
    path.parent.mkdir(parents=True, exist_ok=True)
    file.save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for kind, collections in (("scores", _SCORES), ("tunes", _TUNES), ("piano", _PIANO)):
        for name, score in _works(collections):
            _write(score, folder / kind / f"{name}.mid")


if __name__ == "__main__":
    main()
