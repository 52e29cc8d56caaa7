"""Exports among the files of earlier and parallel builds."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.export.disk_images import disk_image
from tests.songs_by_text import song_of
from tracker import TrackerError, TrackerWarning, export_song
from tracker.export.media.disk import Disk

SONG = song_of("A-4, ===")


def test_parallel_exports_to_one_disk_lose_no_program(tmp_path):
    path, names = tmp_path / "a.dsk", "ABCDEF"
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: export_song(SONG, path, name=name, verify=False), names))
    assert sorted(Disk.of(path.read_bytes()).names()) == [f"{name}.CAS" for name in names]


@pytest.mark.parametrize("ending", ["bin", "asm"])
def test_a_split_export_removes_only_its_own_stale_tunes(tmp_path, ending):
    def export(tunes):
        song = replace(SONG, tunes=[replace(SONG.tunes[0], name=f"T{n}") for n in range(tunes)])
        return export_song(song, tmp_path / f"m.{ending}", data=0x8000, split=True, verify=False)

    export(4)
    (tmp_path / f"m-2.{ending}").write_text("edited")
    export_song(SONG, tmp_path / f"m-7.{ending}", verify=False)
    with pytest.warns(TrackerWarning, match="left alone") as warnings:
        assert [path.stem for path in export(1).removed] == ["m-1", "m-3"]
    assert len(warnings) == 2
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["m", "m-0", "m-2", "m-7"]


def test_a_cut_image_and_a_folder_in_the_way_are_named(tmp_path):
    path, image = tmp_path / "game.dsk", disk_image("GAME", b"theirs", 720)
    folder = image.replace(b"GAME    CAS\x20", b"GAME    CAS\x10")
    for content, words in ((image[:9000], "cut short"), (folder, "is a folder")):
        path.write_bytes(content)
        with pytest.raises(TrackerError, match=words):
            export_song(SONG, path, verify=False)
        assert path.read_bytes() == content


def test_a_disk_with_files_keeps_its_size_and_says_so(tmp_path):
    path = tmp_path / "music.dsk"
    path.write_bytes(disk_image("GAME", b"theirs", 720))
    with pytest.warns(TrackerWarning, match="stays a 720K disk"):
        export_song(SONG, path, disk="360k", verify=False)
