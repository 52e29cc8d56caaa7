"""Generators: envelope, vibrato, chord, echo, and whole sound effects."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from tracker.engine.machine import FRAME_HZ
from tracker.song import borrowing, presets
from tracker.song.edits import generator, instruments, selections
from tracker.song.edits.echo import Echo, write_echo
from tracker.song.edits.generator import Variation
from tracker.song.edits.parts import change_instrument
from tracker.song.limits import MAX_FINE_PITCH, MAX_SEQUENCE_STEPS, MAX_VOLUME
from tracker.song.model import TRACK_NAMES, Instrument, Song
from tracker.song.rows import format_row
from tracker.song.sequences import SEQUENCE_KEYS, format_sequence, parse_arpeggio
from tracker.system.errors import TrackerError
from tracker.ui.commands.instruments import end_preview, preview_from
from tracker.ui.commands.motion import pattern_rows
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Entry, Form, Picker

GENERATORS = Group("Generate")
ECHO = Group("Change the selection")

_LONGEST = MAX_SEQUENCE_STEPS // 2  # frames of one part of a sequence
_VARIANTS, _MUTATIONS = 99, 30
_STRETCHES = (50, 75, 100, 125, 150, 200, 300)  # percent


@GENERATORS.command("alt+q", "Envelope: attack, decay, sustain", Focus.INSTRUMENTS, "adsr release")
def make_envelope(editor: Editor) -> None:
    """It starts from the instrument's own shape, and leaves alone what is not changed."""
    instrument = editor.instrument
    old = presets.envelope_of(instrument.volume)
    old_fade = min(max(len(instrument.release.steps) - 1, 0), _LONGEST)
    entries = (
        attack := Entry("Attack", str(old.attack), "Frames to rise to the peak, at 50 a second"),
        decay := Entry("Decay", str(old.decay), "Frames to fall to the sustain level"),
        sustain := Entry("Sustain", str(old.sustain), "The level that is held, 0 to 15"),
        peak := Entry("Peak", str(old.peak), "The loudest level, 1 to 15"),
        release := Entry("Release", str(old_fade), "Frames to fade after a ===; 0 stops at once"),
    )

    def accept() -> None:
        new = presets.Envelope(
            attack.whole(0, _LONGEST),
            decay.whole(0, _LONGEST),
            sustain.whole(0, MAX_VOLUME),
            peak.whole(1, MAX_VOLUME),
        )
        song, number, fade = editor.song, editor.cursor.instrument, release.whole(0, _LONGEST)
        if new != old:
            song = change_instrument(song, number, volume=presets.envelope(*new))
        if (fade, new.sustain) != (old_fade, old.sustain):
            song = change_instrument(song, number, release=presets.fade(new.sustain, fade))
        editor.apply("envelope", song)

    editor.ask(Form(f"Envelope of {instrument.name}", entries, accept))


@GENERATORS.command("", "Vibrato on the instrument", words="vibrato wobble pitch")
def make_vibrato(editor: Editor) -> None:
    instrument, old = editor.instrument, presets.vibrato_of(editor.instrument.pitch)
    marked = editor.spot.marked if editor.cursor.focus in Focus.ROWS else None
    places = ("this instrument", "a copy for the selection" if marked else "a copy")
    entries = (
        depth := Entry("Depth", str(old.depth), "Sixteenths of a semitone each way; 0 removes it"),
        period := Entry("Period", str(old.period), "Frames for one wave, at 50 a second"),
        delay := Entry("Delay", str(old.delay), "Frames before it starts"),
        place := Entry("Write to", places[bool(marked)], "Its pitch sequence is replaced", places),
    )

    def changed() -> Instrument:
        pitch = presets.vibrato(
            depth.whole(0, MAX_FINE_PITCH), period.whole(2, _LONGEST), delay.whole(0, _LONGEST)
        )
        return replace(instrument, pitch=pitch)

    def accept() -> None:
        song, number = editor.song, editor.cursor.instrument
        if place.value == places[0]:
            song = change_instrument(song, number, pitch=changed().pitch)
        else:
            song, number = instruments.add(song, changed()), len(song.instruments)
            if marked:
                song = selections.set_instrument(song, editor.lanes, marked, number)
        editor.apply("vibrato", song)
        editor.cursor.instrument = number

    def hear() -> None:
        with suppress(TrackerError):  # a number that is half typed
            preview_from(editor, Song(instruments=(changed(),)), 0)

    closed = partial(end_preview, editor)
    editor.ask(Form(f"Vibrato of {instrument.name}", entries, accept, closed=closed, changed=hear))


