"""Random songs from a seed. They repeat themselves, as music does, so the packer has work."""

import random
from dataclasses import replace

from hypothesis import strategies

from tracker.song import limits
from tracker.song.model import (
    EMPTY_ROW,
    NOTE_OFF,
    TRACK_NAMES,
    Command,
    CommandKind,
    Effect,
    FixedNote,
    Instrument,
    Metre,
    Mix,
    Order,
    Pattern,
    Row,
    Sequence,
    Song,
    Track,
    Tune,
)
from tracker.song.sequences import HIGHEST_NOISE_NOTE
from tracker.song.validation import validate

_NAMES = "effects arpeggios vibrato slides volumes tempo commands swing releases delays dac"
FEATURES = _NAMES.split()
ONE_VOICE_FEATURES = [name for name in FEATURES if name != "dac"]
seeds = strategies.integers(0, 2**32)


def random_song(seed, features=None):
    """A song that uses no driver feature but those named; by default a random choice of them.

    "loops" gives looping effects, and "duo" makes the first tune one.
    """
    rng = random.Random(seed)
    if features is None:
        features = [name for name in FEATURES if rng.random() < 0.75]
    return _Composer(rng, set(features)).song()


def with_further_tracks(song, seed):
    """Most tunes get some of voice3, voice4 and drums, and most instruments a pulse width.

    Half of the tunes also get long rests in lead and bass, and tracks that loop together.
    """
    composer = _Composer(random.Random(f"further {seed}"), set())
    rng = composer.rng
    rest = Pattern("rest", (Row(NOTE_OFF), *[EMPTY_ROW] * rng.choice([7, 15, 40])))
    song = replace(song, patterns=(*song.patterns, rest))

    def filled(tune):
        names = [name for name in TRACK_NAMES[2:] if rng.random() < 0.7]
        tune = replace(tune, **{name: composer.track(song.patterns) for name in names})
        if rng.random() < 0.5:
            return tune
        lap, loop = [Order(it.name) for it in rng.choices(song.patterns, k=3)], rng.randrange(2)
        lap += [Order("rest")] * 2
        for name in ("lead", "bass", *names):
            orders = (*rng.sample(lap, loop), *rng.sample(lap, len(lap)))
            tune = replace(tune, **{name: Track(orders, rng.choice([loop] * 5 + [None]))})
        return tune

    def pulsed(instrument):
        widths = composer.sequence(lambda: composer.edge(limits.MIN_PULSE, limits.MAX_PULSE), 3)
        return replace(instrument, pulse=widths) if rng.random() < 0.7 else instrument

    tunes, instruments = tuple(map(filled, song.tunes)), tuple(map(pulsed, song.instruments))
    return validate(replace(song, tunes=tunes, instruments=instruments))


