import pytest

from tests.importers.midi_files import meta, midi_file, run
from tracker.importers.readers import read_score


@pytest.mark.parametrize(
    ("written", "title"),
    [
        *((name, "boss") for name in ("", "untitled", "Track 1", "Seq-2", "Conductor Track")),
        *((name, name) for name in ("Off Track", "Track and Field", "1942")),
    ],
)
def test_a_programs_placeholder_gives_way_to_the_files_name(written, title, tmp_path):
    path = tmp_path / "boss.mid"
    path.write_bytes(midi_file([(0, meta(3, written.encode()))], run(1, [60, 62, 64])))
    assert read_score(path).title == title