@GENERATORS.command("", "Chord on the instrument", words="chord arpeggio major minor")
def make_chord(editor: Editor) -> None:
    def choose(steps: str) -> None:
        number, arpeggio = editor.cursor.instrument, parse_arpeggio(steps)
        editor.apply("chord", change_instrument(editor.song, number, arpeggio=arpeggio))

    def hear(steps: str) -> None:
        chord = replace(editor.instrument, arpeggio=parse_arpeggio(steps))
        preview_from(editor, Song(instruments=(chord,)), 0)

    choices = [
        Choice(name, partial(choose, steps), steps, partial(hear, steps))
        for name, steps in {**presets.CHORDS, "No chord": ""}.items()
    ]
    title = f"Arpeggio of {editor.instrument.name}"
    editor.ask(Picker(title, choices, closed=partial(end_preview, editor)))


@ECHO.command("", "Echo the selection or the pattern", Focus.PATTERNS, "delay")
def make_echo(editor: Editor) -> None:
    spot = editor.spot
    rows = spot.marked.rows if spot.marked else pattern_rows(editor, spot.row)
    entries = (
        delay := Entry("Delay", "3", "Rows from a note to its echo"),
        repeats := Entry("Repeats", "2", "Echoes of each note; they go on rows that have no note"),
        fade := Entry("Fade", "5", "What each one takes off the volume, of 15"),
        into := Entry("Track", TRACK_NAMES[spot.lane], "Another only in its rests", TRACK_NAMES),
    )

    def accept() -> None:
        echo = Echo(delay.whole(1, 64), repeats.whole(1, 8), fade.whole(0, MAX_VOLUME - 1))
        within, track = range(editor.rows)[rows.start : rows.stop], TRACK_NAMES.index(into.value)
        song = write_echo(editor.song, editor.cursor.tune, spot.lane, within, echo, track)
        editor.apply("echo", song)

    editor.ask(Form(f"Echo of the {TRACK_NAMES[spot.lane]}", entries, accept))


@GENERATORS.command("", "Generate a sound effect", words=f"sfx sfxr {' '.join(generator.KINDS)}")
def generate_effect(editor: Editor) -> None:
    def numbers(first: int, last: int, sign: str = "") -> list[str]:
        return [f"{number:{sign}}" for number in range(first, last + 1)]

    entries = (
        kind := Entry("Kind", "coin", "Each change is played", tuple(generator.KINDS)),
        variant := Entry("Variant", "1", "Another sound of this kind", numbers(1, _VARIANTS)),
        mutation := Entry("Mutation", "0", "Each step changes it a little", numbers(0, _MUTATIONS)),
        pitch := Entry("Pitch", "+0", "Semitones", numbers(-24, 24, "+")),
        length := Entry("Length", "100%", "", [f"{percent}%" for percent in _STRETCHES]),
        name := Entry("Name", "", "Of the effect and its instrument", if_empty="as the kind"),
    )

    def made() -> Song:
        stretch = int(length.value.rstrip("%")) / 100
        variation = Variation(int(variant.value), int(mutation.value), int(pitch.value), stretch)
        return generator.generate(kind.value, name.value or kind.value.capitalize(), variation)

    def describe() -> str:
        (effect,), (instrument,) = (song := made()).effects, song.instruments
        lines = [
            f"Length   {len(effect.rows) * effect.speed / FRAME_HZ:.2f} s",
            f"Row      {format_row(effect.rows[0])}",
        ]
        for sequence in SEQUENCE_KEYS:
            if text := format_sequence(sequence.of(instrument)):
                lines.append(f"{sequence.key.capitalize():9}{text}")
        return "\n".join(lines)

    def hear() -> None:
        preview_from(editor, made(), 0, is_effect=True)

    def keep() -> None:
        song = made()
        editor.apply("generate effect", borrowing.take_effect(editor.song, song, 0))
        editor.cursor.effect = borrowing.find_effect(editor.song, song, 0) or 0
        editor.cursor.focus = Focus.EFFECT_LIST

    actions, closed = {"fire_effect": ("hear", hear)}, partial(end_preview, editor)
    editor.ask(Form("Sound effect", entries, keep, "keep", describe, actions, closed, changed=hear))
    hear()
