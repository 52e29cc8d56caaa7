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
import numpy as np

from tests.importers.played import played
from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import row_frames
from tracker.importers.options import ImportOptions
from tracker.importers.pipeline import arrange_score
from tracker.importers.readers import read_score
from tracker.system.errors import TrackerError

TOLERANCE = 0.05
TICK = 0.02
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


def note_time_kept(score, song, row_times):
    """The share of the source's note-time that the four voices play, in two ways of counting.

    A pitch that several parts hold counts once. First a note is kept while a track plays it, or
    an arpeggio runs through it, in any octave; then each voice, or step, answers for one note only.
    """
    ticks = np.arange(row_times[0], row_times[-1], TICK)
    source, heard = np.zeros((2, len(ticks), 132), bool)
    for note in (note for part in score.parts for note in part.notes if not note.drum):
        source[slice(*np.searchsorted(ticks, (note.start, note.end))), note.pitch] = True
    times = [frame / FRAME_HZ for frame in row_frames(song, song.tunes[0])]
    arpeggios = {it.name: it.arpeggio.steps[it.arpeggio.restart :] for it in song.instruments}
    for track in range(4):
        steps = ()
        for note in played(song, track):
            steps = arpeggios.get(note.instrument, steps)
            held = np.searchsorted(ticks, np.interp((note.start, note.end), times, row_times))
            for step in steps or (0,):
                if note.pitch is not None and isinstance(step, int):
                    heard[slice(*held), (note.pitch + step) % 132] = True
    wanted, voices = (each.reshape(len(ticks), -1, 12).sum(1) for each in (source, heard))
    total = max(wanted.sum(), 1)
    return wanted[voices > 0].sum() / total, np.minimum(wanted, voices).sum() / total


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
    shares, kept, refused = [], defaultdict(list), 0
    paths = sorted(path for path in arguments.folder.rglob("*") if path.is_file())
    print(f"{'file':38} CPU s    rows beat/bar  speed  S  length  loop pat ord ins  lead; bass")
    for path in paths:
        began = time.process_time()
        try:
            score = read_score(path)
            song, report, row_times = arrange_score(score)
        except TrackerError as error:
            refused += 1
            print(f"{path.name:38} refused: {str(error).removeprefix(f'{path}: ')}")
            continue
        seconds = time.process_time() - began
        forced = forced_shares(path, score, report, arguments.every_part)
        shares += forced
        kept[score.kind].append(note_time_kept(score, song, row_times))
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
    for kind, figures in kept.items():
        any_octave, one_for_one = np.median(figures, axis=0)
        print(f"{kind}: median note-time kept {any_octave:.1%}; one for one, {one_for_one:.1%}")
    if shares:
        print(
            f"Onsets within 50 ms with --lead and --bass, over {len(shares)} parts:"
            f" median {statistics.median(shares):.1%}, worst {min(shares):.1%}"
        )


if __name__ == "__main__":
    main()
