"""The resident player with a game, at the top of RAM, and beside SOUND."""

from dataclasses import replace

import pytest

from tests.export.basic_files import saved, tokenised
from tests.export.game_songs import GAME_SONG, frames
from tests.export.mock_tvc import BASIC_BOTTOM, BASIC_TEXT, SYSTEM_VECTOR, MockTvc
from tests.export.other_assemblers import assemble_with
from tests.export.small_songs import with_dac_title, with_parts
from tracker.engine.controls import ALL_CONTROLS
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import tune_frames
from tracker.export.basic_layout import TABLE, calls
from tracker.export.export_options import export_options
from tracker.export.formats import export_song
from tracker.export.media.basic_program import LAUNCHER
from tracker.export.media.cas import LOAD_ADDRESS, cas_file, program_body
from tracker.song.model import Mix, Track
from tracker.system.errors import TrackerError

SONG = with_parts(tunes=3, effects=2)
PLAY, EFFECT, STOP, ENABLE, CUE, ENDED, PLAY_DAC, LEAVE = range(6662, 6686, 3)
PAUSE, VOLUME, FADE, JINGLE, TEMPO, STOP_EFFECT, BEND, EFFECT_PLAYING, CHANGE = range(6686, 6713, 3)
BEAT, FADING, EFFECT_VOLUME = range(6716, 6725, 3)
HIGH = 41_900
TABLE_END = calls(TABLE).stop
HIGHEST_RAM, SOUND_IS_ON, SOUND_LEFT, PORT_6_COPY = 0x0B19, 0x0B14, 0x0BEF, 0x0B13
CODE = r"\x21\x2a\x00\xc9"  # LD HL,42 and RET
CODE_LINE = "REM" + CODE
CLS_AND_RUN = bytes.fromhex("FD F9 FD D8 FF")


@pytest.fixture
def export(tmp_path):
    def export(game=None, song=SONG, name="out.cas", **options):
        if game is not None:
            options["with_"] = tmp_path / "game.cas"
            options["with_"].write_bytes(game)
        chosen = export_options(**{"player": "basic", "verify": False, **options})
        return export_song(song, tmp_path / name, chosen)

    return export


def installed(result, tvc=None):
    tvc = tvc or MockTvc()
    tvc.load_and_run(program_body(next(iter(result.files)).read_bytes()))
    tvc.run(4)
    assert tvc.back_in_basic
    return tvc


def plays(tvc, call, tune):
    assert tvc.usr(call, tune) == 0
    mark = len(tvc.writes)
    tvc.run(30)
    return tvc.sound(mark) == frames(Sequencer(SONG, tune), 30)


def at(tvc, address, length):
    return bytes(tvc.memory[address : address + length])


@pytest.mark.parametrize(
    ("lines", "first_line", "play"),
    [
        (["X=USR(6662,1)", 'PRINT "LOMEM 7000":REM POKE 6700,1', "GOTO 6639"], None, PLAY),
        (["P=6662", "X=USR(P,1)", "DATA 6639"], None, PLAY),
        (["LOMEM 8000", "X=USR(6662,1):POKE 7000,201"], TABLE_END, PLAY),
        (["LOMEM 86*256", "X=USR(6662,1)"], TABLE_END, PLAY),
        (["LOMEM 6700", "X=USR(6662,1)"], 6698, PLAY),
        (["X=USR(6659+3,1)"], None, PLAY),
        (["GOSUB 30", "X=USR(ZENE+(2-1)*03,1):END", "ZENE=26*256+3:RETURN"], None, PLAY),
        (["READ P:POKE 30000,1", "X=USR(P,1)", "DATA 6662"], None, PLAY),
        (["INPUT N", "X=USR(6659+3*N,1)"], None, PLAY),
        (["X=USR(48562,1)"], LOAD_ADDRESS, PLAY + HIGH),
    ],
)
def test_a_game_is_in_place_and_basic_goes_on_to_run_it(export, lines, first_line, play):
    result = export(saved(*lines) + b"a disk's padding")
    tvc, body = installed(result), tokenised(*lines)
    start = first_line or result.built.symbols["TvcRamEnd"]
    assert tvc.peek(BASIC_TEXT) == tvc.peek(BASIC_BOTTOM) == result.basic.first_free == start
    assert at(tvc, start, len(body)) == body
    assert at(tvc, tvc.cpu.alt_hl, 5) == CLS_AND_RUN
    assert tvc.writes[-1][1:] == (6, 0x81)
    assert result.basic.play == play
    assert plays(tvc, play, 1)
    assert at(tvc, start, len(body)) == body


