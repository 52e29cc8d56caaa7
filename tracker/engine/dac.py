"""The old path of tracker.engine.mixing.dac, until its users have moved."""

from tracker.engine.mixing.dac import SAMPLE_TSTATES, loop_settings, top_octave_entry

__all__ = ["SAMPLE_TSTATES", "loop_settings", "top_octave_entry"]
