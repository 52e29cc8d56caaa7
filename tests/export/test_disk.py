import random
import shutil
import subprocess

import pytest

from tests.export.disk_images import disk_image

needs_mtools = pytest.mark.skipif(not shutil.which("mcopy"), reason="mtools is not installed")


def mtool(folder, command, *arguments):
    call = [command, "-i", "disk.dsk", *arguments]
    return subprocess.run(call, cwd=folder, check=True, capture_output=True, text=True).stdout


@needs_mtools
@pytest.mark.parametrize("kilobytes", [360, 720])
@pytest.mark.parametrize("size", [145, 1024, 1025, 42_399])
def test_mtools_reads_the_file_and_can_add_another(tmp_path, kilobytes, size):
    content = random.Random(size).randbytes(size)
    (tmp_path / "disk.dsk").write_bytes(disk_image("MY-TUNE", content, kilobytes))
    (tmp_path / "other").write_bytes(bytes(300_000))
    mtool(tmp_path, "mcopy", "other", "::OTHER")
    mtool(tmp_path, "mcopy", "::MY-TUNE.CAS", "copy")
    assert (tmp_path / "copy").read_bytes() == content
    assert mtool(tmp_path, "mdir", "-b").split() == ["::/MY-TUNE.CAS", "::/OTHER"]


@pytest.mark.parametrize(
    ("kilobytes", "geometry"),
    [(360, "D002 F8 0200 0900 0100"), (720, "A005 F9 0300 0900 0200")],
)
def test_the_boot_sector(kilobytes, geometry):
    image = disk_image("A", b"x", kilobytes)
    assert len(image) == kilobytes * 1024
    assert image[:3] == bytes.fromhex("EB FE 90")
    assert image[11:31] == bytes.fromhex(f"0002 02 0100 02 7000 {geometry} 0000 C9")
