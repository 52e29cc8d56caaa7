import errno
import os

import pytest

from tests.ui.driving import editing, open_editor
from tracker.song.file import load
from tracker.ui.commands.table import press
from tracker.ui.system import recovery


def killed_while_editing(path):
    editor = open_editor(path)
    press(editor, "z")
    editor.autosave.close(editor.document)
    return editor.song


async def test_undo_and_redo_go_back_to_where_the_edit_was():
    async with editing() as user:
        start = user.song
        await user.type("=z f4 tab down f10 alt+c f3 alt+n")
        end = user.song
        await user.type("ctrl+z ctrl+z ctrl+z")
        await user.sees("Undid: volume sequence", "Arpeggio")
        await user.type("ctrl+z")
        assert user.song is start
        assert not user.editor.document.dirty
        await user.type("ctrl+y " * 5)
        assert (user.song, user.message) == (end, "There is nothing to redo")


async def test_quitting_unsaved_work_asks_first(tmp_path):
    async with editing() as user:
        await user.type("=z ctrl+q")
        await user.sees("has unsaved changes")
        await user.type("alt+c")
        assert not user.editor.quitting
        await user.type("alt+z ctrl+q alt+s")
        assert user.editor.quitting
    assert load(tmp_path / "song.tvcsong") == user.song
    assert not list(user.editor.autosave.folder.glob("*"))


async def test_edits_are_autosaved_until_they_are_saved():
    async with editing() as user:
        await user.type("=z")
        await user.until(lambda: list(user.editor.autosave.folder.glob("*.tvcsong")))
        assert load(next(user.editor.autosave.folder.glob("*.tvcsong"))) == user.song
        await user.type("ctrl+s")
        await user.until(lambda: not list(user.editor.autosave.folder.glob("*")))


async def test_recovery_is_offered_for_the_same_file(tmp_path):
    lost = killed_while_editing("song.tvcsong")
    assert open_editor("other.tvcsong").question is None
    async with editing() as user:
        await user.sees("Recover it")
        await user.type("enter ctrl+s")
        assert load(tmp_path / "song.tvcsong") == lost
    assert open_editor().question is None


async def test_recovery_survives_being_put_off_and_a_stray_key():
    lost = killed_while_editing("song.tvcsong")
    async with editing() as user:
        await user.type("=dddz escape")
    async with editing(None) as user:
        await user.type("alt+r")
        assert (user.song, user.editor.document.name) == (lost, "song.tvcsong")


async def test_a_file_that_changed_on_disk_is_not_overwritten_unasked(tmp_path):
    path = tmp_path / "song.tvcsong"
    async with editing() as user:
        await user.type("ctrl+s")
        path.write_text(theirs := path.read_text() + "# theirs\n")
        await user.type("=z ctrl+s")
        await user.sees("Another program has changed")
        assert path.read_text() == theirs
        await user.type("alt+o")
        assert load(path) == user.song
        assert (tmp_path / "song.tvcsong.bak").read_text() == theirs


def test_each_of_two_editors_keeps_what_the_other_saved(tmp_path):
    press(open_editor(), "ctrl+s")
    editors, saved = [open_editor(), open_editor()], []
    for editor, key in zip(editors * 2, "zxcv", strict=True):
        press(editor, key)
        editor.document.save(editor.document.path)
        saved.append(editor.song)
    names = ("song.tvcsong.bak", "song.tvcsong.2.bak", "song.tvcsong.3.bak", "song.tvcsong")
    assert [load(tmp_path / name) for name in names] == saved


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_song_in_any_form_of_text_is_saved_with_no_question(tmp_path, encoding, line_end):
    path = tmp_path / "song.tvcsong"
    press(open_editor(), "ctrl+s")
    path.write_text(path.read_text("utf-8"), encoding, newline=line_end)
    editor = open_editor()
    for key in ("z", "ctrl+s"):
        press(editor, key)
    assert editor.question is None and load(path) == editor.song
    assert not list(tmp_path.glob("*.bak"))


