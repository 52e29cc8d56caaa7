"""Scores built directly, to test the pipeline apart from the readers."""

import random
from dataclasses import replace

from tests.importers.played import played
from tracker.importers.arrange.contour_instruments import with_contour_instruments
from tracker.importers.arrange.placing import Placed
from tracker.importers.formats.midi import midi_reader as midi
from tracker.importers.options import ImportOptions, ReadOptions
from tracker.importers.pipeline import arrange_score
from tracker.importers.score import REGISTER_LOG, SEQUENCED, Note, Part, Score
from tracker.song.presets import PRESETS

CALL = 0.02


def melody(count, seed=1, low=67):
    """Pitches that wander by step, as a tune does, and do not repeat as a whole."""
    choose, scale = random.Random(seed), [0, 2, 4, 5, 7, 9, 11, 12, 14]
    degree, pitches = 4, []
    for _ in range(count):
        degree = abs(degree + choose.choice((-2, -1, -1, 1, 1, 2)))
        degree = min(degree, 16 - degree)
        pitches.append(low + scale[degree])
    return pitches


def rhythm(count, seed=1):
    """The rows of `count` onsets."""
    choose, rows = random.Random(seed), [0]
    while len(rows) < count:
        rows.append(rows[-1] + choose.choice((1, 1, 2, 2, 2, 3, 4)))
    return rows


def line(starts, pitches=None, length=None, sound="Lead", **details):
    """Each note lasts `length`, or until the next."""
    starts = list(starts)
    ends = [start + length for start in starts] if length else [*starts[1:], starts[-1] + 0.12]
    sound = PRESETS.get(sound, sound) if isinstance(sound, str) else sound
    return [
        Note(start, end, pitch, sound, **details)
        for start, end, pitch in zip(starts, ends, pitches or melody(len(starts)), strict=True)
    ]


def score(*parts, beat=0.5, **details):
    """With `beat` None it is a dump, which has no clock."""
    duration = details.pop("duration", max(note.end for part in parts for note in part))
    return Score(
        "test",
        "Title",
        "",
        tuple(
            Part(number, "", tuple(sorted(notes, key=lambda note: note.start)))
            for number, notes in enumerate(parts, 1)
        ),
        duration,
        beats=tuple(n * beat for n in range(int(duration / beat) + 2)) if beat else (),
        tick=None if beat else CALL,
        **{"traits": SEQUENCED if beat else REGISTER_LOG} | details,
    )


def on_calls(times):
    return [int(time / CALL + 1e-6) * CALL for time in times]


def arranged(source, **options):
    """The song, the report, and the notes that the lead and the bass play."""
    if isinstance(source, bytes):
        source = midi.read(source, ReadOptions())
    song, report, _ = arrange_score(source, ImportOptions(**options))
    return song, report, played(song, 0), played(song, 1)


def with_sounds(notes):
    """A reader's notes, each with the instrument that is made of its contour."""
    track = tuple(Placed(row, 1, it, 1, (), it.pitch, it.sound) for row, it in enumerate(notes))
    return [replace(it.original, sound=it.sound) for it in with_contour_instruments(track, True)]


def pitches(notes):
    return [note.pitch for note in notes]


def rows(notes):
    return [note.row for note in notes]
