"""No export destroys what it did not write."""

import pytest

from tests.export.disk_images import disk_image
from tests.export.small_songs import with_parts
from tests.export.test_disk import mtool, needs_mtools
from tracker.export.export_options import export_options
from tracker.export.formats import export_song
from tracker.export.media.disk import Disk
from tracker.song.file import save
from tracker.system.errors import TrackerError

OLD, NEW = with_parts(tunes=1), with_parts(tunes=2, effects=1)


def export(path, song=NEW, **options):
    return export_song(song, path, export_options(verify=False, **options)).warnings


def files_on(path):
    disk = Disk.of(path.read_bytes())
    return {name: disk.read(name) for name in disk.names()}


@pytest.mark.parametrize("name", ["a.asm", "a.bin", "a.c", "a.cas", "a.dsk", "a.mid"])
def test_our_own_export_is_replaced_and_leaves_no_litter(tmp_path, name):
    export(tmp_path / name, with_parts(tunes=2), tune=1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert export(tmp_path / name) == ()
    assert set(tmp_path.iterdir()) == set(before)
    assert (tmp_path / name).read_bytes() != before[tmp_path / name]


@pytest.mark.parametrize(
    ("name", "options", "edited"),
    [
        ("game.asm", {"player": "game"}, "game.asm"),
        ("tune.mid", {}, "tune.mid"),
        ("music.c", {}, "music.h"),
        ("music.bin", {"data": 0x8000}, "music-data.bin"),
    ],
)
def test_an_edited_file_is_kept_with_a_warning(tmp_path, name, options, edited):
    export(tmp_path / name, **options)
    changed = b"; mine\n" + (tmp_path / edited).read_bytes()
    (tmp_path / edited).write_bytes(changed)
    [warning] = export(tmp_path / name, **options)
    assert f"kept as {edited}.bak" in warning
    assert (tmp_path / f"{edited}.bak").read_bytes() == changed


@pytest.mark.parametrize("name", ["other.tvcsong", "other.sym"])
def test_symbols_never_replace_a_song(tmp_path, name):
    save(OLD, tmp_path / "other.tvcsong")
    song = (tmp_path / "other.tvcsong").rename(tmp_path / name)
    before = song.read_bytes()
    with pytest.raises(TrackerError, match="only a song may replace it"):
        export(tmp_path / "a.bin", symbols=song)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {song: before}


@needs_mtools
def test_only_our_file_on_a_disk_is_replaced(tmp_path):
    disk, game = tmp_path / "disk.dsk", bytes(range(256)) * 20
    export(disk, OLD, disk="360k")
    (tmp_path / "game").write_bytes(game)
    mtool(tmp_path, "mcopy", "game", "::GAME.CAS")
    mtool(tmp_path, "mmd", "::LEVELS")
    mtool(tmp_path, "mcopy", "game", "::LEVELS/a long name.dat")
    for song in (with_parts(tunes=30, effects=30), NEW):  # it grows around the game, and shrinks
        assert export(disk, song) == export(tmp_path / "a.cas", song) == ()
        wanted = {"DISK.CAS": (tmp_path / "a.cas").read_bytes(), "GAME.CAS": game}
        for name, content in (wanted | {"LEVELS/a long name.dat": game}).items():
            mtool(tmp_path, "mcopy", "-n", f"::{name}", "copy")
            assert (tmp_path / "copy").read_bytes() == content
    assert len(mtool(tmp_path, "mdir", "-b").split()) == 3
    assert disk.stat().st_size == 360 * 1024
    assert not list(tmp_path.glob("*.bak"))


def test_a_strangers_file_of_our_name_stays_on_the_disk(tmp_path):
    path, disk = tmp_path / "a.dsk", Disk.blank(720)
    disk.add("A.CAS", b"a game")
    disk.add("A.BAK", b"an older game")
    path.write_bytes(disk.image)
    assert "kept there as A.002" in export(path)[0]
    assert export(path, OLD) == ()
    files = files_on(path)
    assert (len(files), files["A.002"], files["A.BAK"]) == (3, b"a game", b"an older game")


def test_our_own_disk_takes_a_new_size_or_a_second_name(tmp_path):
    path = tmp_path / "a.dsk"
    export(path)
    export(path, disk=360)
    assert path.stat().st_size == 360 * 1024
    export(path, name="b")
    assert set(files_on(path)) == {"A.CAS", "B.CAS"}


def test_what_is_no_disk_is_kept_as_a_backup(tmp_path):
    (tmp_path / "a.dsk").write_bytes(b"EXTENDED CPC DSK File\r\n" * 100)
    assert "a.dsk.bak" in export(tmp_path / "a.dsk")[0]


def full_of_bytes():
    return disk_image("BIG", bytes(353 * 1024 + 1), 360)


def full_of_names():
    disk = Disk.blank(360)
    for number in range(112):
        disk.add(f"F{number}.DAT", b"x")
    return disk.image


def with_a_looped_chain():
    image = bytearray(disk_image("A", bytes(100), 360))
    image[512 + 3 : 512 + 5] = b"\x02\x00"
    return image


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (full_of_bytes, "a.dsk: the disk is full: A.CAS takes .* bytes, and there is room for 0"),
        (full_of_names, "the disk is full: it holds 112 files"),
        (with_a_looped_chain, "file table is damaged"),
    ],
)
def test_a_disk_that_cannot_take_the_file_stays_as_it_is(tmp_path, image, message):
    (tmp_path / "a.dsk").write_bytes(image())
    with pytest.raises(TrackerError, match=message):
        export(tmp_path / "a.dsk")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [image()]