@pytest.mark.parametrize("how", ["dots", "link", "moved"])
def test_recovery_is_offered_by_another_path_to_the_song(tmp_path, how):
    (tmp_path / "a").mkdir()
    press(open_editor("a/song.tvcsong"), "ctrl+s")
    lost = killed_while_editing("a/song.tvcsong")
    path = tmp_path / ("a/../a/song.tvcsong" if how == "dots" else "b/song.tvcsong")
    if how == "link":
        path.parent.mkdir()
        path = path.with_name("other.tvcsong")
        path.hardlink_to(tmp_path / "a/song.tvcsong")
    elif how == "moved":
        (tmp_path / "a").rename(path.parent)
    editor = open_editor(path)
    editor.question.choices[0].choose()
    assert (editor.song, editor.document.path) == (lost, path)


async def test_recovered_work_does_not_overwrite_a_newer_file_unasked(tmp_path):
    killed_while_editing("song.tvcsong")
    press(open_editor(), "ctrl+s")
    async with editing() as user:
        await user.type("alt+r ctrl+s")
        await user.sees("Another program has changed")


async def test_a_failed_save_keeps_the_work_open_and_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "song.tvcsong"
    async with editing() as user:
        await user.type("ctrl+s")
        old = path.read_bytes()
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full_disk)
            await user.type("=z ctrl+q alt+s")
            await user.sees("still open", "Save under another name")
            assert not user.editor.quitting
        assert path.read_bytes() == old
        await user.type("alt+s =rescued enter")
    assert load(tmp_path / "rescued.tvcsong") == user.song


def test_an_editor_that_ends_unasked_leaves_its_work_behind():
    editor = open_editor()
    press(editor, "z")
    editor.close()
    assert open_editor().autosave.recoverable()[0].song() == editor.song


def test_the_work_of_a_running_editor_is_not_offered_to_another():
    running = open_editor()
    press(running, "z")
    running.autosave.write(running.document).result()
    assert open_editor().question is None
    running.close()
    assert open_editor().question.title == "Recover?"


async def test_a_song_whose_folder_is_gone_is_saved_elsewhere(tmp_path):
    async with editing("gone/song.tvcsong") as user:
        await user.type("=z ctrl+s alt+s enter")
        assert load(tmp_path / "song.tvcsong") == user.song


async def test_a_failing_autosave_is_reported(tmp_path):
    (tmp_path / ".user" / "state" / "autosave").write_text("in the way")
    async with editing() as user:
        await user.type("=z")
        await user.until(lambda: "cannot make the folder" in user.message)
        await user.sees("Autosave failed, so save your work")
        user.editor.message = None
        await user.sees("NO AUTOSAVE", "Enter play")
        (tmp_path / ".user" / "state" / "autosave").unlink()
        await user.until(lambda: "NO AUTOSAVE" not in user.screen)


async def test_no_piano_key_answers_a_question_and_discarded_work_comes_back():
    async with editing() as user:
        await user.type("=z ctrl+n =zxdscDSC space")
        work = user.song
        await user.sees("has unsaved changes")
        await user.type("alt+d")
        assert user.notes("lead 1", 1) == "..."
    async with editing(None) as user:
        await user.sees("Welcome")
        await user.command("recover")
        await user.type("enter enter")
        assert (user.song, user.editor.document.name) == (work, "song.tvcsong")


def test_only_the_latest_discarded_work_is_kept():
    editor = open_editor()
    for _ in range(recovery.MOST_DISCARDED + 2):
        editor.autosave.keep_discarded(editor.document)
    assert len(editor.autosave.recoverable()) == recovery.MOST_DISCARDED


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a working folder from being deleted")
async def test_with_the_working_folder_deleted_a_song_is_saved_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    async with editing() as user:
        (tmp_path / "work").rmdir()
        await user.type("=z :save_as =rescued enter")
        assert load(tmp_path / "rescued.tvcsong") == user.song


async def test_a_song_is_not_saved_under_another_formats_name(tmp_path):
    async with editing() as user:
        await user.type("=z :save_as =game.cas enter")
        assert ".cas" in user.app.dialog.problem
    assert not list(tmp_path.glob("game*"))
