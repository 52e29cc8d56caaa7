"""One track or effect as it plays: its note, its slide and its place in the instrument."""

from collections.abc import Callable

from tracker.engine.flatten import EMPTY_STEP, NO_FILL, NO_SLIDE, Slide, Step
from tracker.song.limits import FINE_STEPS, HIGHEST_NOTE, LOWEST_NOTE, MAX_VOLUME
from tracker.song.model import FixedNote, Instrument, Sequence
from tracker.song.notes import clamp_note

SILENCE = Instrument("", Sequence((0,)))
NOISE_MULTIPLIER = 5
NOISE_INCREMENT = 119

_LOWEST_PITCH = LOWEST_NOTE * FINE_STEPS
_HIGHEST_PITCH = HIGHEST_NOTE * FINE_STEPS


class Channel:
    def __init__(self) -> None:
        self.number: int | None = None  # of the instrument that is playing
        self.instrument = SILENCE
        self._variant: Instrument | None = None
        self.level = 0  # this frame's volume
        # The step that each sequence played last, or -1 before its first.
        self.volume_step = self.arpeggio_step = self.pitch_step = self.wave_step = -1
        self.fill = NO_FILL
        self._pitch = _HIGHEST_PITCH
        self._fine = 0
        self._attenuation = 0
        self._slide = NO_SLIDE
        self._noise = 0
        self.released = False  # whether `volume_step` is a step of the release
        self._volumes = SILENCE.volume
        self._waves: Sequence[int] | None = None
        # What the row has still to play, and the frames waited for the first of it.
        self.later: tuple[tuple[int, Step], ...] = ()
        self._waited = 0

    @property
    def note(self) -> int:
        """As slides have moved it, and before the instrument does."""
        return self._pitch // FINE_STEPS

    def play(self, step: Step, instruments: tuple[Instrument, ...], transpose: int = 0) -> bool:
        """Take a row; return whether it attacks."""
        if step.later:
            self.later, self._waited = step.later, 0
        if step.note is not None:
            self._pitch = clamp_note(step.note + transpose) * FINE_STEPS
        if step.volume is not None:
            self._attenuation = MAX_VOLUME - step.volume
        if step.fill is not None:
            self.fill = step.fill
        if step.slide is not None:
            self._slide = Slide(step.slide.rate, clamp_note(step.slide.target + transpose))
        if step.attack is None and not step.off:
            return False
        releases = bool(self.instrument.release.steps) and not (self.released or step.cut)
        self.released = step.off and releases
        self.volume_step = -1
        if not self.released:
            self.number, self._variant = step.attack, step.variant
            self.arpeggio_step = self.pitch_step = self.wave_step = -1
        self.use(instruments)
        return not step.off

    def take_delayed(self, at_once: bool) -> Step:
        """Wait a frame for the next part of the row, and give it if it is due."""
        self._waited += 1
        if not self.later or (self._waited < self.later[0][0] and not at_once):
            return EMPTY_STEP
        step, self.later, self._waited = self.later[0][1], self.later[1:], 0
        return step

    def use(self, instruments: tuple[Instrument, ...]) -> None:
        """Look the playing instrument up again, as it may have been edited."""
        if self.number is not None and self.number >= len(instruments):
            self.number = None
        self.instrument = (
            SILENCE if self.number is None else self._variant or instruments[self.number]
        )
        self._volumes = self.instrument.played_release if self.released else self.instrument.volume
        self._waves = None
        if not self._volumes.steps:
            self._volumes = SILENCE.volume

    def tick(self) -> int:
        """Advance what runs on every frame, heard or not, and return the volume."""
        if self.number is None:
            self.level = 0
            return 0
        volume, pitch = self._volumes, self.instrument.pitch
        self.volume_step += 1
        if self.volume_step >= len(volume.steps):
            self.volume_step = volume.restart
        self._fine = 0
        if pitch.steps:
            self.pitch_step += 1
            if self.pitch_step >= len(pitch.steps):
                self.pitch_step = pitch.restart
            self._fine = pitch.steps[self.pitch_step]
        rate, target = self._slide
        if rate:
            self._pitch += min(max(target * FINE_STEPS - self._pitch, -rate), rate)
        level = volume.steps[self.volume_step] - self._attenuation - self.fill.softening
        self.level = level if level > 0 else 0
        return self.level

    def sound(self) -> int:
        """This frame's pitch in sixteenths of a semitone.

        The arpeggio moves on only here, when the channel has the voice, so that it cannot fall
        into step with the mixer's slots and lose notes.
        """
        pitch = self._pitch + self._fine
        arpeggio = self.instrument.arpeggio
        if arpeggio.steps:
            self.arpeggio_step += 1
            if self.arpeggio_step >= len(arpeggio.steps):
                self.arpeggio_step = arpeggio.restart
            step = arpeggio.steps[self.arpeggio_step]
            if isinstance(step, FixedNote):
                return (step.note + (self._random() if step.noise else 0)) * FINE_STEPS
            pitch += step * FINE_STEPS
        if pitch < _LOWEST_PITCH:
            return _LOWEST_PITCH
        return pitch if pitch < _HIGHEST_PITCH else _HIGHEST_PITCH

    def wave(self, waves_of: Callable[[Instrument], Sequence[int]]) -> int:
        """This frame's step of the instrument's waves. They move on only in a mode that asks."""
        waves = self._waves = self._waves or waves_of(self.instrument)
        if not waves.steps:
            return 0
        self.wave_step += 1
        if self.wave_step >= len(waves.steps):
            self.wave_step = waves.restart
        return waves.steps[self.wave_step]

    def _random(self) -> int:
        self._noise = (self._noise * NOISE_MULTIPLIER + NOISE_INCREMENT) & 0xFF
        return 15 - (self._noise >> 4)
