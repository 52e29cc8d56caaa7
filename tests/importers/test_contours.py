"""What becomes of a note's contour: instruments and commands."""

import mido
import numpy as np
import pytest

from tests.importers.mod_files import column, mod_file
from tests.importers.scores import line, score
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import row_frames
from tracker.importers.contour import STEADY
from tracker.importers.formats.midi import midi_reader
from tracker.importers.formats.mod import mod_reader
from tracker.importers.options import ImportOptions, ReadOptions
from tracker.importers.pipeline import arrange_score
from tracker.importers.score import Traits
from tracker.song.presets import Vibrato, vibrato_of

FRAMES = np.arange(50)


def song_of(source):
    return arrange_score(source, ImportOptions(lead=1, grid=4)).song


def with_contours(*contours, seconds=8):
    """A note a second on one pitch, with each contour in turn."""
    notes = []
    for second in range(seconds):
        contour = STEADY._replace(**contours[second % len(contours)])
        notes += line([second], [72], length=1, contour=contour)
    return song_of(score(notes, traits=Traits(own_sounds=True)))


def heard(song, frames):
    """The lead's pitch and volume on each frame."""
    sequencer, found = Sequencer(song), []
    for _ in range(frames):
        sequencer.frame()
        found.append((sequencer.channels[0].sound() / 16, sequencer.channels[0].level))
    return np.array(found).T


def commands(song):
    return [row.command for pattern in song.patterns for row in pattern.rows if row.command]


@pytest.mark.parametrize("wanted", [Vibrato(4, 8, 0), Vibrato(12, 6, 12), Vibrato(24, 12, 8)])
def test_a_vibrato_keeps_its_depth_rate_and_delay(wanted):
    wave = np.sin(2 * np.pi * (FRAMES - wanted.delay + 0.5) / wanted.period)
    song = with_contours(
        {"pitch": wave / wave.max() * wanted.depth / 16 * (wanted.delay <= FRAMES)}
    )
    assert [vibrato_of(sound.pitch) for sound in song.instruments] == [wanted]
    assert not commands(song)


@pytest.mark.parametrize("swing", [[0, -3, -6, -3, 0, 3, 6, 3], [0, 2, 4, 6, 8, 6, 4, 2]])
def test_a_vibrato_may_set_out_downwards_or_keep_to_one_side(swing):
    wanted = np.concatenate((np.zeros(6), np.resize(swing, 44))) / 16
    pitches, _ = heard(with_contours({"pitch": wanted}), 48)
    assert np.abs(pitches - 72 - wanted[:48]).mean() < 0.1


@pytest.mark.parametrize("semitones", [-12, -3, 5])
def test_a_slide_is_followed_and_stops(semitones):
    wanted = np.interp(FRAMES, (12, 37), (0, semitones))
    pitches, _ = heard(with_contours({"pitch": wanted}), 48)
    assert np.abs(pitches - 72 - wanted[:48]).max() < 1


def test_a_scoop_is_in_the_instrument():
    song = with_contours({"pitch": np.interp(FRAMES, (0, 4), (-2, 0))})
    assert (song.instruments[0].pitch.steps, commands(song)) == ((-32, -24, -16, -8, 0), [])


@pytest.mark.parametrize("blip", [[12, 12], [0, 14, 3, 27, 9, 20, 1] * 7])
def test_leaps_are_no_slide(blip):
    assert not commands(with_contours({"pitch": np.array(blip + [0.0] * (50 - len(blip)))}))


def test_a_long_round_of_leaps_is_an_arpeggio():
    steps = (0, 4, 7, 12, 16, 19, 24, 19, 16, 12, 7, 4)
    (sound,) = with_contours({"pitch": np.array(steps * 4, float)}).instruments
    assert (sound.arpeggio.steps, sound.arpeggio.loop) == (steps, 0)


def test_a_part_of_a_swing_is_no_slide():
    vibrato = {"pitch": 1.5 * np.sin(2 * np.pi * FRAMES / 12)}
    rising = {"pitch": np.linspace(0, 1.5, 4)}
    assert not commands(with_contours(*[vibrato] * 7, rising))


