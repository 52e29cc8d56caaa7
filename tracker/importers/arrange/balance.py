"""How loud the tracks are against each other, and a low bass on a small loudspeaker."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from tracker.importers.arrange.placing import Placed, Track
from tracker.song import model
from tracker.song.limits import MAX_VOLUME

_VOLUMES = ((0.85, 15), (0.6, 12), (0.4, 10), (0.0, 8))  # by a part's loudness against the lead's
_SOFTEST_BASS, _SOFTEST = 12, 6  # the bass shares the one voice with the lead, and must be heard
# About 100 Hz. Under it a small loudspeaker gives only the overtones, and a turn of two frames
# holds fewer than four cycles, which are too few to give a pitch.
_WEAK_BELOW = 44
_RICH_PULSE = model.Sequence((25,))  # a square lacks the octave above


def balanced(lead: Track, bass: Track, *further: Track) -> list[Track]:
    """The tracks, with each part as much softer than the lead as it is in the source."""
    full = _usual_loudness(lead or bass)
    softened = [_softened(track, full, _SOFTEST) for track in further]
    return _with_rich_bass([lead, _softened(bass, full, _SOFTEST_BASS), *softened], bass)


def bass_lifted_below(lead: Sequence[int]) -> float:
    """The note under which a square bass goes up an octave. It must stay under these pitches."""
    return min(_WEAK_BELOW, median(lead) - 12) if lead else _WEAK_BELOW


def _usual_loudness(notes: Sequence[Placed]) -> float:
    return sorted(note.original.loudness for note in notes)[len(notes) * 3 // 4] if notes else 0


def _softened(track: Track, full: float, softest: int) -> Track:
    parts: defaultdict[int, list[Placed]] = defaultdict(list)
    for note in track:
        parts[note.part].append(note)
    less = {}
    for part, notes in parts.items():
        loudness = _usual_loudness(notes)
        volume = next(volume for least, volume in _VOLUMES if loudness >= least * full)
        less[part] = MAX_VOLUME - max(volume, softest)
    return tuple(
        note._replace(volume=max(note.volume - less[note.part], min(note.volume, softest)))
        if less[note.part]
        else note
        for note in track
    )


def _with_rich_bass(tracks: list[Track], bass: Track) -> list[Track]:
    pitches: defaultdict[model.Instrument, list[int]] = defaultdict(list)
    for note in bass:
        pitches[note.sound].append(note.pitch)
    richer = {
        sound: replace(sound, pulse=_RICH_PULSE)
        for sound, played in pitches.items()
        if not (sound.pulse.steps or sound.is_drum) and median(played) < _WEAK_BELOW
    }
    if not richer:
        return tracks
    return [tuple(n._replace(sound=richer.get(n.sound, n.sound)) for n in it) for it in tracks]
