"""A song with something for every control to act on."""

from dataclasses import replace

from tests.export.small_songs import with_parts
from tracker.song.model import Effect, Row

_PARTS = with_parts(tunes=3, effects=2)  # tune 2 ends, so it can be a jingle
GAME_SONG = replace(
    _PARTS, effects=(*_PARTS.effects, Effect("Engine", (Row(45, 1), Row(46)), loop=0))
)


def frames(sequencer, count):
    return [(voice.pitch, voice.volume) for _ in range(count) for voice in sequencer.frame()]
