"""The editor on a pseudo-terminal, playing eight minutes of five tracks to a PulseAudio null sink.

    python -m tests.benchmarks.editor [SONG] [--source] [--size 160x50] [--seconds 60]
    python -m tests.benchmarks.editor [SONG] --dialogs [--size 160x50]

With --source the song is an import of eight minutes of seeded music for six players, or of SONG if
that names a MIDI, SID or MOD file. Its source is shown, and heard while the keys are timed.

With --dialogs it times the first opening of each menu and dialog, in the editor's own CPU time.

Needs Linux and, but for --dialogs, pulseaudio, pulseaudio-utils and libasound2-plugins.
CPU and memory count the editor, its audio process and its background jobs.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import time
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from tests.audio.cards import wait_for
from tests.benchmarks.playback import eight_minute_song, null_sink
from tests.importers.midi_files import midi_file, note, program, tempo
from tests.ui.pseudo_terminal import editor_on_terminal
from tracker import import_song
from tracker.song.file import load, save
from tracker.song.model import TRACK_NAMES

F5, TAB, MUTE, RAISE = "\x1b[15~", "\t", "\x1bm", "\x1b[1;5A"
SOURCE_VIEW, PATTERNS_VIEW, SWITCH_SOURCE = "\x1b[24~", "\x1bp", "\\"
UP, DOWN, RIGHT, TOP = "\x1b[A", "\x1b[B", "\x1b[C", "\x1ba"
ZOOM_OUT, ZOOM_IN = "^", "`"
MENUS, ESCAPE = "\x10", "\x1b"
# What to search the menus for, and a text of the dialog that Enter then opens.
DIALOGS = {
    "keys": "Keys of the",
    "open a song": "Tab complete",
    "open a demo": "Demo songs",
    "import": "Tab complete",
    "export": "Enter Export",
    "render": "Enter Render",
    "take a part": "Take into",
    "fit the song": "Enter Accept",
    "use another": "Play here instead",
    "new instrument": "Enter OK",
    "generate a sound": "Enter keep",
    "try a game": "Enter Done",
}
KEYS_A_SECOND = 8
SONG = "song.tvcsong"
COMPILED = ("tracker.ui.app", "tracker.audio.child", "tracker.export.z80.proof")

# The usual start, except that it logs the CPU time from each key to the next paint, and leaves the
# count of dropouts in a file on the way out.
INSTRUMENTED = """
import pathlib, time, tracker.cli
from tracker.ui.app import EditorApp
from tracker.ui.state.editor import Editor
close, press, display = Editor.close, EditorApp._press, EditorApp._display
pressed, log = [], open("key_times", "w", buffering=1)
def counting(editor):
    pathlib.Path("dropouts").write_text(str(editor.transport.status.dropouts))
    close(editor)
def timed_press(app, key):
    pressed.append(time.thread_time())
    press(app, key)
def timed_display(app, screen, update):
    display(app, screen, update)
    if pressed and update is not None:
        print(time.thread_time() - pressed[-1], file=log)
        pressed.clear()
