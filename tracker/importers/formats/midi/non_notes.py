"""Keys that are not the pitches they seem: drums on any channel, keyswitches, clicks, silence."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from statistics import median, median_low

from tracker.importers.formats.midi import general_midi as gm
from tracker.importers.formats.midi.midi_channel import Key
from tracker.importers.score import Drum

# Why a note was left out, as the report says it.
KEYSWITCHES = "keyswitches, which choose a sound and play nothing"
SILENT = "at no volume"
CLICKS = "of a metronome"
SOUND_EFFECTS = "sound effects, such as fret noise or applause"

_DRUM_NAMES = {
    Drum.KICK: r"kicks?|bass ?drums?|bd|lábdob",
    Drum.SNARE: r"snares?|claps?|rim ?shots?|pergő(dob)?",
    Drum.HI_HAT: r"(hi|high)?[- ]?hats?|hh|ride|shakers?|tambourine|cowbell|lábcin",
    Drum.TOM: r"toms?|congas?|bongos?",
    Drum.CRASH: r"crash|cymbals?",
}
_KIT_NAMES = r"drums?(kit|set)?|perc(ussions?)?|kit|dob(ok)?|ütők?|schlagzeug|batter(ie|ia)|bater.a"
_TREBLE_NAMES = r"violins?|violas?|flute|piccolo|oboe|clarinet|trumpets?|hegedű|fuvola"
_PITCHED_NAMES = (
    rf"{_TREBLE_NAMES}|melod\w*|lead|vocals?|bass(?! ?drum)|piano|guitar|organ|strings|cello|pad"
    r"|horns?|trombone|sax\w*|choir|synth(?! ?drum)|steel|tuned|pitched|chromatic|mallets?|timpani"
)
_CLICK_NAMES = r"click( ?track)?|metronom\w*|count[- ]?(in|off)"
_SWITCH_NAMES = r"key ?switch\w*"

_KICKS, _SNARES, _HATS = (35, 36), (37, 38, 39, 40), (42, 44, 46, 51)
_CYMBALS = (49, 52, 53, 54, 55, 57, 59)
_METRONOME_KEYS = {33, 34}  # in the GS and XG kits
_FEWEST_HITS, _LONGEST_HIT = 16, 0.3  # to be taken for drums with no name; seconds
_MOST, _SOME = 0.85, 0.08  # shares of the keys

_PIANO_KEYS = range(21, 109)
_BELOW_HEARING = 12  # C0, 16 Hz
_LOW_SWITCHES, _HIGH_SWITCHES = 36, 84  # sample libraries put them below C2, or from C6 up
_OCTAVE, _FIFTH = 12, 7
_TAP, _SOFT_VELOCITY = 0.07, 10  # seconds; a keyswitch need be neither held nor hit hard
_AHEAD = 0.15  # seconds by which a keyswitch may come before its note
_TOGETHER = 0.01
_SILENT_VELOCITY = 1  # notation programs give it to cue notes and placeholders


def are_drums(keys: Sequence[Key], name: str) -> bool | None:
    """What the name and the keys say against the channel, or None if they say nothing."""
    counts = Counter(key.number for key in keys)

    def share(numbers: Sequence[int]) -> float:
        return sum(counts[number] for number in numbers) / len(keys)

    named_drums = any(_has_word(name, words) for words in (_KIT_NAMES, *_DRUM_NAMES.values()))
    named_pitched = _has_word(name, _PITCHED_NAMES)
    kit = share((*_KICKS, *_SNARES, *_HATS, *_CYMBALS))
    if keys[0].drums:
        # A DAW gives its tenth instrument channel 10 like any other.
        melodic = named_pitched and not named_drums and kit < 1 / 2 and len(counts) > 4
        return False if melodic and keys[0].channel == gm.DRUM_CHANNEL else None
    if named_pitched or keys[0].program in gm.TUNED_PERCUSSION:
        return None
    # A track may keep a name from an earlier use, so its keys or its program must agree.
    no_program = keys[0].program == 0 and (share(gm.KIT_KEYS) >= _MOST or len(counts) <= 2)
    if named_drums and (kit >= 1 / 2 or no_program):
        return True
    plays_a_beat = (
        len(keys) >= _FEWEST_HITS
        and keys[0].program in gm.KIT_PROGRAMS
        and kit >= _MOST
        and min(share(_KICKS), share(_SNARES)) >= _SOME
        and max(share(_KICKS), share(_SNARES)) <= share(_HATS)
        and median(_held(key) for key in keys) <= _LONGEST_HIT
    )
    return plays_a_beat or None


def named_drum(keys: Sequence[Key], name: str) -> Drum | None:
    """The drum of a sampler's track, which plays its one sound on whatever key."""
    drums = [drum for drum, words in _DRUM_NAMES.items() if _has_word(name, words)]
    one_sound = len({key.number for key in keys}) <= 2 and keys[0].channel != gm.DRUM_CHANNEL
    return drums[0] if len(drums) == 1 and one_sound else None