class _Composer:
    def __init__(self, rng, features):
        self.rng, self.features = rng, features
        self.instrument_count = rng.choice([1, 2, 4, 6, 6, limits.MAX_INSTRUMENTS])
        self.wide = rng.random() < 0.5

    def song(self):
        rng = self.rng
        patterns = [Pattern(f"p{n}", self.rows()) for n in range(rng.randint(1, 5))]
        tunes = [self.tune(n, patterns) for n in range(rng.randint(1, 3))]
        effects = [self.effect(n) for n in range(rng.randint(1, 4) * ("effects" in self.features))]
        instruments = [self.instrument(n) for n in range(self.instrument_count)]
        parts = map(tuple, (instruments, patterns, tunes, effects))
        return validate(Song("Random", "", *parts))

    def effect(self, number):
        rng, rows = self.rng, self.rows(12)
        loop = rng.randrange(len(rows)) if "loops" in self.features and rng.random() < 0.4 else None
        speed, priority = rng.choice([1, 2, 1.5, 3.25]), rng.choice([0, 1, 15])
        return Effect(f"e{number}", rows, speed, priority, loop=loop)

    def edge(self, lowest, highest):
        return self.rng.choice([lowest, highest, *(self.rng.randint(lowest, highest),) * 4])

    def note(self):
        return (
            self.edge(limits.LOWEST_NOTE, limits.HIGHEST_NOTE) if self.wide else self.edge(55, 70)
        )

    def speed(self):
        whole = self.rng.choice([1, 1, 2, 2, 3, 4, 6, 6])
        return round(whole + self.rng.random(), 4) if "tempo" in self.features else whole

    def sequence(self, step, longest_run=1):
        rng = self.rng
        steps = []
        for _ in range(rng.choice([1, 2, 3, 5, 8] * 6 + [limits.MAX_SEQUENCE_STEPS])):
            steps += [step()] * rng.choice([1, 1, rng.randint(1, longest_run)])
        steps = steps[: limits.MAX_SEQUENCE_STEPS]
        return Sequence(tuple(steps), rng.choice([None, 0, rng.randrange(len(steps))]))

    def arpeggio_step(self, drum):
        kind = self.rng.randrange(2 if drum else 8)
        if kind == 0:
            return FixedNote(self.note())
        if kind == 1:
            return FixedNote(self.edge(limits.LOWEST_NOTE, HIGHEST_NOISE_NOTE), noise=True)
        reach = limits.MAX_ARPEGGIO if self.wide else 12
        return self.edge(-reach, reach)

    def instrument(self, number):
        rng, arpeggio, pitch = self.rng, Sequence(), Sequence()
        if "arpeggios" in self.features and (number == 0 or rng.random() < 0.6):
            drum = number > 0 and rng.random() < 0.4
            arpeggio = self.sequence(lambda: self.arpeggio_step(drum))
        if "vibrato" in self.features and (number == 0 or rng.random() < 0.6):
            depth = rng.choice([4, limits.MAX_FINE_PITCH])
            pitch = self.sequence(lambda: self.edge(-depth, depth), 3)
        volume, release = (self.sequence(lambda: self.edge(0, 15), 20) for _ in range(2))
        if "releases" not in self.features or (number and rng.random() < 0.4):
            release = Sequence()
        return Instrument(f"i{number}", volume, arpeggio, pitch, release=release)

    def command(self):
        kinds = [CommandKind.UP, CommandKind.DOWN, CommandKind.GLIDE] * ("slides" in self.features)
        kinds += [CommandKind.SPEED, CommandKind.CUE] * ("commands" in self.features)
        kinds += [CommandKind.VOLUME_SLIDE] * ("volumes" in self.features)
        kinds += [CommandKind.ARPEGGIO] * ("arpeggios" in self.features)
        kinds += [CommandKind.VIBRATO] * ("vibrato" in self.features)
        if "delays" in self.features:
            kinds += [CommandKind.DELAY, CommandKind.CUT, CommandKind.RETRIGGER]
        if not kinds or self.rng.random() < 0.75:
            return None
        kind = self.rng.choice(kinds)
        if kind is CommandKind.SPEED:
            return Command(kind, self.speed())
        # A glide at rate 0 is a legato note, which is another feature.
        lowest = kind is CommandKind.GLIDE and "commands" not in self.features
        return Command(kind, self.edge(int(lowest), self.rng.choice([8, 255])))

    def row(self):
        rng = self.rng
        legato = "commands" in self.features and rng.random() < 0.15
        return Row(
            rng.choice([None, NOTE_OFF, *(self.note(),) * 6]),
            None if legato or rng.random() < 0.5 else rng.randrange(self.instrument_count),
            self.edge(0, 15) if "volumes" in self.features and rng.random() < 0.3 else None,
            self.command(),
            legato,
        )

    def rows(self, longest=70):
        rng = self.rng
        density = rng.choice([0.03, 0.5, 0.5, 1])
        length = rng.choice([1, 2, 3, 8, 12, rng.randint(1, longest)])
        return tuple(self.row() if rng.random() < density else EMPTY_ROW for _ in range(length))

    def track(self, patterns):
        rng = self.rng
        orders = []
        for _ in range(rng.choice([0, 1, 3, 6, 10, 10])):
            if orders and rng.random() < 0.4:
                shift = rng.choice([0, 0, 1, -2])
                tail = orders[rng.randrange(len(orders)) :][:8]
                orders += [Order(name, max(-48, min(48, by + shift))) for name, by in tail]
            else:
                by = rng.choice([0, 0, 5, -7, self.edge(-48, 48) * self.wide])
                orders.append(Order(rng.choice(patterns).name, by))
        loop = rng.choice([None, 0, rng.randrange(len(orders))]) if orders else None
        return Track(tuple(orders), loop)

    def tune(self, number, patterns):
        mixes = [Mix.SMART] + [Mix.STRICT] * ("commands" in self.features)
        mix = Mix.DAC if "dac" in self.features and number == 0 else self.rng.choice(mixes)
        if "duo" in self.features and number == 0:
            mix = Mix.DUO
        tracks = self.track(patterns), self.track(patterns)
        tune = Tune(f"t{number}", *tracks, self.speed(), mix, self.edge(1, limits.MAX_SLOT))
        rng = self.rng
        if "swing" in self.features:
            swing = self.edge(limits.MIN_SWING, limits.MAX_SWING)
            # A swing of several rows can give a row a fraction, which is another feature.
            rows = [1] + [2, 3, limits.MAX_SWING_ROWS] * ("tempo" in self.features)
            tune = replace(tune, swing=swing, swing_rows=rng.choice(rows))
        return self.with_bars(tune) if rng.random() < 0.7 else tune

    def with_bars(self, tune):
        rng, lengths = self.rng, [1, 2, 3, 4, 4, 7, 12, limits.MAX_PATTERN_ROWS]
        changes = sorted(rng.sample(range(5, 60), rng.choice([0, 0, 1, 4])))
        metre = tuple(Metre(row, rng.choice(lengths)) for row in changes)
        beat, bar = rng.choice(lengths), rng.choice(lengths)
        return replace(tune, beat=beat, bar=bar, pickup=rng.randrange(6), metre=metre)
