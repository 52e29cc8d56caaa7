"""General MIDI's programs and percussion keys, as the nearest presets."""

from bisect import bisect_right

from tracker.importers.score import Drum

DRUM_CHANNEL = 10
GUITARS, BASSES = range(24, 32), range(32, 40)
TUNED_PERCUSSION = frozenset((*range(8, 16), 47, 108, 112, 113, 114))
SOUND_EFFECTS = range(120, 128)  # fret noise, breath, seashore, birds, telephone and so on
KIT_PROGRAMS = frozenset((0, 1, 8, 16, 24, 25, 32, 40, 48))  # as GS and XG number their drum kits
KIT_KEYS = range(27, 88)
# Violins and violas, trumpets, and the saxophones, reeds and pipes that are not basses.
TREBLE_PROGRAMS = frozenset((22, 40, 41, 56, 59, 64, 65, 66, 68, 69, *range(71, 80), 110))

# The first program of each run, what the run is called, and its preset or drum.
_PROGRAMS: tuple[tuple[int, str, str], ...] = (
    (0, "piano", "Piano"),
    (4, "electric piano", "Piano"),
    (6, "harpsichord", "Pluck"),
    (8, "bells", "Bell"),
    (12, "marimba", "Pluck"),
    (14, "bells", "Bell"),
    (16, "organ", "Organ"),
    (21, "accordion", "Organ"),
    (22, "harmonica", "Singing lead"),
    (23, "accordion", "Organ"),
    (24, "guitar", "Piano"),
    (28, "muted guitar", "Pluck"),
    (29, "distorted guitar", "Lead"),
    (32, "bass", "Bass"),
    (36, "slap bass", "Slap bass"),
    (38, "synth bass", "Bass"),
    (40, "violin", "Singing lead"),
    (41, "viola", "Singing lead"),
    (42, "cello", "Strings"),
    (43, "double bass", "Bass"),
    (44, "strings", "Strings"),
    (45, "pizzicato", "Pluck"),
    (46, "harp", "Piano"),
    (47, "timpani", "Short bass"),
    (48, "strings", "Strings"),
    (52, "choir", "Strings"),
    (55, "orchestra hit", "Pluck"),
    (56, "trumpet", "Brass"),
    (57, "trombone", "Brass"),
    (58, "tuba", "Bass"),
    (59, "trumpet", "Brass"),
    (60, "horn", "Brass"),
    (61, "brass", "Brass"),
    (64, "saxophone", "Singing lead"),
    (68, "oboe", "Singing lead"),
    (70, "bassoon", "Organ"),
    (71, "clarinet", "Flute"),
    (72, "flute", "Flute"),
    (80, "synth lead", "Lead"),
    (88, "pad", "Strings"),
    (96, "synth effect", "Bell"),
    (104, "plucked strings", "Pluck"),
    (109, "bagpipe", "Organ"),
    (110, "fiddle", "Singing lead"),
    (112, "tuned percussion", "Bell"),
    (115, "woodblock", Drum.HI_HAT),
    (116, "toms", Drum.TOM),
    (119, "cymbal", Drum.CRASH),
    (120, "sound effect", "Pluck"),
)
_FIRST_PROGRAMS = [first for first, _, _ in _PROGRAMS]

_DRUM_KEYS = {
    Drum.KICK: (35, 36),
    Drum.SNARE: (25, 27, 28, 37, 38, 39, 40),
    Drum.TOM: (41, 43, 45, 47, 48, 50, 60, 61, 62, 63, 64, 65, 66, 86, 87),
    Drum.CRASH: (49, 52, 55, 57),
}
_DRUM_OF_KEY = {key: drum for drum, keys in _DRUM_KEYS.items() for key in keys}


def program_name(program: int) -> str:
    return _PROGRAMS[bisect_right(_FIRST_PROGRAMS, program) - 1][1]


def program_preset(program: int) -> str:
    """A preset's name, which is a Drum for the programs that have no pitch."""
    return _PROGRAMS[bisect_right(_FIRST_PROGRAMS, program) - 1][2]


def key_drum(key: int) -> Drum:
    return _DRUM_OF_KEY.get(key, Drum.HI_HAT)
