"""Measures how much of the melody the whole import puts in the lead, on songs held out of training.

    python -m tests.benchmarks.melody FOLDER... [--all] [--rolls PICTURE_FOLDER]

Each folder holds MIDI files in which a track is named as the melody. Every file is imported with
its names removed: with its tracks as they are, on one channel, and on one channel at one velocity.
A note of the lead is right if a melody note of its pitch class starts within 50 ms or one row.
"""

import argparse
import io
from pathlib import Path
from statistics import mean

import mido
import numpy as np

from tests.benchmarks.imports import with_plain_keys
from tests.importers.played import played
from tracker.importers.arrange.lines import Side, every_onset, key_up_time
from tracker.importers.formats.midi import midi_reader as midi
from tracker.importers.options import ReadOptions
from tracker.importers.pipeline import arrange_score
from tracker.importers.score import Part
from training.melody_songs import in_long_rest, is_validation, melody_notes

TOLERANCE = 0.05
DRUM_CHANNEL = 9
FORMS = ("tracks", "one channel", "one velocity")
TEXTS = {"track_name", "instrument_name", "text", "lyrics", "marker", "key_signature"}


def unnamed(data, form):
    file = mido.MidiFile(file=io.BytesIO(with_plain_keys(data)), clip=True)
    if form != "tracks":
        file.tracks = [mido.merge_tracks(file.tracks, skip_checks=True)]
    for track in file.tracks:
        for index, message in enumerate(track):
            if message.type in TEXTS:
                track[index] = mido.MetaMessage("text", time=message.time)
            elif form != "tracks" and getattr(message, "channel", DRUM_CHANNEL) != DRUM_CHANNEL:
                message.channel = 0
                # One part's bends and volume must not act on all the others.
                pedal = message.type == "control_change" and message.control == 64
                if not (message.type.startswith("note") or pedal):
                    track[index] = mido.MetaMessage("text", time=message.time)
                elif form == "one velocity" and message.type == "note_on" and message.velocity:
                    message.velocity = 80
    written = io.BytesIO()
    file.save(file=written)
    return written.getvalue()


def f1_scores(melody, notes, tolerance):
    """Leaving out the notes in the melody's long rests, and with them."""
    starts = np.array([note.start for note in melody])
    missed, right = set(range(len(melody))), []
    for note in notes:
        near = np.flatnonzero(np.abs(starts - note.start) <= tolerance).tolist()
        same = [n for n in near if n in missed and (melody[n].pitch - note.pitch) % 12 == 0]
        missed -= set(same[:1])
        right.append(bool(same))
    ends = np.array([key_up_time(note) for note in melody])
    resting = in_long_rest(np.array([note.start for note in notes]), starts, ends)
    counted = int((np.array(right, bool) | ~resting).sum())
    return [2 * sum(right) / (count + len(melody)) for count in (counted, len(notes))]


def lead_notes(song):
    return [note for note in played(song, 0) if note.pitch is not None]


def skyline(score):
    notes = [note for part in score.parts for note in part.notes if not note.drum]
    notes.sort(key=lambda note: note.start)
    return [each.note for each in every_onset(Part(1, "", tuple(notes)), Side.TOP).notes]


def draw_roll(score, melody, song, picture, seconds=(20, 80)):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(20, 6), layout="constrained")
    axes = figure.subplots()
    source = [note for part in score.parts for note in part.notes if not note.drum]
    for label, notes, colour, width in (
        ("source", [(n.pitch, n.start, key_up_time(n)) for n in source], "silver", 4),
        ("melody", [(n.pitch, n.start, key_up_time(n)) for n in melody], "gold", 8),
        ("lead", [(n.pitch, n.start, n.end - 0.03) for n in lead_notes(song)], "red", 2),
        ("bass", [(n.pitch, n.start, n.end) for n in played(song, 1) if n.pitch], "blue", 2),
    ):
        axes.hlines(*np.reshape(notes, (-1, 3)).T, color=colour, lw=width, label=label)
    axes.set(xlim=seconds, xlabel=f"{picture.stem}: seconds")
    figure.legend(loc="outside upper center", ncols=4)
    picture.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(picture, dpi=80)


def measure(path, rolls):
    """For each form: F1, F1 with the rests, the skyline's, and the melody's share in the bass."""
    data = path.read_bytes()
    melody = melody_notes(midi.read(data, ReadOptions()))
    for form in FORMS if melody else ():
        score = midi.read(unnamed(data, form), ReadOptions())
        song, report, _ = arrange_score(score)
        tolerance = max(TOLERANCE, report.seconds / report.rows)
        sung = {(round(note.start, 2), note.pitch) for note in melody}
        lead, bass = (
            {(round(k.source_time, 2), k.pitch) for k in report.kept if k.track == track}
            for track in (0, 1)
        )
        yield (
            form,
            (
                *f1_scores(melody, lead_notes(song), tolerance),
                f1_scores(melody, skyline(score), tolerance)[0],
                len(sung & bass - lead) / len(sung),
            ),
        )
        if rolls:
            draw_roll(score, melody, song, rolls / f"{path.stem} {form}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--all", action="store_true", help="for folders that training never saw")
    parser.add_argument("--rolls", type=Path, help="write piano rolls to this folder")
    arguments = parser.parse_args()
    print(f"{'':28} files     F1  with rests  skyline  in the bass  worst F1")
    for folder in arguments.folders:
        results = {}
        for path in sorted(folder.rglob("*.mid")):
            if arguments.all or is_validation(path):
                for form, figures in measure(path, arguments.rolls):
                    results.setdefault(form, {})[path.stem] = figures
        for form, files in results.items():
            f1, with_rests, top, in_bass = map(mean, zip(*files.values(), strict=True))
            worst = min(files, key=files.get)
            print(
                f"{folder.name[:13]:13}  {form:13} {len(files):5} {f1:6.3f} {with_rests:11.3f}"
                f" {top:8.3f} {in_bass:12.1%}  {files[worst][0]:.2f} {worst}",
                flush=True,
            )


if __name__ == "__main__":
    main()
