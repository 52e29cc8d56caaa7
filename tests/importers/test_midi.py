"""The MIDI reader, on ordinary files and on the faults that files really have."""

import struct

import pytest
from hypothesis import given, settings, strategies

from tests.fuzz.midi_import import check
from tests.importers.midi_files import (
    END,
    PPQ,
    chunk,
    control,
    header,
    meta,
    midi_file,
    note,
    number,
    program,
    run,
    tempo,
    tiny_midi,
    track,
)
from tracker.importers.formats.midi import midi_reader as midi
from tracker.importers.options import ReadOptions
from tracker.importers.score import Drum
from tracker.system.errors import TrackerError

SCALE = run(1, [60, 62, 64])
PLAIN = midi_file(SCALE)
HEARD = [(0, 0.5, 60), (0.5, 1, 62), (1, 1.5, 64)]
BEAT = number(PPQ)


def read(data, **options):
    return midi.read(data, ReadOptions(**options))


def heard(data):
    notes = (note for part in read(data).parts for note in part.notes)
    return [(round(note.start, 4), round(note.end, 4), note.pitch) for note in notes]


def with_event(message, beat=0):
    return midi_file([(beat, message), *SCALE])


SAME_AS_PLAIN = {
    "no tempo is 120 BPM": PLAIN,
    "velocity 0 releases, under running status": midi_file(
        b"\0\x90\x3c\x40"
        + BEAT
        + b"\x3c\0\0\x3e\x40"
        + BEAT
        + b"\x3e\0\0\x40\x40"
        + BEAT
        + b"\x40\0"
    ),
    "running status after SysEx and meta": midi_file(
        b"\0\x90\x3c\x40\0\xf0\2\x7e\xf7"
        + (BEAT + b"\x3c\0\0\x3e\x40\0" + meta(1, b"la"))
        + (BEAT + b"\x3e\0\0\x40\x40" + BEAT + b"\x40\0")
    ),
    "stray bytes after the last chunk": PLAIN + b"\x1a" * 21,
    "stray letters after the last chunk": PLAIN + b"MTrash and more",
    "a key of eight sharps": with_event(meta(0x59, b"\x08\xff")),
    "RMID": b"RIFF\0\0\0\0RMIDdata" + struct.pack("<L", len(PLAIN)) + PLAIN + b"LIST\0\0\0\0",
    "MacBinary": bytes(128) + PLAIN,
    "an unknown chunk": header() + chunk(b"XFIH", b"MTrk?") + chunk(b"MTrk", track(SCALE)),
    "a long header": header(extra=b"\0\0") + chunk(b"MTrk", track(SCALE)),
    "a data byte over 127": with_event(b"\xb0\x07\x80"),
    "too high a track count": header(tracks=9) + chunk(b"MTrk", track(SCALE)),
    "the last byte missing": PLAIN[:-1],
    "no end of track": midi_file(track(SCALE, end=None)),
    "padding in a track": midi_file(track(SCALE) + b"\0\0", []),
    "a wrong track length": header(2) + b"MTrk\0\0\0\1\0" + END + chunk(b"MTrk", track(SCALE)),
    "a short time signature": with_event(meta(0x58, b"\4")),
    "a time signature of 0/4": with_event(meta(0x58, b"\0\2\x18\x08")),
    "an unknown meta event with a delta": with_event(meta(0x60, b"?"), beat=0.5),
    "a SysEx escape": with_event(b"\xf7\1\xf8"),
    "a timing clock": with_event(b"\xf8", beat=0.5),
    "tempo 0": with_event(meta(0x51, bytes(3))),
    "SMPTE division, which ignores tempo": midi_file([(0, tempo(60)), *SCALE], division=0xE828),
    "type 2": midi_file(run(1, [60]), run(1, [62, 64]), kind=2),
}


@pytest.mark.parametrize("name", SAME_AS_PLAIN)
def test_a_quirk_changes_nothing(name):
    data = SAME_AS_PLAIN[name]
    assert midi.recognises(data)
    assert heard(data) == HEARD
    assert read(data).warnings == ()


def test_a_tempo_map_in_another_track_times_the_notes():
    data = midi_file([(0, tempo(60)), (1.5, tempo(120))], SCALE)
    assert heard(data) == [(0, 1, 60), (1, 1.75, 62), (1.75, 2.25, 64)]


def test_the_pedal_holds_notes_until_it_is_lifted():
    data = midi_file([(0, control(1, 64, 127)), (1.5, control(1, 64, 0)), *SCALE])
    assert heard(data) == [(0, 0.75, 60), (0.5, 1, 62), (1, 1.5, 64)]
    assert read(data).parts[0].notes[0].release == 0.5


