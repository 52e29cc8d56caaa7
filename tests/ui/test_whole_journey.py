"""From a SID dump to a program, with the editor's real child processes."""

import os
from pathlib import Path

from tests.importers.sid_files import sid2midi_text
from tests.ui.driving import editing
from tracker import export_song, load_song
from tracker.export.build import build


async def test_import_change_a_note_save_and_export(tmp_path):
    real = os.environ.get("TVCTRACKER_TEST_DUMP")  # to try a whole tune
    dump = Path(real).read_bytes() if real else sid2midi_text().encode()
    (tmp_path / "dump.txt").write_bytes(dump)
    async with editing() as user:
        await user.type(":import_file =dump enter enter")
        await user.sees("Imported")
        imported = user.song
        await user.type("=u ctrl+s")
        await user.until(lambda: not user.editor.document.dirty)
        saved = load_song(user.editor.document.path)
        assert saved == user.song != imported
        await user.type("ctrl+e enter")
        await user.finishes_work()
        assert "Wrote" in user.message
        assert f"The music takes {build(saved).sizes.total:,} bytes" in user.message
    [program] = tmp_path.glob("*.cas")
    export_song(saved, "expected.cas", verify=False)
    assert program.read_bytes() == (tmp_path / "expected.cas").read_bytes()
