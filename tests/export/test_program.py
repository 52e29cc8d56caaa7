"""The programs in player/, run on a mock TVC."""

import re
from dataclasses import replace
from functools import cache
from string import ascii_lowercase

import pytest

from tests.export.mock_tvc import BASIC_BOTTOM, BASIC_FREE, BASIC_TEXT, SYSTEM_VECTOR, MockTvc
from tests.export.other_assemblers import assemble_with
from tests.export.small_songs import HOSTILE_TEXT, with_dac_title, with_parts
from tracker.engine.sequencer import Sequencer
from tracker.engine.tuning import port_pitch
from tracker.export.export_options import Player
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.export.program import Variant, link_player
from tracker.export.z80.asm_text import player_source
from tracker.song.model import Command, CommandKind, Effect, Row
from tracker.system.errors import TrackerError

SONG = with_parts(tunes=3, effects=3)
FULL_SONG = with_parts(tunes=30, effects=64)
DAC_SONG = with_dac_title(SONG)
PLAY, EFFECT, STOP, ENABLE, CUE, ENDED, PLAY_DAC, LEAVE = range(6662, 6686, 3)


@cache
def linked(song, player, first_tune=None, org=None):
    return link_player(song, player, Variant(first_tune), org)


def start(song, player=Player.STANDALONE, first_tune=None, org=None, frames=30):
    tvc = MockTvc()
    tvc.held.add("Return")  # still down from typing RUN
    tvc.load_and_run(linked(song, player, first_tune, org).body)
    tvc.run(frames)
    tvc.held.clear()
    return tvc


def frames_of(sequencer, count):
    return [(voice.pitch, voice.volume) for _ in range(count) for voice in sequencer.frame()]


def trace(song, tune, count):
    return frames_of(Sequencer(song, tune), count)


def plays_trace(tvc, song, tune, since=0):
    sound = tvc.sound(since)
    return len(sound) > 3 and sound == trace(song, tune, len(sound))


def ends_with_start_of(tvc, song, tune):
    sound, expected = tvc.sound(), trace(song, tune, 12)
    return any(sound[-count:] == expected[:count] for count in range(3, 12))


def in_two_voices(tvc):
    return sum(frame == tvc.frame for frame, _, _ in tvc.writes) > 300


def effect_voice(song, number, transpose=0):
    return port_pitch(16 * (song.effects[number].rows[0].note + transpose)), 7


def heard_after(tvc, key, wait=4):
    mark = len(tvc.writes)
    tvc.press(key, wait)
    return tvc.sound(mark)


@pytest.mark.parametrize("player", Player)
@pytest.mark.parametrize("dac", [False, True])
@pytest.mark.parametrize("effects", [0, 2])
@pytest.mark.parametrize("assembler", ["pasmo", "z80asm"])
def test_other_assemblers_build_the_same_program(tmp_path, assembler, effects, dac, player):
    song = replace(with_parts(2, effects), title=HOSTILE_TEXT, author=HOSTILE_TEXT)
    program = linked(with_dac_title(song) if dac else song, player, 1, 0x2800 if effects else None)
    assert assemble_with(assembler, program.source, tmp_path) == program.body
    assert program.body.endswith(program.music.binary)
    assert program.music.symbols["TvcStart"] + len(program.music.binary) == (
        LOAD_ADDRESS + len(program.body)
    )


def test_the_music_cannot_lie_on_the_player():
    with pytest.raises(TrackerError, match=r"cannot start at \$1A00.*Choose \$1[C-F].. or higher"):
        link_player(SONG, Player.STANDALONE, Variant(), org=0x1A00)


