"""The further voices, the drum track, and the balance between the tracks."""

from dataclasses import replace

import pytest

from tests.importers.played import played
from tests.importers.scores import arranged, line, melody, on_calls, pitches, score
from tracker.importers import note_counts
from tracker.importers.score import Drum, Traits
from tracker.song.model import Mix, Track
from tracker.song.presets import instrument

BEATS = [n / 2 for n in range(64)]
BARS = BEATS[::4]
ROOTS = [48, 43, 45, 41] * 4
TUNE = line(BEATS, melody(64, low=79), 0.5)
BASS = line(BEATS, [root for root in ROOTS for _ in range(4)], 0.5, "Bass")


def chords(*steps, **details):
    """One a bar, at these steps from the root's octave."""
    lines = (line(BARS, [root + 12 + step for root in ROOTS], 2, **details) for step in steps)
    return [note for notes in lines for note in notes]


def drums(kind, starts):
    return line(starts, [0] * len(starts), 0.1, kind, drum=kind)


def band(*parts, **options):
    song, report, _, _ = arranged(score(TUNE, BASS, *parts), lead=1, bass=2, **options)
    return song, report, *(played(song, track) for track in (2, 3, 4))


def steps_from_root(notes):
    return {(pitch - root) % 12 for pitch, root in zip(pitches(notes), ROOTS, strict=True)}


def test_the_further_voices_are_the_notes_that_define_the_chord():
    song, _, third, fourth, _ = band(chords(0, 4, 7))
    assert sorted(map(steps_from_root, (third, fourth)), key=min) == [{4}, {7}]
    assert not any(sound.arpeggio.steps for sound in song.instruments)


def test_a_chips_third_voice_gets_the_rows_that_it_needs():
    quick = line([n / 8 for n in range(256)], melody(256, seed=2, low=62), 1 / 8)
    source = score(TUNE, BASS, quick, traits=Traits(own_sounds=True))
    assert len(played(arranged(source, lead=1, bass=2)[0], 2)) == len(quick)


def test_the_middle_of_a_chord_is_found_between_two_doublings():
    _, _, third, fourth, _ = band(chords(0, 4, 12))
    assert (steps_from_root(third), fourth) == ({4}, [])


def test_a_counter_melody_comes_before_the_chords():
    counter = line([beat + 0.25 for beat in BEATS], melody(64, 5, low=60), 0.5)
    _, _, third, fourth, _ = band(chords(4, 7), counter)
    assert (pitches(third), len(fourth)) == (pitches(counter), len(BARS))


@pytest.mark.parametrize(("shift", "lag"), [(0, 0), (-12, 0), (0, 0.125)])
def test_a_doubling_or_an_echo_in_a_band_gets_no_voice(shift, lag):
    copy = [replace(n, start=n.start + lag, end=n.end + lag, pitch=n.pitch + shift) for n in TUNE]
    song, report, *_ = band(copy)
    assert song.tunes[0].tracks[2:] == (Track(),) * 3
    assert report.dropped == {note_counts.NO_ROOM: len(copy)}


@pytest.mark.parametrize(("voices", "steps"), [(3, (0, 4, 7)), (4, (0, 4, 7, 10))])
def test_a_chord_with_no_voices_left_becomes_an_arpeggio(voices, steps):
    song, _, *further, _ = band(chords(*steps), voices=voices)
    arpeggios = {sound.name: sound.arpeggio.steps or (0,) for sound in song.instruments}
    first = [notes[0] for notes in further if notes]
    heard = [(note.pitch + step) % 12 for note in first for step in arpeggios[note.instrument]]
    assert (len(first), sorted(heard)) == (voices - 2, list(steps[1:]))


def test_a_voice_repeats_with_its_part_whatever_the_tune_does():
    song = band(chords(0, 4, 7))[0]
    assert len({order.pattern for order in song.tunes[0].voice3.orders}) == 1


def test_three_voices_of_a_chip_are_all_kept_on_a_track_each():
    starts = on_calls(n * 0.24 for n in range(128))
    tune = melody(128, low=72)
    voices = [line(starts, it) for it in (tune, [pitch - 12 for pitch in tune], [40, 47] * 64)]
    _, report, _, _ = arranged(score(*voices, beat=None, ends=True))
    parts = [[share.part for share in shares] for shares in report.shares.values()]
    assert (parts, report.dropped) == ([[1], [3], [2], [], []], {})


