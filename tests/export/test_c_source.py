"""The C export, built by SDCC and run on a mock TVC."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from tests.export.dac_rig import expected_levels
from tests.export.duo_rig import as_duo
from tests.export.game_songs import GAME_SONG, frames
from tests.export.mock_tvc import SYSTEM_VECTOR, MockTvc
from tests.export.small_songs import HOSTILE_TEXT, with_dac_title, with_parts
from tracker.engine.controls import ALL_CONTROLS
from tracker.engine.sequencer import Sequencer
from tracker.export.build import Placement, build
from tracker.export.export_options import export_options
from tracker.export.formats import export_song
from tracker.export.media.basic_program import LAUNCHER
from tracker.export.z80.asm_text import player_source
from tracker.export.z80.relocation import Address, relocatable
from tracker.song.demos import demo_paths
from tracker.song.file import load

SONG = with_parts(tunes=3, effects=2)
needs_sdcc = pytest.mark.skipif(not shutil.which("sdcc"), reason="SDCC is not installed")


def export(path, song=SONG, **options):
    return export_song(song, path, export_options(verify=False, **options))


def run_c(folder, main, *modules, flags=()):
    """Build as the manual says, and start the program."""
    (folder / "game.c").write_text(main)
    (folder / "crt0.s").write_text(player_source("crt0.s"))
    sdcc = ["sdcc", "-mz80", "--Werror", *flags]
    link = ["--no-std-crt0", "--code-loc", "0x1A03", "--data-loc", "0", "-o", "game.ihx"]
    for command in (
        ["sdasz80", "-o", "crt0.s"],
        *([*sdcc, "-c", f"{name}.c"] for name in ("game", *modules)),
        [*sdcc, *link, "crt0.rel", *(f"{name}.rel" for name in ("game", *modules))],
        ["sdobjcopy", "-I", "ihex", "-O", "binary", "game.ihx", "game.bin"],
    ):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert (done.returncode, done.stdout + done.stderr) == (0, "")
    tvc = MockTvc()
    tvc.cpu.set_memory_block(0x1A00, b"\xa5" * 0x4000)
    tvc.load_and_run(LAUNCHER + (folder / "game.bin").read_bytes())
    tvc.run(1)
    return tvc


@needs_sdcc
def test_the_example_plays_the_trace_and_returns_to_basic(tmp_path):
    title = f"*/ ??/\n/* {HOSTILE_TEXT}"
    export(tmp_path / "music.c", replace(SONG, title=title, author=title))
    tvc, sequencer = run_c(tmp_path, player_source("example.c"), "music"), Sequencer(SONG, 0)
    tvc.run(100)
    expected = frames(sequencer, 100)
    for semitones in range(3):
        tvc.press("Space", wait=8)
        expected += frames(sequencer, 1)
        sequencer.fire(SONG.effects[0], semitones)
        expected += frames(sequencer, 11)
    assert tvc.sound() == expected
    assert tvc.system_interrupts == tvc.frame
    tvc.press("Esc")
    assert tvc.back_in_basic
    assert tvc.memory[0x38:0x40] == SYSTEM_VECTOR


@needs_sdcc
def test_two_exports_share_a_program_and_keep_its_frame_pointer(tmp_path):
    export(tmp_path / "music.c")
    export(tmp_path / "other.c", with_dac_title(SONG), prefix="Sfx", data=0x9000)
    main = """
        #include "music.h"
        #include "other.h"

        void main(void) {
            volatile unsigned char on_stack[2] = {0, 40};
            tvc_start(TVC_TUNE_TUNE2);
            for (; on_stack[0] < on_stack[1]; on_stack[0]++) { __asm__("halt"); tvc_frame(); }
            *(unsigned char *)0x8000 = tvc_cue();
            *(unsigned char *)0x8001 = tvc_ended() != 0;
            tvc_stop();
            sfx_start(SFX_TUNE_TUNE1);
            sfx_effect(SFX_EFFECT_EFFECT1, -5);
            sfx_install();
            sfx_install();
        }
    """
    tvc = run_c(tmp_path, main, "music", "other", flags=["--fno-omit-frame-pointer"])
    tvc.cpu.set_memory_block(0x9000, (tmp_path / "other-data.bin").read_bytes())
    tvc.run(60)
    second = Sequencer(SONG, 1)
    second.fire(SONG.effects[1], -5)
    assert tvc.sound()[:39] == frames(Sequencer(SONG, 2), 39)
    assert tvc.sound()[40:] == frames(second, 20)
    assert bytes(tvc.memory[0x8000:0x8002]) == bytes([200, 1])
    assert tvc.back_in_basic


@needs_sdcc
@pytest.mark.parametrize("first_byte, installed", [(0xC3, 1), (0x00, 0)])
def test_installing_in_a_game_that_owns_0038h_plays_or_fails(tmp_path, first_byte, installed):
    export(tmp_path / "music.c")
    main = f"""
        #include "music.h"
        void own(void) __naked {{ __asm__("out (7),a\\n ei\\n ret"); }}
        void main(void) {{
            __asm__("di");
            *(unsigned char *)0x38 = {first_byte};
            *(unsigned int *)0x39 = (unsigned int)own;
            tvc_start(0);
            *(unsigned char *)0x8000 = 10 + tvc_install();
            for (;;);
        }}
    """
    tvc = run_c(tmp_path, main, "music")
    tvc.run(30)
    assert tvc.memory[0x8000] == 10 + installed
    assert tvc.sound() == frames(Sequencer(SONG, 0), 30) if installed else not tvc.writes


@needs_sdcc
def test_two_exports_may_be_installed_and_removed_in_any_order(tmp_path):
    export(tmp_path / "music.c")
    export(tmp_path / "other.c", prefix="Sfx")
    main = """
        #include "music.h"
        #include "other.h"
        void main(void) {
            tvc_install(); sfx_install(); tvc_install();
            __asm__("halt");
            tvc_remove(); sfx_remove();
        }
    """
    tvc = run_c(tmp_path, main, "music", "other")
    tvc.run(3)
    assert tvc.back_in_basic
    assert tvc.memory[0x38:0x40] == SYSTEM_VECTOR


@needs_sdcc
def test_a_refused_call_gives_0(tmp_path):
    export(tmp_path / "music.c", as_duo(SONG), controls=True)
    main = """
        #include "music.h"
        void main(void) {
            unsigned char *result = (unsigned char *)0x7000;
            result[0] = tvc_jingle(0);
            result[1] = tvc_jingle(2);
            result[2] = tvc_play_duo(0, 0);
            for (;;);
        }
    """
    assert list(run_c(tmp_path, main, "music").memory[0x7000:0x7003]) == [0, 1, 1]


@needs_sdcc
@pytest.mark.parametrize("macro", ["__Z88DK", "__SCCZ80", "__TVC__"])
def test_each_of_z88dks_compilers_gets_its_own_directives(tmp_path, macro):
    export(tmp_path / "music.c")
    command = ["sdcc", "-mz80", "-E", f"-D{macro}", "music.c"]
    text = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "defb" in text
    assert ".db" not in text


@needs_sdcc
def test_each_control_gets_its_arguments(tmp_path):
    export(tmp_path / "music.c", GAME_SONG, controls=True)
    sequencer = Sequencer(GAME_SONG, 0, controls=ALL_CONTROLS)
    calls = {
        "tvc_start(0)": lambda: None,
        "tvc_pause(1)": lambda: setattr(sequencer, "paused", True),
        "tvc_pause(0)": lambda: setattr(sequencer, "paused", False),
        "tvc_set_volume(4)": lambda: sequencer.set_volume(4),
        "tvc_fade(15, 2)": lambda: sequencer.fade(15, 2),
        "tvc_set_tempo(40)": lambda: sequencer.set_tempo(40),
        "tvc_jingle(2)": lambda: sequencer.jingle(2),
        "tvc_effect(TVC_EFFECT_ENGINE, 1)": lambda: sequencer.fire(GAME_SONG.effects[2], 1),
        "tvc_bend_effect(-3)": lambda: sequencer.bend_effect(-3),
        "tvc_set_effect_volume(5)": lambda: sequencer.set_effect_volume(5),
        "tvc_fade(0, 9); if (tvc_fading()) tvc_set_volume(9)": lambda: sequencer.set_volume(9),
        "tvc_change_tune(1)": lambda: sequencer.change_tune(1),
        "if (tvc_effect_playing()) tvc_stop_effect()": sequencer.stop_effect,
        "tvc_set_volume(tvc_beat())": lambda: sequencer.set_volume(sequencer.beat),
        "tvc_enable(2)": lambda: setattr(sequencer, "music_heard", False),
    }
    main = f"""
        #include "music.h"
        void play(void) {{ char n; for (n = 0; n < 13; n++) {{ __asm__("halt"); tvc_frame(); }} }}
        void main(void) {{ {"; play(); ".join(calls)}; play(); for (;;); }}
    """
    tvc, expected = run_c(tmp_path, main, "music"), []
    tvc.run(13 * len(calls))
    for same in calls.values():
        same()
        expected += frames(sequencer, 13)
    assert tvc.sound()[: len(expected)] == expected


@needs_sdcc
def test_a_dac_tune_plays_its_samples_from_c_and_returns_to_basic(tmp_path):
    song = load(demo_paths()["four-winds"])
    export(tmp_path / "music.c", song)
    tvc = run_c(tmp_path, '#include "music.h"\nvoid main(void) { tvc_play_dac(0); }\n', "music")
    tvc.run(12)
    tvc.press("Space")
    assert tvc.back_in_basic and tvc.cursor_on and tvc.memory[0x38:0x40] == SYSTEM_VECTOR
    levels = [value >> 2 & 15 for _, port, value in tvc.writes if port == 6]
    expected = expected_levels(Sequencer(song), 8)
    assert bytes(expected) in bytes(levels) and max(expected) > 8


def test_relocated_bytes_are_those_built_for_the_address():
    song = with_dac_title(SONG)
    bases = {False: 0x5EF7, True: 0x30F0}
    linked = b"".join(
        (bases[piece.in_ram] + piece.offset).to_bytes(2, "little")
        if isinstance(piece, Address)
        else piece
        for piece in relocatable(build(song).source).pieces
    )
    assert linked == build(song, Placement(org=bases[False], ram=bases[True])).binary


def test_every_tune_has_a_name_of_its_own(tmp_path):
    names = ["Game over", "game OVER", "Count", "", "2nd", "Tűz"]
    tunes = tuple(replace(SONG.tunes[0], name=name) for name in names)
    export(tmp_path / "a.c", replace(SONG, tunes=tunes))
    defined = re.findall(r"#define TVC_TUNE_(\w+) (\d+)", (tmp_path / "a.h").read_text())
    expected = ["GAME_OVER", "GAME_OVER_1", "COUNT_2", "_3", "2ND", "TUZ"]
    assert defined == [("COUNT", "6"), *((name, str(n)) for n, name in enumerate(expected))]
