"""Which track has the machine's one voice on each frame."""

from enum import IntEnum


class ChannelId(IntEnum):
    """What can be heard: each track, numbered as in `Tune.tracks`, and a sound effect."""

    LEAD = 0
    BASS = 1
    VOICE3 = 2
    VOICE4 = 3
    DRUMS = 4
    EFFECT = 5


TRACKS = tuple(ChannelId)[: ChannelId.EFFECT]
MAIN_VOICES = (ChannelId.LEAD, ChannelId.BASS)  # they take turns
FURTHER_VOICES = (ChannelId.VOICE3, ChannelId.VOICE4)


class Mixer:
    """The turns of lead and bass, and the drum that cuts in on them."""

    def __init__(self, slot: int, strict: bool) -> None:
        self.slot = slot
        self.strict = strict
        self.cut_in = 0  # frames that the drum has left
        self._count = 0  # down: the bass's turn to 0, then the lead's to minus the slot

    @property
    def is_bass_turn(self) -> bool:
        return self._count >= 0

    def attack(self, track: ChannelId) -> None:
        if not self.strict and track in MAIN_VOICES:
            self._count = self.slot if track is ChannelId.BASS else 0

    def drum_is_heard(self, level: int, others: int) -> bool:
        """Count a frame of its cut-in. After that it is heard only while the others are silent."""
        if self.cut_in:
            self.cut_in -= 1
            return level > 0
        return level > 0 and not others

    def chooses_bass(self, lead: int, bass: int, alone: bool) -> bool:
        """Count a frame of the turn, given the two levels."""
        self._count = self._count - 1 if self._count > -self.slot else self.slot - 1
        if self.strict and not alone:
            return self._count >= 0
        return not lead or (bass > 0 and self._count >= 0)
