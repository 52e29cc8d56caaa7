"""What fitting may give up. A user can keep any of these."""

from enum import StrEnum

from tracker.system.option_kinds import Kind


class Aspect(StrEnum):
    VOLUMES = "volumes"
    INSTRUMENTS = "instruments"
    TIMING = "timing"
    VOICES = "voices"
    DRUMS = "drums"
    BENDS = "bends"
    REPEATS = "repeats"
    LENGTH = "length"


CHANGES = {
    Aspect.VOLUMES: "Notes' volumes are rounded, then levelled",
    Aspect.INSTRUMENTS: "Envelopes and pulses are simplified; similar and rare ones merge",
    Aspect.TIMING: "Note delays and cuts are rounded to whole rows",
    Aspect.VOICES: "Voice4 and voice3 are thinned, then taken out",
    Aspect.DRUMS: "Drums are thinned, then taken out",
    Aspect.BENDS: "Vibrato goes, then slides",
    Aspect.REPEATS: "A bar that nearly repeats an earlier one becomes a copy of it",
    Aspect.LENGTH: "The tune loops or ends earlier",
}


def _parse(text: str) -> frozenset[Aspect]:
    return frozenset(map(Aspect, text.lower().replace(",", " ").split()))


ASPECTS = Kind(f"any of {', '.join(Aspect)}, parted by commas", _parse, "LIST")
