import io
from dataclasses import replace

import mido
import pytest

from tests.benchmarks.bar_lines import exported_bar_lines
from tests.importers.scores import arranged
from tests.random_songs import random_song
from tests.songs_by_text import song_of as small_song
from tests.songs_by_text import with_rows
from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import row_frames, tune_frames
from tracker.export.media.midi import drum_key, midi_file
from tracker.song.bars import bar_lines
from tracker.song.model import (
    EMPTY_ROW,
    NOTE_OFF,
    Command,
    CommandKind,
    FixedNote,
    Instrument,
    Metre,
    Order,
    Pattern,
    Row,
    Sequence,
    Song,
    Track,
    Tune,
)
from tracker.song.presets import PRESETS, instrument

INSTRUMENTS = (
    instrument("Held", "15"),
    instrument("Short", "15*3 0"),
    PRESETS["Kick"],
    instrument("High", "15", "0 12"),
)


def song_of(lead, bass=(EMPTY_ROW,), transpose=0, **tune):
    tracks = Track((Order("l", transpose),)), Track((Order("b"),), 0)
    patterns = Pattern("l", tuple(lead)), Pattern("b", tuple(bass))
    return Song("Tűz 曲", "", INSTRUMENTS, patterns, (Tune("T", *tracks, **tune),))


def read(song):
    return mido.MidiFile(file=io.BytesIO(midi_file(song)), charset="utf-8")


def notes(song):
    """Channel from 1, key, velocity, first frame and end frame."""
    found, sounding, now = [], {}, 0.0
    for message in read(song):
        now += message.time * FRAME_HZ
        if message.type == "note_on":
            assert (message.channel, message.note) not in sounding
            sounding[message.channel, message.note] = message.velocity, now
        elif message.type == "note_off":
            velocity, start = sounding.pop((message.channel, message.note))
            found.append((message.channel + 1, message.note, velocity, round(start), round(now)))
    assert not sounding
    return sorted(found, key=lambda note: (note[0], note[3]))


def test_channels_keys_and_lengths():
    lead = [Row(60, 0), Row(60, 0, 5), Row(NOTE_OFF), Row(64, 1), Row(60, 3), Row(60, 0, 0)]
    bass = [Row(36, 0), EMPTY_ROW, Row(60, 2)]
    assert notes(song_of(lead, bass, transpose=2)) == [
        (1, 62, 127, 0, 6),
        (1, 62, 42, 6, 12),
        (1, 66, 127, 18, 21),
        (1, 74, 127, 24, 30),
        (2, 36, 127, 0, 12),
        (2, 36, 127, 18, 30),
        (10, 36, 127, 12, 17),
        (10, 36, 127, 30, 35),
    ]


def test_ties_and_glides_become_notes_but_slides_do_not():
    glide, slide = Command(CommandKind.GLIDE, 4), Command(CommandKind.UP, 4)
    lead = [Row(60, 0), Row(62, legato=True), Row(67, command=glide), Row(command=slide)]
    assert [note[1::2] for note in notes(song_of(lead))] == [(60, 0), (62, 6), (67, 12)]


@pytest.mark.parametrize(("speed", "beat"), [(5.3731, 4), (1, 7), (99, 256)])
def test_notes_fall_on_the_grid_and_within_a_frame_of_the_machine(speed, beat):
    lead = [Row(60, 0)] * 256
    lead[100] = Row(60, 0, command=Command(CommandKind.SPEED, 2.5))
    song = song_of(lead, speed=speed, beat=beat)
    frames = row_frames(song, song.tunes[0])
    assert [note[3] for note in notes(song)] == pytest.approx(frames[:-1], abs=1)
    file = read(song)
    assert file.length * FRAME_HZ == pytest.approx(frames[-1], abs=1)
    if beat < 256:
        gaps = {m.time for m in file.tracks[1] if m.type == "note_off"}
        assert gaps == {file.ticks_per_beat / beat}


@pytest.mark.parametrize(("beat", "bar", "signature"), [(4, 12, (3, 4)), (4, 14, (7, 8))])
def test_the_conductor_track(beat, bar, signature):
    song = song_of([Row(command=Command(CommandKind.CUE, 9))], beat=beat, bar=bar)
    track = read(song).tracks[0]
    meta = {message.type: message for message in track}
    assert (meta["time_signature"].numerator, meta["time_signature"].denominator) == signature
    assert (track.name, meta["cue_marker"].text) == ("Tűz 曲", "9")


@pytest.mark.parametrize(
    ("name", "key"), [("Kick", 36), ("Snare", 38), ("Hi-hat", 42), ("Tom", 45), ("Crash", 49)]
)
def test_drums_are_known_by_name_or_by_sound(name, key):
    assert drum_key(PRESETS[name]) == drum_key(replace(PRESETS[name], name="Dob")) == key


