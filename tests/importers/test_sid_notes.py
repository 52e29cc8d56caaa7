"""What is made of the SID's registers: pitches, ends, drums and instruments."""

from itertools import cycle, islice
from math import sin

import pytest

from tests.importers.scores import with_sounds
from tests.importers.sid_files import (
    NOISE,
    PULSE,
    SILENCE,
    TEST,
    TRIANGLE,
    hi_hat,
    kick,
    line,
    played,
    siddump_text,
)
from tracker.importers.formats.sid import siddump
from tracker.importers.options import ReadOptions
from tracker.importers.score import Drum
from tracker.song.limits import HIGHEST_NOTE
from tracker.song.model import Sequence


def notes(voice, rate=50):
    score = siddump.read(siddump_text([voice]).encode(), ReadOptions(rate=rate))
    return with_sounds(score.parts[0].notes)


def pitches(voice):
    return [note.drum or note.pitch for note in notes(voice)]


def arpeggio(root, steps, calls):
    return [root + step for step in islice(cycle(steps), calls)]


def vibrato(pitch, depth, calls):
    return [pitch + depth * sin(call * 0.7) for call in range(calls)]


@pytest.mark.parametrize(
    ("curve", "waves"),
    [
        ([45, 85] + [45] * 10, (PULSE, NOISE, PULSE)),
        ([96] + [45] * 11, (NOISE, PULSE)),
        ([57, 57] + [45] * 10, (PULSE,)),
        ([20] + [45] * 11, (TEST, PULSE)),
        ([43.5, 44, 44.5] + [45] * 9, (PULSE,)),
    ],
    ids=["noise tick", "noise first", "octave blip", "hard restart", "scoop"],
)
def test_the_attack_does_not_give_the_pitch(curve, waves):
    (note,) = notes(played(curve, waves=waves))
    assert (note.start, note.pitch, note.drum) == (0, 45, None)


def test_leaps_too_wide_for_a_chord_make_no_arpeggio():
    (note,) = notes(played([31, 103, 60]))
    assert (note.pitch, note.sound.arpeggio) == (31, Sequence())


def test_an_arpeggio_is_one_instrument_whatever_the_length_or_a_stall():
    steps = (0, 24, 19)
    stalled = arpeggio(67, steps, 12)
    stalled.insert(4, stalled[3])
    curves = [arpeggio(60, steps, 48), arpeggio(62, steps, 3), arpeggio(64, steps, 6), stalled]
    found = notes([frame for curve in curves for frame in played(curve)])
    assert [note.pitch for note in found] == [60, 62, 64, 67]
    assert {note.sound.arpeggio for note in found} == {Sequence(steps, 0)}
    assert len({note.sound for note in found}) == 1


def test_chords_of_one_envelope_get_an_instrument_each():
    found = notes(played(arpeggio(60, (0, 4, 7), 24)) + played(arpeggio(57, (0, 3, 7), 24)))
    assert [(note.pitch, note.sound.name) for note in found] == [
        (60, "Major 09A8"),
        (57, "Minor 09A8"),
    ]


@pytest.mark.parametrize(("calls_a_step", "expected"), [(1, (0, 4, 7)), (8, (0, 0, 4, 4, 7, 7))])
def test_a_multispeed_arpeggio_runs_at_the_frame_rate(calls_a_step, expected):
    steps = [step for step in (0, 4, 7) for _ in range(calls_a_step)]
    (note,) = notes(played(arpeggio(60, steps, 200)), rate=200)
    assert note.sound.arpeggio.steps == expected


def test_an_arpeggio_step_past_the_top_drops_an_octave():
    voice = played(arpeggio(80, (0, 24), 24)) + played([96, 96])
    found = notes(voice)
    assert all(n.pitch + max(n.sound.arpeggio.steps) <= HIGHEST_NOTE for n in found)
    assert found[0].sound.arpeggio.steps == (0, 12)


def test_pitch_changes_inside_a_gate_are_legato_notes():
    found = notes(played([60] * 12 + [64] * 6 + [62] * 12))
    assert [(note.start, note.pitch, note.legato) for note in found] == [
        (0, 60, False),
        (0.24, 64, True),
        (0.36, 62, True),
    ]


def test_a_slide_gives_its_two_ends():
    slide = [60 + step / 2 for step in range(10)]
    assert pitches(played([60] * 12 + slide + [65] * 14)) == [60, 65]


def test_a_bend_from_the_attack_starts_on_the_struck_note():
    bend = [63 + step / 6 for step in range(12)]
    assert pitches(played(bend + [65] * 12)) == [63, 65]


def test_an_arpeggio_may_move_inside_a_gate():
    found = notes(played(arpeggio(60, (0, 4, 7), 24) + arpeggio(65, (0, 4, 7), 24)))
    assert [(note.pitch, note.legato) for note in found] == [(60, False), (65, True)]


@pytest.mark.parametrize("depth", [0.3, 0.8, 1.2])
def test_vibrato_is_one_note_with_a_pitch_sequence(depth):
    (note,) = notes(played(vibrato(69, depth, 80)))
    assert (note.pitch, bool(note.sound.pitch.steps)) == (69, True)


def test_slight_vibrato_costs_no_pitch_sequence():
    (note,) = notes(played(vibrato(69, 0.1, 80)))
    assert not note.sound.pitch.steps


def test_a_tune_between_two_keys_is_rounded_one_way():
    scale = [60, 62, 64, 65, 67, 69]
    found = pitches(line([pitch + 0.5 + 0.05 * (-1) ** n for n, pitch in enumerate(scale)]))
    assert [pitch - found[0] for pitch in found] == [pitch - 60 for pitch in scale]


