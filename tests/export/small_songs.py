"""Short songs whose tunes and effects can be told apart in a port log."""

from dataclasses import replace

from tracker.song.model import (
    NOTE_OFF,
    Command,
    CommandKind,
    Effect,
    Mix,
    Order,
    Pattern,
    Row,
    Song,
    Track,
    Tune,
)
from tracker.song.presets import instrument

HOSTILE_TEXT = 'Tűz "x\'; [b]\\\r\n\tHALT\u2028 INCLUDE "x"\x1a\x00 曲\\'


def with_parts(tunes=1, effects=0):
    """Each is a semitone above the last. Tune 2 ends, and only effects have volume 7."""
    lead = (Row(60, 0), Row(64), Row(67, command=Command(CommandKind.CUE, 200)), Row(NOTE_OFF))
    loops = [None if number == 2 else 0 for number in range(tunes)]
    return Song(
        title="Small",
        instruments=(instrument("Lead", "15 14 13 12 11"), instrument("Flat", "7")),
        patterns=(Pattern("lead", lead), Pattern("bass", (Row(36, 0), Row(), Row(43), Row()))),
        tunes=tuple(
            Tune(f"Tune {n}", Track((Order("lead", n),), loop), Track((Order("bass", n),), loop), 5)
            for n, loop in enumerate(loops)
        ),
        effects=tuple(
            Effect(f"Effect {number}", (Row(40 + number, 1), Row(NOTE_OFF)))
            for number in range(effects)
        ),
    )


def with_dac_title(song):
    return replace(song, tunes=(replace(song.tunes[0], mix=Mix.DAC), *song.tunes[1:]))
