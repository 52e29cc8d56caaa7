"""How the commands' time and memory grow, and how quickly they refuse what is too large.

    python -m tests.benchmarks.limits [SID2MIDI_DUMP]

Each command runs in a process of its own, with 1 GB of address space. Needs Linux.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

from tests.importers.midi_files import midi_file, note, number, tempo, track
from tests.importers.mod_files import mod_file

HEADER_LINES = 17
MEMORY_CAP = 1 << 30
IMPORT = ["import in -o song --force"]
USES = ["render song -o o.wav", "export song -o o.bin --no-verify", "export song -o o.bin"]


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


def looping_module():
    """Each channel's pattern loop runs inside the next one's: 16 to the fourth laps."""
    cells = {(0, 1): "C-2 1"} | {(59 + channel, channel): "... . E6F" for channel in range(1, 5)}
    return mod_file(cells)


def song_file(speed, *tracks):
    """Each track loops: (orders, rows of its one pattern)."""
    text = f'format = 1\n[[instrument]]\nname = "i"\n[[tune]]\nname = "t"\nspeed = {speed}\n'
    patterns = ""
    for name, (orders, rows) in zip(("lead", "bass"), tracks, strict=False):
        text += f"{name} = {['|', *[name] * orders]}\n"
        patterns += (
            f"[[pattern]]\nname = '{name}'\nrows = '''\nC-4" + "\n..." * (rows - 1) + "'''\n"
        )
    return (text + patterns).encode()


def write(path, make):
    path.write_bytes(make())


def measure(name, folder, command):
    start = time.monotonic()
    with subprocess.Popen(
        [sys.executable, "-m", "tracker", *command.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    ) as child:
        lines = child.stdout.read().splitlines()
        _, _, usage = os.wait4(child.pid, 0)
    result = next((line for line in lines if line.startswith(("Song", "Error", "Traceback"))), "")
    seconds, megabytes = time.monotonic() - start, usage.ru_maxrss / 1024
    print(f"{name:24} {command:34} {seconds:6.2f} s {megabytes:4.0f} MB  {result[:90]}", flush=True)


def main():
    dumps = {}
    if dump := sys.argv[1:]:
        dumps["the dump"] = lambda: Path(dump[0]).read_bytes()
        dumps["ten times the dump"] = lambda: longer_dump(Path(dump[0]), 10)
    sources = {
        "20,000 notes": lambda: many_notes(20_000, 700),
        "200,000 notes": lambda: many_notes(200_000, 7_000),
        "200,000 loose notes": lambda: many_notes(200_000, 7_000, loose=True),
        "500,000 notes": lambda: many_notes(500_000, 7_000, loose=True),
        "20,000 tempo changes": lambda: zigzag(20_000),
        "two notes, 2 hours apart": lambda: midi_file(note(1, 0, 1, 60) + note(1, 14_000, 1, 62)),
        "two notes, 3 days apart": lambda: midi_file(note(1, 0, 1, 60) + note(1, 520_000, 1, 62)),
        "nested MOD loops": looping_module,
    }
    songs = {
        "two million rows": lambda: song_file(6, (8_000, 256)),
        "55 hours": lambda: song_file(99, (390, 256)),
        "loops of coprime lengths": lambda: song_file(6, (13, 251), (17, 241)),
    }
    with tempfile.TemporaryDirectory() as folder:
        measure("", folder, "--help")
        for cases, commands in ((dumps, IMPORT + USES), (sources, IMPORT), (songs, ["info in"])):
            for name, make in cases.items():
                # A child's peak memory starts at its parent's, so this process must stay small.
                maker = get_context("fork").Process(target=write, args=(Path(folder, "in"), make))
                maker.start()
                maker.join()
                for command in commands:
                    measure(name, folder, command)


if __name__ == "__main__":
    main()
