import pytest

from tracker.importers.formats.mod import libxmp, mod_playback
from tracker.song.limits import MAX_SECONDS


@pytest.fixture
def libxmp_in_process(monkeypatch):
    """Saves starting a child for each module that is known to be sound."""
    monkeypatch.setattr(mod_playback, "_record", lambda *given: libxmp.record(*given, MAX_SECONDS))
