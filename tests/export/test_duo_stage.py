"""The duo stage under a running game, with the tone interrupt's real timing."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from tests.export.dac_rig import held_notes
from tests.export.driver_rig import KEPT
from tests.export.duo_rig import (
    GAME_STACK,
    LONGEST_HOLD_OFF,
    LONGEST_HOLD_OFF_TO_C7,
    OLD_VECTOR,
    REGISTERS,
    DuoRig,
    as_duo,
)
from tests.export.random_game import RandomGame
from tests.random_songs import FEATURES, random_song, seeds, with_further_tracks
from tests.songs_by_text import song_of
from tests.spectra import RATE, band_levels, log_audio, on_note_share, peak_hz
from tracker.engine.controls import ALL_CONTROLS, Control
from tracker.engine.machine import FRAME_TSTATES, PORT_ACKNOWLEDGE
from tracker.engine.mixing.duo import Duo
from tracker.engine.mixing.duo_interrupts import Interrupts
from tracker.engine.mixing.duo_method import settings as duo_settings
from tracker.engine.render import Renderer
from tracker.engine.sequencer import Sequencer
from tracker.export.build import build
from tracker.export.z80.proof import prove
from tracker.song.model import Instrument, Mix
from tracker.song.notes import note_hz
from tracker.system.errors import TrackerError

STEADY = slice(RATE // 10, RATE * 16 // 10)


def held(lead, bass):
    return as_duo(held_notes(lead, bass))


def playing(song, frames, **game):
    rig = DuoRig(build(song), **game)
    rig.start()
    rig.run(frames)
    return rig


def modelled(frames):
    interrupts = Interrupts()
    writes = (write for frame in frames for write in interrupts.frame(duo_settings(*frame)))
    return [write for write in writes if write[1] != PORT_ACKNOWLEDGE]


def assert_plays(rig, frames):
    """Every port access is the preview's, but for the bits that the system's copies give."""
    masks = {4: 0xFF, 5: 0x3F, 6: 0x3C, 0x5B: 0}
    played = [(port, value & masks[port]) for _, port, value in rig.log]
    assert len(played) > 20
    assert played == [(port, value) for _, port, value in modelled(frames)][: len(played)]
    for copy, port in ((0x0B12, 5), (0x0B13, 6)):
        others = {value & ~masks[port] for _, each, value in rig.log if each == port}
        assert others == {rig.cpu.memory[copy] & ~masks[port] | 0x80 * (port == 6)}


def frames_of(song, count):
    sequencer = Sequencer(song)
    return [sequencer.frame() for _ in range(count)]


def lateness(rig):
    """Of each call of the game's routine, in T-states."""
    return np.array(rig.ticks) - rig.ticks[0] - FRAME_TSTATES * np.arange(len(rig.ticks))


class Calls(list):
    def call(self, entry, a=0, c=0):
        self.append((entry, a, c))


@settings(max_examples=20)
@given(seeds)
def test_random_songs_with_effects_and_controls_fired_at_random(seed):
    rng = random.Random(seed)
    song = random_song(seed, ["duo", *(n for n in [*FEATURES, "loops"] if rng.random() < 0.6)])
    song = with_further_tracks(song, seed) if seed % 3 else song
    built = build(song, controls=rng.choice([(), ALL_CONTROLS, rng.sample(sorted(Control), 2)]))
    copies = {"port_5": rng.randrange(256), "port_6": rng.randrange(256)}
    rig, calls = DuoRig(built, rng.choice([0, LONGEST_HOLD_OFF]), **copies), Calls()
    game = RandomGame(song, built, calls, rng, Mix.DUO)
    game.start(0)
    frames = [game.sequencer.frame(), game.sequencer.frame()]  # the stage works a frame ahead

    def on_tick():
        calls.clear()
        game.act()
        frames.append(game.sequencer.frame())
        return calls

    rig.on_tick = on_tick
    rig.start()
    rig.run(70)
    assert_plays(rig, frames)
    assert rig.timer.lost == 0
    assert 69 <= len(rig.ticks) <= 71


