"""The example game with its controls, and the example that loads tunes apart."""

from dataclasses import replace

import pytest

from tests.export.game_songs import GAME_SONG, frames
from tests.export.mock_tvc import ROM, MockTvc
from tests.export.other_assemblers import assemble_with
from tracker.engine.controls import ALL_CONTROLS
from tracker.engine.sequencer import Sequencer
from tracker.engine.tuning import port_pitch
from tracker.export.export_options import export_options
from tracker.export.formats import export_song
from tracker.export.media.basic_program import LAUNCHER
from tracker.export.media.cas import program_header
from tracker.export.z80.asm_text import player_source
from tracker.song.model import NOTE_OFF, Effect, Row
from tracker.system.errors import TrackerError

# The ball's bounces make no sound, so that the music can be compared on every frame.
SONG = replace(GAME_SONG, effects=(Effect("None", (Row(NOTE_OFF),)), *GAME_SONG.effects[1:]))
NO_EFFECTS = replace(GAME_SONG, effects=())


def export(path, song=SONG, **options):
    return export_song(song, path, export_options(**{"verify": False, **options}))


def game(tmp_path, song, controls=True):
    export(tmp_path / "game.bin", song, player="game", controls=controls)
    tvc = MockTvc()
    tvc.load_and_run((tmp_path / "game.bin").read_bytes())
    tvc.run(5)
    return tvc


@pytest.mark.parametrize(
    ("key", "control", "same"),
    [
        ("p", "pause", lambda player: setattr(player, "paused", True)),
        ("v", "volume", lambda player: player.fade(0, 3)),
        ("j", "jingle", lambda player: player.jingle(2)),
        ("t", "tempo", lambda player: player.set_tempo(24)),
        ("n", "change", lambda player: player.change_tune(1)),
    ],
)
@pytest.mark.parametrize("alone", [False, True])
def test_a_key_of_the_game_works_its_control(tmp_path, key, control, same, alone):
    tvc = game(tmp_path, NO_EFFECTS, control if alone else True)
    before = len(tvc.sound())
    tvc.press(key, wait=70)

    def obeyed_at(frame):
        sequencer = Sequencer(NO_EFFECTS, 0, controls=ALL_CONTROLS)
        start = frames(sequencer, frame)
        same(sequencer)
        return start + frames(sequencer, before + 74 - frame)

    assert tvc.sound() in (obeyed_at(before + 1), obeyed_at(before + 2))
    assert any(row.startswith(key.upper()) for row in tvc.screen)


def test_the_games_engine_follows_the_ball_until_it_is_switched_off(tmp_path):
    tvc = game(tmp_path, SONG)
    tvc.press("m")
    tvc.press("e", wait=100)
    assert {port_pitch(16 * note) for note in range(48, 60)} <= {pitch for pitch, _ in tvc.sound()}
    tvc.press("e", wait=20)
    assert tvc.sound()[-20:] == [(0, 0)] * 20
    tvc.press("Esc")
    assert tvc.back_in_basic


class TvcWithFiles(MockTvc):
    """Its system opens, reads and closes the files of a folder, as `wrap` stores them."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.unread = folder, None

    def _serve(self, function):
        cpu = self.cpu
        if function == 0xD3:
            assert self.unread is None
            name = bytes(self.memory[cpu.de + 1 :][: self.memory[cpu.de]]).decode()
            body = (self.folder / f"{name.lower()}.bin").read_bytes()
            self.unread = program_header(body, autostart=False) + body
        elif function == 0xD1:
            cpu.c, self.unread = self.unread[0], self.unread[1:]
        elif function == 0xD2:
            cpu.set_memory_block(cpu.de, self.unread[: cpu.bc])
        else:
            self.unread = None
        cpu.af, cpu.pc = 0x0040, ROM.symbols["Basic"] - 1  # no error, and on to a RET


def test_the_example_loads_each_tune_and_plays_it(tmp_path):
    for name in ("music.asm", "music.bin"):
        result = export(tmp_path / name, data=0x8000, split=True, verify=True)
    assert [path.name for path in result.files] == [f"music{n}.bin" for n in ("", "-0", "-1", "-2")]
    code = assemble_with("pasmo", player_source("example_levels.asm"), tmp_path)
    tvc = TvcWithFiles(tmp_path)
    tvc.load_and_run(LAUNCHER + code)
    tvc.run(605)
    played = tvc.sound()
    for tune in range(3):  # the last frame of each also has TvcStop's writes
        assert played[200 * tune :][:199] == frames(Sequencer(SONG, tune), 199)
        source = (tmp_path / f"music-{tune}.asm").read_text("ascii")
        binary = (tmp_path / f"music-{tune}.bin").read_bytes()
        assert assemble_with("pasmo", source, tmp_path) == binary
    assert tvc.back_in_basic


def test_only_the_largest_tune_counts_when_they_are_loaded_apart(tmp_path):
    sizes = export(tmp_path / "a.bin", data=0x8000, split=True).built.sizes
    at_once = (tmp_path / "a.bin").stat().st_size - sizes.ram + max(sizes.tunes)
    last = 0x8000 - max(sizes.tunes)
    export(tmp_path / "a.bin", data=last, split=True, machine=32, max_bytes=at_once)
    with pytest.raises(TrackerError, match="1 bytes past"):
        export(tmp_path / "a.bin", data=last + 1, split=True, machine=32)
    with pytest.raises(TrackerError, match="1 over the limit"):
        export(tmp_path / "a.bin", data=last, split=True, max_bytes=at_once - 1)
