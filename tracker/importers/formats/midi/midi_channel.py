"""One MIDI channel as a synthesizer would play it: keys, pedal, controllers and the pitch wheel."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass

import mido

from tracker.importers.formats.midi.expression import Expression
from tracker.importers.formats.midi.general_midi import DRUM_CHANNEL, SOUND_EFFECTS
from tracker.importers.formats.midi.system_exclusive import NO_SHIFT, Setting
from tracker.importers.formats.midi.vibrato import without_vibrato

BANK, PEDAL, SOSTENUTO = 0, 64, 66
_MODULATION, _DATA_ENTRY, _VOLUME, _EXPRESSION = 1, 6, 7, 11
_NRPN, _RPN_FINE, _RPN_COARSE = (98, 99), 100, 101
_SOUND_OFF, _RESET, _NOTES_OFF = 120, 121, 123
_BEND_RANGE, _COARSE_TUNING = (0, 0), (0, 2)
_GM2_KITS, _GM2_MELODIC, _XG_EFFECTS, _XG_KITS = 120, 121, 64, (126, 127)  # banks
_HIGHEST, _CENTRE, _FULL_BEND = 127, 64, 8192
_DEFAULT_CONTROLS = {
    _VOLUME: 100,
    _EXPRESSION: 127,
    PEDAL: 0,
    SOSTENUTO: 0,
    _RPN_FINE: 127,
    _RPN_COARSE: 127,
}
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
        self.played: list[Key] = []  # by start
        self._expression = Expression()
        self._sounding: dict[int, Key] = {}
        self._open_note_ons: Counter[int] = Counter()  # note-ons that still await their note-off
        self._wheel = 0
        self._pedals: dict[int, float] = {}  # those that are down, with since when
        self._caught: set[int] = set()  # the keys that were down when the sostenuto pedal was
        self._reset(xg=False)

    def _reset(self, xg: bool) -> None:
        self._xg = xg
        self._controls = dict(_DEFAULT_CONTROLS)
        self._settings = {
            Setting.DRUMS: int(self.number == DRUM_CHANNEL),
            Setting.SHIFT: NO_SHIFT,
            Setting.MASTER_SHIFT: NO_SHIFT,
            Setting.MASTER_VOLUME: _HIGHEST,
        }
        self._bank_has_kits: bool | None = None  # None leaves it to the part's setting
        self._program = self._tuning = 0
        self._bend_range = 2

    def change(self, setting: Setting, value: int, time: float) -> None:
        match setting:
            case Setting.RESET:
                self._reset(xg=bool(value))
                self._control(_SOUND_OFF, 0, time)
                self._control(_RESET, 0, time)
            case Setting.BANK | Setting.VOLUME:
                self._control(BANK if setting is Setting.BANK else _VOLUME, value, time)
            case Setting.PROGRAM:
                self._choose_program(value)
            case _:
                self._settings[setting] = value
                if setting is Setting.DRUMS:
                    self._bank_has_kits = None
                self._follow_gain(time)

    def play(self, message: mido.Message, time: float) -> None:
        if message.type == "note_on" and message.velocity:
            self._press(message.note, message.velocity, time)
        elif message.type in ("note_on", "note_off"):
            self._lift(message.note, time)
        elif message.type == "control_change":
            self._control(message.control, message.value, time)
        elif message.type == "program_change":
            self._choose_program(message.program)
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

    def _choose_program(self, program: int) -> None:
        """A bank takes effect only now."""
        bank = self._controls.get(BANK)
        self._program = SOUND_EFFECTS[0] if self._xg and bank == _XG_EFFECTS else program
        chooses = bank in (_GM2_KITS, _GM2_MELODIC) or (self._xg and bank is not None)
        self._bank_has_kits = bank in (_GM2_KITS, *_XG_KITS) if chooses else None

    def _press(self, number: int, velocity: int, time: float) -> None:
        self._open_note_ons[number] += 1
        if key := self._sounding.get(number):
            if key.release is None and time - key.start < _SAME_STRIKE:
                return
            if key.release is None:
                key.release = key.start
            self._end(number, time)
        if self._pedals.get(SOSTENUTO) == time:
            self._caught.add(number)
        gain, settings, kits = self._gain(), self._settings, self._bank_has_kits
        shift = settings[Setting.SHIFT] + settings[Setting.MASTER_SHIFT] - 2 * NO_SHIFT
        self._sounding[number] = key = Key(
            number,
            self.number,
            time,
            velocity,
            gain,
            audible=gain > 0,
            program=self._program,
            drums=bool(settings[Setting.DRUMS]) if kits is None else kits,
            tuning=self._tuning + shift,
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
        if self._pedals.get(SOSTENUTO) == time:
            self._caught.discard(number)
        if not self._is_sustained(number, time):
            self._end(number, time)

    def _is_sustained(self, number: int, time: float) -> bool:
        return number in self._caught or self._pedals.get(PEDAL, time) != time

    def _end(self, number: int, time: float) -> None:
        self._sounding.pop(number).end = time

    def _control(self, control: int, value: int, time: float) -> None:
        self._controls[control] = value
        if control in (_MODULATION, _RESET):
            self._expression.modulation.set(time, value / _HIGHEST * (control == _MODULATION))
        if control in (_VOLUME, _EXPRESSION):
            self._follow_gain(time)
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
        if self._follow_pedals(time) or control == _SOUND_OFF:
            for number in [n for n, key in self._sounding.items() if key.release is not None]:
                if control == _SOUND_OFF or not self._is_sustained(number, time):
                    self._end(number, time)

    def _follow_pedals(self, time: float) -> bool:
        """Whether one has been lifted."""
        before = self._pedals
        down = (pedal for pedal in (PEDAL, SOSTENUTO) if self._controls[pedal] >= _CENTRE)
        self._pedals = {pedal: before.get(pedal, time) for pedal in down}
        if SOSTENUTO not in self._pedals:
            self._caught.clear()
        elif SOSTENUTO not in before:
            self._caught = {n for n, key in self._sounding.items() if key.release is None}
        return bool(before.keys() - self._pedals.keys())

    def _follow_gain(self, time: float) -> None:
        gain = self._gain()
        self._expression.gain.set(time, gain)
        for key in self._sounding.values():
            key.audible |= gain > 0
            if time - key.start < _SWELL:
                key.gain = max(key.gain, gain)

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
        master = self._settings[Setting.MASTER_VOLUME] / _HIGHEST
        return self._controls[_VOLUME] * self._controls[_EXPRESSION] / _HIGHEST**2 * master
