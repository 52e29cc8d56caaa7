"""A tune as a Standard MIDI File: lead on channel 1, bass on 2, voices on 3 and 4, drums on 10.

Rows fall on the beat grid and the tempo follows the speed, so that a note is never as much as a
frame away from its time on the TVC.
"""

import io
from collections.abc import Iterable, Iterator, Sequence

import mido

from tracker.engine.flatten import FlatTrack
from tracker.engine.mixer import MAIN_VOICES, TRACKS, ChannelId
from tracker.engine.tails import flatten_tune
from tracker.export.media.midi_notes import SoundedNote, sounded_notes
from tracker.export.media.midi_time import Event, MidiTime
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import TRACK_NAMES, FixedNote, Instrument, Song
from tracker.song.notes import clamp_note
from tracker.song.sections import section_rows

_DRUM_CHANNEL = 9
_SQUARE_LEAD, _SYNTH_BASS = 80, 38  # General MIDI's programs
_EXPRESSION, _FULL = 11, 127  # the controller, and the highest value of it or of a velocity

_KICK, _SNARE, _CLOSED_HAT, _LOW_TOM, _CRASH, _HIGH_TOM, _WOOD_BLOCK = 36, 38, 42, 45, 49, 50, 76
_DRUM_WORDS = {
    "kick": _KICK,
    "bass": _KICK,
    "snare": _SNARE,
    "clap": 39,
    "open": 46,
    "hat": _CLOSED_HAT,
    "ride": 51,
    "crash": _CRASH,
    "cymbal": _CRASH,
    "cowbell": 56,
}
_LOWEST_CYMBAL, _LONGEST_HAT = 84, 10  # the note of its noise; frames
_PITCHED_DRUMS = ((45, _KICK), (55, _LOW_TOM), (72, _HIGH_TOM))  # by the note that they fall below


def drum_key(drum: Instrument) -> int:
    """The General MIDI key nearest to a drum, by its name or else by its sound."""
    for word, key in _DRUM_WORDS.items():
        if word in drum.name.lower():
            return key
    steps = [step for step in drum.arpeggio.steps if isinstance(step, FixedNote)]
    lowest = min(step.note for step in steps)
    if any(step.noise for step in steps):
        if lowest < _LOWEST_CYMBAL:
            return _SNARE
        return _CRASH if len(drum.volume.steps) > _LONGEST_HAT else _CLOSED_HAT
    for below, key in _PITCHED_DRUMS:
        if lowest < below:
            return key
    return _WOOD_BLOCK


def _key(note: SoundedNote) -> int:
    if note.instrument.is_drum:
        return drum_key(note.instrument)
    arpeggio = note.instrument.arpeggio
    held = arpeggio.steps[arpeggio.restart] if arpeggio.steps else 0
    return clamp_note(note.pitch + held) if isinstance(held, int) else note.pitch


def _note_events(
    notes: Iterable[SoundedNote], channel: int, ticks: Sequence[int]
) -> Iterator[Event]:
    struck_next: dict[int, int] = {}  # two tracks may play the same drum, but a key sounds once
    for note in sorted(notes, key=lambda note: (note.start, note.peak), reverse=True):
        key, velocity = _key(note), round(_FULL * note.peak / MAX_VOLUME)
        start = ticks[note.start]
        end = max(ticks[note.end], start + 1)
        end = min(end, struck_next.get(key, ticks[-1]))
        struck_next[key] = start
        if start < end:
            yield start, mido.Message("note_on", channel=channel, note=key, velocity=velocity)
            yield end, mido.Message("note_off", channel=channel, note=key)


def _expression_events(
    notes: Iterable[SoundedNote], channel: int, ticks: Sequence[int]
) -> Iterator[Event]:
    """The changes of volume within notes. Each note's velocity is that of its loudest moment."""
    last = _FULL
    for note in notes:
        for frame, volume in note.volumes.items():
            value = round(_FULL * volume / note.top_volume)
            if frame < note.end and value != last:
                change = {"channel": channel, "control": _EXPRESSION, "value": value}
                yield ticks[frame], mido.Message("control_change", **change)
                last = value


def _markers(tracks: Sequence[FlatTrack], ticks: Sequence[int]) -> Iterator[Event]:
    """`ticks` are those of each row, and of the end."""
    for name, track in zip(TRACK_NAMES, tracks, strict=True):
        if track.loop is not None:
            yield ticks[track.loop], mido.MetaMessage("marker", text=f"{name.title()} loop")
        for row, tick in enumerate(ticks[:-1]):
            if (cue := track.step_at(row).cue) is not None:
                yield tick, mido.MetaMessage("cue_marker", text=str(cue))
    # Players know one loop for the whole file, so it is that of the longest track.
    if loops := [(len(track.steps), track.loop) for track in tracks if track.loop is not None]:
        yield ticks[max(loops)[1]], mido.MetaMessage("marker", text="loopStart")
        yield ticks[-1], mido.MetaMessage("marker", text="loopEnd")
    else:
        yield ticks[-1], mido.MetaMessage("marker", text="No loop")


def _track(name: str, events: Iterable[Event], end: int) -> mido.MidiTrack:
    track, now = mido.MidiTrack([mido.MetaMessage("track_name", name=name)]), 0
    for tick, message in sorted(events, key=lambda event: (event[0], event[1].type == "note_on")):
        message.time, now = tick - now, tick
        track.append(message)
    track.append(mido.MetaMessage("end_of_track", time=end - now))
    return track


def midi_file(song: Song, number: int = 0) -> bytes:
    """One pass of a tune."""
    tune = song.tunes[number]
    tracks = flatten_tune(song, tune)
    time = MidiTime(song, tune, tracks)
    ticks, end = time.frame_ticks, time.frame_ticks[-1]

    conductor = [*time.time_signatures(), *_markers(tracks, time.row_ticks), *time.tempi()]
    for name, rows in section_rows(tune, len(time.row_ticks) - 1):
        conductor.append((time.row_ticks[rows.start], mido.MetaMessage("marker", text=name)))
    if song.author:
        credits = (mido.MetaMessage(kind, text=song.author) for kind in ("copyright", "text"))
        conductor[:0] = ((0, credit) for credit in credits)
    title = f"{song.title}: {tune.name}" if len(song.tunes) > 1 else song.title
    file = mido.MidiFile(ticks_per_beat=time.ticks_a_beat, charset="utf-8")
    file.tracks.append(_track(title, conductor, end))

    drums: list[SoundedNote] = []
    for channel in TRACKS:
        notes = sounded_notes(song, tracks[channel], time.frames)
        drums += (note for note in notes if note.instrument.is_drum)
        pitched = [note for note in notes if not note.instrument.is_drum]
        if not pitched and channel not in MAIN_VOICES:
            continue
        program = _SYNTH_BASS if channel is ChannelId.BASS else _SQUARE_LEAD
        # A name like "Drums" would make its pitched notes drums to an importer.
        name = "Voice5" if channel is ChannelId.DRUMS else TRACK_NAMES[channel].title()
        events = [(0, mido.Message("program_change", channel=channel, program=program))]
        events += _note_events(pitched, channel, ticks)
        events += _expression_events(pitched, channel, ticks)
        file.tracks.append(_track(name, events, end))
    if drums:
        file.tracks.append(_track("Drums", _note_events(drums, _DRUM_CHANNEL, ticks), end))
    output = io.BytesIO()
    file.save(file=output)
    return output.getvalue()
