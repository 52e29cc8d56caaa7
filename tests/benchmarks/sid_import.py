"""Imports IK+ by all three SID routes with the real command, and scores the songs.

python -m tests.benchmarks.sid_import CORPUS

The true notes come from the siddump's columns by rules that hold for this one tune, with none of
the importer's code: an onset is a rising gate, its pitch is that of its first frame, it is a drum
if that frame is noise, and rows are counted by rounding each gap to sixes of frames.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import pairwise
from math import log2
from pathlib import Path

import psutil

from tracker.engine.flatten import flatten_track
from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import tune_frames
from tracker.export.build import measure
from tracker.song.file import load

SOURCES = {
    "SID2MIDI": "sid2midi/IK_plus.full.gui.txt",
    "siddump": "siddump/IK_plus.full.txt",
    "PSID": "sid/IK_plus.sid",
}
ROWS, SECONDS, FRAMES_A_ROW = 3_808, 461.04, 6
LEAD_VOICE, BASS_VOICE = 0, 2
HEADER_LINES = {"SID2MIDI": 17, "siddump": 7}


def true_notes(dump):
    """For lead and bass, the pitch on each row that has a pitched onset."""
    frequencies, controls, onsets = [0] * 3, [0] * 3, []
    for frame, line in enumerate(dump.read_text().splitlines()[HEADER_LINES["siddump"] :]):
        for voice, cell in enumerate(line.split("|")[2:5]):
            before = controls[voice]
            frequencies[voice] = frequencies[voice] if cell[1] == "." else int(cell[1:5], 16)
            controls[voice] = before if cell[15] == "." else int(cell[15:17], 16)
            if controls[voice] & ~before & 1:
                onsets.append((frame, voice, frequencies[voice], controls[voice]))
    frames = sorted({onset[0] for onset in onsets})
    rows = {frames[0]: 0}
    for before, frame in pairwise(frames):
        rows[frame] = rows[before] + round((frame - before) / FRAMES_A_ROW)
    return [
        {
            rows[frame]: round(69 + 12 * log2(frequency * 985_248 / 2**24 / 440))
            for frame, voice, frequency, control in onsets
            if voice == wanted and not control & 0x80 and rows[frame] < ROWS
        }
        for wanted in (LEAD_VOICE, BASS_VOICE)
    ]


def run_import(source, output):
    """The CPU seconds and the peak megabytes of one run of the command."""
    command = [sys.executable, "-m", "tracker", "import", source, "-o", output, "--force"]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            seconds = sum(process.cpu_times()[:2])
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        sys.exit(process.stderr.read().decode())
    return seconds, peak / 1e6


def describe(song, truth):
    tune = song.tunes[0]
    shares = []
    for name, track, notes in zip(("lead", "bass"), (tune.lead, tune.bass), truth, strict=True):
        flat = flatten_track(song, track)
        # A low bass is raised by an octave.
        right = sum(flat.step_at(row).note in (pitch, pitch + 12) for row, pitch in notes.items())
        shares.append(f"{name} {right}/{len(notes)} ({right / len(notes):.1%})")
    error = tune_frames(song, tune) / FRAME_HZ / SECONDS - 1
    return (
        f"{song.tune_rows(tune)} rows, {', '.join(shares)}, duration {error:+.3%}, "
        f"export {measure(song).total} B"
    )


def tenfold(kind, dump):
    """Ten passes of the tune with their rows stamped afresh."""
    lines = dump.read_text().splitlines()
    header, rows = lines[: HEADER_LINES[kind]], lines[HEADER_LINES[kind] :]
    rows = rows[:2] + rows[2 : 2 + round(SECONDS * 50)] * 10
    if kind == "siddump":
        rows = [f"|{frame:6} {row[8:]}" for frame, row in enumerate(rows)]
    else:
        rows = [
            f"{frame // 3000:02}:{frame % 3000 / 50:05.2f}{row[8:]}"
            for frame, row in enumerate(rows)
        ]
    return "\n".join([*header, *rows, ""])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    truth = true_notes(corpus / SOURCES["siddump"])
    with tempfile.TemporaryDirectory() as folder:
        output, long_dump = Path(folder) / "song.tvcsong", Path(folder) / "long.txt"
        for kind, name in SOURCES.items():
            seconds, megabytes = run_import(corpus / name, output)
            print(f"{kind}: {describe(load(output), truth)}")
            print(f"  {seconds:.1f} s of CPU, {megabytes:.0f} MB", flush=True)
            if kind in HEADER_LINES:
                long_dump.write_text(tenfold(kind, corpus / name))
                longer, megabytes = run_import(long_dump, output)
                print(
                    f"  tenfold: {longer:.1f} s ({longer / seconds:.1f} times), {megabytes:.0f} MB"
                )


if __name__ == "__main__":
    main()
