"""The interrupt handlers of player/duo_interrupts.asm, port access for port access."""

from tracker.engine.machine import (
    FRAME_TSTATES,
    PITCH_RANGE,
    PORT_ACKNOWLEDGE,
    PORT_PITCH_HIGH,
    PORT_PITCH_LOW,
    PORT_RESTART,
    PORT_VOLUME,
    TONE_INTERRUPT,
    TONE_ON,
    TONE_STEPS,
    VOLUME_SHIFT,
)
from tracker.engine.mixing.duo_method import TONE_GENERATOR, WAVES, Settings

TICK_TSTATES = TONE_STEPS // 2  # the stage's unit of time: half a cycle lasts its divider in these
FRAME_TICKS = FRAME_TSTATES // TICK_TSTATES
RESTART_TICKS = 22  # from an interrupt to the restart of the divider with a new pitch
# From an interrupt to its write of the volume, in T-states.
_SAMPLE_AT, _EDGE_AT, _FIRST_SAMPLE_AT = 98, 260, 370

Write = tuple[int, int, int]  # T-state, port, value


class Interrupts:
    def __init__(self, start: int = 0) -> None:
        self._time = start  # of the next interrupt
        self._now = Settings(0, 1, 0, 0, 0, 0)  # no such wave, so the first frame sets everything
        self._wave = 0
        self._level = 0  # of the lower voice
        self._ticks_left = 0  # before the next edge of the lower voice, or the next frame if sooner
        self._frame_lead = -FRAME_TICKS  # how long before that edge the next frame is due
        self._frame_ticks = FRAME_TICKS
        self._frame_due = False

    def frame(self, new: Settings) -> list[Write]:
        """From the interrupt on which a frame is due, to the last one before the next is."""
        writes: list[Write] = []
        if new.wave != self._now.wave and self._now.wave in WAVES[:2]:
            while self._wave != self._now.wave:  # the upper voice ends its cycle first
                self._interrupt(writes, summing=True)
        self._change(new, writes)
        while not self._frame_due:
            self._interrupt(writes, summing=bool(new.upper_level))
        return writes

    def _change(self, new: Settings, writes: list[Write]) -> None:
        old, self._now, self._frame_due = self._now, new, False
        self._level = new.high if self._level == old.high else new.low
        writes.append((self._time, PORT_ACKNOWLEDGE, 0))
        sample_at = self._time + _FIRST_SAMPLE_AT
        if new.wave != old.wave:
            self._wave = new.wave
            writes.append((self._time + _SAMPLE_AT, PORT_VOLUME, self._level << VOLUME_SHIFT))
        if new.wave != old.wave or new.timer != old.timer:
            self._time += RESTART_TICKS * TICK_TSTATES
            self._frame_ticks = FRAME_TICKS - RESTART_TICKS
            high, low = divmod(PITCH_RANGE - new.timer, 256)
            high |= TONE_INTERRUPT | TONE_ON * (new.wave == TONE_GENERATOR)
            writes += (
                (self._time - 29, PORT_PITCH_LOW, low),
                (self._time - 11, PORT_PITCH_HIGH, high),
                (self._time, PORT_RESTART, 0),
                (self._time, PORT_ACKNOWLEDGE, 0),
            )
        self._sample(writes, sample_at)
        self._count(writes, sample_at + _EDGE_AT - _SAMPLE_AT)

    def _interrupt(self, writes: list[Write], summing: bool) -> None:
        writes.append((self._time, PORT_ACKNOWLEDGE, 0))
        if summing:
            self._sample(writes, self._time + _SAMPLE_AT)
        self._count(writes, self._time + _EDGE_AT)

    def _sample(self, writes: list[Write], time: int) -> None:
        high = self._wave & 1
        self._wave = self._wave >> 1 | high << 7
        level = high * self._now.upper_level + self._level
        writes.append((time, PORT_VOLUME, level << VOLUME_SHIFT))

    def _count(self, writes: list[Write], time: int) -> None:
        """Deal with what falls due before the next interrupt."""
        now = self._now
        self._time += now.timer * TONE_STEPS
        self._ticks_left -= 2 * now.timer
        while self._ticks_left < 0:
            if self._frame_lead >= 0:
                self._ticks_left += self._frame_lead
                self._frame_lead -= self._frame_ticks
                self._frame_ticks, self._frame_due = FRAME_TICKS, True
                continue
            self._level = now.low + now.high - self._level
            if not now.upper_level:
                writes.append((time, PORT_VOLUME, self._level << VOLUME_SHIFT))
            self._frame_lead += now.lower_divider
            self._ticks_left += now.lower_divider - max(self._frame_lead, 0)