@pytest.mark.parametrize("pair", [(75, 44), (60, 36), (83, 55), (48, 36), (43, 76), (96, 43)])
def test_two_held_notes_are_in_tune_and_sound_as_the_preview_does(pair):
    song = held(*pair)
    real = log_audio(playing(song, 96).log)[STEADY]
    preview = Renderer().render(frames_of(song, 84))[STEADY] / 32767
    assert on_note_share(real, pair) > 0.85
    assert on_note_share(real, [min(pair)]) > (0.2 if max(pair) < 84 else 0.1)
    for note in pair:
        assert abs(1200 * np.log2(peak_hz(real, note) / note_hz(note))) < 8
    assert np.abs(band_levels(preview) - band_levels(real)).max() < 1.5


@pytest.mark.parametrize(
    ("lead", "bass", "by_tone"),
    [(72, None, True), (None, 72, True), (96, 43, True), (72, 43, False), (None, 43, False)],
)
def test_the_tone_generator_plays_high_notes_and_lone_ones(lead, bass, by_tone):
    assert bool(playing(held(lead, bass), 2).ports[5] & 0x10) == by_tone


@pytest.mark.parametrize("note", ["D#5", "E-4", "A-3"])
def test_a_held_lead_keeps_its_phase_as_the_bass_comes_and_goes(note):
    song = song_of(
        f"{note} 00" + ", ..." * 11, ", ".join(["G-2 00 2, ==="] * 6), [Instrument("Flat")], speed=3
    )
    rig = playing(as_duo(song), 35)
    samples = log_audio(rig.log)
    rises = np.flatnonzero((samples[:-1] < 0) & (samples[1:] >= 0))[30:]
    cycles = np.diff(rises) / np.median(np.diff(rises))
    assert np.abs(cycles - 1).max() < 0.07
    if note != "A-3":
        assert {value & 0x10 for _, port, value in rig.log if port == 5} == {0, 0x10}


def leaps(top):
    """Every change of method, and of the timer's period, on every frame."""
    lead = f"{top} 00, C-4, ===, B-5, G-1, {top}, C-6, G-3, {top}, E-5, ==="
    return as_duo(
        song_of(lead, "F#4 00, ===, G-1, C-3, B-5, F#4, ===", [Instrument("Flat")], speed=1)
    )


def test_changes_of_method_lose_no_time():
    assert abs(np.polyfit(range(300), lateness(playing(leaps("C-8"), 301))[:300], 1)[0]) < 62.8


@pytest.mark.parametrize(
    ("top", "limit"), [("C-8", LONGEST_HOLD_OFF), ("C-7", LONGEST_HOLD_OFF_TO_C7)]
)
def test_the_game_may_hold_interrupts_off_for_the_stated_limit(top, limit):
    song = leaps(top)
    rig = playing(song, 80, held_off=limit, free=50)
    assert rig.timer.lost == 0
    assert_plays(rig, frames_of(song, 82))
    assert playing(song, 12, held_off=2 * limit, free=50).timer.lost > 0


def test_holding_interrupts_off_for_longer_only_loses_that_time():
    song = held(75, 44)
    rig = playing(song, 40, held_off=20_000, free=40_000)
    assert_plays(rig, frames_of(song, 40))
    assert 26 <= len(rig.ticks) < 35


def test_the_game_keeps_its_registers_and_the_stack_is_as_reported():
    song = as_duo(random_song(5, FEATURES))
    song = replace(song, tunes=song.tunes[:1])
    rig = playing(song, 60)
    rig.back_in_the_loop()
    wanted = KEPT | REGISTERS | {"af": 0xBBCC, "sp": GAME_STACK}
    assert {name: getattr(rig.cpu, name) for name in wanted} == wanted
    used = len(bytes(rig.cpu.memory[GAME_STACK - 100 : GAME_STACK]).lstrip(b"\xa5"))
    assert 20 < used <= prove(song, rig.built).stages[Duo.stage].stack


def test_a_routine_that_overruns_is_not_entered_twice_and_the_music_goes_on():
    song = leaps("C-7")
    rig = DuoRig(build(song))
    rig.routine_takes = FRAME_TSTATES
    rig.start()
    rig.run(40)
    assert_plays(rig, frames_of(song, 42))
    assert np.diff(rig.ticks).min() > rig.routine_takes
    assert len(rig.ticks) >= 20


