"""From a song to samples: sequencer, voice mixer, port writes, chip model, synth."""
