"""Which track has the machine's one voice on each frame."""

from enum import IntEnum


class Source(IntEnum):
    LEAD = 0
    BASS = 1
    EFFECT = 2


class Mixer:
    def __init__(self, slot: int, strict: bool) -> None:
        self.slot = slot
        self.strict = strict
        self.turn = Source.BASS  # so that the first frame passes it to the lead
        self._frames_left = 0

    def begin_frame(self) -> None:
        if self._frames_left:
            self._frames_left -= 1
        else:
            self._start_slot(Source.BASS if self.turn is Source.LEAD else Source.LEAD)

    def attack(self, track: Source) -> None:
        if not self.strict:
            self._start_slot(track)

    def choose(self, lead_volume: int, bass_volume: int, alone: bool = False) -> Source:
        if self.strict and not alone:
            return self.turn
        if not lead_volume or (bass_volume and self.turn is Source.BASS):
            return Source.BASS
        return Source.LEAD

    def _start_slot(self, track: Source) -> None:
        self.turn = track
        self._frames_left = self.slot - 1
