"""MIDI files as DAWs, notation programs, guitar editors and game sequencers write them."""

from math import sin, tau

import pytest

from tests.importers.midi_files import control, meta, midi_file, note, program, run
from tests.importers.scores import arranged, pitches
from tracker.importers.formats.midi import midi_reader as midi
from tracker.importers.formats.midi import non_notes
from tracker.importers.options import ReadOptions
from tracker.importers.score import Drum
from tracker.system.errors import TrackerError

TUNE = [72, 74, 76, 79, 77, 76, 74, 71, 72, 76, 79, 81, 79, 77, 74, 72]
BASS = [48, 43, 45, 41, 48, 43, 41, 48]
BEAT = [36, 42, 38, 42] * 8
OCTAVE_BENDS = [(0, control(1, *pair)) for pair in ((101, 0), (100, 0), (6, 12))]


def read(*tracks, kind=1, **options):
    return midi.read(midi_file(*tracks, kind=kind), ReadOptions(**options))


def named(name, events):
    return [(0, meta(3, name.encode())), *events]


def keys(score):
    return {part.number: pitches(part.notes) for part in score.parts}


def bend(beat, semitones, channel=1):
    value = min(8192 + round(semitones / 12 * 8192), 16383)
    return beat, bytes([0xDF + channel, value & 127, value >> 7])


def three_tracks_on_one_channel():
    return read(
        named("Melody", run(1, TUNE)),
        named("Bass", run(1, BASS, 2)),
        named("Pad", run(1, [84, 88] * 2, 4)),
    )


def test_tracks_on_one_channel_are_parts_of_their_own():
    score = three_tracks_on_one_channel()
    assert keys(score) == {101: TUNE, 102: BASS, 103: [84, 88] * 2}
    _, _, lead, bass = arranged(score)
    assert (pitches(lead), pitches(bass)) == (TUNE, BASS)


@pytest.mark.parametrize("wanted", [103, "103", "pad", "Pad (piano)"])
def test_such_a_part_can_be_named(wanted):
    lead = arranged(three_tracks_on_one_channel(), lead=wanted, fill=False)[2]
    assert pitches(lead) == [84, 88] * 2


def test_a_plain_number_is_still_the_whole_channel():
    _, report, lead, _ = arranged(three_tracks_on_one_channel(), lead=1)
    assert [share.part for share in report.shares["lead"]] == [1]
    assert pitches(lead)[:5] == [84, 74, 76, 79, 88]


@pytest.mark.parametrize(("wanted", "cause"), [("piano", "several parts"), ("oboe", "no part")])
def test_an_unclear_name_lists_the_choices(wanted, cause):
    with pytest.raises(TrackerError, match=rf"{cause}.*101 'Melody \(piano\)'"):
        arranged(three_tracks_on_one_channel(), lead=wanted)


@pytest.mark.parametrize(
    "port",
    [
        lambda n: meta(0x21, bytes([n])),
        lambda n: meta(9, b"Out %d" % n),
        lambda n: meta(0x7F, b"\x43\0\1" + bytes([n])),
    ],
    ids=["port", "device name", "Yamaha"],
)
def test_each_port_has_its_own_channels(port):
    first = [(0, port(0)), (0, program(1, 73)), *run(1, TUNE)]
    score = read(first, [(0, port(1)), *run(1, BASS)])
    assert [(part.number, part.name) for part in score.parts] == [(101, "flute"), (102, "piano")]


def test_a_daws_tracks_keep_their_own_programs_pedals_and_bends():
    piano = [(0, program(1, 0)), (0, control(1, 64, 127)), bend(0, 12), *run(1, [48] * 2)]
    flute = read(piano, [(0, program(1, 73)), *run(1, [72, 74])]).parts[1]
    assert [(n.pitch, n.end, n.sound.name) for n in flute.notes] == [
        (72, 0.5, "Flute"),
        (74, 1, "Flute"),
    ]


def test_two_staves_share_a_pedal_and_a_setup_track_reaches_both():
    left = [(0, control(1, 64, 127)), (2, control(1, 64, 0)), *run(1, [48, 55])]
    score = read([(0, program(1, 19))], run(1, [72, 74]), left)
    assert {(n.end, n.sound.name) for part in score.parts for n in part.notes} == {(1, "Organ")}