def test_the_routine_may_be_left_out():
    rig = DuoRig(build(held(75, 44)))
    rig.start(routine=0)
    rig.run(5)
    assert_plays(rig, frames_of(held(75, 44), 7))
    assert rig.ticks == []


def assert_given_back(rig):
    assert bytes(rig.cpu.memory[0x38:0x40]) == OLD_VECTOR
    assert (rig.ports[0x70], rig.ports[0x71]) == (10, 0x03)
    assert (rig.timer.enabled, rig.timer.pending, rig.ports[6] & 0x3C) == (False, False, 0)


@pytest.mark.parametrize(("before", "at_stop"), [(1, 1), (0, 1), (1, 0)])
def test_stop_gives_the_interrupts_back_as_they_were(before, at_stop):
    rig = DuoRig(build(held(75, 44)))
    rig.cpu.iff1 = rig.cpu.iff2 = before
    for _ in range(2):  # the second start must not take the first one's vector for the game's
        rig.start()
        rig.run(2.5)
        rig.back_in_the_loop()
        assert (rig.ports[0x71], len(rig.ticks) % 3) == (0x23, 0)
    rig.cpu.iff1 = rig.cpu.iff2 = at_stop
    for _ in range(2):
        rig.call("TvcStop")
        assert_given_back(rig)
        assert rig.cpu.iff1 == bool(before and at_stop)


def test_stop_may_be_called_from_the_routine():
    rig = DuoRig(build(held(75, 44)))
    rig.on_tick = lambda: [("TvcStop", 0, 0)] * (len(rig.ticks) == 3)
    rig.start()
    rig.run(6)
    assert_given_back(rig)
    assert len(rig.ticks) == 3


def test_a_leftover_call_of_the_plain_frame_does_no_harm():
    song = held(75, 44)
    rig = DuoRig(build(song))
    rig.on_tick = lambda: [("TvcFrame", 0, 0)]
    rig.start()
    rig.run(10)
    assert_plays(rig, frames_of(song, 12))


def test_a_tune_can_start_silent_in_the_manuals_way():
    rig = DuoRig(build(held(75, 44), controls=ALL_CONTROLS))
    calls = [("TvcSetVolume", 0, 0), ("TvcChangeTune", 0, 0), ("TvcFade", 15, 6)]
    rig.on_tick = lambda: calls * (len(rig.ticks) == 1)
    rig.start(255)
    levels = []
    for _ in range(2):
        rig.run(6)
        levels.append(max(value >> 2 & 15 for _, port, value in rig.log if port == 6))
    assert levels == [0, 1]


def test_stop_before_any_start_leaves_the_interrupts_alone():
    rig = DuoRig(build(held(75, 44)))
    rig.call("TvcStop")
    assert set(rig.ports) == {4, 5, 6}
    assert bytes(rig.cpu.memory[0x38:0x40]) == OLD_VECTOR


def test_the_proofs_share_of_the_cpu_is_what_a_game_loses():
    song = held(75, 44)
    song = replace(song, tunes=(replace(song.tunes[0], speed=1),))
    rig = DuoRig(build(song), free=40_000)
    counting = bytes.fromhex("13 18FD")  # INC DE, JR: 18 T-states
    rig.start(routine=0)
    rig.cpu.set_memory_block(rig.cpu.pc, counting)
    rig.cpu.de = 0
    rig.run(20)
    rig.back_in_the_loop()
    lost = 1 - rig.cpu.de * 18 / (20 * FRAME_TSTATES)
    assert prove(song, rig.built).stages[Duo.stage].mean_share == pytest.approx(lost, abs=0.003)


@pytest.mark.parametrize("label", ["TvcDuoRound", "TvcDuoEdge", "TvcDuoFrameDue"])
def test_the_proof_catches_a_fault_in_the_stage(label):
    song = held(74, 44)
    built = build(song)
    broken = bytearray(built.binary)
    broken[built.symbols[label] - built.symbols["TvcStart"] + (label != "TvcDuoRound") * 2] ^= 8
    with pytest.raises(TrackerError, match="port access"):
        prove(song, replace(built, binary=bytes(broken)))


def test_a_song_with_no_duo_tune_pays_nothing():
    assert "Duo" not in build(held_notes(75, 44)).source
