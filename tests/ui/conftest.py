import platformdirs
import pytest

from tracker.ui.state import budget, left_out


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Settings and autosaves stay in the test's folder, and no test measures unless it asks to."""

    def folder(name):
        (tmp_path / ".user" / name).mkdir(parents=True, exist_ok=True)
        return lambda *_, **__: tmp_path / ".user" / name

    for kind in ("config", "state", "cache"):
        monkeypatch.setattr(platformdirs, f"user_{kind}_path", folder(kind))
    monkeypatch.setattr(budget, "PAUSE", 1e9)
    monkeypatch.setattr(left_out, "PAUSE", 1e9)
    monkeypatch.chdir(tmp_path)
