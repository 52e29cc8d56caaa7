from dataclasses import replace

import pytest
import soundfile

from tests.ui.driving import editing
from tests.ui.quick_jobs import use_quick_jobs
from tracker import save_song
from tracker.song.edits.lanes import resized
from tracker.song.presets import new_song
from tracker.ui.state.editor import Severity


@pytest.fixture(autouse=True)
def short_song(tmp_path, monkeypatch):
    song = new_song()
    save_song(
        replace(song, patterns=tuple(resized(it, 4) for it in song.patterns)),
        tmp_path / "song.tvcsong",
    )
    use_quick_jobs(monkeypatch, "state.editor")


async def fill_in(user, **answers):
    """By label."""
    for label, text in answers.items():
        while user.app.dialog._entry.label != label:
            await user.type("down")
        await user.type(f"'={text}'")
    await user.type("enter")
    await user.finishes_work()


async def test_a_file_that_is_not_ours_is_kept_with_a_warning(tmp_path):
    (tmp_path / "game.asm").write_text("; the only copy")
    async with editing() as user:
        await user.type("=z ctrl+e")
        await fill_in(user, File="game.asm")
        (kept,) = (it for it in tmp_path.glob("game*") if it.read_bytes() == b"; the only copy")
        assert user.editor.message.severity is Severity.WARNING
        await user.sees(kept.name)
        await user.type("=x ctrl+w")
        await user.finishes_work()
        assert user.editor.message.severity is Severity.INFO
        assert len(list(tmp_path.glob("game*"))) == 2


async def test_c_takes_controls_and_a_prefix_and_passes_over_an_address(tmp_path):
    async with editing() as user:
        await user.type("=z ctrl+e")
        await fill_in(user, Org="4000h", File="music.c", Prefix="Sfx", Controls="pause")
        header = (tmp_path / "music.h").read_text()
        assert "sfx_pause" in header
        assert "sfx_fade" not in header


async def test_a_bad_option_is_named_and_a_basic_export_names_its_call():
    async with editing() as user:
        await user.type("=z ctrl+e")
        await fill_in(user, Org="soon")
        await user.sees("Org must be an address")
        await user.type("escape ctrl+e")
        await fill_in(user, Player="b", Controls="all")
        assert "X=USR(6662,T)" in user.message


async def test_the_format_and_a_typed_ending_follow_each_other():
    async with editing() as user:
        await user.type("ctrl+e down =music.asm")
        await user.sees("Format       asm")
        await user.type("up right")
        await user.sees("◂ bin", "music.bin")


async def test_the_format_or_the_ending_chooses_the_kind_of_audio(tmp_path):
    async with editing() as user:
        for answers, name in (({"Format": "f"}, "song.flac"), ({"File": "a.ogg"}, "a.ogg")):
            await user.type("=z :render")
            await fill_in(user, **answers)
            assert soundfile.info(tmp_path / name).format == name.split(".")[1].upper()
