"""A small set of instruments for the notes that were kept."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby

from tracker.importers.arrange.placing import Placed
from tracker.song.model import ArpeggioStep, Instrument, Sequence
from tracker.song.presets import PRESETS

MAX_PITCHED = 12
_RARE = 0.01  # the share of notes below which a sound must be quite distinct to stay
_MOST_CANDIDATES = 60
_COMPARED_FRAMES = 24
_MOST_CHORDS = 5
_CHORDAL = 0.6  # the share of a part's strokes that are full chords, if it plays arpeggios
_SHORTEST_CHORD = 0.15  # seconds; a shorter arpeggio is not heard as one
_CHORD_NAMES: dict[tuple[int, ...], str] = {
    (0, 4, 7): "Major",
    (0, 3, 7): "Minor",
    (0, 3, 6): "Diminished",
    (0, 5, 7): "Sus",
}
_SLOW_ATTACKS = {"Strings": "Organ", "Flute": "Singing lead"}
_BASS_PRESETS = {"Pluck": "Short bass", "Short bass": "Short bass", "Slap bass": "Slap bass"}


def choose_instruments(lead: list[Placed], bass: list[Placed], presets: bool) -> None:
    """Gives each note its final sound. `presets` is whether the reader had only those to offer."""
    if presets:
        _suit_presets(lead, bass)
    _arpeggiate(lead)
    _settle([*lead, *bass])


def instruments_of(notes: list[Placed]) -> tuple[Instrument, ...]:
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


def _suit_presets(lead: list[Placed], bass: list[Placed]) -> None:
    """Where a reader chose a preset by the source's instrument, allow for how it is played."""
    for note in bass:
        if _is_preset(note.sound) and not note.sound.is_drum and not note.filler:
            note.sound = PRESETS[_BASS_PRESETS.get(note.sound.name, "Bass")]
    lengths: defaultdict[str, list[float]] = defaultdict(list)
    slow = [note for note in lead if note.sound.name in _SLOW_ATTACKS and _is_preset(note.sound)]
    for note in slow:
        lengths[note.sound.name].append(note.stroke.note.end - note.stroke.note.start)
    hurried = {name for name, all_ in lengths.items() if sorted(all_)[len(all_) // 2] < 0.2}
    for note in slow:
        if note.sound.name in hurried:
            note.sound = PRESETS[_SLOW_ATTACKS[note.sound.name]]


def _arpeggiate(lead: list[Placed]) -> None:
    """Play a part that is mostly chords as arpeggios down from its top note, which is the tune."""
    chords: list[tuple[Placed, tuple[int, ...]]] = []
    for _, run in groupby(lead, key=lambda note: note.stroke.part):
        shapes = [(note, _shape(note)) for note in run if not note.sound.is_drum]
        full = [(note, shape) for note, shape in shapes if len(shape) == 3]
        if len(full) >= _CHORDAL * len(shapes):
            chords += [
                (note, shape)
                for note, shape in full
                if note.stroke.note.end - note.stroke.note.start >= _SHORTEST_CHORD
            ]
    sounds = {
        shape: Instrument(_chord_name(shape), PRESETS["Major"].volume, Sequence(shape, 0))
        for shape, _ in Counter(shape for _, shape in chords).most_common(_MOST_CHORDS)
    }
    for note, shape in chords:
        note.sound = sounds.get(shape, note.sound)


def _settle(notes: list[Placed]) -> None:
    """Give the notes of rare sounds a common one that is like it."""
    uses = Counter(note.sound for note in notes if not note.stroke.note.drum)
    stand_ins = _merge(uses)
    kits: defaultdict[str, Counter[Instrument]] = defaultdict(Counter)
    for note in notes:
        if drum := note.stroke.note.drum:
            kits[drum][note.sound if note.sound.is_drum else PRESETS[drum]] += 1
    kit = {drum: sounds.most_common(1)[0][0] for drum, sounds in kits.items()}
    for note in notes:
        drum = note.stroke.note.drum
        note.sound = kit[drum] if drum else stand_ins[note.sound]


def _merge(uses: Counter[Instrument]) -> dict[Instrument, Instrument]:
    """Drop the sound that is least missed, while there are too many or the loss is slight."""
    sounds = [sound for sound, _ in uses.most_common(_MOST_CANDIDATES)]
    weights = [float(uses[sound]) for sound in sounds]
    distances = [[_distance(sound, other) for other in sounds] for sound in sounds]
    kept = list(range(len(sounds)))
    while len(kept) > 1:
        harm, dropped, heir = min(
            (weights[one] * distances[one][other], one, other)
            for one in kept
            for other in kept
            if one != other
        )
        slight = harm < _RARE * uses.total()
        if len(kept) <= MAX_PITCHED and not slight:
            break
        kept.remove(dropped)
        weights[heir] += weights[dropped]
    left = [sounds[index] for index in kept]
    return {
        sound: sound if sound in left else min(left, key=lambda other: _distance(sound, other))
        for sound in uses
    }


def _distance(sound: Instrument, stand_in: Instrument) -> float:
    """How wrong it would be to play `stand_in` for `sound`; about 1 for a plainly other sound."""
    levels = zip(_levels(sound), _levels(stand_in), strict=True)
    envelope = sum(abs(one - other) for one, other in levels) / _COMPARED_FRAMES / 6
    wanted, played = _chord_tones(sound), _chord_tones(stand_in)
    return (
        envelope
        + 4.0 * len(played - wanted)  # a wrong note is far worse than a missing one
        + 0.6 * len(wanted - played)
        + 0.3 * (sound.arpeggio != stand_in.arpeggio)
        + 0.2 * (bool(sound.pitch.steps) != bool(stand_in.pitch.steps))
        + 0.05 * (sound.name.split()[:1] != stand_in.name.split()[:1])
        + 20.0 * (sound.is_drum != stand_in.is_drum)
    )


def _levels(sound: Instrument) -> list[int]:
    steps = sound.volume.steps
    return [*steps, *steps[sound.volume.restart :] * _COMPARED_FRAMES][:_COMPARED_FRAMES]


def _chord_tones(sound: Instrument) -> set[int]:
    held: tuple[ArpeggioStep, ...] = sound.arpeggio.steps[sound.arpeggio.restart :]
    return {step % 12 for step in held if isinstance(step, int)} - {0}


def _shape(note: Placed) -> tuple[int, ...]:
    """The top note and the next two pitch classes below it, in close position."""
    drops = dict.fromkeys((note.stroke.note.pitch - n.pitch) % 12 for n in note.stroke.others)
    return (0, *(-drop for drop in sorted([drop for drop in drops if drop][:2])))


def _chord_name(shape: tuple[int, ...]) -> str:
    for root in shape:
        if name := _CHORD_NAMES.get(tuple(sorted((step - root) % 12 for step in shape))):
            return f"{name} {shape[1]} {shape[2]}"
    return f"Chord {shape[1]} {shape[2]}"


def _is_preset(sound: Instrument) -> bool:
    return PRESETS.get(sound.name) == sound
