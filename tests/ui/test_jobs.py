import pytest
from click.testing import CliRunner

from tests.audio.cards import wait_for
from tracker.cli import commands
from tracker.engine.render_options import RenderOptions
from tracker.song.presets import new_song
from tracker.system.errors import TrackerError
from tracker.ui.system import tasks
from tracker.ui.system.jobs import Job


def finish(job):
    results = []
    wait_for(lambda: job.poll(results.append) or job.finished, 90)
    return results


def test_a_cancelled_job_ends_and_leaves_no_partial_file(tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    job = Job(tasks.render, new_song(), folder / "long.wav", RenderOptions(seconds=7000))
    wait_for(lambda: job.fraction is not None, 90)
    assert list(folder.iterdir())
    job.cancel()
    assert finish(job) == []
    assert not list(folder.iterdir())


def test_a_fault_in_a_job_is_a_message():
    with pytest.raises(TrackerError, match="internal error: IndexError"):
        finish(Job(tasks.restructure, new_song(), 5))


@pytest.mark.parametrize(("name", "words"), [("bad", "format = 3"), ("new", "needs a terminal")])
def test_the_editor_refuses_to_start_with_a_reason(tmp_path, monkeypatch, name, words):
    monkeypatch.setattr("gc.disable", lambda: None)
    monkeypatch.setenv("TEXTUAL_FPS", "60")
    (tmp_path / "bad.tvcsong").write_text("title = 'x'")
    result = CliRunner().invoke(commands, [f"{name}.tvcsong"])
    assert result.exit_code == 1
    assert words in result.stderr
