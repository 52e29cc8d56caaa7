"""A game's ordinary slips: none may crash it, hang it or silence its music."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings

from tests.export.dac_rig import DacRig, expected_levels
from tests.export.driver_rig import STACK_TOP, Rig
from tests.export.duo_rig import CALLS, GAME, GAME_STACK, OLD_VECTOR, DuoRig, as_duo
from tests.export.game_songs import GAME_SONG, frames
from tests.export.mock_tvc import MockTvc
from tests.export.other_assemblers import COMMANDS, assemble_with
from tests.export.random_game import RandomGame
from tests.export.small_songs import with_dac_title, with_parts
from tests.random_songs import FEATURES, random_song, seeds, with_further_tracks
from tracker.engine.controls import ALL_CONTROLS, Control
from tracker.engine.sequencer import Sequencer
from tracker.export.build import Placement, build
from tracker.export.export_options import export_options
from tracker.export.formats import export_song
from tracker.export.labels import ENTRIES
from tracker.export.media.basic_program import LAUNCHER
from tracker.export.z80.assembler import assemble
from tracker.song.model import Mix
from tracker.system.errors import TrackerError

SONG = with_parts(tunes=3, effects=2)
EVERY_MODE = with_dac_title(as_duo(SONG))


def export(path, song=SONG, **options):
    return export_song(song, path, export_options(**{"verify": False} | options))


def played(rig, count):
    return [rig.frame() for _ in range(count)]


@pytest.mark.parametrize("assembler", COMMANDS)
@pytest.mark.parametrize("line", ['INCLUDE "music.asm"', 'INCBIN "music.bin"'])
def test_what_follows_the_export_is_left_alone(tmp_path, assembler, line):
    export(tmp_path / "music.asm")
    built = export(tmp_path / "music.bin", org=0x4000).built
    image = assemble_with(assembler, f' ORG $4000\n {line}\n DB "GAME"\n', tmp_path)
    rig, end = Rig(replace(built, binary=image)), built.symbols["TvcEnd"]
    rig.call("TvcStart", 0)
    assert played(rig, 30) == frames(Sequencer(SONG, 0), 30)
    assert bytes(rig.cpu.memory[end : end + 4]) == b"GAME"
    assert built.symbols["TvcRam"] == 0x4000 + built.sizes.total


def test_variables_that_are_moved_are_left_out():
    built = build(SONG, Placement(0x4000, ram=0x3000))
    assert len(built.binary) == built.sizes.total == built.symbols["TvcEnd"] - 0x4000


@pytest.mark.parametrize("controls", [(), ALL_CONTROLS], ids=["plain", "controls"])
def test_frames_before_the_start_are_silent(controls):
    built, rng = build(SONG, controls=controls), random.Random(0)
    rig, size = Rig(built), built.sizes.ram
    for junk in (*(bytes([n]) * size for n in range(256)), *map(rng.randbytes, [size] * 200)):
        rig.cpu.set_memory_block(built.symbols["TvcRam"], junk)
        rig.call("TvcFrame")
    assert rig.ports == {}


@settings(max_examples=60)
@given(seeds)
def test_any_entries_in_any_order_on_random_memory_return_and_keep_to_their_own(seed):
    rng = random.Random(seed)
    song = random_song(seed, [name for name in (*FEATURES, "loops") if rng.random() < 0.7])
    song = with_further_tracks(song, seed) if seed % 2 else song
    controls = [control for control in Control if rng.random() < 0.7]
    built = build(song, Placement(0x2000, ram=rng.choice([None, 0x1000])), controls)
    symbols = built.symbols
    names = [f"Tvc{each.label}" for each in ENTRIES if not each.is_byte]
    entries = [name for name in names if name in symbols]
    for _ in range(2 if built.features.stages else 8):  # its interrupts are slow to run
        rig = DacRig(built, port_6=rng.randrange(256), rng=rng)
        before = bytearray(rig.cpu.memory)
        for entry in rng.choices(entries, k=12):
            a = rng.choice([0, 1, 2, 255, rng.randrange(256)])
            if entry == "TvcPlayDac":
                rig.play(a, 1)
            else:
                rig.call(entry, a, rng.randrange(256))
            for _ in range(rng.randrange(4)):
                rig.call("TvcFrame")
        own = [slice(STACK_TOP), slice(symbols["TvcRam"], symbols["TvcRamEnd"])]
        if built.features.stages:  # these modify their code
            own.append(slice(symbols["TvcStart"], symbols["TvcStart"] + built.sizes.driver))
        for area in own:
            before[area] = rig.cpu.memory[area]
        assert bytes(rig.cpu.memory) == before
        assert all(value & 0x80 for _, port, value in rig.log if port == 6)


@settings(max_examples=25)
@given(seeds)
def test_any_entries_around_duo_and_its_interrupts_keep_to_their_own(seed):
    rng = random.Random(seed)
    song = as_duo(random_song(seed, [name for name in FEATURES if rng.random() < 0.7]))
    built = build(song, Placement(0x2000), [control for control in Control if rng.random() < 0.7])
    symbols = built.symbols
    names = [f"Tvc{each.label}" for each in ENTRIES if not each.is_byte]
    entries = [name for name in names if name in symbols] + ["TvcPlayDuo"] * 3
    rig = DuoRig(built, rng=rng)
    cpu, before = rig.cpu, bytearray(rig.cpu.memory)
    for entry in rng.choices(entries, k=12):
        cpu.hl = rng.choice([0, GAME])
        rig.call(entry, rng.choice([0, 1, 255, rng.randrange(256)]), rng.randrange(256))
        cpu.pc, cpu.sp = rig.game.symbols["Loop"], GAME_STACK
        rig.run(2 * rng.random())
        rig.back_in_the_loop()
        assert cpu.sp == GAME_STACK
    rig.call("TvcStop")
    assert bytes(cpu.memory[0x38:0x40]) == OLD_VECTOR
    for area in (
        slice(STACK_TOP),
        slice(symbols["TvcStart"], symbols["TvcStart"] + built.sizes.driver),
        slice(symbols["TvcRam"], symbols["TvcRamEnd"]),
        slice(CALLS, CALLS + 0x100),
        slice(GAME_STACK - 0x100, GAME_STACK),
    ):
        before[area] = cpu.memory[area]
    assert bytes(cpu.memory) == before
    assert all(value & 0x80 for _, port, value in rig.log if port == 6)


@pytest.mark.parametrize("other", [None, with_parts(tunes=2)], ids=["not loaded", "another's"])
def test_without_its_data_the_driver_is_silent_until_that_is_loaded(other):
    placement, rng = Placement(0x2000, 0x9000), random.Random(2)
    built = build(with_dac_title(SONG), placement, ALL_CONTROLS)
    rig = Rig(built, rng=rng)
    rig.load(0x9000, build(other, placement).data_binary if other else rng.randbytes(999))
    for entry in ("Stop", "Enable", "Start", "Effect", "Jingle", "ChangeTune", "PlayDac"):
        rig.call(f"Tvc{entry}", 2 * (entry != "Effect"))
        assert rig.frame() == (0, 0)
        assert rig.peek("TvcEnded")
    rig.load(0x9000, built.data_binary)
    rig.call("TvcJingle", 2)
    assert played(rig, 40) == frames(Sequencer(SONG, 2), 40)


@pytest.mark.parametrize("entry", ["TvcJingle", "TvcChangeTune"])
def test_another_entry_may_take_the_place_of_the_start(entry):
    rig = Rig(build(SONG, controls=ALL_CONTROLS), rng=random.Random(1))
    rig.call(entry, 2)
    assert played(rig, 40) == frames(Sequencer(SONG, 2), 40)


@pytest.mark.parametrize("controls", [(), [Control.VOLUME], ALL_CONTROLS], ids=len)
def test_after_a_stop_nothing_is_waited_for(controls):
    rig = Rig(build(SONG, controls=controls))
    for entry in ("TvcStart", *["TvcFade"] * bool(controls), "TvcFrame", "TvcStop", "TvcFrame"):
        rig.call(entry, 0, 9)
    assert rig.peek("TvcEnded")
    if controls:
        assert not rig.peek("TvcFading")
        rig.call("TvcFade", 3, 9)
        assert not rig.peek("TvcFading")


def test_the_fade_byte_is_set_from_the_call_to_the_last_step():
    rig = Rig(build(SONG, controls=[Control.VOLUME]))
    rig.call("TvcStart", 0)
    rig.call("TvcFade", 12, 2)
    fading = []
    for _ in range(8):
        fading.append(bool(rig.peek("TvcFading")))
        rig.frame()
    assert fading == [True] * 6 + [False] * 2


def test_the_effects_volume_scales_only_effects_and_at_0_leaves_the_music_whole():
    rig = Rig(build(SONG, controls=[Control.EFFECT_VOLUME]))
    for volume, loudest in ((15, 7), (8, 4), (0, 15)):
        rig.call("TvcStart", 0)
        rig.call("TvcSetEffectVolume", volume)
        rig.call("TvcEffect", 0)
        heard = played(rig, 8)
        assert heard[0][1] == loudest
    assert heard == frames(Sequencer(SONG, 0), 8)


def test_a_tune_that_loops_is_refused_as_a_jingle():
    rig = Rig(build(SONG, controls=[Control.JINGLE]))
    rig.call("TvcStart", 0)
    rig.call("TvcJingle", 1)
    assert (rig.cpu.f & 1, rig.peek("TvcJinglePlaying")) == (1, 0)
    assert played(rig, 30) == frames(Sequencer(SONG, 0), 30)
    rig.call("TvcJingle", 2)
    assert (rig.cpu.f & 1, rig.peek("TvcJinglePlaying")) == (0, 255)


@pytest.mark.parametrize("call", [("TvcEnable", 2), ("TvcPause", 1), ("TvcSetVolume", 0), None])
@pytest.mark.parametrize("started", [False, True])
def test_music_that_is_off_stays_off_in_two_voices(call, started):
    built = build(EVERY_MODE, controls=ALL_CONTROLS)
    title, game = DacRig(built), DuoRig(built)
    for rig in (title, game):
        if started:
            rig.call("TvcStart", 1)
        if call:
            rig.call(*call)
    title.play(0, 4)
    game.start(1)
    game.run(4)
    for rig in (title, game):
        assert any(value & 0x3C for _, port, value in rig.log if port == 6) == (call is None)


@pytest.mark.parametrize("seed", range(6))
def test_dac_obeys_every_control_as_the_sequencer_does(seed):
    song = with_dac_title(GAME_SONG)
    built = build(song, controls=ALL_CONTROLS - {Control.JINGLE, Control.CHANGE})
    rig, rng = DacRig(built), random.Random(seed)
    game = RandomGame(song, built, rig, rng, Mix.DAC)
    game.start(0)
    for _ in range(20):
        rng.choice(game.actions)()
        assert rig.play(255, 2).tolist() == expected_levels(game.sequencer, 2)


@pytest.mark.parametrize(
    "options, mode",
    [({}, 0), ({"port_copies": 0x7000}, 1), ({"colours": 16}, 2), ({"colours": 2}, 0)],
)
def test_a_game_that_owns_low_memory_keeps_its_video_mode(tmp_path, options, mode):
    built = export(tmp_path / "a.bin", EVERY_MODE, verify=True, **options).built
    title, game = DacRig(built, port_6=0), DuoRig(built, port_6=0)
    for rig in (title, game):
        rig.load(0x7000, bytes([0, 0, 1]))
    title.play(0, 2)
    title.call("TvcStart", 0)
    title.frame()
    game.start(1)
    game.run(2)
    assert {value & 0xC3 for _, port, value in title.log + game.log if port == 6} == {0x80 | mode}


@pytest.mark.parametrize("name", ["org", "data", "ram"])
def test_the_systems_memory_is_only_for_a_game_that_has_left_it(tmp_path, name):
    with pytest.raises(TrackerError, match="lies in the system's memory"):
        export(tmp_path / "a.bin", **{name: 0x1000})
    assert export(tmp_path / "a.bin", colours=4, verify=True, **{name: 0xB00}).cost


def test_port_copies_past_the_end_of_memory_are_named(tmp_path):
    with pytest.raises(TrackerError, match="the copies of the ports would end"):
        export(tmp_path / "a.bin", port_copies=0xFFFF)


def test_duo_handlers_under_the_screen_are_refused(tmp_path):
    with pytest.raises(TrackerError, match="pages the screen in"):
        export(tmp_path / "a.bin", as_duo(SONG), org=0x9000)
    built = build(as_duo(SONG))
    moved = assemble(built.source, 0x9000)  # as a game's own assembler may place it
    rig = Rig(replace(built, binary=moved.code, symbols=moved.symbols))
    rig.call("TvcPlayDuo")
    assert (rig.cpu.f & 1, rig.ports) == (1, {})


def test_duo_data_under_the_screen_plays_while_the_system_prints():
    game = " XOR A\n LD HL,0\n CALL $4000+15\nLoop: LD C,13\n RST $30\n DB 1\n JR Loop\n"
    heard = []
    for data in (0x6000, 0x9000):
        built, tvc = build(as_duo(SONG), Placement(0x4000, data)), MockTvc()
        tvc.cpu.set_memory_block(0x4000, built.binary)
        tvc.cpu.set_memory_block(data, built.data_binary)
        tvc.load_and_run(LAUNCHER + assemble(game, 0x1A03).code)
        tvc.run(12)
        heard.append([value for _, port, value in tvc.writes if port == 4])
    assert heard[0] == heard[1]
    assert len(set(heard[0])) > 2


def test_symbols_beside_a_source_have_no_address_that_may_be_wrong(tmp_path):
    def symbols(**options):
        export(tmp_path / "a.asm", symbols=tmp_path / "a.sym", **options)
        return assemble((tmp_path / "a.sym").read_text()).symbols

    anywhere = symbols()
    assert anywhere["TvcTuneCount"] == 3
    assert max(anywhere.values()) == 3
    assert symbols(ram=0x3000)["TvcRam"] == 0x3000
    assert symbols(org=0x4000)["TvcFrame"] == 0x4003
