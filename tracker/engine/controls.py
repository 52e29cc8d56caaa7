"""What a game can do to the music besides starting it. An export has only those asked for."""

from dataclasses import dataclass
from enum import StrEnum

from tracker.song.limits import MAX_VOLUME

WRITTEN_TEMPO = 16  # a tempo counts sixteenths of the written one
MAX_TEMPO = 255


class Control(StrEnum):
    PAUSE = "pause"
    VOLUME = "volume"
    JINGLE = "jingle"
    TEMPO = "tempo"
    EFFECTS = "effects"
    CHANGE = "change"
    BEAT = "beat"
    EFFECT_VOLUME = "effect-volume"

    @property
    def labels(self) -> tuple[str, ...]:
        """The driver's entries and variables that it brings."""
        return _LABELS[self]


ALL_CONTROLS = frozenset(Control)
_LABELS = {
    Control.PAUSE: ("TvcPause",),
    Control.VOLUME: ("TvcSetVolume", "TvcFade", "TvcFading"),
    Control.JINGLE: ("TvcJingle", "TvcJinglePlaying"),
    Control.TEMPO: ("TvcSetTempo",),
    Control.EFFECTS: ("TvcStopEffect", "TvcBendEffect", "TvcEffectPlaying"),
    Control.CHANGE: ("TvcChangeTune",),
    Control.BEAT: ("TvcBeat",),
    Control.EFFECT_VOLUME: ("TvcSetEffectVolume",),
}


@dataclass
class Fader:
    """A master volume: the music's, or the effects'."""

    volume: int = MAX_VOLUME
    target: int = MAX_VOLUME
    period: int = 0  # frames a step
    frames: int = 0  # since the last step

    @property
    def fading(self) -> bool:
        return self.volume != self.target

    def tick(self) -> None:
        self.frames += 1
        if not self.fading:
            self.frames = 0
        elif self.frames >= self.period:
            self.volume += 1 if self.target > self.volume else -1
            self.frames = 0

    def scaled(self, volume: int) -> int:
        """It rounds up, so that no note drops out before the master volume is 0."""
        return (volume * self.volume + MAX_VOLUME) >> 4
