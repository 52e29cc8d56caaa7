import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from tests.export.dac_rig import PORT_3_COPY, DacRig, held_notes, log_hz
from tests.export.driver_rig import KEPT, STACK_TOP
from tests.random_songs import FEATURES, random_song, seeds, with_further_tracks
from tests.spectra import RATE, band_levels, log_audio, on_note_share
from tracker.engine.machine import CLOCK_HZ, FRAME_TSTATES
from tracker.engine.mixing import dac
from tracker.engine.render import Renderer
from tracker.engine.sequencer import Sequencer
from tracker.export.build import build
from tracker.export.z80.proof import prove
from tracker.song.model import Mix
from tracker.song.notes import note_hz


def expected_settings(sequencer, frames):
    settings = []
    for _ in range(frames):
        frame = sequencer.frame()
        if sequencer.ended:
            break
        settings.append(dac.loop_settings(frame))
    return settings


@settings(max_examples=40)
@given(seeds)
def test_both_voices_equal_the_sequencer_with_effects_fired_between_keys(seed):
    rng = random.Random(seed)
    song = random_song(seed, ["dac", *(name for name in FEATURES if rng.random() < 0.7)])
    song = with_further_tracks(song, seed) if seed % 3 else song
    rig, sequencer = DacRig(build(song)), Sequencer(song)
    rig.quick = True
    rig.call("TvcStart", 0)
    for _ in range(4):
        if song.effects:
            effect, by = rng.randrange(len(song.effects)), rng.randint(-30, 30)
            rig.call("TvcEffect", effect, by)
            sequencer.fire(song.effects[effect], by)
        frames, rig.settings = rng.randint(1, 120), []
        rig.play(255, frames)
        assert rig.settings == expected_settings(sequencer, frames)
        sequencer.frame()  # the one in which the key was seen
        if sequencer.ended:
            break


@pytest.mark.parametrize("interrupts", [0, 1])
def test_it_gives_back_interrupts_ports_registers_and_stack(interrupts):
    rig = DacRig(build(held_notes(69, 45)), port_5=0x4F, port_6=0x82)
    rig.cpu.memory[PORT_3_COPY] = 0xC7
    rig.cpu.iff1 = rig.cpu.iff2 = interrupts
    rig.play(0, 3)
    assert (rig.cpu.iff1, rig.cpu.sp) == (interrupts, STACK_TOP)
    assert {name: getattr(rig.cpu, name) for name in KEPT} == KEPT
    assert [rig.ports[port] for port in (3, 5, 6)] == [0xC7, 0x4F, 0x82]
    for port, shared, value in ((3, 0xF0, 0xC0), (5, 0xC0, 0x40), (6, 0xC3, 0x82)):
        assert {byte & shared for _, to, byte in rig.log if to == port} == {value}
    rig.log.clear()
    rig.call("TvcFrame")
    assert rig.log == []


@pytest.mark.parametrize("row", range(10))
def test_a_key_on_any_row_ends_it(row):
    rig = DacRig(build(held_notes(69, 45)))
    rig.key_row = row
    rig.play(0, 2)
    assert len(rig.settings) == 2


def test_a_key_that_was_down_already_does_not_end_it():
    song = held_notes(69, 45, speed=1)
    tune = song.tunes[0]
    once = replace(tune, lead=replace(tune.lead, loop=None), bass=replace(tune.bass, loop=None))
    rig = DacRig(build(replace(song, tunes=(once,))))
    rig.quick = True
    rig.play(0, 0, patience=300)
    assert len(rig.settings) == 256
    assert rig.peek("TvcEnded")


def test_it_keeps_the_frame_rate_and_samples_above_20_khz():
    rig = DacRig(build(held_notes(69, 45)))
    rig.play(0, 20)
    frames = [time // FRAME_TSTATES for time, port, _ in rig.log if port == 7]
    assert frames == list(range(21))
    samples = sum(port == 6 for _, port, _ in rig.log)
    assert samples * CLOCK_HZ / (20 * FRAME_TSTATES) > 20_000


@pytest.mark.parametrize("note, cents", [(31, 10), (43, 5), (47, 5), (69, 5), (96, 5)])
@pytest.mark.parametrize("voice", ["lead", "bass"])
def test_each_voice_is_in_tune(voice, note, cents):
    rig = DacRig(build(held_notes(*((note, None) if voice == "lead" else (None, note)))))
    rig.play(0, 40)
    assert abs(1200 * np.log2(log_hz(rig.log) / note_hz(note))) < cents


@pytest.mark.parametrize("notes", [(76, 45), (91, 60)])
def test_the_preview_has_the_spectrum_of_the_port_writes(notes):
    song = held_notes(*notes)
    rig, sequencer = DacRig(build(song)), Sequencer(song)
    rig.play(0, 80)
    real = log_audio(rig.log)[RATE // 4 : RATE * 5 // 4]
    preview = Renderer().render([sequencer.frame() for _ in range(80)]) / 32767
    preview = preview[RATE // 4 : RATE * 5 // 4]
    assert on_note_share(real, notes) > 0.85
    assert on_note_share(preview, notes) == pytest.approx(on_note_share(real, notes), abs=0.02)
    assert np.abs(band_levels(preview) - band_levels(real)).max() < 3


def test_a_file_with_no_dac_tune_pays_nothing_and_one_with_pays_490_bytes_at_most():
    song = random_song(1, FEATURES)
    plain = replace(song, tunes=tuple(replace(tune, mix=Mix.STRICT) for tune in song.tunes))
    mixed = replace(plain, tunes=(replace(song.tunes[0], mix=Mix.DAC), *plain.tunes))
    assert "Dac" not in build(plain).source
    assert 0 < build(mixed).sizes.driver - build(plain).sizes.driver <= 490 - 24


def test_the_proof_runs_the_stage():
    song = held_notes(69, 45, speed=1)
    built = build(song)
    prove(song, built)
    broken = bytearray(built.binary)
    broken[built.symbols["TvcIncrements"] - built.symbols["TvcStart"] + 7] ^= 1
    with pytest.raises(Exception, match="frame 0: the voices are"):
        prove(song, replace(built, binary=bytes(broken)))
