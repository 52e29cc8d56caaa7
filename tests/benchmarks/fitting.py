"""What fitting gives up, and how long it takes.

    python -m tests.benchmarks.fitting SOURCE...

Each source is imported, then fitted to its driver and a share of its data.
"""

import sys
import time
import warnings
from statistics import mean, median

import tracker
from tracker.engine.flatten import flatten_track
from tracker.export.build import measure
from tracker.fitting.fit import fit_song

SHARES = (0.9, 0.75, 0.5)


def lead_notes(song):
    steps = flatten_track(song, song.tunes[0].lead).steps
    return {(row, step.note) for row, step in enumerate(steps) if step.note is not None}


def main():
    warnings.simplefilter("ignore", tracker.TrackerWarning)
    songs = [tracker.import_song(path) for path in sys.argv[1:]]
    print("| Data | Fitted | Not shortened | Lead notes as they were | CPU seconds: median, most |")
    for share in SHARES:
        whole, kept, seconds = [], [], []
        for song in songs:
            sizes = measure(song)
            budget = sizes.driver + int(share * sizes.data)
            start = time.process_time()
            try:
                fitted = fit_song(song, budget).song
            except tracker.TrackerError:
                continue
            seconds.append(time.process_time() - start)
            assert measure(fitted).total <= budget
            whole.append(fitted.tune_rows(fitted.tunes[0]) == song.tune_rows(song.tunes[0]))
            kept.append(len(lead_notes(song) & lead_notes(fitted)) / max(len(lead_notes(song)), 1))
        print(
            f"| {share:.0%} | {len(whole)} of {len(songs)} | {sum(whole)} | {mean(kept):.0%}"
            f" | {median(seconds):.1f}, {max(seconds):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