def test_drums_have_their_own_track_and_change_no_note():
    kit = drums(Drum.KICK, BEATS[::2]) + drums(Drum.SNARE, BEATS[1::2])
    song, report, _, _, hits = band(kit + drums(Drum.HI_HAT, BEATS))
    assert [hit.instrument for hit in hits] == ["Kick", "Snare"] * 32
    assert report.dropped == {note_counts.NO_ROOM_FOR_DRUM: 64}
    bare = band(kit, fill=False)[0]
    assert [played(song, track) for track in (0, 1)] == [played(bare, track) for track in (0, 1)]


@pytest.mark.parametrize(
    ("options", "used"),
    [({}, "11111"), ({"voices": 3}, "11101"), ({"voices": 2}, "11001"), ({"fill": False}, "11000")],
)
def test_options_limit_the_tracks(options, used):
    song = band(chords(0, 4, 7), drums(Drum.KICK, BEATS), **options)[0]
    assert "".join(str(int(bool(track.orders))) for track in song.tunes[0].tracks) == used


def test_a_soft_part_stays_softer_than_the_lead():
    song, _, third, _, _ = band(chords(4, loudness=0.45))
    assert [{note.volume for note in it} for it in (played(song, 0), third)] == [{15}, {10}]


@pytest.mark.parametrize(("pitch", "pulse"), [(38, (25,)), (50, ())])
def test_a_low_square_bass_is_given_a_pulse(pitch, pulse):
    starts = on_calls(n * 0.24 for n in range(64))
    low = line(starts, [pitch, pitch + 2] * 32, sound=instrument("Low", "15 9 6"))
    song = arranged(score(line(starts), low, beat=None), mix="dac")[0]
    assert [it.pulse.steps for it in song.instruments if it.name == "Low"] == [pulse]


@pytest.mark.parametrize(
    ("options", "shift"),
    [({}, 12), ({"mix": "dac"}, 0), ({"bass": 2}, 0), ({"bass_octave": 1}, 12)],
)
def test_a_rumbling_bass_goes_up_an_octave_where_it_can_have_no_pulse(options, shift):
    walk = [31, 33, 35, 38] * 16
    bass = arranged(score(TUNE, line(BEATS, walk, 0.5)), **options)[3]
    assert pitches(bass) == [pitch + shift for pitch in walk]


@pytest.mark.parametrize(("low", "lead", "shift"), [(40, 72, 12), (45, 72, 0), (40, 50, 0)])
def test_a_bass_under_100_hz_goes_up_unless_it_would_reach_the_lead(low, lead, shift):
    tune, walk = [lead, lead + 2, lead + 1, lead - 1] * 16, [low, low + 2] * 32
    bass = arranged(score(line(BEATS, tune, 0.5), line(BEATS, walk, 0.5)), lead=1)[3]
    assert pitches(bass) == [pitch + shift for pitch in walk]


def test_a_part_stays_on_its_voice_when_a_better_one_enters():
    figure = line(BEATS, [60, 65] * 32, 0.5)
    counter = line([beat + 0.25 for beat in BEATS[32:]], melody(32, 5, low=62), 0.5)
    _, _, third, fourth, _ = band(figure, counter)
    assert (pitches(third), pitches(fourth)) == (pitches(figure), pitches(counter))


def test_a_lively_riff_under_a_chip_tunes_chords_is_not_the_lead():
    starts = on_calls(n * 0.24 for n in range(128))
    riff, upper = line(starts, melody(128, low=31)), line(starts[::8], [55, 53] * 8)
    lead = arranged(score(line(starts, [31, 29] * 64), riff, upper, beat=None, ends=True))[2]
    assert pitches(lead) == pitches(upper)


def test_a_second_bass_on_the_tunes_channel_goes_to_a_further_voice():
    upper = line(BEATS[:32], melody(32), 0.5, timbre=1)
    low = line([beat + 0.25 for beat in BEATS[32:]], [35, 37, 32, 35] * 8, 0.25, timbre=2)
    song, _, lead, _ = arranged(score(upper + low, line(BEATS, [38] * 64, 0.25)))
    assert (pitches(lead), pitches(played(song, 2))) == (pitches(upper), pitches(low))


def test_the_mix_is_written_and_the_report_says_that_dac_has_more():
    song, report, *_ = band(chords(4))
    assert song.tunes[0].mix is Mix.SMART
    assert "dac would play every track" in "".join(report.lines())
    assert band(chords(4), mix="dac")[0].tunes[0].mix is Mix.DAC


def test_the_report_counts_what_one_voice_plays_of_the_further_tracks():
    source = score(TUNE[:32], BASS, chords(4), drums(Drum.KICK, BEATS))
    report = arranged(source, lead=1, bass=2)[1]
    assert (
        "Mix      smart: 64 drums cut in and 8 of 16 further notes play in rests" in report.lines()
    )
