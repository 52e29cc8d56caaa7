"""One MIDI channel as a synthesizer would play it: keys, pedal, controllers and the pitch wheel."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass

import mido

from tracker.importers.formats.midi.expression import Expression
from tracker.importers.formats.midi.general_midi import DRUM_CHANNEL
from tracker.importers.formats.midi.vibrato import without_vibrato

PEDAL = 64
_BANK, _DATA_ENTRY, _VOLUME, _EXPRESSION = 0, 6, 7, 11
_NRPN, _RPN_FINE, _RPN_COARSE = (98, 99), 100, 101
_SOUND_OFF, _RESET, _NOTES_OFF = 120, 121, 123
_BEND_RANGE, _COARSE_TUNING = (0, 0), (0, 2)
_GM2_DRUM_BANK, _XG_DRUM_BANK = 120, 127
_HIGHEST, _CENTRE, _FULL_BEND = 127, 64, 8192
_DEFAULT_CONTROLS = {_VOLUME: 100, _EXPRESSION: 127, PEDAL: 0, _RPN_FINE: 127, _RPN_COARSE: 127}
_MODULATION = 1
_SAME_STRIKE = 0.01  # seconds within which a key that is struck twice sounds once
_LATE_NOTE_OFF = 0.05
_SWELL = 0.25  # seconds for which a rising volume still counts towards a note's loudness
_LARGEST_BENT_CHORD = 8  # keys; this bounds the work that a turn of the wheel makes


@dataclass(slots=True)
class Key:
    """One press of a key. Times are in seconds."""

    number: int
    channel: int  # from 1
    start: float
    velocity: int
    gain: float  # the channel's volume times its expression, 0 to 1
    audible: bool  # whether the gain was ever above 0
    program: int
    drums: bool
    tuning: int  # semitones
    bends: list[tuple[float, float]]  # (time, semitones), from its start
    expression: Expression  # its channel's
    release: float | None = None
    end: float = 0  # later than the release under a pedal


class MidiChannel:
    def __init__(self, number: int) -> None:
        self.number = number
        self.drums = number == DRUM_CHANNEL
        self.xg = False
        self.played: list[Key] = []  # by start
        self._expression = Expression()
        self._sounding: dict[int, Key] = {}
        self._open_note_ons: Counter[int] = Counter()  # note-ons that still await their note-off
        self._controls = dict(_DEFAULT_CONTROLS)
        self._program = self._tuning = self._wheel = 0
        self._bend_range = 2
        self._pedal_since: float | None = None

    def play(self, message: mido.Message, time: float) -> None:
        if message.type == "note_on" and message.velocity:
            self._press(message.note, message.velocity, time)
        elif message.type in ("note_on", "note_off"):
            self._lift(message.note, time)
        elif message.type == "control_change":
            self._control(message.control, message.value, time)
        elif message.type == "program_change":
            self._program = message.program
        elif message.type == "pitchwheel":
            self._turn_wheel(message.pitch, time)

    def holds(self, number: int) -> bool:
        return self._open_note_ons[number] > 0

    def finish(self, time: float) -> None:
        """End what still sounds. A key that was never lifted must not hide the notes after it."""
        for number, key in list(self._sounding.items()):
            if key.release is None:
                key.release = key.start
            self._end(number, time)
        self._remove_vibrato()

    def _remove_vibrato(self) -> None:
        times, wheel = self._expression.wheel.times, self._expression.wheel.values
        steady = without_vibrato(times, wheel)
        if steady == wheel:
            return
        for key in self.played:
            bends, key.bends = key.bends, []
            for time, played in bends:
                turn = bisect_right(times, time) - 1
                bend = played if steady[turn] == wheel[turn] else steady[turn]
                if not key.bends or bend != key.bends[-1][1]:
                    key.bends.append((time, bend))

    def _press(self, number: int, velocity: int, time: float) -> None:
        self._open_note_ons[number] += 1
        if key := self._sounding.get(number):
            if key.release is None and time - key.start < _SAME_STRIKE:
                return
            if key.release is None:
                key.release = key.start
            self._end(number, time)
        bank, gain = self._controls.get(_BANK), self._gain()
        self._sounding[number] = key = Key(
            number,
            self.number,
            time,
            velocity,
            gain,
            audible=gain > 0,
            program=self._program,
            drums=self.drums or bank == _GM2_DRUM_BANK or (self.xg and bank == _XG_DRUM_BANK),
            tuning=self._tuning,
            bends=[(time, self._bend())],
            expression=self._expression,
        )
        self._expression.gain.set(time, gain)
        self.played.append(key)

    def _lift(self, number: int, time: float) -> None:
        self._open_note_ons[number] = max(self._open_note_ons[number] - 1, 0)
        key = self._sounding.get(number)
        if key is None or key.release is not None:
            return
        if self._open_note_ons[number] and time - key.start < _LATE_NOTE_OFF:
            return  # the late note-off of the note that this one cut short
        key.release = time
        if self._pedal_since in (None, time):
            self._end(number, time)

    def _end(self, number: int, time: float) -> None:
        self._sounding.pop(number).end = time

    def _control(self, control: int, value: int, time: float) -> None:
        self._controls[control] = value
        if control in (_MODULATION, _RESET):
            self._expression.modulation.set(time, value / _HIGHEST * (control == _MODULATION))
        if control in (_VOLUME, _EXPRESSION):
            gain = self._gain()
            self._expression.gain.set(time, gain)
            for key in self._sounding.values():
                key.audible |= gain > 0
                if time - key.start < _SWELL:
                    key.gain = max(key.gain, gain)
        elif control in _NRPN:
            self._controls[_RPN_COARSE] = _HIGHEST
        elif control == _DATA_ENTRY:
            parameter = self._controls[_RPN_COARSE], self._controls[_RPN_FINE]
            if parameter == _BEND_RANGE:
                self._bend_range = value
            elif parameter == _COARSE_TUNING:
                self._tuning = value - _CENTRE
        elif control == _RESET:
            self._controls |= _DEFAULT_CONTROLS | {_VOLUME: self._controls[_VOLUME]}
            self._turn_wheel(0, time)
        elif control >= _NOTES_OFF or control == _SOUND_OFF:
            self._open_note_ons.clear()
            for number in list(self._sounding):
                self._lift(number, time)
        if self._controls[PEDAL] < _CENTRE:
            lifted, self._pedal_since = self._pedal_since is not None, None
        else:
            lifted = False
            self._pedal_since = time if self._pedal_since is None else self._pedal_since
        if lifted or control == _SOUND_OFF:
            for number in [n for n, key in self._sounding.items() if key.release is not None]:
                self._end(number, time)

    def _turn_wheel(self, wheel: int, time: float) -> None:
        if wheel == self._wheel:
            return
        self._wheel = wheel
        self._expression.wheel.set(time, self._bend())
        held = [key for key in self._sounding.values() if key.release is None]
        if len(held) <= _LARGEST_BENT_CHORD:
            bend = time, self._bend()
            for key in held:
                key.bends.append(bend)

    def _bend(self) -> float:
        return self._wheel / _FULL_BEND * self._bend_range

    def _gain(self) -> float:
        return self._controls[_VOLUME] * self._controls[_EXPRESSION] / _HIGHEST**2
