"""The mixing modes: the ways in which the tracks and an effect share one loudspeaker.

To add one, name it in `Mix`, write its module here and its Z80 file in player/, and list it below.
"""

from tracker.engine.mixing.dac import Dac
from tracker.engine.mixing.duo import Duo
from tracker.engine.mixing.mode import MixingMode
from tracker.engine.mixing.stage import Stage
from tracker.engine.mixing.turns import Smart, Strict
from tracker.song.model import Mix, Song

MODES: dict[Mix, MixingMode] = {mode.mix: mode for mode in (Strict(), Smart(), Duo(), Dac())}
STAGES = tuple(mode.stage for mode in MODES.values() if mode.stage)


def stages_of(song: Song) -> list[Stage]:
    """The output stages that the song's tunes add to the plain driver."""
    used = [MODES[tune.mix].stage for tune in song.tunes]
    return [stage for stage in STAGES if stage in used]


def has_strict_tune(song: Song) -> bool:
    return any(MODES[tune.mix].strict for tune in song.tunes)