Editor.close, EditorApp._press, EditorApp._display = counting, timed_press, timed_display
tracker.cli.main()
"""


def band_file(path):
    """240 bars of melody, bass, piano, strings, guitar and drums: over 10,000 notes."""
    chance, tracks = random.Random(1), {channel: [] for channel in (1, 2, 3, 4, 5, 10)}
    for bar in range(0, 960, 4):
        root = chance.choice((0, 2, 5, 7, 9))
        chord = (root, root + (3 if root in (2, 9) else 4), root + 7)
        for eighth in range(8):
            beat = bar + eighth / 2
            tracks[1] += note(1, beat, 0.5, 72 + chance.choice(chord))
            tracks[5] += note(5, beat, 0.4, 60 + chord[eighth % 3], 60)
            tracks[10] += note(10, beat, 0.1, (36, 42, 38, 42)[eighth % 4])
        for beat in range(bar, bar + 4):
            tracks[2] += note(2, beat, 0.75, 36 + root)
            tracks[3] += [event for pitch in chord for event in note(3, beat, 0.9, 48 + pitch, 70)]
        tracks[4] += [event for pitch in chord for event in note(4, bar, 4, 60 + pitch, 50)]
    programs = {1: 73, 2: 33, 3: 0, 4: 48, 5: 25, 10: 0}
    parts = ([(0, program(it, programs[it])), *events] for it, events in tracks.items())
    path.write_bytes(midi_file([(0, tempo(120))], *parts))
    return path


def painted(terminal, since, pattern):
    """When the output after chunk `since` first matched."""
    seen = b""
    for when, data in terminal.output[since:]:
        seen = seen[-200:] + data
        if re.search(pattern, seen):
            return when
    return None


def first_paint(folder, size):
    start = time.monotonic()
    with editor_on_terminal(folder, [SONG], size=size) as terminal:
        return wait_for(lambda: painted(terminal, 0, rb" row ")) - start


def family(terminal):
    editor = psutil.Process(terminal.process.pid)
    return [editor, *editor.children()]


def cpu_seconds(terminal):
    """The editor's own, then that of all its children, ended ones included."""
    editor, *children = family(terminal)
    times = editor.cpu_times()
    others = times.children_user + times.children_system
    for child in children:
        with suppress(psutil.Error):
            others += sum(child.cpu_times()[:2])
    return np.array([times.user + times.system, others])


def thread_seconds(terminal):
    """The CPU time of the editor's main thread, to the nanosecond."""
    return int(Path(f"/proc/{terminal.process.pid}/schedstat").read_text().split()[0]) / 1e9


def megabytes(terminal):
    total = 0
    for process in family(terminal):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def measure(terminal, label, seconds, act):
    cpu, start, memory = cpu_seconds(terminal), time.monotonic(), 0
    while time.monotonic() < start + seconds:
        act()
        memory = max(memory, megabytes(terminal))
    own, others = (cpu_seconds(terminal) - cpu) / (time.monotonic() - start)
    print(
        f"{label}: {own + others:.1%} of a core (editor {own:.1%}, its children {others:.1%}),"
        f" {memory:.0f} MB"
    )


def summary(seconds):
    median, p95 = 1000 * np.percentile(seconds, [50, 95])
    return f"median {median:.0f} ms, p95 {p95:.0f} ms ({len(seconds)} keys)"


def busy_editing(terminal, seconds, label, keys, others):
    """Each of `keys` changes the status line's row, which is what is timed."""
    chance, delays = random.Random(1), []
    log = Path(psutil.Process(terminal.process.pid).cwd(), "key_times")
    terminal.type(TOP)  # while the music plays on

    def act():
        time.sleep(chance.uniform(0.5, 1.5) / KEYS_A_SECOND)
        if chance.random() < 0.15:
            terminal.type(chance.choice(others))
            return
        row = re.findall(r" row (\d+) ", terminal.text)[-1].encode()
        since, start = len(terminal.output), time.monotonic()
        terminal.type(keys[len(delays) % len(keys)])
        pattern = rb" row \x1b[^ ]*m(?!%b )\d+ " % row
        delays.append(wait_for(lambda: painted(terminal, since, pattern)) - start)

    time.sleep(1)
    earlier = len(log.read_text().split())
    measure(terminal, f"Playing, with {KEYS_A_SECOND} {label} a second", seconds, act)
    costs = [float(each) for each in log.read_text().split()[earlier:]]
    print(f"Key to paint: {summary(delays)}; in CPU time: {summary(costs)}")


def key_to_sound(terminal, loud):
    """The song plays on with all tracks muted, so that the key's note can be told from it."""
    terminal.type((MUTE + TAB) * len(TRACK_NAMES))
    delays = []
    for _ in range(20):
        time.sleep(1 + random.random() / 20)
        loud.clear()
        start = time.monotonic()
        terminal.type("n")
        delays.append(wait_for(lambda: loud)[0] - start)
    print(f"Key to sound: {summary(delays)}")


def cpu_to_open(terminal, key, text):
    """Milliseconds of the editor's main thread, from a key until its last output of the dialog."""

    time.sleep(1)
    since, start = len(terminal.output), thread_seconds(terminal)
    terminal.type(key)
    pattern = r"(?:\x1b[^m]*m)*".join(map(re.escape, text)).encode()  # in any colours
    wait_for(lambda: painted(terminal, since, pattern))
    return 1000 * (thread_seconds(terminal) - start)