class TestStandalone:
    @pytest.mark.parametrize("first_tune", [None, 2])
    def test_it_writes_the_trace_and_nothing_else(self, first_tune):
        assert plays_trace(start(SONG, first_tune=first_tune, frames=120), SONG, first_tune or 0)

    def test_the_page(self):
        song = replace(SONG, title="Tűz\x1b[2J\r\n" + "long " * 38, author="Őri Éva")
        screen = start(song, frames=50).screen
        assert screen[1] == "Tűz?[2J long long long long"
        assert screen[4].endswith("...")
        assert {"Őri Éva", "0 Tune 0", "0 (A) Effect 0", "Esc         back to BASIC"} <= {*screen}

    def test_music_above_8000h_plays_on_while_the_screen_is_paged_in(self):
        song = replace(SONG, effects=tuple(replace(e, rows=e.rows[-1:]) for e in SONG.effects))
        tvc = start(song, org=0x8000)
        for key in "bcabca":
            tvc.press(key)
        assert "0 (A) Effect 0" in tvc.screen
        assert len(tvc.sound()) > 48
        assert None not in tvc.sound()

    def test_every_tune_can_be_reached(self):
        tvc = start(FULL_SONG)
        steps = [(str(digit), digit) for digit in range(9, -1, -1)]
        steps += [("Right", tune % 30) for tune in range(1, 31)]
        for key, tune in [*steps, ("Left", 29), ("Left", 28), ("Return", 28)]:
            tvc.press(key)
            assert f"{tune} Tune {tune}" in tvc.screen
            assert ends_with_start_of(tvc, FULL_SONG, tune)

    def test_every_effect_can_be_reached(self):
        tvc = start(FULL_SONG)
        steps = [(letter, effect) for effect, letter in enumerate(ascii_lowercase)]
        steps += [("Up", effect % 64) for effect in range(26, 65)]
        for key, effect in [*steps, ("Down", 63), ("Space", 63)]:
            assert effect_voice(FULL_SONG, effect) in heard_after(tvc, key)
            assert any(re.fullmatch(rf"{effect} .*Effect {effect}", row) for row in tvc.screen)

    @pytest.mark.parametrize(("effects", "keys"), [(0, ["a", "Space", "Up"]), (3, ["d"])])
    def test_keys_with_nothing_behind_them_do_nothing(self, effects, keys):
        song = with_parts(3, effects)
        tvc = start(song)
        for key in [*keys, "3", "9", "Shift", "Fire"]:
            tvc.press(key)
        assert plays_trace(tvc, song, 0)

    def test_esc_returns_to_basic_and_it_runs_again(self):
        tvc = start(SONG)
        tvc.press("Esc")
        assert tvc.back_in_basic
        assert tvc.memory[0x38:0x40] == SYSTEM_VECTOR
        assert tvc.writes[-1][1:] == (6, 0x81)
        assert tvc.peek(BASIC_FREE) >= LOAD_ADDRESS + len(linked(SONG, Player.STANDALONE).body)
        mark = len(tvc.writes)
        tvc.enter(6659)
        tvc.run(40)
        assert plays_trace(tvc, SONG, 0, mark)

    def test_a_dac_tune_plays_in_two_voices_among_the_others(self):
        tvc = start(DAC_SONG)
        tvc.run(2)
        assert in_two_voices(tvc)
        for _ in range(2):
            tvc.press("1", wait=6)
            assert ends_with_start_of(tvc, DAC_SONG, 1)
            tvc.press("0")
            assert in_two_voices(tvc)
        tvc.press("Esc")
        assert tvc.back_in_basic

    def test_a_dac_tune_carries_on_through_effects_and_other_keys(self):
        cue = Row(command=Command(CommandKind.CUE, 9))
        song = replace(DAC_SONG, effects=(*DAC_SONG.effects, Effect("Cue", (cue,))))
        tvc, symbols = start(song), linked(song, Player.STANDALONE).music.symbols
        for key in ("d", "d", "Shift", "Down", "Space"):
            tvc.run(1)
            tvc.memory[symbols["TvcCue"]] = 0
            cues = set()
            tvc.held.add(key)
            for _ in range(5):
                tvc.run(1)
                cues.add(tvc.memory[symbols["TvcCue"]])
            tvc.held.clear()
            assert (9 in cues) == (key != "Shift")
            assert in_two_voices(tvc)

    def test_effects_play_after_a_dac_tune_has_ended(self):
        song = with_dac_title(replace(SONG, tunes=SONG.tunes[2:]))
        tvc = start(song, frames=60)
        assert effect_voice(song, 1) in heard_after(tvc, "b")
        tvc.press("Return")
        assert in_two_voices(tvc)

    def test_a_song_without_a_dac_tune_pays_nothing_for_one(self):
        assert "TvcPlayDac" not in linked(SONG, Player.STANDALONE).source.split("TvcStart:")[0]


