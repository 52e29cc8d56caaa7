"""Measures how much the first 40 s of each import sound like the file in its own player.

    python -m tests.benchmarks.likeness FOLDER... --cache FOLDER [--third] [--pictures FOLDER]

It needs Debian's sidplayfp, openmpt123, ffmpeg and stymulator. Pitch and rhythm are correlations,
of pitch classes and of onsets. Pitch is blind to octaves, and noise can raise rhythm, so look at
the pictures too.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from tests.benchmarks.original_players import NoRecording, original_sound
from tests.benchmarks.sound_likeness import HOP, LOWEST_NOTE, OCTAVES, Features, features, likeness
from tracker.api.functions import with_mix
from tracker.api.whole_import import import_file
from tracker.engine.machine import FRAME_HZ
from tracker.engine.render import Renderer
from tracker.engine.sequencer import Sequencer
from tracker.system.errors import TrackerError

SECONDS, RATE = 40, 22_050
MIXES = ("dac", "smart")
GROUPS = {
    **dict.fromkeys(("PSID", "RSID"), "SID"),
    **dict.fromkeys(("XM", "S3M", "IT"), "XM, S3M and IT"),
    **dict.fromkeys(("VGM", "YM", "AY"), "VGM, YM and AY"),
}


def original_features(path, cache):
    kept = cache / f"{path.name}.npz"
    if not kept.exists():
        np.savez(kept, *features(*original_sound(path, SECONDS, cache)))
    return Features(*np.load(kept).values())


def song_features(song, mix):
    sequencer = Sequencer(with_mix(song, mix), 0)
    frames = [sequencer.frame() for _ in range(round(SECONDS * FRAME_HZ))]
    return features(Renderer(RATE).render(frames) / 2**15, RATE)


def draw(picture, sounds):
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(len(sounds), figsize=(24, 4 * len(sounds)), layout="tight")
    for each, (name, (roll, _, onsets)) in zip(axes, sounds.items(), strict=True):
        extent = (0, len(roll) * HOP, LOWEST_NOTE, LOWEST_NOTE + 12 * OCTAVES)
        each.imshow(roll.T**2, "gray_r", origin="lower", aspect="auto", extent=extent)
        each.plot(np.arange(len(onsets)) * HOP, LOWEST_NOTE - 10 + 10 * onsets / onsets.max())
        each.set_title(name)
    figure.savefig(picture, dpi=80)
    pyplot.close(figure)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the originals' sound")
    parser.add_argument("--third", action="store_true", help="only every third file, by name")
    parser.add_argument("--pictures", type=Path, help="gets each file's spectrograms")
    asked = parser.parse_args()
    asked.cache.mkdir(parents=True, exist_ok=True)
    chosen = slice(2, None, 3) if asked.third else slice(None)
    figures = defaultdict(list)
    for path in (path for folder in asked.folders for path in sorted(folder.iterdir())[chosen]):
        try:
            song, report = import_file(path, {"seconds": SECONDS})
            original = original_features(path, asked.cache)
        except (TrackerError, NoRecording) as error:
            print(f"{path.name:36} left out: {error}")
            continue
        found = {mix: likeness(original, song_features(song, mix)) for mix in MIXES}
        kind = report.arranging.kind
        figures[GROUPS.get(kind, kind)].append([it[:2] for it in found.values()])
        print(f"{path.name:36}", as_text(figures[GROUPS.get(kind, kind)][-1]), flush=True)
        if asked.pictures:
            sounds = {"original": original} | {mix: it.song for mix, it in found.items()}
            draw(asked.pictures / f"{path.name}.png", sounds)
    for group, rows in figures.items():
        print(f"{f'Median of {len(rows)} {group}':36}", as_text(np.median(rows, axis=0)))


def as_text(figures):
    pairs = zip(MIXES, figures, strict=True)
    return "   ".join(f"{mix}: pitch {it[0]:.2f}, rhythm {it[1]:.2f}" for mix, it in pairs)


if __name__ == "__main__":
    main()