def is_silent(key: Key) -> bool:
    return not key.audible or key.velocity <= _SILENT_VELOCITY


def why_not_music(keys: Sequence[Key], name: str) -> str:
    """The reason to leave a whole part out, if there is one."""
    numbers = {key.number for key in keys}
    if all(map(is_silent, keys)):
        return SILENT
    if len(numbers) <= 2 and _has_word(name, _CLICK_NAMES):
        return CLICKS
    if keys[0].drums:
        return CLICKS if numbers <= _METRONOME_KEYS else ""
    if max(numbers) < _BELOW_HEARING or re.fullmatch(_SWITCH_NAMES, name.casefold()):
        return KEYSWITCHES
    return SOUND_EFFECTS if all(key.program in gm.SOUND_EFFECTS for key in keys) else ""


def keyswitches(keys: Sequence[Key], name: str) -> set[int]:
    """The key numbers, apart at either end of a part's range, that only choose its articulation."""
    numbers = sorted({key.number for key in keys})
    gaps = [(low, high) for low, high in pairwise(numbers) if high - low >= _FIFTH]
    found: set[int] = set()
    for low, high in gaps:
        below, above = {n for n in numbers if n <= low}, {n for n in numbers if n >= high}
        if low < _LOW_SWITCHES and _are_switches(keys, below, high - low, name):
            found |= below
        elif high >= _HIGH_SWITCHES and _are_switches(keys, above, high - low, name):
            found |= above
    return found if len(found) < len(numbers) else set()


def _are_switches(keys: Sequence[Key], numbers: set[int], gap: int, name: str) -> bool:
    """Whether the keys with these numbers, `gap` semitones from the others, are keyswitches."""
    suspects = [key for key in keys if key.number in numbers]
    starts = [key.start for key in keys if key.number not in numbers]

    def wait(key: Key) -> float:
        following = bisect_left(starts, key.start - _TOGETHER)
        return starts[following] - key.start if following < len(starts) else inf

    soft = all(key.velocity <= _SOFT_VELOCITY for key in suspects)
    tapped = max(map(_held, suspects)) <= _TAP < median(map(_held, keys)) / 2
    waits = list(map(wait, suspects))
    if not (soft or tapped or median_low(waits) <= _AHEAD):
        return False  # they take their turn in the line, however low or high
    if max(numbers) < _BELOW_HEARING:
        return True
    if gap < _OCTAVE or len(suspects) > len(starts):
        return False
    if not any(number in _PIANO_KEYS for number in numbers):
        return True
    if max(numbers) - min(numbers) >= _OCTAVE:
        return False
    program = suspects[0].program
    if max(numbers) < _LOW_SWITCHES:
        unplayable = program in gm.TREBLE_PROGRAMS or _has_word(name, _TREBLE_NAMES)
    else:
        unplayable = program in gm.BASSES or _has_word(name, "bass")
    ahead = sum(_TOGETHER < seconds <= _AHEAD for seconds in waits) >= _MOST * len(waits)
    # Articulations lie on neighbouring keys, where a bass line would use a scale.
    in_a_row = len(numbers) > 1 and max(numbers) - min(numbers) < len(numbers)
    far = gap >= 2 * _OCTAVE and len(suspects) <= len(starts) / 2
    return soft or (far and (unplayable or tapped or in_a_row)) or (ahead and tapped)


def _held(key: Key) -> float:
    return (key.release or key.end) - key.start


def _has_word(name: str, words: str) -> bool:
    """Whether the name has one of the words. Digits and underscores part words too."""
    return bool(re.search(rf"(?<![^\W\d_])({words})(?![^\W\d_])", name.casefold()))
