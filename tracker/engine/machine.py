"""The TVC's clocks and sound ports."""

CLOCK_HZ = 3_125_000
FRAME_TSTATES = 62_800
FRAME_HZ = CLOCK_HZ / FRAME_TSTATES

PITCH_RANGE = 4096  # the divider is this minus PITCH
TONE_STEPS = 16  # divider overflows in one cycle of the square wave

PORT_PITCH_LOW = 0x04
PORT_PITCH_HIGH = 0x05
PORT_VOLUME = 0x06
PORT_ACKNOWLEDGE = 0x07  # of the frame and tone interrupts
PORT_RESTART = 0x5B  # reading it restarts the tone generator's cycle
TONE_ON = 0x10
TONE_INTERRUPT = 0x20
VOLUME_SHIFT = 2
