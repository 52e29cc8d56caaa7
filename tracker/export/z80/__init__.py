"""Z80 source: writing it, assembling it, and running it against the sequencer."""