@pytest.mark.parametrize(
    ("lines", "code", "reason"),
    [
        (["LOMEM 6700", "FOR I=6639 TO 6690", "X=USR(6671)"], b"", "sets LOMEM"),
        (["POKE 5920,239"], b"", "sets LOMEM"),
        (["REM xxxxxxxx", "POKE 6645,201"], b"", "uses address 6645"),
        (["PRINT"] * 4, b"\x21\x2a\x00\xc9", "follows the program's lines"),
        ([CODE_LINE, "POKE 33,243:POKE 34,25", "EXT 0"], b"", "uses address 6643"),
        (["REM" + "x" * 61 + CODE, "X=USR(6704)"], b"", "uses address 6704"),
        (["REM" + "x" * 19 + CODE, "X=USR(6662)"], b"", "uses address 6662"),
        ([CODE_LINE, "READ A,B:POKE 33,A:POKE 34,B:EXT 0"], b"", "machine code in its lines"),
        (["PRINT 1"], b"", "never calls it"),
    ],
)
def test_a_game_that_needs_low_memory_keeps_it_and_gets_music(export, lines, code, reason):
    result = export(saved(*lines, code=code))
    tvc, body = installed(result), tokenised(*lines) + code
    assert reason in result.basic.reason
    assert at(tvc, LOAD_ADDRESS, len(body)) == body
    assert tvc.peek(HIGHEST_RAM) == tvc.cpu.iy == result.built.symbols["TvcStart"] - 1
    tvc.run(30)
    assert tvc.sound() == frames(Sequencer(SONG, 0), len(tvc.sound()))


@pytest.mark.parametrize(("machine", "offset", "top"), [(64, HIGH, 0xBFFF), (32, 25_500, 0x7FFF)])
def test_the_fullest_high_player_spares_the_systems_last_bytes(export, machine, offset, top):
    tvc, options = MockTvc(), {"high": True, "controls": True, "machine": machine}
    tvc.cpu.set_memory_block(top - 99, b"\xa5" * 100)
    installed(export(saved("PRINT"), with_dac_title(SONG), **options), tvc)
    assert plays(tvc, PLAY + offset, 1)
    assert at(tvc, top - 99, 100) == b"\xa5" * 100


def test_a_high_player_replaces_another_and_leaves_no_trace(export):
    tvc = installed(export(song=with_parts(30, 30), high=True, tune=20, machine=32))
    installed(export(high=True, tune=0), tvc)
    installed(export(high=True), tvc)
    assert "Music: PRINT USR(48562,0)" in tvc.screen
    assert plays(tvc, PLAY + HIGH, 1)
    tvc.usr(LEAVE + HIGH)
    assert (at(tvc, 0x38, 8), tvc.peek(HIGHEST_RAM)) == (SYSTEM_VECTOR, 0xBFFF)


def test_a_duo_tune_costs_basic_nothing(export):
    duo = replace(SONG, tunes=tuple(replace(tune, mix=Mix.DUO) for tune in SONG.tunes))
    assert export(song=duo).built.binary == export().built.binary


def test_a_program_can_wait_for_a_jingle(export):
    ending = replace(SONG.tunes[0], lead=replace(SONG.tunes[0].lead, loop=None), bass=Track())
    song = replace(SONG, tunes=(SONG.tunes[0], ending))
    tvc = installed(export(song=song, tune=0, controls=True))
    tvc.usr(JINGLE, 1)
    assert tvc.usr(CHANGE + 3) == 1
    tvc.run(tune_frames(song, ending) + 2)
    assert tvc.usr(CHANGE + 3) == 0


def test_a_stopped_tune_has_ended(export):
    tvc = installed(export(tune=0))
    assert tvc.usr(ENDED) == 0
    tvc.usr(STOP)
    assert tvc.usr(ENDED) == 1
    tvc.usr(PLAY, 0)
    assert tvc.usr(ENDED) == 0


