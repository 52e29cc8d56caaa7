"""What the proof run adds to an export, in CPU seconds: the least of several runs.

python -m tests.benchmarks.proof SONG [--other TVCTRACKER]

`--other` is the command of another version, to be measured in the same run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tracker.cpu.z80_cores import CompiledCore, PureCore
from tracker.export.build import build
from tracker.export.z80.proof import prove
from tracker.song.file import load

RUNS = 3


def command_seconds(*command):
    before = os.times()
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def print_export(name, command, song, *options):
    with tempfile.TemporaryDirectory() as folder:
        export = (*command, "export", song, "-o", Path(folder, "song.cas"), *options)
        proven, unproven = (
            min(command_seconds(*export, *verify) for _ in range(RUNS))
            for verify in ((), ("--no-verify",))
        )
    print(f"{name}: {proven:.2f} s proven, {unproven:.2f} s not: {proven / unproven:.1f} times")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("song", type=Path)
    parser.add_argument("--other")
    arguments = parser.parse_args()
    ours = (sys.executable, "-m", "tracker")
    print_export("Export", ours, arguments.song)
    print_export("Export as duo", ours, arguments.song, "--mix", "duo")
    if arguments.other:
        print_export("The other's export", (arguments.other,), arguments.song)
    song, start = load(arguments.song), time.process_time()
    built = build(song)
    packing = time.process_time() - start
    for core in (CompiledCore, PureCore):
        start = time.process_time()
        prove(song, built, core=core)
        seconds = packing + time.process_time() - start
        print(f"Packing and proof, as for the editor's figure, {core.__name__}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
