"""Standard MIDI files: their events, played into notes."""