def test_nearly_equal_slides_are_written_alike():
    slides = [{"pitch": np.interp(FRAMES, (12, 50), (0, depth))} for depth in (-7, -8, -9)]
    assert len(set(commands(with_contours(*slides)))) == 1


def test_a_pulse_sweep_is_in_the_instrument():
    (sound,) = with_contours({"pulse": np.linspace(0.9, 0.5, 50)}).instruments
    steps = sound.pulse.steps
    assert (steps[0], sorted(steps)) == (10, list(steps)) and steps[-1] >= 45


def test_a_fade_that_few_notes_have_is_a_command():
    held = {"level": np.ones(50)}
    song = with_contours({"level": np.linspace(1, 0.2, 50)}, *[held] * 31, seconds=32)
    _, volumes = heard(song, 100)
    assert (volumes[0], volumes[95], len(song.instruments)) == (15, 15, 1) and volumes[47] <= 5


def test_a_release_that_many_notes_have_is_an_instrument():
    released = {"level": np.interp(FRAMES, (0, 42, 46), (1, 1, 0))}
    song = with_contours(released, {"level": np.ones(50)}, {"level": np.ones(50)})
    _, volumes = heard(song, 100)
    assert (volumes[40], volumes[97], commands(song)) == (15, 15, []) and volumes[48] <= 4


def test_a_long_note_is_not_cut_short_by_the_envelope_of_many_short_ones():
    short = STEADY._replace(level=np.array([1.0] * 5 + [0]))
    notes = line([n / 8 for n in range(200)], [72] * 200, length=1 / 8, contour=short)
    notes += line([25], [72], length=2, contour=STEADY._replace(level=np.ones(100)))
    _, volumes = heard(song_of(score(notes, traits=Traits(own_sounds=True))), 1330)
    assert volumes[-1] == 15 and volumes[5] == 0


@pytest.mark.parametrize(("seconds", "used"), [(16, True), (64, False)])
def test_one_slide_in_a_long_tune_does_not_bring_in_the_drivers_code(seconds, used):
    slide = {"pitch": np.interp(FRAMES, (12, 37), (0, 5))}
    assert bool(commands(with_contours(slide, *[{}] * 63, seconds=seconds))) == used


def test_a_modules_portamento_is_a_glide():
    cells = ["C-2 1", "", "G-2 . 310", "... . 300", "", "", "C-2 1"]
    song = song_of(mod_reader.read(mod_file(column(1, cells)), ReadOptions()))
    pitches, _ = heard(song, row_frames(song, song.tunes[0])[6])
    assert [command.kind for command in commands(song)] == ["G"]
    assert (pitches[0], pitches[-1]) == (60, 67) and 0 < np.diff(pitches).max() < 1


def midi_song(tmp_path, control):
    """Four organ notes of a second, with the message `control(frame)` every 20 ms."""
    track = mido.MidiTrack([mido.Message("program_change", program=16)])
    for key in (72, 74, 76, 77):
        track += [control(0), mido.Message("note_on", note=key)]
        track += [control(frame).copy(time=10) for frame in range(1, 50)]
        track.append(mido.Message("note_off", note=key, time=10))
    mido.MidiFile(tracks=[track], ticks_per_beat=250).save(tmp_path / "a.mid")
    return song_of(midi_reader.read((tmp_path / "a.mid").read_bytes(), ReadOptions()))


@pytest.mark.parametrize(
    ("control", "period"),
    [
        (lambda at: mido.Message("pitchwheel", pitch=int(2048 * np.sin(np.pi * at / 5))), 10),
        (lambda at: mido.Message("control_change", control=1, value=127), 8),
    ],
    ids=["pitch wheel", "modulation wheel"],
)
def test_midi_vibrato(tmp_path, control, period):
    (sound,) = midi_song(tmp_path, control).instruments
    assert vibrato_of(sound.pitch)[:2] == (8, period)


def test_midi_expression_swells(tmp_path):
    song = midi_song(
        tmp_path, lambda at: mido.Message("control_change", control=11, value=28 + 2 * at)
    )
    _, volumes = heard(song, 48)
    assert 0 < volumes[3] <= 5 and volumes[-1] >= 10
