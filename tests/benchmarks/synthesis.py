"""Rendering speed and memory, and the synth's aliasing.

python -m tests.benchmarks.synthesis
"""

import time
import tracemalloc
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.songs_by_text import song_of
from tests.spectra import RATE, pitch_hz, stray_level
from tracker.engine.render import Renderer, write_audio
from tracker.engine.render_options import RenderOptions
from tracker.engine.sequencer import Sequencer
from tracker.song.demos import demo_paths
from tracker.song.file import load
from tracker.song.model import Mix

SECONDS = 480


def main():
    with TemporaryDirectory() as folder:
        out = Path(folder, "out.wav")
        for mix in (Mix.SMART, Mix.DAC):
            speeds = []
            for path in demo_paths().values():
                song = load(path)
                song = replace(song, tunes=(replace(song.tunes[0], mix=mix),))
                start = time.process_time()
                write_audio(song, out, RenderOptions(seconds=SECONDS))
                speeds.append(SECONDS / (time.process_time() - start))
            print(f"{mix}: {min(speeds):.0f} to {max(speeds):.0f} times real time")
        song = load(demo_paths()["first-light"])
        for seconds in (120, 1200):
            tracemalloc.start()
            write_audio(song, out, RenderOptions(seconds=seconds))
            print(
                f"{seconds} s of audio: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB allocated"
            )
            tracemalloc.stop()
    sequencer = Sequencer(song_of("A-6"))
    frames = [sequencer.frame() for _ in range(160)]
    samples = Renderer().render(frames)[RATE : 3 * RATE]
    level = stray_level(samples, [pitch_hz(frames[0][0].pitch)])
    print(f"Aliasing and 16-bit noise at 1,760 Hz: {level:.1f} dB")


if __name__ == "__main__":
    main()