class TestBasic:
    def test_it_moves_basic_up_and_waits_in_silence(self):
        tvc = start(SONG, Player.BASIC)
        assert tvc.back_in_basic
        assert tvc.peek(BASIC_BOTTOM) == linked(SONG, Player.BASIC).music.symbols["TvcRamEnd"]
        assert all(frame == 1 for frame, _, _ in tvc.writes)
        assert tvc.system_interrupts == 30

    def test_it_starts_with_a_tune_if_asked(self):
        assert plays_trace(start(SONG, Player.BASIC, first_tune=1), SONG, 1)

    def test_the_calls_follow_the_sequencer(self):
        tvc, sequencer, expected = start(SONG, Player.BASIC), Sequencer(SONG, 1), []
        mark = len(tvc.writes)

        def call(address, argument):
            assert tvc.usr(address, argument) == 0
            assert tvc.back_in_basic
            tvc.run(10)
            expected.extend(frames_of(sequencer, 10))

        call(PLAY, 1)
        sequencer.fire(SONG.effects[2], -5)
        call(EFFECT, 2 + 256 * -5)
        sequencer.music_heard = False
        call(ENABLE, 2)
        sequencer.music_heard = True
        call(ENABLE, 3)
        assert tvc.sound(mark) == expected
        assert tvc.system_interrupts == tvc.frame

    def test_the_interrupt_keeps_basics_registers(self):
        tvc = start(SONG, Player.BASIC, first_tune=0)
        registers = {"af": 0x1234, "bc": 2, "de": 3, "hl": 4, "ix": 5, "iy": 6}
        for name, value in registers.items():
            setattr(tvc.cpu, name, value)
        tvc.run(10)
        assert {name: getattr(tvc.cpu, name) for name in registers} == registers

    def test_cue_and_ended(self):
        tvc = start(SONG, Player.BASIC)
        tvc.usr(PLAY, 2)
        assert (tvc.usr(CUE), tvc.usr(ENDED)) == (0, 0)
        tvc.run(60)
        assert (tvc.usr(CUE), tvc.usr(ENDED)) == (200, 1)

    def test_stop_frees_the_ports_and_effects_still_work(self):
        tvc = start(SONG, Player.BASIC, first_tune=0)
        tvc.usr(STOP)
        mark = len(tvc.writes)
        tvc.run(5)
        assert tvc.writes[mark - 1 :] == [(30, 6, 0x81)]
        tvc.usr(EFFECT, 1 + 256 * 12)
        tvc.run(1)
        assert tvc.sound(mark) == [effect_voice(SONG, 1, 12)]

    def test_a_switch_outlasts_the_tune(self):
        tvc = start(SONG, Player.BASIC)
        tvc.usr(ENABLE, 2)
        tvc.usr(PLAY, 0)
        tvc.run(10)
        assert tvc.sound()[-10:] == [(0, 0)] * 10

    @pytest.mark.parametrize(
        ("address", "argument"), [(PLAY, 3), (PLAY, 256), (PLAY, -1), (EFFECT, 3), (PLAY_DAC, 0)]
    )
    def test_what_the_song_lacks_gives_minus_one(self, address, argument):
        tvc = start(SONG, Player.BASIC, first_tune=0)
        assert tvc.usr(address, argument) == -1
        tvc.run(5)
        assert tvc.back_in_basic
        assert plays_trace(tvc, SONG, 0)

    def test_two_voices(self):
        tvc = start(DAC_SONG, Player.BASIC)
        assert tvc.usr(PLAY_DAC, 0) is None
        tvc.run(5)
        assert in_two_voices(tvc)
        tvc.press("Space")
        assert tvc.back_in_basic

    def test_leaving_undoes_everything(self):
        tvc = start(SONG, Player.BASIC, first_tune=0)
        assert tvc.usr(LEAVE) == tvc.usr(LEAVE) == 0
        assert tvc.memory[0x38:0x40] == SYSTEM_VECTOR
        assert tvc.peek(BASIC_BOTTOM) == LOAD_ADDRESS

    @pytest.mark.parametrize("player", [Player.BASIC, Player.STANDALONE])
    def test_a_second_export_takes_its_place(self, player):
        tvc = start(SONG, Player.BASIC)
        tvc.load_and_run(linked(FULL_SONG, player, 20).body)
        tvc.run(50)
        assert tvc.sound()[-8:] in [trace(FULL_SONG, 20, count)[-8:] for count in range(8, 50)]
        assert (tvc.peek(BASIC_TEXT), tvc.cpu.alt_hl) == (LOAD_ADDRESS, LOAD_ADDRESS + 14)
        tvc.usr(LEAVE) if player is Player.BASIC else tvc.press("Esc")
        assert tvc.memory[0x38:0x40] == SYSTEM_VECTOR

    def test_an_ordinary_program_is_not_run_as_machine_code(self):
        tvc = start(SONG, Player.BASIC, first_tune=0)
        tvc.load_and_run(b"\x08\x0a\x00X\x9a1\xff\x00")
        tvc.run(5)
        assert tvc.back_in_basic
        assert plays_trace(tvc, SONG, 0)

    def test_the_example_calls_only_entries(self):
        called = set(map(int, re.findall(r"USR\((\d+)", player_source("example.bas"))))
        assert called == {PLAY, EFFECT, STOP, ENABLE, CUE, ENDED}


class TestGame:
    def test_it_plays_until_the_ball_bounces_higher_each_time(self):
        tvc = start(SONG, Player.GAME, first_tune=1, frames=50)
        assert plays_trace(tvc, SONG, 1)
        tvc.run(140)
        assert {effect_voice(SONG, 0, semitones) for semitones in (0, 2, 4)} <= set(tvc.sound())

    def test_keys_fire_effects_and_switch_both(self):
        tvc = start(SONG, Player.GAME, frames=5)
        for effect, key in enumerate("123"):
            assert effect_voice(SONG, effect) in heard_after(tvc, key)
        tvc.press("m")
        assert set(heard_after(tvc, "2")) == {(0, 0), effect_voice(SONG, 1)}
        tvc.press("s")
        assert set(heard_after(tvc, "2")) == {(0, 0)}
        tvc.press("m")
        sound = tvc.sound()
        assert sound[-4:] == trace(SONG, 0, len(sound))[-4:]

    def test_esc_returns_to_basic(self):
        tvc = start(SONG, Player.GAME)
        tvc.press("Esc")
        assert tvc.back_in_basic
        assert tvc.memory[0x38:0x40] == SYSTEM_VECTOR