@pytest.mark.parametrize(
    ("volume", "is_on", "heard", "frames_taken"),
    [(8, 255, 3, 5), (0, 255, 3, 0), (8, 255, 1, 0), (8, 0, 3, 1)],
    ids=["sounding", "only a delay", "effects off", "cut short by the tape"],
)
def test_sound_takes_the_voice_while_the_music_keeps_time(
    export, volume, is_on, heard, frames_taken
):
    tvc = installed(export())
    tvc.usr(ENABLE, heard)
    tvc.usr(PLAY, 0)
    mark, expected = len(tvc.writes), frames(Sequencer(SONG, 0), 30)
    tvc.run(10)
    tvc.memory[PORT_6_COPY], tvc.memory[SOUND_IS_ON] = 0x81 | volume << 2, is_on
    for left in range(5, 0, -1):
        tvc.memory[SOUND_LEFT] = left if is_on else 5
        tvc.run(1)
    tvc.memory[SOUND_LEFT] = tvc.memory[SOUND_IS_ON] = 0
    tvc.run(15)
    expected[10 : 10 + frames_taken] = [None] * frames_taken
    assert tvc.sound(mark) == expected


@pytest.mark.parametrize("options", [{"sound": True, "controls": True}, {"high": True}])
def test_the_source_builds_the_same_program(export, tmp_path, options):
    for name in ("a.asm", "a.bin"):
        export(saved("X=USR(6662,1)"), name=name, **options)
    source = (tmp_path / "a.asm").read_text("ascii")
    assert assemble_with("pasmo", source, tmp_path) == (tmp_path / "a.bin").read_bytes()


@pytest.mark.parametrize(
    "line",
    [
        "POKE 2842,160",
        "POKE -17536,1",
        "FOR I=0 TO 99:POKE 47900+I,0:NEXT",
        "POKE 3,80:OUT 2,80",
    ],
)
def test_the_player_keeps_clear_of_a_game_that_uses_the_top_of_ram(export, line):
    assert not export(saved(line)).basic.high
    result = export(saved("LOMEM 7000", line))
    tvc = installed(result)
    tvc.cpu.set_memory_block(0x8000, bytes(0x4000))
    assert tvc.peek(BASIC_TEXT) == LOAD_ADDRESS
    assert plays(tvc, result.basic.play, 1)


def test_a_game_that_calls_the_low_addresses_works_with_a_high_player(export):
    assert plays(installed(export(saved("X=USR(6662,1)"), high=True)), PLAY, 1)


def test_a_low_player_replaces_a_high_one(export):
    tvc = installed(export(high=True, tune=0))
    installed(export(), tvc)
    assert plays(tvc, PLAY, 1)
    assert tvc.peek(HIGHEST_RAM) == 0xBFFF


def test_a_listing_is_joined_like_the_saved_program(export, tmp_path):
    export(b'10 x=usr(6662,1)\r\n20 print "Hi"\r\n', name="a.cas")
    export(saved("X=USR(6662,1)", 'PRINT "Hi"'), name="b.cas")
    assert (tmp_path / "a.cas").read_bytes() == (tmp_path / "b.cas").read_bytes()


