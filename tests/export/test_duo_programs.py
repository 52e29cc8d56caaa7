"""The stand-alone player and the example game with a duo tune, on a mock TVC."""

from dataclasses import replace

import pytest

from tests.export.mock_tvc import SYSTEM_VECTOR
from tests.export.other_assemblers import assemble_with
from tests.export.small_songs import with_parts
from tests.export.test_duo_stage import frames_of, modelled
from tests.export.test_program import ends_with_start_of, in_two_voices, linked, start
from tests.songs_by_text import effect
from tracker.engine.tuning import port_pitch
from tracker.export.export_options import Player
from tracker.export.z80.assembler import assemble
from tracker.song.model import Mix
from tracker.system.errors import TrackerError

A6_LOW_BYTE = port_pitch(93 * 16) & 0xFF
MASKS = {4: 0xFF, 5: 0x3F, 6: 0x3C}


def mixed(*mixes):
    song = with_parts(tunes=len(mixes), effects=3)
    tunes = (replace(tune, mix=mix) for tune, mix in zip(song.tunes, mixes, strict=True))
    return replace(song, tunes=tuple(tunes))


SONG = mixed(Mix.DUO, Mix.SMART, Mix.DAC, Mix.DUO)


def in_duo(tvc):
    return tvc.timer.enabled and not tvc.cursor_on


def pitches(writes):
    return [value for _, port, value in writes if port == 4]


def assert_plays_from_the_start(tvc, song):
    writes = [(port, value & MASKS[port]) for _, port, value in tvc.writes]
    started = next(n for n, (port, value) in enumerate(writes) if port == 5 and value & 0x20)
    played = writes[started + 1 :]
    expected = [(port, value) for _, port, value in modelled(frames_of(song, 40)) if port in MASKS]
    assert len(played) > 300
    assert played == expected[: len(played)]


def assert_leaves_cleanly(tvc):
    tvc.press("Esc")
    assert tvc.back_in_basic
    assert (tvc.cursor_on, tvc.timer.enabled) == (True, False)
    assert bytes(tvc.memory[0x38:0x40]) == SYSTEM_VECTOR
    assert tvc.writes[-1][1:] == (6, 0x81)


@pytest.mark.parametrize("player", [Player.STANDALONE, Player.GAME])
class TestBoth:
    def test_it_plays_what_the_preview_does_and_leaves_cleanly(self, player):
        tvc = start(SONG, player)
        assert_plays_from_the_start(tvc, SONG)
        assert_leaves_cleanly(tvc)

    def test_the_data_may_lie_under_the_screen(self, player):
        symbols = linked(SONG, player).music.symbols
        org = 0x7FFF - (symbols["TvcDuoPrepare"] - symbols["TvcStart"])
        tvc = start(SONG, player, org=org)
        assert_plays_from_the_start(tvc, SONG)
        tvc.press("Up")  # the stand-alone player prints the effect's name
        tvc.run(10)
        assert_leaves_cleanly(tvc)

    def test_the_handlers_may_not_lie_under_the_screen(self, player):
        with pytest.raises(TrackerError, match="pages the screen in"):
            linked(SONG, player, None, 0x7F00)

    def test_a_key_fires_an_effect(self, player):
        song = replace(SONG, effects=(SONG.effects[0], effect("A-6 01, ...")))
        tvc = start(song, player)
        assert A6_LOW_BYTE not in pitches(tvc.writes)
        tvc.press("b" if player is Player.STANDALONE else "2")
        assert A6_LOW_BYTE in pitches(tvc.writes)
        assert in_duo(tvc)

    @pytest.mark.parametrize("assembler", ["pasmo", "z80asm"])
    def test_other_assemblers_build_the_same_program(self, tmp_path, player, assembler):
        program = linked(SONG, player)
        assert assemble_with(assembler, program.source, tmp_path) == program.body


def test_the_stand_alone_player_goes_between_the_modes():
    tvc = start(SONG)
    for key in "1032301":
        tvc.press(key, wait=6)
        mix = SONG.tunes[int(key)].mix
        assert in_duo(tvc) == (mix is not Mix.SMART)  # dac has the tone interrupt too
        assert f"{key} Tune {key}" in tvc.screen
        if mix is Mix.SMART:
            assert ends_with_start_of(tvc, SONG, 1)
        elif mix is Mix.DAC:
            assert in_two_voices(tvc)
    assert_leaves_cleanly(tvc)


def test_the_game_runs_at_the_same_speed_as_on_the_frame_interrupt():
    in_turns, both = (start(SONG, Player.GAME, first_tune, frames=45) for first_tune in (1, 0))
    assert in_duo(both) and not in_duo(in_turns)
    columns = [tvc.memory[ball_column(tune)] for tvc, tune in ((in_turns, 1), (both, 0))]
    assert columns[0] > 20
    assert abs(columns[0] - columns[1]) <= 1


def ball_column(first_tune):
    return assemble(linked(SONG, Player.GAME, first_tune).source).symbols["BallColumn"]


def test_the_basic_player_plays_it_as_smart():
    tvc = start(SONG, Player.BASIC, first_tune=0)
    assert not in_duo(tvc)
    assert tvc.sound() == [(v.pitch, v.volume) for (v,) in smart_frames(len(tvc.sound()))]


def smart_frames(count):
    return frames_of(mixed(Mix.SMART), count)
