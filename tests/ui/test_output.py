import pytest
import soundfile

from tests.ui.driving import editing
from tests.ui.quick_jobs import use_quick_jobs
from tracker.ui.state.editor import Tone

SHORT = "alt+z =4 enter tab alt+z =4 enter tab =z "


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    use_quick_jobs(monkeypatch, "state.editor")


async def fill_in(user, **answers):
    """By label. The cursor is taken round the whole form."""
    for entry in user.app.dialog._form.entries:
        if text := answers.pop(entry.label, None):
            await user.type(f"'={text}'")
        await user.type("down")
    assert not answers
    await user.type("enter")
    await user.finishes_work()


async def test_a_file_that_is_not_ours_is_kept_with_a_warning(tmp_path):
    (tmp_path / "game.asm").write_text("; the only copy")
    async with editing() as user:
        await user.type(SHORT + "alt+shift+e")
        await fill_in(user, File="game.asm")
        (kept,) = (it for it in tmp_path.glob("game*") if it.read_bytes() == b"; the only copy")
        assert user.editor.message.tone is Tone.WARNING
        await user.sees(kept.name)
        await user.type("=x ctrl+w")
        await user.finishes_work()
        assert user.editor.message.tone is Tone.INFO
        assert len(list(tmp_path.glob("game*"))) == 2


async def test_c_takes_controls_and_a_prefix_and_passes_over_an_address(tmp_path):
    async with editing() as user:
        await user.type(SHORT + "alt+shift+e")
        await fill_in(user, File="music.c", Org="4000h", Prefix="Sfx", Controls="pause")
        header = (tmp_path / "music.h").read_text()
        assert "sfx_pause" in header
        assert "sfx_fade" not in header


async def test_a_basic_export_names_its_call():
    async with editing() as user:
        await user.type(SHORT + "alt+shift+e")
        await fill_in(user, Player="b", Controls="all")
        assert "X=USR(6662,T)" in user.message


async def test_a_bad_option_is_named_and_the_form_stays():
    async with editing() as user:
        await user.type("alt+shift+e")
        await fill_in(user, Org="soon")
        await user.sees("Org: 'soon' is not an address")


async def test_the_format_or_the_ending_chooses_the_kind_of_audio(tmp_path):
    async with editing() as user:
        for answers, name in (({"Format": "f"}, "song.flac"), ({"File": "a.ogg"}, "a.ogg")):
            await user.type(SHORT + "alt+shift+r")
            await fill_in(user, **answers)
            assert soundfile.info(tmp_path / name).format == name.split(".")[1].upper()