@pytest.mark.parametrize("seed", range(40))
def test_any_song_gives_a_file_of_its_own_length(seed):
    song = random_song(seed)
    frames = tune_frames(song, song.tunes[0])
    assert read(song).length * FRAME_HZ == pytest.approx(frames, abs=1.01)
    assert all(start <= end <= frames + 1 for *_, start, end in notes(song))


def command(text):
    return Command(CommandKind(text[0]), int(text[1:], 16))


def expression(song):
    """The frame and the value of each change."""
    found, now = [], 0.0
    for message in read(song):
        now += message.time * FRAME_HZ
        if message.is_cc(11):
            found.append((round(now), message.value))
    return found


@pytest.mark.parametrize(("pickup", "starts"), [(0, [0, 8, 12, 20]), (1, [0, 4, 12, 16])])
def test_swing_moves_the_notes_and_leaves_the_tempo(pickup, starts):
    song = song_of([Row(60, 0)] * (4 + pickup), swing=67, pickup=pickup)
    assert [note[3] for note in notes(song)][:4] == starts
    assert sum(message.type == "set_tempo" for message in read(song)) == 1 + pickup


def test_delays_cuts_and_retriggers():
    lead = [Row(key, 0, command=command(text)) for key, text in ((60, "N02"), (62, "K03"))]
    lead.append(Row(64, 0, command=command("R22")))
    assert [(note[1], *note[3:]) for note in notes(song_of(lead))] == [
        (60, 2, 6),
        (62, 6, 9),
        (64, 12, 14),
        (64, 14, 16),
        (64, 16, 18),
    ]


def test_a_volume_slide_is_expression_until_the_next_note():
    song = song_of([Row(60, 0, command=command("V33")), *[EMPTY_ROW] * 3, Row(62, 0)])
    assert expression(song) == [(6, 93), (12, 59), (18, 25), (24, 127)]


def test_a_release_lengthens_and_fades_its_note():
    song = song_of([Row(60, 0), Row(NOTE_OFF), EMPTY_ROW])
    fading = replace(INSTRUMENTS[0], release=instrument("", "9 6 3 0").volume)
    song = replace(song, instruments=(fading,))
    assert notes(song) == [(1, 60, 127, 0, 9)]
    assert expression(song) == [(6, 76), (7, 51), (8, 25)]


@pytest.mark.parametrize(
    ("beat", "bar", "pickup", "metre"),
    [(4, 16, 3, ()), (3, 12, 1, ()), (3, 16, 0, ()), (6, 24, 0, (Metre(31, 18), Metre(67, 24)))],
)
def test_the_bar_lines_are_the_songs(beat, bar, pickup, metre):
    song = song_of([Row(60, 0)] * 100, beat=beat, bar=bar, pickup=pickup, metre=metre)
    frames = [6 * row for row in bar_lines(song.tunes[0], 100)]
    assert exported_bar_lines(midi_file(song)) * FRAME_HZ == pytest.approx(frames, abs=0.05)
    assert [note[3] for note in notes(song)] == list(range(0, 600, 6))


@pytest.mark.parametrize(("beat", "pickup"), [(8, 1), (3, 2), (4, 6)])
def test_a_pickup_of_part_of_a_beat_imports_as_it_was(beat, pickup):
    lead = [Row(60 + n % 5, 0) for n in range(pickup)]
    for n in range(8 * beat):
        lead += [Row(60 + n % 7, 0), EMPTY_ROW] if beat > 3 else [Row(60 + n % 7, 0)]
    data = midi_file(song_of(lead, beat=beat, bar=4 * beat, pickup=pickup, speed=4))
    again = exported_bar_lines(midi_file(arranged(data)[0]))
    assert again == pytest.approx(exported_bar_lines(data), abs=0.03)


@pytest.mark.parametrize("loop", [None, 0, 1, 2])
def test_an_export_imports_as_it_was(loop):
    lengths = {"a": 4, "b": 16, "c": 14}
    patterns = tuple(
        Pattern(name, tuple(Row(60 + n % 7, 0) for n in range(rows)))
        for name, rows in lengths.items()
    )
    track = Track(tuple(map(Order, lengths)), loop)
    tune = Tune("T", track, track, pickup=4)
    song = Song("Tűzpiros virág", "Ő és én", INSTRUMENTS, patterns, (tune,))
    again, report, _, _ = arranged(midi_file(song))
    assert (again.title, again.author, again.tunes[0].pickup) == (song.title, song.author, 4)
    assert (report.rows, report.loop) == (34, None if loop is None else (0, 4, 20)[loop])


def test_further_voices_are_on_channels_3_and_4_and_the_drum_track_on_10():
    kick = Instrument("Kick", Sequence((15, 0)), Sequence((FixedNote(40),)))
    song = small_song("C-4", "C-2", [Instrument("Flat"), kick])
    song = with_rows(song, voice3="E-4", voice4="G-4", drums="C-4 01")
    struck = {(it.channel + 1, it.note) for it in read(song) if it.type == "note_on"}
    assert struck == {(1, 60), (2, 36), (3, 64), (4, 67), (10, 36)}