def test_the_report_names_the_tunes_that_play_on_one_voice(export):
    mixes = zip(SONG.tunes, [Mix.SMART, Mix.DUO, Mix.DAC], strict=True)
    tunes = (replace(tune, mix=mix) for tune, mix in mixes)
    *_, duo, dac = export(song=replace(SONG, tunes=tuple(tunes))).notes
    assert duo == "Tune 1 has duo mixing, but plays on one voice while BASIC runs"
    assert dac.startswith("Tune 2 has dac mixing, but plays on one voice")
    assert f"USR({PLAY_DAC},2)" in dac


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (b"10 CLS\nPRINT", {}, "game.cas: line 2: 'PRINT' has no line number"),
        (b"", {}, "it has no lines"),
        (bytes(200), {}, "not a .cas file"),
        (b"MThd" + bytes(200), {}, "line 1: .* has no line number"),
        (saved("PRINT")[:129] + bytes(40), {}, "holds data"),
        (saved("PRINT 1")[:-3], {}, "cut short: it has 5 of 8 bytes"),
        (cas_file(b"\xf3\x31\xff\x7f" * 100), {}, "does not begin with a program line"),
        (cas_file(LAUNCHER + b"\xf3\xc9"), {}, "but machine code"),
        (saved(*["REM" + "x" * 200] * 205), {}, r"too large .* the BASIC program \(42,026\)"),
        (saved(*["REM" + "x" * 200] * 125), {"machine": 32}, "too large for a 32K"),
        (saved("LOMEM 48000"), {}, "does not fit with its LOMEM 48000"),
        (saved("LOMEM 8000"), {"org": 0x3000}, r"BASIC has 13\d\d\d to .* high"),
        (saved("LOMEM 6670", "X=USR(6662,0)"), {}, "call 48562 in place of 6662.*first free"),
        (saved(CODE_LINE, "POKE 33,243:POKE 34,25:X=USR(6662,0)"), {}, "call 48562 in place"),
        (saved("OUT 2,80:X=USR(48562,0)"), {}, "pages the screen in"),
        (saved("LOMEM 7000:POKE 2842,100"), {}, "moves BASIC's limit"),
        (saved("X=USR(6662,0):X=USR(6692,768)"), {}, "6692, which is the volume control"),
        (saved("X=USR(6662,0):X=USR(6695,1)"), {"controls": ["pause"]}, "the jingle control"),
        (saved("PRINT"), {"player": "game"}, "with is for player='basic'"),
        (saved("PRINT"), {"name": "game.cas"}, "this is the BASIC program"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_game_that_cannot_be_joined_is_refused(export, tmp_path, game, options, message):
    with pytest.raises(TrackerError, match=message):
        export(game, **options)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [game]


def test_the_example_game_with_no_new_option_is_no_larger_than_released(export):
    assert export(song=with_dac_title(SONG), player="game").built.symbols["TvcStart"] <= 7013


@pytest.mark.parametrize("offset", [0, HIGH])
def test_the_controls_follow_the_sequencer(export, offset):
    tvc = installed(export(song=GAME_SONG, controls=True, high=bool(offset)))
    sequencer, expected, mark = Sequencer(GAME_SONG, 0, controls=ALL_CONTROLS), [], len(tvc.writes)
    for address, argument, same in [
        (PLAY, 0, lambda: None),
        (PAUSE, 256, lambda: setattr(sequencer, "paused", True)),
        (PAUSE, 0, lambda: setattr(sequencer, "paused", False)),
        (VOLUME, 5, lambda: sequencer.set_volume(5)),
        (FADE, 15 + 256 * 2, lambda: sequencer.fade(15, 2)),
        (TEMPO, 40, lambda: sequencer.set_tempo(40)),
        (JINGLE, 2, lambda: sequencer.jingle(2)),
        (EFFECT, 2, lambda: sequencer.fire(GAME_SONG.effects[2])),
        (BEND, -3, lambda: sequencer.bend_effect(-3)),
        (CHANGE, 1, lambda: sequencer.change_tune(1)),
        (STOP_EFFECT, 0, sequencer.stop_effect),
        (EFFECT_VOLUME, 6, lambda: sequencer.set_effect_volume(6)),
        (EFFECT, 0, lambda: sequencer.fire(GAME_SONG.effects[0])),
    ]:
        assert tvc.usr(address + offset, argument) == 0
        same()
        tvc.run(13)
        expected += frames(sequencer, 13)
        assert tvc.usr(EFFECT_PLAYING + offset) == (sequencer.effect_row is not None)
        assert tvc.usr(BEAT + offset) == sequencer.beat
        assert tvc.usr(FADING + offset) == sequencer.fader.fading
    assert tvc.sound(mark) == expected
    for address, argument in [(VOLUME, 16), (FADE, 16), (TEMPO, 0), (TEMPO, 256), (JINGLE, 3)]:
        assert tvc.usr(address + offset, argument) == -1
    assert tvc.usr(JINGLE + offset, 0) == -1  # it loops


def test_a_control_that_was_left_out_gives_minus_one(export):
    tvc = installed(export(controls="change"))
    assert {tvc.usr(address, 1) for address in range(PAUSE, CHANGE, 3)} == {-1}
    assert plays(tvc, CHANGE, 1)


@pytest.mark.parametrize("offset", [0, HIGH])
def test_with_no_control_each_of_their_calls_gives_minus_one(export, offset):
    tvc = installed(export(high=bool(offset)))
    bottom = tvc.peek(BASIC_BOTTOM)
    assert {tvc.usr(address + offset, 8) for address in range(PAUSE, TABLE_END, 3)} == {-1}
    assert tvc.peek(BASIC_BOTTOM) == bottom


def test_a_missing_control_whose_address_is_a_sum_gives_minus_one(export):
    result = export(saved("P=6662:X=USR(P,0)", "PRINT USR(P+27,8)"))
    assert "6689, which is the volume control" in result.warnings[0]
    assert installed(result).usr(VOLUME, 8) == -1


def test_a_looping_effect_can_be_stopped_with_no_option(export):
    tvc = installed(export(song=GAME_SONG))
    tvc.usr(EFFECT, 2)
    tvc.run(50)
    assert [tvc.usr(call) for call in (EFFECT_PLAYING, STOP_EFFECT, EFFECT_PLAYING)] == [1, 0, 0]
