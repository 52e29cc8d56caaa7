"""Imports every file under a folder, and measures how well the songs keep the notes.

    python -m tests.benchmarks.imports FOLDER [--rolls PICTURE_FOLDER] [--every-part]

Each MIDI file is imported a second time with --lead and --bass set to the parts that the importer
used most. The onsets of those channels, as mido alone reads them, are then looked for among the
attacks that the song plays.
"""

import argparse
import io
import re
import statistics
import time
from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

import mido

from tests.importers.played import played
from tracker.importers.options import ImportOptions
from tracker.importers.pipeline import arrange_score
from tracker.importers.readers import read_score
from tracker.system.errors import TrackerError

TOLERANCE = 0.05
CHORD = 0.03  # onsets this close count once
DRUM_CHANNEL = 10
FEWEST_ONSETS = 30  # shorter parts would flatter the median


def with_plain_keys(data):
    """mido refuses a file whose key signature is meaningless."""
    return re.sub(rb"(?s)\xff\x59\x02..", b"\xff\x59\x02\0\0", data)


def channel_onsets(path):
    onsets = defaultdict(list)
    now = 0
    for message in mido.MidiFile(file=io.BytesIO(with_plain_keys(path.read_bytes())), clip=True):
        now += message.time
        if message.type == "note_on" and message.velocity:
            times = onsets[message.channel + 1]
            if not times or now - times[-1] > CHORD:
                times.append(now)
    return onsets


def share_on_time(onsets, notes):
    """Each played note answers for one onset at most."""
    times = [note.start for note in notes]
    found = used = 0
    for onset in onsets:
        index = max(bisect_left(times, onset - TOLERANCE), used)
        if index < len(times) and times[index] <= onset + TOLERANCE:
            found, used = found + 1, index + 1
    return found / len(onsets)


def forced_shares(path, score, report, every_part):
    if score.kind != "MIDI" or not report.shares["lead"]:
        return []
    try:
        onsets = channel_onsets(path)
    except (OSError, EOFError, ValueError, IndexError, TypeError):
        return []
    long = [part for part in sorted(onsets) if len(onsets[part]) >= FEWEST_ONSETS]
    if every_part:
        long = [part for part in long if part != DRUM_CHANNEL]
        pairs = zip(long[::2], [*long[1::2], *long[:1]], strict=False)
    else:
        # A part that is not a whole channel is numbered from 100 times its channel.
        lead, *others = [
            s.part // 100 or s.part for s in (report.shares["lead"][0], *report.shares["bass"])
        ] + long
        pairs = [(lead, part) for part in others if part != lead][:1]
    shares = []
    for parts in pairs:
        if parts[0] != parts[1]:
            song = arrange_score(score, ImportOptions(*parts, fill=False)).song
            shares += [
                share_on_time(onsets[part], played(song, track))
                for track, part in enumerate(parts)
                if part in long
            ]
    return shares


def draw_rolls(score, song, report, picture):
    """The source above the song, each note in its part's colour; further voices are pale."""
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    def colour(part):
        return colormaps["tab20"]((2 * (part - 1) + (part > 10)) % 20)

    figure = Figure(figsize=(18, 6.5), layout="constrained")
    source, result = figure.subplots(2, sharex=True, sharey=True)
    for part in score.parts:
        notes = [(20 if n.drum else n.pitch, n.start, n.end) for n in part.notes]
        label = f"{part.number} {part.name[:28]}".replace("$", "")
        source.hlines(
            *zip(*notes, strict=True), color=colour(part.number), lw=2.5, label=label, snap=False
        )
    origins = {(note.track, note.row): note for note in report.kept if note.pitch is not None}
    drums = [note for note in report.kept if note.pitch is None]
    result.vlines([note.source_time for note in drums], 19, 21, color="grey", lw=0.7)
    for track in range(4):
        notes = [note for note in played(song, track) if note.pitch is not None]
        found = (origins.get((track, note.row)) for note in notes)
        kept = list(accumulate(found, lambda held, note: note or held))  # if struck again
        result.hlines(
            [note.pitch for note in notes],
            [note.start for note in notes],
            [note.end for note in notes],
            colors=[(*colour(k.part)[:3], 0.45 if track > 1 else 1) for k in kept],
            lw=5 if track == 1 else 2.5,
            snap=False,
        )
    figure.legend(loc="outside upper center", ncols=8)
    result.set_xlabel(f"{picture.stem}: seconds. The bass is drawn thick, and drums at the foot.")
    result.set_xlim(0, score.duration)
    figure.savefig(picture, dpi=80)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rolls", type=Path, help="write piano rolls to this folder")
    parser.add_argument("--every-part", action="store_true", help="try every pitched channel")
    arguments = parser.parse_args()
    shares, refused = [], 0
    paths = sorted(path for path in arguments.folder.rglob("*") if path.is_file())
    print(f"{'file':38} CPU s    rows beat/bar  speed  S  length  loop pat ord ins  lead; bass")
    for path in paths:
        began = time.process_time()
        try:
            score = read_score(path)
            song, report, _ = arrange_score(score)
        except TrackerError as error:
            refused += 1
            print(f"{path.name:38} refused: {str(error).removeprefix(f'{path}: ')}")
            continue
        seconds = time.process_time() - began
        forced = forced_shares(path, score, report, arguments.every_part)
        shares += forced
        parts = "; ".join(
            " ".join(str(s.part) for s in t) for t in (report.shares["lead"], report.shares["bass"])
        )
        print(
            f"{path.name[:38]:38} {seconds:5.2f} {report.rows:7} {report.beat:4}/{report.bar:<3}"
            f" {report.speed:6.3f} {report.speed_changes:2}"
            f" {report.seconds / max(score.duration, 0.01) - 1:+7.2%} {report.loop!s:>5}"
            f" {report.patterns:3} {report.orders:3} {report.instruments:3}  {parts}",
            *(f"{share:.1%}" for share in forced),
        )
        if arguments.rolls:
            arguments.rolls.mkdir(parents=True, exist_ok=True)
            draw_rolls(score, song, report, arguments.rolls / f"{path.name}.png")
    print(f"\n{len(paths) - refused} imported, {refused} refused")
    if shares:
        print(
            f"Onsets within 50 ms with --lead and --bass, over {len(shares)} parts:"
            f" median {statistics.median(shares):.1%}, worst {min(shares):.1%}"
        )


if __name__ == "__main__":
    main()
