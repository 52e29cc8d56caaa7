"""What a song may hold."""

LOWEST_NOTE = 31  # G1, just above the divider's floor
HIGHEST_NOTE = 108  # C8
NOISE_SPREAD = 16  # a noise step picks one of this many semitones, from its note upwards

MAX_VOLUME = 15
MAX_ARPEGGIO = 48
MAX_FINE_PITCH = 127
MIN_PULSE, MAX_PULSE = 1, 99
FINE_STEPS = 16  # fine pitch and slides count in sixteenths of a semitone
MAX_SEQUENCE_STEPS = 255

MIN_SPEED = 1
MAX_SPEED = 99
SPEED_DECIMALS = 4
MIN_SWING = 25
MAX_SWING = 75
UNITS = (1, 2, 4, 8, 16, 32)  # the lower number of a time signature
MAX_SWING_ROWS = 64
MAX_SLOT = 8
MAX_TRANSPOSE = 48
MAX_PRIORITY = 15
MAX_BUDGET = 65_535

MAX_PATTERN_ROWS = 256
MAX_INSTRUMENTS = 64
MAX_SOUNDS = 96  # instruments, and the variants that arpeggio and vibrato commands make of them
MAX_TUNES = 30
MAX_EFFECTS = 64
MAX_PATTERNS = 8_192
MAX_ORDERS = 8_192
MAX_TRACK_ROWS = 100_000
MAX_SONG_ROWS = 400_000  # over all tracks of all tunes
MAX_SECONDS = 2 * 60 * 60  # one pass of every tune, added up
MAX_SECTIONS = 1_000  # in a tune
MAX_SECTION_NAME = 60
MAX_NAME_LENGTH = 200
MAX_FILE_BYTES = 8_000_000