def test_notes_with_no_note_off_last_to_the_end_or_to_all_notes_off():
    presses = [(0, b"\x90\x3c\x40"), (1, control(1, 123, 0)), (2, b"\x90\x3e\x40")]
    assert heard(midi_file([*presses, (4, meta(1, b"end"))])) == [(0, 0.5, 60), (1, 2, 62)]


def test_a_late_note_off_does_not_cut_the_repeated_note():
    assert heard(midi_file(note(1, 1, 1, 60) + note(1, 0, 1, 60))) == [(0, 0.5, 60), (0.5, 1, 60)]


def test_loudness_is_velocity_times_the_channel_volume():
    events = [(0, control(1, 7, 127)), *note(1, 0, 1, 60, 127), (2, control(1, 11, 64))]
    notes = read(midi_file(events + note(1, 2, 1, 60, 64))).parts[0].notes
    assert [note.loudness for note in notes] == pytest.approx([1, 0.254], abs=0.001)


def test_a_held_bend_changes_the_pitch_and_a_scoop_does_not():
    down, level = b"\xe0\0\0", b"\xe0\0\x40"
    octave = [(0, control(1, number, value)) for number, value in ((101, 0), (100, 0), (6, 12))]
    data = midi_file([*octave, (0, down), (1.1, level), *SCALE])
    assert [pitch for _, _, pitch in heard(data)] == [48, 62, 64]


def test_drums_are_on_channel_10_or_where_gs_puts_them():
    part_1_drums = b"\xf0\x0a\x41\x10\x42\x12\x40\x11\x15\x02\x18\xf7"
    score = read(midi_file([(0, part_1_drums), *run(1, [49]), *run(10, [36, 38, 42, 45])]))
    assert [[note.drum for note in part.notes] for part in score.parts] == [
        [Drum.CRASH],
        [Drum.KICK, Drum.SNARE, Drum.HI_HAT, Drum.TOM],
    ]


def test_names_and_programs():
    score = read(tiny_midi())
    assert score.title == "Tiny tune"
    assert [(part.number, part.name, part.notes[0].sound.name) for part in score.parts] == [
        (1, "Melody (flute)", "Flute"),
        (2, "bass", "Bass"),
        (3, "strings", "Strings"),
        (10, "drums", "Kick"),
    ]


def test_a_program_change_applies_from_its_time():
    notes = read(midi_file([(1, program(1, 80)), *SCALE])).parts[0].notes
    assert [note.sound.name for note in notes] == ["Piano", "Lead", "Lead"]


def test_bars_follow_the_time_signatures():
    signatures = [(0, meta(0x58, b"\1\2\x18\x08")), (1, meta(0x58, b"\6\3\x18\x08"))]
    score = read(midi_file(signatures, run(1, [60] * 10)))
    assert (score.bars, score.beats_a_bar) == ((0, 0.5, 2, 3.5), 3)


@pytest.mark.parametrize("mark", [meta(6, b"loopStart"), control(1, 111, 0)])
def test_a_loop_mark_is_read(mark):
    assert read(with_event(mark, beat=1)).loop_start == 0.5


def test_a_cut_off_track_keeps_its_notes_and_warns():
    score = read(PLAIN[:-12])
    assert [note.pitch for note in score.parts[0].notes] == [60, 62]
    assert "track 1 is damaged or cut off" in score.warnings[0]


def test_an_enormous_delay_is_refused_unless_only_the_start_is_read():
    data = midi_file(SCALE + note(1, 500_000, 1, 60))
    with pytest.raises(TrackerError, match=r"lasts 4166:40; the limit is 120:00.*option seconds"):
        read(data)
    assert len(read(data, seconds=10).parts[0].notes) == 3


def test_an_enormous_silence_at_the_end_is_left_out():
    score = read(with_event(meta(1, b"end"), beat=500_000))
    assert score.duration == 1.5
    assert "silence at the end" in score.warnings[0]


def test_a_vast_number_of_tiny_beats_is_refused():
    data = midi_file([(0, meta(0x51, b"\0\0\1")), *note(1, 500_000, 1, 60)], division=1)
    with pytest.raises(TrackerError, match="beats; the limit"):
        read(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"MThd\0\0", "header is cut short"),
        (header(division=0), "division of 0"),
        (PLAIN + bytes(4_000_000), "larger than the limit"),
    ],
    ids=["short", "division", "large"],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(TrackerError, match=cause):
        read(data)


@settings(max_examples=50)
@given(
    strategies.lists(strategies.tuples(strategies.integers(0, 999), strategies.binary(max_size=3)))
)
def test_a_damaged_file_imports_or_is_refused(damage):
    data = bytearray(tiny_midi())
    for place, replacement in damage:
        place %= len(data)
        data[place : place + 1] = replacement
    check(bytes(data))
