"""A small set of instruments for the notes that were kept."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np

from tracker.importers.arrange.contour_instruments import with_contour_instruments
from tracker.importers.arrange.lines import Side
from tracker.importers.arrange.notation import lifetime
from tracker.importers.arrange.placing import Placed, Track
from tracker.song.model import ArpeggioStep, Instrument, Sequence
from tracker.song.presets import PRESETS

MAX_PITCHED = 16
_RARE = 0.01  # the share of the time below which a sound must be quite distinct to stay
_MOST_CANDIDATES = 60
_COMPARED_FRAMES = 24
_LATE_FRAMES = 64  # by which any vibrato has begun
_LAST_FRAME = 120  # of an envelope, that is compared
_MOST_CHORDS = 5
_CHORDAL = 0.6  # the share of a part's onsets that are full chords, if it plays arpeggios
_SHORTEST_CHORD = 0.15  # seconds; a shorter arpeggio is not heard as one
_CHORD_NAMES: dict[tuple[int, ...], str] = {
    (0, 4, 7): "Major",
    (0, 3, 7): "Minor",
    (0, 3, 6): "Diminished",
    (0, 5, 7): "Sus",
}
_SHORT_NOTE = 0.2  # seconds; in shorter notes a slow attack never gets loud
_SLOW_ATTACKS = {"Strings": "Organ", "Flute": "Singing lead"}
_BASS_PRESETS = {"Pluck": "Short bass", "Short bass": "Short bass", "Slap bass": "Slap bass"}

# The distance between two sounds, where 1 is a plainly other sound.
_MUCH_ALIKE = 0.4
_VOLUME_STEPS = 6  # of mean difference between the envelopes, for a distance of 1
_LATE_VOLUME_STEPS = 24  # likewise, after the frames that most notes reach
_WRONG_NOTE, _MISSING_NOTE = 4.0, 0.6  # in a chord
_OTHER_ARPEGGIO, _OTHER_NAME, _DRUM_FOR_NOTE = 0.3, 0.05, 20.0
_PITCH_STEPS, _PULSE_STEPS = 6, 40  # likewise, in sixteenths of a semitone and in per cent
_CUT_SHORT, _ENDLESS = 2.0, 300  # for a sound that is over at once; frames
_SQUARE = 50
_SAME = 0.15


def choose_instruments(tracks: Iterable[tuple[Side, Track]], presets: bool) -> list[Track]:
    """Each note with its final sound. `presets` is whether the reader had only those to offer."""
    suited = [
        (_with_bass_presets(track) if presets else track)
        if side is Side.BOTTOM
        else _with_arpeggios(_with_quick_attacks(track) if presets else track, side is Side.TOP)
        for side, track in tracks
    ]
    suited = [with_contour_instruments(track, not presets) for track in suited]
    notes = iter(_with_common_sounds(tuple(chain(*suited))))
    return [tuple(islice(notes, len(track))) for track in suited]


def with_sounds_among(notes: Track, known: Collection[Instrument]) -> Track:
    """Each note with the nearest of the `known` instruments, if one is much like its own."""
    stand_ins = {}
    for sound in {note.sound for note in notes}:
        nearest = min(known, key=partial(_distance_apart_from_pulse, sound), default=sound)
        # Drums differ in their pitches, which the distance hardly sees.
        alike = nearest.arpeggio == sound.arpeggio or not sound.is_drum
        near = _distance_apart_from_pulse(sound, nearest) < _MUCH_ALIKE
        stand_ins[sound] = nearest if alike and near else sound
    return tuple(note._replace(sound=stand_ins[note.sound]) for note in notes)


def fewer_sounds(
    uses: Counter[Instrument], fixed: Collection[Instrument], most: int
) -> dict[Instrument, Instrument]:
    """Stand-ins for the sounds that are least missed, so that with `fixed` there are `most`."""
    sounds = [*fixed, *(sound for sound in uses if sound not in fixed)]
    if len(sounds) <= most:
        return {}
    distances = np.array([[_distance(one, other) for other in sounds] for one in sounds])
    np.fill_diagonal(distances, np.inf)
    weights = np.array([np.inf if sound in fixed else uses[sound] for sound in sounds], float)
    gone = []
    for _ in range(len(sounds) - most):
        gone.append(int(np.argmin(weights * (distances.min(axis=1) + _OTHER_NAME))))
        weights[gone[-1]] = distances[:, gone[-1]] = np.inf
    return {sounds[each]: sounds[distances[each].argmin()] for each in gone}


def instruments_of(notes: Track) -> tuple[Instrument, ...]:
    used = dict.fromkeys(note.sound for note in notes) or [PRESETS["Lead"]]
    return tuple(sorted(used, key=lambda sound: sound.is_drum))


def with_unique_names(instruments: tuple[Instrument, ...]) -> tuple[Instrument, ...]:
    seen: Counter[str] = Counter()
    named = []
    for sound in instruments:
        seen[sound.name] += 1
        count = seen[sound.name]
        named.append(sound if count == 1 else replace(sound, name=f"{sound.name} {count}"))
    return tuple(named)


def _with_bass_presets(bass: Track) -> Track:
    return tuple(
        note._replace(sound=PRESETS[_BASS_PRESETS.get(note.sound.name, "Bass")])
        if _is_preset(note.sound) and not note.sound.is_drum
        else note
        for note in bass
    )


def _with_quick_attacks(lead: Track) -> Track:
    lengths: defaultdict[Instrument, list[float]] = defaultdict(list)
    for note in lead:
        if note.sound.name in _SLOW_ATTACKS and _is_preset(note.sound):
            lengths[note.sound].append(note.original.end - note.original.start)
    quicker = {
        sound: PRESETS[_SLOW_ATTACKS[sound.name]]
        for sound, played in lengths.items()
        if sorted(played)[len(played) // 2] < _SHORT_NOTE
    }
    return tuple(note._replace(sound=quicker.get(note.sound, note.sound)) for note in lead)


def _with_arpeggios(track: Track, is_lead: bool) -> Track:
    """Chords as arpeggios. A part in the lead must be mostly full chords for that."""
    chords: list[tuple[Placed, tuple[int, ...]]] = []
    for _, run in groupby(track, key=lambda note: note.part):
        shapes = [(note, _shape(note, is_lead)) for note in run if not note.sound.is_drum]
        full = [(note, shape) for note, shape in shapes if len(shape) > 1 + is_lead]
        if len(full) >= _CHORDAL * len(shapes) * is_lead:
            chords += [
                (note, shape)
                for note, shape in full
                if note.original.end - note.original.start >= _SHORTEST_CHORD
            ]
    sounds = {
        shape: Instrument(_chord_name(shape), PRESETS["Major"].volume, Sequence(shape, 0))
        for shape, _ in Counter(shape for _, shape in chords).most_common(_MOST_CHORDS)
    }
    by_row = {note.row: sounds[shape] for note, shape in chords if shape in sounds}
    return tuple(note._replace(sound=by_row.get(note.row, note.sound)) for note in track)


def _with_common_sounds(notes: Track) -> Track:
    """Give the notes of rare sounds a common one that is like it."""
    uses: Counter[Instrument] = Counter()
    for note in notes:
        if not note.original.drum:
            uses[note.sound] += note.length
    stand_ins = _merge(uses)
    kits: defaultdict[str, Counter[Instrument]] = defaultdict(Counter)
    for note in notes:
        if drum := note.original.drum:
            kits[drum][note.sound if note.sound.is_drum else PRESETS[drum]] += 1
    kit = {drum: sounds.most_common(1)[0][0] for drum, sounds in kits.items()}
    return tuple(
        note._replace(
            sound=kit[note.original.drum] if note.original.drum else stand_ins[note.sound]
        )
        for note in notes
    )


def _merge(uses: Counter[Instrument]) -> dict[Instrument, Instrument]:
    """Merge the two sounds that differ least, while there are too many or they hardly differ."""
    sounds = [sound for sound, _ in uses.most_common(_MOST_CANDIDATES)]
    weights = np.array([uses[sound] for sound in sounds], float)
    distances = np.array([[_distance(sound, other) for other in sounds] for sound in sounds])
    kept = list(range(len(sounds)))
    while len(kept) > 1:
        among = distances[np.ix_(kept, kept)] + np.diag([np.inf] * len(kept))
        costs = weights[kept, None] * among
        slight = (costs < _RARE * uses.total()) | (among < _SAME)
        if len(kept) <= MAX_PITCHED and not slight.any():
            break
        best = int(np.where(slight | ~slight.any(), costs, np.inf).argmin())
        dropped, replacement = (kept[index] for index in divmod(best, len(kept)))
        kept.remove(dropped)
        weights[replacement] += weights[dropped]
    left = [sounds[index] for index in kept]
    return {
        sound: sound if sound in left else min(left, key=lambda other: _distance(sound, other))
        for sound in uses
    }


class _Profile(NamedTuple):
    """What an instrument is compared by."""

    levels: list[int]
    late_levels: list[int]
    widths: list[int]
    bend: float  # how far its pitch sequence goes, on average, early and late
    vibrato: float
    chord: set[int]
    lifetime: int


@lru_cache(maxsize=256)
def _profile(sound: Instrument) -> _Profile:
    pitch = np.abs(_played(sound.pitch, _LATE_FRAMES + _COMPARED_FRAMES, 0))
    return _Profile(
        _played(sound.volume, _COMPARED_FRAMES, 0),
        _played(sound.volume, _LAST_FRAME, 0)[_COMPARED_FRAMES::8],
        _played(sound.pulse, _COMPARED_FRAMES, _SQUARE),
        float(pitch[:_COMPARED_FRAMES].mean()),
        float(pitch[_LATE_FRAMES:].max()),
        _chord_tones(sound),
        lifetime(sound) or _ENDLESS,
    )


def _distance(sound: Instrument, stand_in: Instrument) -> float:
    """How wrong it would be to play `stand_in` for `sound`."""
    wanted, played = _profile(sound), _profile(stand_in)
    bends = abs(wanted.bend - played.bend) + abs(wanted.vibrato - played.vibrato)
    return (
        _mean_difference(wanted.levels, played.levels) / _VOLUME_STEPS
        + _mean_difference(wanted.late_levels, played.late_levels) / _LATE_VOLUME_STEPS
        + _mean_difference(wanted.widths, played.widths) / _PULSE_STEPS
        + min(bends / _PITCH_STEPS, 1)
        + _CUT_SHORT * max(1 - played.lifetime / wanted.lifetime, 0)
        + _WRONG_NOTE * len(played.chord - wanted.chord)
        + _MISSING_NOTE * len(wanted.chord - played.chord)
        + _OTHER_ARPEGGIO * (sound.arpeggio != stand_in.arpeggio)
        + _OTHER_NAME * (sound.name.split()[:1] != stand_in.name.split()[:1])
        + _DRUM_FOR_NOTE * (sound.is_drum != stand_in.is_drum)
    )


def _distance_apart_from_pulse(sound: Instrument, stand_in: Instrument) -> float:
    """In a finished song a low bass may have been given another pulse width."""
    return _distance(replace(sound, pulse=stand_in.pulse), stand_in)


def _mean_difference(one: list[int], other: list[int]) -> float:
    return sum(abs(a - b) for a, b in zip(one, other, strict=True)) / len(one)


def _played(sequence: Sequence[int], frames: int, default: int) -> list[int]:
    steps = sequence.steps or (default,)
    return [*steps, *steps[sequence.restart :] * frames][:frames]


def _chord_tones(sound: Instrument) -> set[int]:
    held: tuple[ArpeggioStep, ...] = sound.arpeggio.steps[sound.arpeggio.restart :]
    return {step % 12 for step in held if isinstance(step, int)} - {0}


def _shape(note: Placed, is_lead: bool) -> tuple[int, ...]:
    """The note and two more pitch classes, in close position. A tune stays on top."""
    pitch = note.original.pitch
    way = -1 if is_lead or all(other.pitch < pitch for other in note.chord) else 1
    steps = dict.fromkeys(way * (other.pitch - pitch) % 12 for other in note.chord)
    return (0, *(way * step for step in sorted([step for step in steps if step][:2])))


def _chord_name(shape: tuple[int, ...]) -> str:
    kinds = (tuple(sorted((step - root) % 12 for step in shape)) for root in shape)
    name = next(filter(None, map(_CHORD_NAMES.get, kinds)), "Chord")
    return " ".join((name, *map(str, shape[1:])))


def _is_preset(sound: Instrument) -> bool:
    return PRESETS.get(sound.name) == sound
