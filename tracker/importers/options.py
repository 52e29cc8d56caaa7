"""The choices that a user can make in place of the importer's guesses."""

from dataclasses import dataclass

MAX_ROWS_A_BEAT = 48


@dataclass(frozen=True)
class ImportOptions:
    """None leaves a choice to the importer."""

    lead: int | None = None  # a part's number
    bass: int | None = None
    fill: bool = True  # put drums and third-voice notes where a track is free
    grid: int | None = None  # rows a beat
    speed: float | None = None  # frames a row, the same throughout
    transpose: int = 0  # semitones
    bass_octave: int = 0  # octaves for the bass, on top of `transpose`
    start: float | None = None  # seconds into the source
    end: float | None = None
    loop: bool = True