def test_a_note_may_end_in_another_track():
    on, off = note(1, 0, 1, 60)
    assert read([on, *note(1, 3, 1, 62)], [off]).parts[0].notes[0].end == 0.5


def on_strings(tune, length):
    strings = [1 if key > 75 else 2 if key > 71 else 3 for key in tune]
    return [e for n, key in enumerate(tune) for e in note(strings[n], n, length, key)]


@pytest.mark.parametrize("length", [1, 1.5], ids=["damped", "let ring"])
def test_a_channel_a_string_is_one_part(length):
    tune = [71, 74, 79, 72, 76, 71, 77, 74]
    score = read(named("Guitar", on_strings(tune, length)), run(9, BASS))
    assert keys(score) == {101: tune, 9: BASS}
    assert pitches(arranged(score, lead=2, fill=False)[2]) == [74, 72, 74]


def test_a_channel_a_finger_is_one_part():
    chords = [60, 64, 67, 62, 65, 69] * 4
    events = [e for n, key in enumerate(chords) for e in note(2 + n % 7, n // 3, 1, key)]
    assert keys(read(events, kind=0)) == {201: chords}


def test_the_voices_of_a_type_0_chorale_stay_apart():
    voices = [e for n in range(4) for e in run(n + 1, [key - 7 * n for key in TUNE])]
    assert list(keys(read(voices, kind=0))) == [1, 2, 3, 4]


@pytest.mark.parametrize("ramp", [1, 8], ids=["jumps", "quick slides"])
def test_pitches_reached_by_bends_are_notes(ramp):
    wheel = [
        bend(n + step / 48, TUNE[n - 1] - 72 + (TUNE[n] - TUNE[n - 1]) * (step + 1) / ramp)
        for n in range(1, 16)
        for step in range(ramp)
    ]
    score = read([*OCTAVE_BENDS, *note(1, 0, 16, 72), *wheel])
    assert [n.legato for n in score.parts[0].notes] == [False] + [True] * 15
    lead = arranged(score)[2]
    assert pitches(lead) == TUNE
    assert [n.start for n in lead] == pytest.approx([n / 2 for n in range(16)], abs=0.05)


@pytest.mark.parametrize(
    "wheel",
    [
        [bend(n / 48, 0.9 * sin(n / 48 * tau * 2.7)) for n in range(192)],
        [bend(n / 48, (n - 12) / 6) for n in range(13)],
        [bend(2 + n / 48, -n / 8) for n in range(96)],
        [bend(3.95, 2)],
    ],
    ids=["vibrato", "scoop", "dive", "ready for the next note"],
)
def test_other_bends_make_no_notes(wheel):
    assert keys(read([*OCTAVE_BENDS, *note(1, 0, 4, 72), *wheel])) == {1: [72]}


def vibrato(hertz, depth, phase=0.0, centre=lambda beat: 0, step=1 / 48, beats=17):
    places = (n * step for n in range(round(beats / step)))
    return [bend(at, centre(at) + depth * sin(tau * (hertz * at / 2 + phase))) for at in places]


@pytest.mark.parametrize("beats", [0.25, 1])
@pytest.mark.parametrize("phase", [0, 0.2, 0.5, 0.7])
@pytest.mark.parametrize(
    ("hertz", "depth", "step"),
    [(4.5, 1, 1 / 48), (3, 1, 1 / 48), (6.3, 2, 1 / 48), (4, 1, 1 / 16)],
    ids=["wide", "slow", "wider", "stepped"],
)
def test_vibrato_makes_no_notes_and_moves_none(hertz, depth, step, phase, beats):
    wheel = vibrato(hertz, depth, phase, step=step)
    assert keys(read([*OCTAVE_BENDS, *run(1, TUNE, beats), *wheel])) == {1: TUNE}


def test_vibrato_to_one_side_moves_no_note():
    wheel = vibrato(4.5, 0.6, 0.75, lambda beat: 0.6)
    assert keys(read([*OCTAVE_BENDS, *run(1, TUNE), *wheel])) == {1: TUNE}


@pytest.mark.parametrize("depth", [0.3, 0.7])
def test_a_bent_tune_is_heard_through_its_vibrato(depth):
    wheel = vibrato(5.3, depth, centre=lambda beat: TUNE[int(beat)] - 74, beats=16)
    assert keys(read([*OCTAVE_BENDS, *note(1, 0, 16, 74), *wheel])) == {1: TUNE}


def test_a_trill_that_rests_on_its_notes_is_no_vibrato():
    wheel = [bend(n / 4, n % 2) for n in range(8)]
    assert keys(read([*OCTAVE_BENDS, *note(1, 0, 2, 72), *wheel])) == {1: [72, 73] * 4}


SWITCHES = {
    "below hearing": (BASS, 0, run(1, [0, 1] * 2, 4)),
    "under a bass": (BASS, 0, run(1, [12, 14] * 2, 4)),
    "over a bass": (BASS, 33, run(1, [96, 100] * 2, 4)),
    "under a violin": (TUNE, 40, run(1, [24, 29] * 2, 4)),
    "tapped just ahead": (BASS, 0, run(1, [24, 28] * 2, 4, start=1.9, length=0.05)),
}


@pytest.mark.parametrize("name", SWITCHES)
def test_keyswitches_are_left_out_and_counted(name):
    music, sound, switches = SWITCHES[name]
    score = read([(0, program(1, sound)), *run(1, music, 16 / len(music)), *switches])
    assert keys(score) == {1: music}
    assert score.left_out == ((non_notes.KEYSWITCHES, 4),)


def test_a_pianos_lowest_notes_are_not_keyswitches():
    assert read(run(1, TUNE) + run(1, [24, 31, 29, 24], 4)).left_out == ()


NOT_MUSIC = {
    non_notes.SILENT: [(0, control(2, 7, 0)), *run(2, [84, 86, 88, 91] * 4)],
    non_notes.CLICKS: named("Click", run(2, [96, 84, 84, 84] * 4)),
    non_notes.SOUND_EFFECTS: [(0, program(2, 120)), *run(2, [60, 65] * 8)],
    non_notes.KEYSWITCHES: run(2, [0, 1] * 8),
}


@pytest.mark.parametrize("reason", NOT_MUSIC)
def test_a_part_that_is_not_music_is_used_only_when_named(reason):
    score = read(run(1, TUNE), NOT_MUSIC[reason])
    _, report, lead, bass = arranged(score)
    assert (pitches(lead), bass, report.dropped, report.notes) == (TUNE, [], {reason: 16}, 32)
    assert len(arranged(score, lead=2)[2]) == 16


def test_a_note_that_fades_in_from_nothing_is_kept():
    swell = [(0, control(1, 11, 0)), (1, control(1, 11, 100)), *run(1, [60, 62], 2)]
    assert keys(read(swell)) == {1: [60, 62]}


@pytest.mark.parametrize(
    "events",
    [
        named("Drums", run(16, BEAT, 0.5)),
        named("dobok_2", run(16, BEAT)),
        run(16, BEAT, 0.5, length=0.25),
        [(0, b"\xf0\x08\x43\x10\x4c\x08\x0f\x07\x02\xf7"), *run(16, BEAT)],
    ],
    ids=["name", "Hungarian name", "beat", "XG part mode"],
)
def test_drums_are_found_on_any_channel(events):
    drums = read(run(1, TUNE), events).parts[1].notes[:3]
    assert [n.drum for n in drums] == [Drum.KICK, Drum.HI_HAT, Drum.SNARE]


def test_a_samplers_track_is_the_drum_that_it_is_called():
    score = read(run(1, TUNE), named("808 Snare", run(2, [60] * 4)))
    assert {n.drum for n in score.parts[1].notes} == {Drum.SNARE}


@pytest.mark.parametrize(
    "events",
    [
        named("Steel drums", run(2, TUNE)),
        named("Drums", [(0, program(2, 61)), *run(2, TUNE)]),
        named("Violin", run(10, TUNE)),
        run(2, [36, 38, 40, 42, 38, 40, 36, 38] * 2, length=0.25),
    ],
    ids=["tuned", "a stale name", "a DAW's tenth track", "a low riff"],
)
def test_pitched_parts_are_not_taken_for_drums(events):
    assert not any(n.drum for n in read(run(1, TUNE), events).parts[1].notes)


def test_what_follows_a_note_on_its_tick_still_sets_it_up():
    late = [(1, program(1, 73)), (1, control(1, 7, 127)), bend(1, 12)]
    second = read([*run(1, [60, 62]), *late]).parts[0].notes[1]
    assert (second.sound.name, second.pitch, second.loudness) == ("Flute", 64, 100 / 127)


def test_a_pedal_does_not_catch_the_note_that_ends_on_its_tick():
    assert read([(1, control(1, 64, 127)), *run(1, [60, 62])]).parts[0].notes[0].end == 0.5


LOOPS = {
    "markers": (meta(6, b"loopStart"), meta(6, b"loopEnd")),
    "spelt out": (meta(6, b"Loop Start"), meta(6, b"LOOP_END")),
    "cue points": (meta(7, b"loop begin"), meta(7, b"end loop")),
    "texts": (meta(1, b"[loopStart]"), meta(1, b"[loopEnd]")),
    "brackets": (meta(6, b"["), meta(6, b"]")),
    "XMIDI": (control(1, 116, 0), control(1, 117, 127)),
    "EMIDI": (control(1, 118, 0), control(1, 119, 127)),
    "HMI": (control(1, 110, 0), control(1, 111, 0)),
    "Touhou": (control(1, 2, 0), control(1, 4, 0)),
}


@pytest.mark.parametrize("name", LOOPS)
def test_a_marked_loop_has_a_start_and_an_end(name):
    _, report, lead, _ = arranged(read([*zip((4, 12), LOOPS[name], strict=True), *run(1, TUNE)]))
    assert (report.loop, report.rows) == (4 * report.beat, 12 * report.beat)
    assert pitches(lead) == TUNE[:12]
    assert sum(report.dropped.values()) == 4


def test_with_no_loop_the_music_after_the_loops_end_is_kept():
    score = read([*zip((4, 12), LOOPS["markers"], strict=True), *run(1, TUNE)])
    assert pitches(arranged(score, loop=False)[2]) == TUNE


def test_a_lyric_or_a_breath_controller_is_no_loop_mark():
    marks = [(4, meta(1, b"loop")), (4, control(1, 2, 90)), (12, control(1, 4, 0))]
    assert read([*marks, *run(1, TUNE)]).loop_start is None


@pytest.mark.parametrize(
    ("mark", "last", "options", "beats"),
    [
        ([], 0.5, {}, 16),
        ([(4, control(1, 111, 0))], 0.5, {}, 16),
        ([], 4.3, {}, 16),
        ([], 0.5, {"loop": False}, 12.5),
        ([], 0.5, {"end": 5}, 10),
    ],
    ids=["ends with its last note", "a start mark", "rings over", "no loop", "an excerpt"],
)
def test_a_loop_is_whole_bars(mark, last, options, beats):
    events = [*mark, *run(1, TUNE[:12]), *note(1, 12, last, 72)]
    report = arranged(read(events, run(2, BASS[:6], 2)), **options)[1]
    assert report.rows == beats * report.beat


@pytest.mark.parametrize(
    ("data", "encoding", "title", "warns"),
    [
        ("Tűzpiros virág".encode(), None, "Tűzpiros virág", False),
        ("Tűzpiros virág".encode("cp1250"), None, "Tûzpiros virág", True),
        ("Tűzpiros virág".encode("cp1250"), "cp1250", "Tűzpiros virág", False),
        ("夜の曲".encode("shift_jis"), "shift_jis", "夜の曲", False),
        (b"\xa9 1987\0", None, "© 1987", False),
    ],
)
def test_names_are_unicode_or_in_the_code_page(data, encoding, title, warns):
    header = [(0, meta(3, data)), (0, meta(2, data))]
    score = read(header, [(0, meta(3, data)), *run(1, TUNE)], encoding=encoding)
    assert (score.title, score.author, score.parts[0].name) == (title, title, f"{title} (piano)")
    assert ["encoding" in warning for warning in score.warnings] == [True] * warns
