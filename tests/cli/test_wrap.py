import pytest
from click.testing import CliRunner

from tracker.cli import commands
from tracker.export.media.basic_program import LAUNCHER
from tracker.export.media.cas import cas_file, program_header
from tracker.export.media.disk import Disk
from tracker.export.media.tape import tape_of

CODE, TUNE = b"\x21\x00\x00\xc9", bytes(range(200))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"game.bin": CODE, "whole.bin": LAUNCHER + CODE, "music-0.bin": TUNE, "empty.bin": b""}
    files["cut.cas"] = cas_file(TUNE)[:-1]
    for name, content in (files | {"big.bin": bytes(26_000), "game.ihx": b":00"}).items():
        (tmp_path / name).write_bytes(content)


def wrap(line):
    return CliRunner().invoke(commands, ["wrap", *line.split()], catch_exceptions=False)


@pytest.mark.parametrize("program", ["game.bin", "whole.bin"])
def test_the_code_lies_at_1a03h_after_one_basic_line(tmp_path, program):
    assert wrap(f"{program} -o a.cas").exit_code == 0
    assert (tmp_path / "a.cas").read_bytes() == cas_file(LAUNCHER + CODE)
    assert 0x19EF + len(LAUNCHER) == 0x1A03


def test_other_files_follow_on_disk_and_tape_and_do_not_start(tmp_path):
    assert 'LOAD"A"' in wrap("game.bin music-0.bin -o a.dsk").stdout
    disk = Disk.of((tmp_path / "a.dsk").read_bytes())
    stored = {name: disk.read(name) for name in disk.names()}
    assert stored == {"A.CAS": cas_file(LAUNCHER + CODE), "MUSIC-0.CAS": cas_file(TUNE, False)}
    wrap("game.bin music-0.bin -o a.wav --format tape --name go")
    files = [("GO", LAUNCHER + CODE, True), ("MUSIC-0", TUNE, False)]
    tape = tape_of((name, program_header(body, starts), body) for name, body, starts in files)
    assert (tmp_path / "a.wav").read_bytes() == tape


@pytest.mark.parametrize("starts", [True, False])
def test_a_finished_cas_goes_on_disk_and_tape_as_it_is(tmp_path, starts):
    files = {"A.CAS": cas_file(LAUNCHER + CODE, starts), "B.CAS": cas_file(TUNE, False)}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content + b"a disk's padding")
    wrap("A.CAS B.CAS -o a.dsk")
    disk = Disk.of((tmp_path / "a.dsk").read_bytes())
    assert {name: disk.read(name) for name in disk.names()} == files
    wrap("A.CAS -o a.wav")
    tape = tape_of([("A", program_header(LAUNCHER + CODE, starts), LAUNCHER + CODE)])
    assert (tmp_path / "a.wav").read_bytes() == tape


def test_a_listing_becomes_a_program(tmp_path):
    (tmp_path / "a.bas").write_text("10 cls")
    wrap("a.bas -o a.cas")
    assert (tmp_path / "a.cas").read_bytes() == cas_file(b"\x05\x0a\x00\xf9\xff\0")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("game.bin music-0.bin -o a.cas", "holds one file"),
        ("game.bin -o a.mid", "end the name in .cas or .dsk"),
        ("game.bin -o a.txt", "end the name in .cas or .dsk"),
        ("game.bin music-0.bin -o music-0.dsk", "two files would have the name MUSIC-0"),
        ("big.bin -o a.cas --machine 32k", "by 249 bytes"),
        ("empty.bin -o a.cas", "is empty"),
        ("game.ihx -o a.cas", "plain binary"),
        ("game.dsk -o a.wav", "give the program as a .cas"),
        ("cut.cas -o a.dsk", "cut.cas: the file is cut short"),
        ("missing.bin -o a.cas", "cannot read"),
    ],
)
def test_refusals_write_nothing(tmp_path, line, message):
    before = set(tmp_path.iterdir())
    result = wrap(line)
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert set(tmp_path.iterdir()) == before
