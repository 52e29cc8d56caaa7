"""Latency, dropouts and CPU of the audio process, on a private PulseAudio null sink.

    python -m tests.benchmarks.playback [MIX]

Needs Linux with pulseaudio, pulseaudio-utils and libasound2-plugins.
"""

import os
import random
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import numpy as np
import psutil

from tests.audio.cards import alsa_config, wait_for
from tracker.audio.client import AudioClient, State
from tracker.song.demos import demo_paths
from tracker.song.edits.parts import with_tracks
from tracker.song.file import load
from tracker.song.model import Mix, Order, Pattern, Row, Track
from tracker.song.presets import instrument

SINK = "module-null-sink sink_name=t rate=48000 channels=1 format=s16le norewinds=1"


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def null_sink():
    """Gives a growing list of the times at which something loud was recorded."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        os.environ |= alsa_config(folder, "pcm.!default { type pulse }")
        os.environ |= {"HOME": name, "XDG_RUNTIME_DIR": name}
        socket = f"module-native-protocol-unix socket={folder / 'socket'} auth-anonymous=1"
        server = "pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no"
        recorder = "parec -d t.monitor --raw --format=s16le --channels=1 --latency-msec=5"
        with running([*server.split(), "--disable-shm=yes", "-L", socket, "-L", SINK]):
            wait_for((folder / "socket").exists)
            with running([*recorder.split(), "--rate=48000"], stdout=subprocess.PIPE) as parec:
                loud = []
                listener = Thread(target=note_loud_times, args=[parec.stdout, loud], daemon=True)
                listener.start()
                yield loud
                parec.terminate()
                listener.join()


def note_loud_times(pipe, loud):
    while block := pipe.read(240):
        if np.frombuffer(block, np.int16).max() > 1000:
            loud.append(time.monotonic())


def eight_minute_song(mix=Mix.SMART):
    """Five tracks: the demo's two, each again at another pitch, and a beat."""
    song = load(demo_paths()["first-light"])
    tune, names = song.tunes[0], [each.name for each in song.instruments]
    hits = (Row(60, names.index(name)) for name in ("Kick", "Hi-hat", "Snare", "Hi-hat") * 2)
    beat = Pattern("benchmark beat", tuple(row for hit in hits for row in (hit, Row())))
    tracks = [
        Track(tuple(it._replace(transpose=it.transpose + shift) for it in track.orders) * 4, 0)
        for track, shift in ((tune.lead, 0), (tune.bass, 0), (tune.lead, -5), (tune.bass, 12))
    ]
    tune = with_tracks(replace(tune, mix=mix), [*tracks, Track((Order(beat.name),), 0)])
    return replace(song, tunes=(tune,), patterns=(*song.patterns, beat))


def edited(song, chance):
    if chance.random() < 0.2:  # the dearest kind: every remembered state is void
        changed = instrument("Lead", f"15 {chance.randrange(16)} 12")
        return replace(song, instruments=(changed, *song.instruments[1:]))
    patterns = list(song.patterns)
    number = chance.randrange(len(patterns))
    rows = (Row(chance.randrange(48, 84), 0), *patterns[number].rows[1:])
    patterns[number] = replace(patterns[number], rows=rows)
    return replace(song, patterns=tuple(patterns))


def milliseconds_to_sound(client, loud, action):
    client.stop()
    time.sleep(0.3 + random.random() / 20)
    loud.clear()
    start = time.monotonic()
    action()
    return 1000 * (wait_for(lambda: loud)[0] - start)


@contextmanager
def measured(client, label):
    child, dropouts = psutil.Process(client._process._child.pid), client.status.dropouts
    cpu, start = sum(child.cpu_times()[:2]), time.monotonic()
    yield
    share = (sum(child.cpu_times()[:2]) - cpu) / (time.monotonic() - start)
    print(
        f"{label}: {share:.1%} of a core, {child.memory_info().rss / 1e6:.0f} MB,"
        f" {client.status.dropouts - dropouts} dropouts"
    )


def main():
    song, chance = eight_minute_song(*map(Mix, sys.argv[1:])), random.Random(1)
    last_bar = song.tune_rows(song.tunes[0]) - 64
    with null_sink() as loud, AudioClient() as client:
        client.set_song(song)
        wait_for(lambda: client.state is not State.STARTING)
        assert client.state is State.READY, client.problem
        with measured(client, "At rest"):
            time.sleep(3)

        def type_note():
            client.set_song(edited(song, chance))
            client.preview(69, 0)

        def play_late():
            client.play(last_bar)

        print(f"First note after a rest: {milliseconds_to_sound(client, loud, type_note):.0f} ms")
        times = [milliseconds_to_sound(client, loud, type_note) for _ in range(20)]
        print(f"Edit and note: median {np.median(times):.0f} ms, worst {max(times):.0f} ms")
        first, again = (milliseconds_to_sound(client, loud, play_late) for _ in range(2))
        print(f"Play from the eighth minute: {first:.0f} ms, then {again:.0f} ms")
        client.play()
        with measured(client, "Playing"):
            time.sleep(10)
        for label, start in (
            ("Playing", client.play),
            ("Looping at the end", lambda: client.loop(last_bar, last_bar + 16)),
        ):
            start()
            with measured(client, f"{label}, 10 edits a second for 30 s"):
                for _ in range(300):
                    song = edited(song, chance)
                    client.set_song(song)
                    client.preview(69, 0)
                    time.sleep(0.1)


if __name__ == "__main__":
    main()
