"""Types the keys of the page "From a MIDI file to a game's music", as they are printed."""

import shutil

from tests.sourced_songs import track_notes
from tests.ui.driving import editing
from tests.ui.quick_jobs import use_quick_jobs
from tests.ui.test_tutorial import DOCS, keys_in
from tracker import load_song
from tracker.export.build import measure
from tracker.song.edits.patterns import uses

GUITAR = [62, 65, 69, 74, 77, 76, 74, 69, 65, 69, 64, 69, 73, 76, 79, 77, 76, 73, 69, 64]


async def test_the_tutorial_mends_halves_fits_and_exports(tmp_path, monkeypatch):
    use_quick_jobs(
        monkeypatch, "commands.importing", "commands.fitting", "state.source_state", "state.editor"
    )
    shutil.copy(DOCS.parent / "examples" / "lantern-road.mid", tmp_path)
    messages, sizes = [], []
    async with editing(None) as user:
        editor = user.editor
        for line in (DOCS / "midi-to-game.md").read_text(encoding="utf-8").splitlines():
            if line.startswith(("| <kbd>", "| `")):
                await user.press(keys_in(line))
                await user.until(lambda: editor.source.file or not editor.tune.source)
                messages.append(user.message)
                sizes += [measure(user.song).total] if user.song.budget else []
        await user.finishes_work()
    assert "Took 4 Guitar (guitar) into bars 7-8 of the lead" in messages
    song = load_song(tmp_path / "lantern-road.tvcsong")
    bar = song.tunes[0].bar
    assert [it for it in track_notes(song, 0, range(6 * bar, 8 * bar)).values() if it > 0] == GUITAR
    assert song.tune_rows(song.tunes[0]) == 16 * bar
    assert sizes[0] > 1024 == song.budget >= measure(song).total
    assert uses(song).keys() == song.pattern_named.keys()
    assert "TvcStart" in (tmp_path / "music.asm").read_text(encoding="utf-8")