def test_drums_and_notes_share_a_voice():
    snare = played([64, 78, 62, 78, 70, 78, 70, 78], 0x0808, (TRIANGLE, NOISE, TRIANGLE, NOISE))
    tom = played([62 - 1.5 * call for call in range(12)], 0x0909)
    crash = played([100] * 40, 0x0B0B, (NOISE,))
    voice = kick() + line([48]) + snare + hi_hat() + tom + crash
    assert pitches(voice) == [Drum.KICK, 48, Drum.SNARE, Drum.HI_HAT, Drum.TOM, Drum.CRASH]


def test_a_drum_plays_its_own_tones_and_noise_and_dies_away():
    snare = played([64, 70, 62, 70, 70, 70, 70, 70], 0x0808, (TRIANGLE, NOISE, TRIANGLE, NOISE))
    (hit,) = siddump.read(siddump_text([snare]).encode(), ReadOptions()).parts[0].notes
    assert hit.sound.arpeggio.steps[:4] == ((64, False), (86, True), (62, False), (86, True))
    volumes = hit.sound.volume.steps
    assert (volumes[0], volumes[-1], volumes) == (15, 0, tuple(sorted(volumes, reverse=True)))


def test_a_bass_with_a_thump_is_not_a_kick():
    roots = [36, 38, 41, 43]
    assert pitches([f for root in roots for f in played([64, 55] + [root] * 10)]) == roots


def test_a_tune_whose_notes_sag_does_not_turn_into_toms_as_it_descends():
    def sagging(pitch):
        drop = 6 if pitch < 72 else 0.6
        return played([pitch] * 3 + [pitch - drop * step / 3 for step in (1, 2, 3)], 0x0397)

    scale = [84, 81, 79, 76, 74, 72, 69, 67, 65, 64, 62, 60]
    assert pitches([call for pitch in scale for call in sagging(pitch)]) == scale


def test_of_two_noisy_drums_the_deeper_is_the_kick():
    waves = (TRIANGLE, TRIANGLE, NOISE, TRIANGLE, NOISE)
    deep, high = played([52] * 12, 0x0808, waves), played([60] * 12, 0x0909, waves)
    assert pitches((deep + high) * 2) == [Drum.KICK, Drum.SNARE] * 2


def test_notes_with_the_waveform_off_keep_their_pitch_and_are_reported():
    muted = played([38, 85, 38, 38], waves=(0, NOISE, 0))
    score = siddump.read(siddump_text([line([36]) + muted]).encode(), ReadOptions())
    assert [note.drum or note.pitch for note in score.parts[0].notes] == [36, 38]
    assert "no waveform" in score.warnings[0]


def test_a_line_with_the_waveform_off_throughout_is_still_a_line():
    roots = [36, 41, 43]
    voice = [f for root in roots for f in played([root, 85, root, root], waves=(0, NOISE, 0))]
    assert pitches(voice) == roots


def test_the_envelope_follows_the_adsr():
    held, plucked, swelling = (
        notes(played([60] * 100, adsr))[0].sound.volume.steps for adsr in (0x0980, 0x0600, 0x90F0)
    )
    assert (held[0], held[-1]) == (15, 9)
    assert plucked[-1] == 0 and len(plucked) <= 10  # decay 6 lasts 0.2 s
    assert list(swelling) == sorted(swelling) and swelling[0] < 8 and swelling[-1] == 15


@pytest.mark.parametrize(
    ("adsr", "low", "high"),
    [(0x00F0, 0.4, 0.42), (0x00F9, 0.7, 0.8), (0x00FF, 2, 2), (0x0500, 0.08, 0.17)],
)
def test_a_note_ends_when_it_has_faded(adsr, low, high):
    first, _ = notes(played([60] * 100, adsr, gate=20) + played([62] * 30, adsr))
    assert low <= first.end <= high


def test_a_note_ends_when_its_waveform_or_envelope_is_cut():
    sustained = played([60] * 20, 0x00FF, gate=20)
    damped = [(sustained[0][0], PULSE, 0)] * 30
    assert notes(sustained + [SILENCE] * 30)[0].end == 0.4
    assert notes(sustained + damped)[0].end == 0.4


def test_a_hard_restart_leaves_no_rest():
    voice = (played([60] * 10, 0x00F0, gate=10) + [SILENCE] * 2) * 2
    first, second = notes(voice)
    assert first.end == second.start


def test_a_slow_arpeggio_from_the_top_down_is_no_tom():
    steps = [step for step in (0, -5, -8, -12, -17) for _ in range(3)]
    long, *short = notes(played(arpeggio(76, steps, 60)) + played(arpeggio(76, steps, 12)))
    assert long.sound.arpeggio == Sequence(tuple(steps), 0)
    assert short and not any(note.drum for note in short)


def test_a_hard_restart_silences_the_end_of_a_note():
    note = played([60] * 10, 0x00FF, gate=10)
    levels = notes((note + [(note[0][0], PULSE, 0)] * 2) * 2)[0].contour.level
    assert levels[-3:].tolist() == [1, 0, 0]


def test_a_triangle_and_a_sawtooth_are_softer_than_a_pulse():
    waves = (PULSE, TRIANGLE, TRIANGLE << 1, PULSE | TRIANGLE)
    voice = [frame for wave in waves for frame in line([60], waves=(wave,))]
    assert [round(note.loudness, 2) for note in notes(voice)] == [1, 0.58, 0.67, 1]
