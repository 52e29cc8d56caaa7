"""The tone generator as a source of interrupts."""


class ToneTimer:
    """A divider that reloads the pitch on each overflow, and interrupts on every 16th."""

    def __init__(self):
        self.pending = False
        self.lost = 0  # interrupts that came while the last was still pending
        self.enabled = False
        self._pitch = 0
        self._overflow_at = 4096
        self._overflows = 0

    @property
    def next_fall(self):
        return self._overflow_at + (15 - self._overflows) * (4096 - self._pitch)

    def run_to(self, now):
        if now >= self._overflow_at:
            count = (now - self._overflow_at) // (4096 - self._pitch) + 1
            self._overflow_at += count * (4096 - self._pitch)
            falls, self._overflows = divmod(self._overflows + count, 16)
            if falls and self.enabled:
                self.lost += falls - (not self.pending)
                self.pending = True

    def access(self, now, port, value):
        self.run_to(now)
        if port == 0x04:
            self._pitch = self._pitch & 0xF00 | value
        elif port == 0x05:
            self._pitch = (value & 15) << 8 | self._pitch & 0xFF
            self.enabled = bool(value & 0x20)
        elif port == 0x07:
            self.pending = False
        elif port == 0x5B:
            self._overflow_at, self._overflows = now + 4096 - self._pitch, 0
