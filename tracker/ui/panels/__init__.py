"""The parts of the screen. Each draws some of the Editor and turns clicks into cursor moves."""
