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


TRACKS = tuple(channel for channel in ChannelId if channel is not ChannelId.EFFECT)


class Mixer:
    def __init__(self, slot: int, strict: bool) -> None:
        self.slot = slot
        self.strict = strict
        self.turn = ChannelId.BASS  # so that the first frame passes it to the lead
        self._frames_left = 0

    def begin_frame(self) -> None:
        if self._frames_left:
            self._frames_left -= 1
        else:
            self._start_slot(ChannelId.BASS if self.turn is ChannelId.LEAD else ChannelId.LEAD)

    def attack(self, track: ChannelId) -> None:
        if not self.strict and track in (ChannelId.LEAD, ChannelId.BASS):
            self._start_slot(track)

    def choose(self, lead_volume: int, bass_volume: int, alone: bool = False) -> ChannelId:
        if self.strict and not alone:
            return self.turn
        if not lead_volume or (bass_volume and self.turn is ChannelId.BASS):
            return ChannelId.BASS
        return ChannelId.LEAD

    def _start_slot(self, track: ChannelId) -> None:
        self.turn = track
        self._frames_left = self.slot - 1
