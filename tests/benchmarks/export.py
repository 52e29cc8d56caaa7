"""Exported size and T-states, and our packing beside ZX0 and fixed patterns on the same events.

python -m tests.benchmarks.export [--no-fill] [--no-zx0] FILE_OR_FOLDER...

Takes songs, and anything that can be imported. With no file it measures the demos.
"""

import argparse
import statistics
import time
from pathlib import Path

from zx0 import zx0_compress

from tests.export.driver_rig import Rig
from tests.export.test_driver import song_with_exactly
from tests.random_songs import ONE_VOICE_FEATURES
from tracker.engine.controls import Control
from tracker.engine.flatten import FlatTrack
from tracker.engine.mixer import ChannelId
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import tune_frames
from tracker.export.build import build
from tracker.export.pack.codes import MAX_REACH, Kind
from tracker.export.pack.packer import MAX_NESTING, Limits, pack
from tracker.export.pack.plan import plan_song
from tracker.export.pack.tracks import tune_tracks
from tracker.importers.options import ImportOptions, ReadOptions
from tracker.importers.pipeline import arrange_score
from tracker.importers.readers import read_score
from tracker.song.demos import demo_paths
from tracker.song.file import load
from tracker.song.model import Mix
from tracker.system.errors import TrackerError
from tracker.system.outputs import SONG_ENDING

COLUMNS = (
    "total",
    "driver",
    "RAM",
    "mean T",
    "worst T",
    "flat",
    "patterns",
    "ZX0",
    "ours",
    "CPU s",
)


def fixed_patterns(plan, rows):
    """Each distinct block of `rows` rows once, with a pointer; a byte for each order."""
    writer = plan.writer
    blocks = [
        track.steps[start : start + rows]
        for tune in plan.song.tunes
        for track in tune_tracks(plan.song, tune).played
        for start in range(0, len(track.steps), rows)
    ]
    streams = (writer.stream(FlatTrack(block)).tokens for block in set(blocks))
    return len(blocks) + sum(2 + sum(token.size for token in tokens) for tokens in streams)


def drum_streams(song):
    """The first tune's packed bytes with a drum stream, and with each hit a code in the bass's."""
    plan, tune = plan_song(song), song.tunes[0]
    lead, bass, *_, drums = tune_tracks(song, tune).played
    hits = (step._replace(cue=drums.step_at(row).attack) for row, step in enumerate(bass.steps))
    for tracks in ((lead, bass, drums), (lead, FlatTrack(tuple(hits), bass.loop))):
        tokens, entries = [], []
        for stream in (plan.writer.stream(track, tune) for track in tracks):
            entries += len(tokens), len(tokens) + (stream.loop or 0)
            tokens += (  # a cue stands for a code of one byte
                it._replace(kind=Kind.COUNTERS) if it.kind is Kind.CUE else it
                for it in stream.tokens
            )
        limits = Limits(plan.codes.near_events, MAX_REACH, 2)
        yield sum(piece.size for piece in pack(tokens, range(len(tokens)), entries, limits))


def drums_heard(song):
    """Of the first tune's hits: those that have the voice on their first frame, and all."""
    sequencer, heard = Sequencer(song, 0, Mix.SMART), []
    for _ in range(tune_frames(song, song.tunes[0])):
        (voice,), drums = sequencer.frame(), sequencer.channels[ChannelId.DRUMS]
        if drums.number is not None and drums.volume_step == 0:
            heard.append(voice.channel is ChannelId.DRUMS)
    return sum(heard), len(heard)


def frame_times(song, built):
    rig, times = Rig(built), []
    for number, tune in enumerate(song.tunes):
        rig.call("TvcStart", number)
        times += [rig.call("TvcFrame") for _ in range(tune_frames(song, tune, passes=2))]
    return times


def measure(song, with_zx0):
    start = time.process_time()
    built = build(song)
    seconds = round(time.process_time() - start, 1)
    plan, sizes, times = plan_song(song), built.sizes, frame_times(song, built)
    flat = bytes(code for token in plan.tokens for code in plan.codes.encode(token))
    values = (
        *(sizes.total, sizes.driver, sizes.ram, round(statistics.mean(times)), max(times)),
        len(flat),
        min(fixed_patterns(plan, rows) for rows in (16, 32, 64)),
        len(zx0_compress(flat)[0]) if with_zx0 else 0,
        *(sum(sizes.tunes), seconds),
    )
    return dict(zip(COLUMNS, values, strict=True))


def print_drivers():
    for features in ([], ["effects"], ["effects", "tempo"], ONE_VOICE_FEATURES):
        built = song_with_exactly(features)[1]
        ram = built.sizes.ram + 8 * (MAX_NESTING + 1 - built.symbols["TvcPlaces"])
        name = ", ".join(features) or "notes and envelopes"
        print(f"Driver with {name}: {built.sizes.driver} B; RAM at the deepest nesting {ram} B")
    song = song_with_exactly(ONE_VOICE_FEATURES)[0]
    for controls in (*([control] for control in Control), list(Control)):
        added = build(song, controls=controls).sizes.driver - built.sizes.driver
        print(f"Controls {', '.join(controls)}: {added} B more")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=list(demo_paths().values()))
    parser.add_argument("--no-fill", action="store_true")
    parser.add_argument("--no-zx0", action="store_true", help="ZX0 takes most of the time")
    arguments = parser.parse_args()
    print_drivers()
    print(f"{'':32}", *(f"{column:>8}" for column in COLUMNS))
    results, options = [], ImportOptions(fill=not arguments.no_fill)
    for given in arguments.paths:
        for path in sorted(given.iterdir()) if given.is_dir() else [given]:
            try:
                if path.suffix == SONG_ENDING:
                    song = load(path)
                else:
                    song = arrange_score(read_score(path, ReadOptions()), options).song
            except TrackerError as error:
                print(error)
                continue
            results.append(measure(song, not arguments.no_zx0))
            print(f"{path.name[:32]:32}", *(f"{n:8,}" for n in results[-1].values()), flush=True)
            if song.tunes[0].drums.orders:
                text = "  drums: {:,} of {:,} heard; {:,} B with their stream, {:,} in the bass's"
                print(text.format(*drums_heard(song), *drum_streams(song)))
    for name, summary in (("median", statistics.median_low), ("largest", max)):
        print(f"{name:32}", *(f"{summary(row[key] for row in results):8,}" for key in COLUMNS))
    for other in ("patterns",) + ("ZX0",) * (not arguments.no_zx0):
        ratio = statistics.median(row["ours"] / row[other] for row in results)
        print(f"Ours against {other}, median of {len(results)}: {ratio:.3f}")


if __name__ == "__main__":
    main()
