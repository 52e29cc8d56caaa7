"""The notes that a song can reach, so that the pitch table can leave out the others."""

from collections.abc import Iterable, Iterator
from math import ceil, floor

from tracker.engine.flatten import FlatTrack
from tracker.song.limits import FINE_STEPS, HIGHEST_NOTE, LOWEST_NOTE, NOISE_SPREAD
from tracker.song.model import FixedNote, Instrument, Song


def note_range(
    song: Song, tracks: Iterable[FlatTrack], effects: Iterable[FlatTrack], bent: bool
) -> range:
    """It may go past the machine's range; then the driver has to limit its notes.

    `bent` is whether a game can bend the effects, which moves their drums too.
    """
    notes = [note for track in tracks for note in _track_notes(song, track)]
    for effect in effects:
        notes += _track_notes(song, effect)
        if bent or any(step.note is not None for step in effect.steps):
            notes += LOWEST_NOTE, HIGHEST_NOTE  # the caller can transpose it anywhere
    return range(min(notes, default=LOWEST_NOTE), max(notes, default=LOWEST_NOTE) + 1)


def _track_notes(song: Song, track: FlatTrack) -> Iterator[int]:
    steps = track.distinct_steps()
    played = {(step.instrument(song), step.note or 0) for step in steps if step.attack is not None}
    # Legato notes and slides carry on with whichever instrument is sounding.
    tied = [step.note for step in steps if step.attack is None and step.note is not None]
    tied += [step.slide.target for step in steps if step.slide and step.slide.rate]
    if tied:
        played |= {(sound, note) for sound, _ in played for note in (min(tied), max(tied))}
    for sound, note in played:
        yield from _instrument_notes(sound, note)


def _instrument_notes(instrument: Instrument, note: int) -> Iterator[int]:
    bends = instrument.pitch.steps or (0,)
    for step in set(instrument.arpeggio.steps or (0,)):
        if isinstance(step, FixedNote):
            yield from (step.note, step.note + (NOISE_SPREAD - 1) * step.noise)
        else:
            yield note + step + floor(min(bends) / FINE_STEPS)
            yield note + step + ceil(max(bends) / FINE_STEPS)
