"""The ceiling beside the longest frame that random play reaches, and the other entries' times.

python -m tests.benchmarks.ceiling [--frames N] [SONG...]

With no song it measures the demos.
"""

import argparse
import time
from pathlib import Path

from tests.export.random_play import longest_calls, longest_duo_frame
from tracker.engine.controls import ALL_CONTROLS
from tracker.engine.mixing.duo import Duo
from tracker.export.build import build
from tracker.export.z80.ceiling import find_ceiling
from tracker.song.demos import demo_paths
from tracker.song.file import load

DUO_FRAMES = 10_000


def compared(ceiling, reached):
    return f"{ceiling:,}, reached {reached:,} ({ceiling / reached - 1:+.0%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=list(demo_paths().values()))
    parser.add_argument("--frames", type=int, default=100_000)
    arguments = parser.parse_args()
    for path in arguments.paths:
        song = load(path)
        for controls in ((), ALL_CONTROLS):
            built, start = build(song, controls=controls), time.process_time()
            ceiling = find_ceiling(song, built)
            seconds = time.process_time() - start
            reached = longest_calls(song, built, 0, arguments.frames)["TvcFrame"]
            name = path.stem + " --controls" * bool(controls)
            print(f"{name}: {compared(ceiling.frame, reached)}; found in {seconds:.2f} s of CPU")
            if ceiling.stages:
                print(
                    "  duo:",
                    compared(
                        ceiling.stages[Duo.stage], longest_duo_frame(song, built, 0, DUO_FRAMES)
                    ),
                )
            print(
                " ", *(f"{entry} {most:,}" for entry, most in ceiling.entries.items()), flush=True
            )


if __name__ == "__main__":
    main()
