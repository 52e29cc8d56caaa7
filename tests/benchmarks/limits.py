"""How the import command's time and memory grow, and how quickly it refuses what is too large.

    python -m tests.benchmarks.import_limits [SID2MIDI_DUMP]

Each case runs in a process of its own. Needs a Unix, for the peak memory of a child.
"""

import os
import random
import subprocess
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

from tests.importers.midi_files import midi_file, note, number, tempo, track

HEADER_LINES = 17


def many_notes(count, seconds, loose=False):
    """Eight channels of random notes, on sixteenths or anywhere."""
    choose, tracks = random.Random(1), []
    ticks = int(seconds * 960 * 8 / count)
    for channel in range(8):
        events = []
        for _ in range(count // 8):
            pitch = 36 + 6 * channel + choose.randrange(12)
            wait = choose.randrange(1, ticks) if loose else ticks // 120 * 120
            events += [0, 0x90 + channel, pitch, 90, *number(wait), pitch, 0]
        tracks.append(bytes(events))
    return midi_file(*tracks)


def zigzag(beats):
    changes = b"".join(number(480) + tempo(200 + beat % 2 * 90) for beat in range(beats))
    return midi_file(changes, track(note(1, 0, 1, 60) + note(1, beats, 1, 62)))


def longer_dump(path, times):
    """The dump's rows `times` over, each lap a semitone higher so that it is no loop."""
    lines = path.read_text("latin-1").splitlines()
    calls = [line.split() for line in lines[HEADER_LINES:] if len(line.split()) == 23]
    out = lines[:HEADER_LINES]
    for lap in range(times):
        for fields in calls:
            minutes, hundredths = divmod(2 * (len(out) - HEADER_LINES), 6000)
            voices = [fields[1 + 6 * voice : 7 + 6 * voice] for voice in range(3)]
            for voice in voices:
                if voice[1].isdigit():
                    voice[1] = str(round(int(voice[1]) * 2 ** (lap / 12)))
            stamp = f"{minutes:02}:{hundredths / 100:05.2f}"
            out.append(" ".join([stamp, *voices[0], *voices[1], *voices[2], *fields[19:]]))
    return "\n".join(out).encode("latin-1")


def write(path, make):
    path.write_bytes(make())


def measure(name, source):
    command = ["import", source, "-o", source.with_suffix(".tvcsong"), "--force"]
    with subprocess.Popen(
        [sys.executable, "-m", "tracker", *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as child:
        lines = child.stdout.read().splitlines()
        _, _, usage = os.wait4(child.pid, 0)
    result = next(line for line in lines if line.startswith(("Song", "Error", "Traceback")))
    print(
        f"{name:26} {source.stat().st_size:>11,} B {usage.ru_utime + usage.ru_stime:6.2f} s CPU"
        f" {usage.ru_maxrss / 1024:5.0f} MB  {result.replace(f'{source}: ', '')[:70]}"
    )


def main():
    cases = {}
    if dump := sys.argv[1:]:
        cases["the dump"] = lambda: Path(dump[0]).read_bytes()
        cases["ten times the dump"] = lambda: longer_dump(Path(dump[0]), 10)
    cases |= {
        "20,000 notes": lambda: many_notes(20_000, 700),
        "200,000 notes": lambda: many_notes(200_000, 7_000),
        "200,000 loose notes": lambda: many_notes(200_000, 7_000, loose=True),
        "500,000 notes": lambda: many_notes(500_000, 7_000, loose=True),
        "20,000 tempo changes": lambda: zigzag(20_000),
        "two notes, 2 hours apart": lambda: midi_file(note(1, 0, 1, 60) + note(1, 14_000, 1, 62)),
        "two notes, 3 days apart": lambda: midi_file(note(1, 0, 1, 60) + note(1, 520_000, 1, 62)),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, make in cases.items():
            # A child's peak memory starts at its parent's, so this process must stay small.
            source = Path(folder, "source")
            maker = get_context("fork").Process(target=write, args=(source, make))
            maker.start()
            maker.join()
            measure(name, source)


if __name__ == "__main__":
    main()