def dialogs(folder, size):
    with editor_on_terminal(folder, [SONG], size=size) as terminal:
        wait_for(lambda: " row " in terminal.text)
        terminal.type(SOURCE_VIEW)
        wait_for(lambda: "All parts" in terminal.text)
        terminal.type(PATTERNS_VIEW)
        print(f"The menus: {cpu_to_open(terminal, MENUS, 'Esc close'):.0f} ms")
        print(f"The next menu: {cpu_to_open(terminal, RIGHT, 'Clipboard'):.0f} ms")
        for words, text in DIALOGS.items():
            terminal.type(ESCAPE)
            wait_for(lambda: "Esc close" not in terminal.text)
            terminal.type(MENUS + words)
            wait_for(lambda words=words: f"│ {words}" in terminal.text)
            milliseconds = cpu_to_open(terminal, "\r", text)
            print(f"{words}: {milliseconds:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("song", nargs="?", type=Path)
    parser.add_argument("--source", action="store_true")
    parser.add_argument("--dialogs", action="store_true")
    parser.add_argument("--size", default="160x50")
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    print(f"Terminal {options.size}, load average {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory() as name, nullcontext() if options.dialogs else null_sink() as loud:
        folder = Path(name)
        # Compiled once, as an installed package is.
        os.environ |= {"PYTHONPYCACHEPREFIX": str(folder / "pyc"), "PYTHONDONTWRITEBYTECODE": ""}
        subprocess.run([sys.executable, "-c", f"import {', '.join(COMPILED)}"], check=True)
        if options.source or options.dialogs:
            song = import_song(options.song or band_file(folder / "band.mid"))
        else:
            song = load(options.song) if options.song else eight_minute_song()
        save(song, folder / SONG)
        if options.dialogs:
            dialogs(folder, size)
            return
        print(
            f"First paint: median {np.median([first_paint(folder, size) for _ in range(5)]):.2f} s"
        )
        counting = (sys.executable, "-c", INSTRUMENTED)
        with editor_on_terminal(folder, [SONG], size=size, program=counting) as terminal:
            opened = time.monotonic()
            for what, pattern in (("bytes", r"\d (bytes|B) "), ("T-states", r"\d T[ -]")):
                while not re.search(pattern, terminal.text.splitlines()[1]):
                    time.sleep(0.2)
                print(f"Budget: {what} after {time.monotonic() - opened:.1f} s")
            terminal.type(F5)
            wait_for(lambda: loud)
            if options.source:
                terminal.type(SOURCE_VIEW)
                wait_for(lambda: "All parts" in terminal.text)
                terminal.type(SWITCH_SOURCE)
                moves = "moves in the Source view"
                busy_editing(terminal, options.seconds / 2, moves, [DOWN], [TAB, RIGHT])
                terminal.type(ZOOM_OUT * 4)
                moves, keys = "moves over the whole tune", [DOWN] * 8 + [UP] * 8
                busy_editing(terminal, options.seconds / 2, moves, keys, [TAB, RIGHT])
                terminal.type(ZOOM_IN * 4)
                while "◂ All parts" not in terminal.text:
                    terminal.type(RIGHT)
                    time.sleep(0.3)
                terminal.type(PATTERNS_VIEW + F5)
            measure(terminal, "Playing, following", options.seconds / 3, lambda: time.sleep(0.5))
            others = [TAB, RAISE + RAISE, "}", "{"]
            busy_editing(terminal, options.seconds, "edits", "zxcvbnmqwe", others)
            terminal.type(ZOOM_OUT * 4 + PATTERNS_VIEW)
            busy_editing(terminal, options.seconds / 2, "edits, zoomed out,", "zxcvbnmqwe", others)
            terminal.type(SWITCH_SOURCE * options.source)
            key_to_sound(terminal, loud)
            terminal.type("\x11\x1bd")  # quit, and discard
            terminal.process.wait(10)
        print(f"Dropouts in all of this: {(folder / 'dropouts').read_text()}")


if __name__ == "__main__":
    main()
