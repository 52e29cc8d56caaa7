"""The dac stage on a Z80 with its sample clock, against the model and the bounds on its time."""

import random

import numpy as np
import pytest

from tests.export.dac_rig import model_levels
from tests.export.dac_stage_rig import (
    CLOCK_TSTATES,
    TRACKS_TSTATES,
    chord,
    proof_machine,
    random_frames,
    settled,
    stage_rig,
    voices_tstates,
)
from tests.export.driver_rig import STACK_TOP
from tracker.engine.machine import FRAME_TSTATES
from tracker.engine.mixing.dac import bounds
from tracker.engine.mixing.dac import waves as dac_waves
from tracker.engine.mixing.dac.bounds import block_tstates
from tracker.engine.mixing.dac.sample_proof import prove_stage
from tracker.engine.mixing.dac.settling import level_table
from tracker.engine.mixing.dac.voices import Settings, Sound
from tracker.engine.mixing.dac.waves import FIRST_SAMPLE
from tracker.engine.mixing.stage import Mismatch

ROWS = ((CLOCK_TSTATES,), (7500,), (9000, 3000, 200, 200), (5000, 5000, 200))
REGISTERS = ("iy", "i", "alt_af", "alt_bc", "alt_de", "alt_hl")
HELD = [chord(43, 60, 64, 79)] * 13


@pytest.mark.parametrize("seed", range(16))
def test_the_z80_plays_the_models_samples_within_its_bounds(seed):
    rng = random.Random(seed)
    frames, rows = random_frames(rng, 26), rng.choice(ROWS)
    settings = settled(frames, rows)
    rig = stage_rig(frames, settings, rows, origin=rng.randrange(0x0C00, 0xE000))
    rig.watch("TvcDacFrame", "TvcSetVoices", "TvcRingAt", "TvcMixBlock")
    assert rig.play().tolist() == model_levels(frames, settings).tolist()
    assert max(rig.times("TvcRingAt", "TvcMixBlock")) <= block_tstates(settings.spare_time)
    assert max(rig.times("TvcDacFrame", "TvcMixBlock")) <= bounds.KEYS_TSTATES + max(rows)
    for sounds, time in zip(frames, rig.times("TvcSetVoices", "TvcMixBlock"), strict=True):
        lowering = bounds.lowering_tstates(settings.levels[-1] - 15 // 5)
        assert time - TRACKS_TSTATES <= bounds.SETTING_TSTATES + lowering + voices_tstates(sounds)


@pytest.mark.parametrize("spare_time", (0, 16, 30))
@pytest.mark.parametrize("note", (72, 92, 108))
def test_blocks_of_the_highest_note_of_a_cost_keep_their_bound(note, spare_time):
    frames = [(Sound(16 * note, 15, dac_waves.SWEEP | 1),) * 5] * 13
    rig = stage_rig(frames, Settings(spare_time, level_table(3), 90))
    rig.watch("TvcRingAt", "TvcMixBlock", "TvcDacFrame", "TvcSetVoices")
    rig.play()
    assert max(rig.times("TvcRingAt", "TvcMixBlock")) <= block_tstates(spare_time)


def test_samples_go_out_on_time_and_twelve_frames_take_exactly_twelve():
    rig = stage_rig(HELD[:12], settled(HELD), 7500)
    levels = rig.play()
    assert len(levels) * dac_waves.SAMPLE_TSTATES == 12 * FRAME_TSTATES
    times = np.array([time for time, port, _ in rig.log if port == 6])[FIRST_SAMPLE:-1]
    assert np.ptp(times - dac_waves.SAMPLE_TSTATES * np.arange(len(times))) < 28


@pytest.mark.parametrize("tstates", (22_000, 30_000, 41_000, 70_000))
def test_a_frame_far_over_its_bound_only_holds_the_level(tstates):
    frames = random_frames(random.Random(tstates), 8)
    settings = settled(frames)
    played = stage_rig(frames, settings, (7500, tstates, 7500)).play()
    assert len(played) > len(expected := model_levels(frames, settings))
    assert played[-100:].tolist() == expected[-100:].tolist()


@pytest.mark.parametrize(("interrupts", "mode"), ((False, 1), (True, 1), (True, 2)))
@pytest.mark.parametrize("origin", (0x4000, 0x403F, 0x4040, 0x40BF, 0x40C0, 0x40C1))
def test_it_gives_back_all_that_it_borrows_at_any_address(origin, interrupts, mode):
    settings = settled(HELD)
    rig = stage_rig(HELD[:2], settings, origin=origin, mode=mode)
    cpu, symbols = rig.cpu, rig.symbols
    cpu.iff1 = cpu.iff2 = interrupts
    cpu.ir, cpu.alt_af = 0x1357, 0x2468
    memory, registers = bytes(cpu.memory), [getattr(cpu, name) for name in REGISTERS]
    assert rig.play().tolist() == model_levels(HELD[:2], settings).tolist()
    assert [getattr(cpu, name) for name in REGISTERS] == registers
    assert (cpu.iff1, cpu.sp, cpu.memory[symbols["TvcRunning"]]) == (interrupts, STACK_TOP, 0)
    for kept in (slice(0x80), slice(STACK_TOP, origin), slice(symbols["Tune"], None)):
        assert bytes(cpu.memory[kept]) == memory[kept]
    assert [rig.ports[port] for port in (3, 5, 6, 0x70, 0x71)] == [0x50, 0x9F, 0x81, 10, 3]
    assert not rig.timer.pending
    cpu.iff1 = True
    cpu.on_handle_active_int()
    assert (cpu.pc == 0x38) == (mode == 1)


def test_a_key_stops_it_and_it_carries_on_with_the_next_frame():
    frames = [chord(40 + 3 * number) for number in range(12)]
    settings = settled(frames)
    rig = stage_rig(frames, settings)
    done = 6
    before = rig.play(0, done)
    assert before.tolist() == model_levels(frames[:done], settings).tolist()
    # The key is still down, and does not count now.
    assert rig.play(255, 0).tolist() == model_levels(frames[done:], settings).tolist()


@pytest.mark.parametrize("row", range(10))
def test_a_key_on_any_row_ends_it(row):
    rig = stage_rig(HELD, settled(HELD))
    rig.key_row = row
    assert len(rig.play(0, 1)) == 327


def test_the_proof_passes_a_right_export_and_fails_a_wrong_short_or_late_one():
    frames = random_frames(random.Random(1), 70)
    settings = settled(frames)

    def prove(played, tstates=7500):
        return list(prove_stage(proof_machine(played, settings, tstates), 0, frames, settings))

    assert len(prove(frames)) == 70
    with pytest.raises(Mismatch, match="differ 2 frames on"):
        prove([*frames[:66], chord(60), *frames[67:]])
    with pytest.raises(Mismatch, match="ends early"):
        prove(frames[:69])
    with pytest.raises(Mismatch, match="late"):
        prove(frames, 20_000)
