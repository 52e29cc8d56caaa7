"""Small songs for tests, with rows written as in a file and parted by commas."""

from tracker.engine.sequencer import Sequencer
from tracker.song.edits.parts import change_tune, with_patterns
from tracker.song.model import Effect, Instrument, Order, Pattern, Song, Track, Tune
from tracker.song.rows import parse_row
from tracker.song.validation import validate


def rows(text):
    return tuple(parse_row(row.strip()) for row in text.split(","))


def effect(text, **settings):
    return Effect("Effect", rows(text), **settings)


def song_of(lead="", bass="", instruments=None, effects=(), loop=0, **tune):
    patterns = [Pattern(name, rows(text)) for name, text in (("l", lead), ("b", bass)) if text]
    tracks = [
        Track((Order(name),), loop) if text else Track()
        for name, text in (("l", lead), ("b", bass))
    ]
    instruments = tuple(instruments or [Instrument("Flat")])
    tunes = (Tune("Tune", *tracks, **tune),)
    return validate(Song("Test", "", instruments, tuple(patterns), tunes, tuple(effects)))


def with_rows(song, loop=0, **tracks):
    """The first tune with these tracks too."""
    patterns = [Pattern(name, rows(text)) for name, text in tracks.items()]
    orders = {name: Track((Order(name),), loop) for name in tracks}
    return validate(change_tune(with_patterns(song, *patterns), 0, **orders))


def voices(source, frames):
    sequencer = source if isinstance(source, Sequencer) else Sequencer(source)
    return [sequencer.frame()[0] for _ in range(frames)]


def holders(source, frames):
    """Who has the voice on each frame: L, B, V, D, E, or a dot for silence."""
    return "".join("." if v.channel is None else v.channel.name[0] for v in voices(source, frames))


def notes(source, frames):
    return [voice.note_pitch / 16 for voice in voices(source, frames)]
