"""One MIDI channel as a synthesizer would play it: keys, pedal, controllers and bends."""

from collections import Counter
from dataclasses import dataclass

import mido

from tracker.importers.formats.midi.general_midi import key_drum, program_name, program_preset
from tracker.importers.score import Drum, Note
from tracker.song.presets import PRESETS

_BANK, _DATA_ENTRY, _VOLUME, _EXPRESSION, _PEDAL = 0, 6, 7, 11, 64
_NRPN, _RPN_FINE, _RPN_COARSE = (98, 99), 100, 101
_SOUND_OFF, _RESET, _NOTES_OFF = 120, 121, 123
_BEND_RANGE, _COARSE_TUNING = (0, 0), (0, 2)
_GM2_DRUM_BANK, _XG_DRUM_BANK = 120, 127
_DEFAULT_CONTROLS = {_VOLUME: 100, _EXPRESSION: 127, _PEDAL: 0, _RPN_FINE: 127, _RPN_COARSE: 127}
_SAME_STROKE = 0.01  # seconds within which two tracks strike one key as one
_SWELL = 0.25  # seconds for which a rising volume still counts towards a note's loudness


@dataclass(slots=True)
class _Key:
    start: float
    velocity: int
    gain: float
    preset: str
    tuning: int
    bend: int  # semitones, at the start
    bent_until: float | None = None
    release: float | None = None


class MidiChannel:
    def __init__(self, drums: bool) -> None:
        self.drums = drums
        self.xg = False
        self.notes: list[Note] = []
        self.sounds: Counter[str] = Counter()
        self.tracks: Counter[int] = Counter()
        self._keys: dict[int, _Key] = {}
        self._fingers: Counter[int] = Counter()  # note-ons that still await their note-off
        self._controls = dict(_DEFAULT_CONTROLS)
        self._program = self._tuning = self._bend = 0
        self._bend_range = 2

    def play(self, message: mido.Message, time: float, track: int) -> None:
        if message.type == "note_on" and message.velocity:
            self.tracks[track] += 1
            self._press(message.note, message.velocity, time)
        elif message.type in ("note_on", "note_off"):
            self._lift(message.note, time)
        elif message.type == "control_change":
            self._control(message.control, message.value, time)
        elif message.type == "program_change":
            self._program = message.program
        elif message.type == "pitchwheel":
            self._bend_to(round(message.pitch / 8192 * self._bend_range), time)

    def finish(self, time: float) -> None:
        """End what still sounds. A key that was never lifted must not hide the notes after it."""
        for number, key in list(self._keys.items()):
            if key.release is None:
                key.release = key.start
            self._end(number, time)

    def _press(self, number: int, velocity: int, time: float) -> None:
        self._fingers[number] += 1
        if key := self._keys.get(number):
            if key.release is None and time - key.start < _SAME_STROKE:
                return
            if key.release is None:
                key.release = key.start
            self._end(number, time)
        bank = self._controls.get(_BANK)
        drums = self.drums or bank == _GM2_DRUM_BANK or (self.xg and bank == _XG_DRUM_BANK)
        self.sounds["drums" if drums else program_name(self._program)] += 1
        preset = key_drum(number) if drums else program_preset(self._program)
        self._keys[number] = _Key(time, velocity, self._gain(), preset, self._tuning, self._bend)

    def _lift(self, number: int, time: float) -> None:
        self._fingers[number] = max(self._fingers[number] - 1, 0)
        key = self._keys.get(number)
        if key is None or key.release is not None:
            return
        if self._fingers[number] and time - key.start < 5 * _SAME_STROKE:
            return  # the late note-off of the note that this one cut short
        key.release = time
        if self._controls[_PEDAL] < 64:
            self._end(number, time)

    def _end(self, number: int, time: float) -> None:
        key = self._keys.pop(number)
        # A bend that soon returns is a scoop into the written note.
        stays_bent = key.bent_until is None or key.bent_until > (key.start + time) / 2
        self.notes.append(
            Note(
                key.start,
                time,
                number + key.tuning + key.bend * stays_bent,
                PRESETS[key.preset],
                key.velocity / 127 * key.gain,
                key.preset if isinstance(key.preset, Drum) else None,
                release=None if key.release == time else key.release,
            )
        )

    def _control(self, control: int, value: int, time: float) -> None:
        self._controls[control] = value
        if control in (_VOLUME, _EXPRESSION):
            for key in self._keys.values():
                if time - key.start < _SWELL:
                    key.gain = self._gain() if time == key.start else max(key.gain, self._gain())
        elif control in _NRPN:
            self._controls[_RPN_COARSE] = 127
        elif control == _DATA_ENTRY:
            parameter = self._controls[_RPN_COARSE], self._controls[_RPN_FINE]
            if parameter == _BEND_RANGE:
                self._bend_range = value
            elif parameter == _COARSE_TUNING:
                self._tuning = value - 64
        elif control == _RESET:
            self._controls |= _DEFAULT_CONTROLS | {_VOLUME: self._controls[_VOLUME]}
            self._bend_to(0, time)
        elif control >= _NOTES_OFF or control == _SOUND_OFF:
            self._fingers.clear()
            for number in list(self._keys):
                self._lift(number, time)
        if control == _SOUND_OFF or (control in (_PEDAL, _RESET) and self._controls[_PEDAL] < 64):
            for number in [n for n, key in self._keys.items() if key.release is not None]:
                self._end(number, time)

    def _bend_to(self, semitones: int, time: float) -> None:
        if semitones == self._bend:
            return
        self._bend = semitones
        for key in self._keys.values():
            if time == key.start:
                key.bend = semitones
            elif key.bent_until is None:
                key.bent_until = time

    def _gain(self) -> float:
        return self._controls[_VOLUME] * self._controls[_EXPRESSION] / 127**2
