import json
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tests.export.small_songs import with_parts
from tracker.cli import commands
from tracker.export import build, formats
from tracker.song.file import save


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(replace(with_parts(tunes=2, effects=1), budget=100), tmp_path / "a.tvcsong")


def export(*arguments):
    return CliRunner().invoke(commands, ["export", "a.tvcsong", *arguments], catch_exceptions=False)


def test_an_export_is_proven_unless_told_otherwise():
    proven, unproven = export("-o", "a.cas"), export("-o", "a.cas", "--no-verify")
    assert proven.exit_code == unproven.exit_code == 0
    assert "Proven" in proven.stdout
    assert "Proven" not in unproven.stdout
    assert re.search("never over .*", proven.stdout)[0] in unproven.stdout
    assert "over the budget of 100" in proven.stderr


@pytest.mark.parametrize(
    "address", ["$4A00", "'$4A00'", "0x4a00", "0X4A00", "4A00h", "4a00H", " 18944"]
)
def test_addresses_as_people_write_them(tmp_path, address):
    assert export("-o", "a.asm", "--org", address, "--no-verify").exit_code == 0
    assert "ORG $4A00" in (tmp_path / "a.asm").read_text("ascii")


@pytest.mark.parametrize("address", ["4A00", "-1", "", "0x", "000", "$4000h"])
def test_what_is_not_an_address_is_a_wrong_call(address):
    result = export("-o", "a.asm", "--org", address)
    assert result.exit_code == 2
    assert "must be an address" in result.stderr


def test_media_options(tmp_path):
    result = export(
        "-o", "a.dsk", "--disk", "360K", "--machine", "32K", "--name", "hi", "--rom=1.2"
    )
    assert 'LOAD"HI"' in result.stdout
    assert "free on a 32K machine" in result.stdout
    assert (tmp_path / "a.dsk").stat().st_size == 360 * 1024


def test_mix_changes_the_bytes(tmp_path):
    export("-o", "a.bin", "--no-verify")
    export("-o", "b.bin", "--no-verify", "--mix", "strict")
    assert (tmp_path / "a.bin").read_bytes() != (tmp_path / "b.bin").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.tvcsong", "--format", "asm"], "this is the input file"),
        (["-o", "a.bin", "--symbols", "a.tvcsong"], "this is the input file"),
        (["-o", "a.bin", "--max-bytes", "10"], "over the limit of 10"),
        (["-o", "a.bin", "--org", "0x10000"], "past $FFF"),
        (["-o", "a.mid", "--tune", "2"], "no tune 2"),
    ],
)
def test_bad_input_changes_nothing(tmp_path, arguments, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = export(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_json_tells_a_build_the_sizes_addresses_and_costs(tmp_path):
    result = export("-o", "a.bin", "--org", "0x4000", "--ram=0x3000", "--prefix", "Sfx", "--json")
    facts, size = json.loads(result.stdout), (tmp_path / "a.bin").stat().st_size
    assert facts["files"] == {"a.bin": size}
    assert facts["bytes"]["total"] == size
    assert facts["addresses"] == {"org": 0x4000, "end": 0x4000 + size, "data": None, "ram": 0x3000}
    assert facts["symbols"]["SfxFrame"] == 0x4003
    assert 0 < facts["tstates"]["mean"] < facts["tstates"]["worst"] <= facts["tstates"]["ceiling"]
    assert "over the budget" in facts["warnings"][0]
    assert json.loads(export("-o", "a.asm", "--json").stdout)["addresses"]["org"] is None
    assert json.loads(export("-o", "a.mid", "--json").stdout)["format"] == "mid"


def test_the_source_opens_with_the_figures_that_the_report_gives(tmp_path):
    for options in (["--player", "game"], []):
        facts = json.loads(export("-o", "a.asm", "--json", *options).stdout)
        opening = (tmp_path / "a.asm").read_text("ascii").partition("\n\n")[0]
        figures = {facts["bytes"][name] for name in ("total", "ram", "stack")}
        figures |= {facts["tstates"][name] for name in ("mean", "worst", "ceiling")}
        assert figures | {*facts["entry_tstates"].values()} <= {
            *map(int, re.findall(r"\d+", opening))
        }


def test_music_under_the_rom_gets_a_warning():
    assert "Write $B0" in export("-o", "a.bin", "--org", "0xC000", "--no-verify").stderr
    assert "Write $B0" in export("-o", "a.bin", "--ram", "0xBFF0", "--no-verify").stderr
    assert "$B0" not in export("-o", "a.bin", "--org", "0xB000", "--no-verify").stderr


def test_names_are_inert_in_the_report(tmp_path):
    song = with_parts()
    save(replace(song, tunes=(replace(song.tunes[0], name="a\x1b[2Jb"),)), tmp_path / "a.tvcsong")
    for arguments in (["info"], ["export", "-o", "a.bin"], ["export", "-oa.bin", "--max-bytes=1"]):
        output = CliRunner().invoke(commands, [*arguments, "a.tvcsong"], color=True).output
        assert "a [2Jb" in output
        assert "\x1b" not in output


@pytest.mark.parametrize(
    ("flags", "labels"),
    [
        ([], ""),
        (["--control", "pause"], "Pause"),
        (["--control=Volume,tempo", "--control", "jingle"], "SetVolume Fade SetTempo Jingle"),
        (["--controls"], "Pause SetVolume Fade SetTempo Jingle StopEffect BendEffect ChangeTune"),
    ],
)
def test_controls_come_all_together_or_singly(tmp_path, flags, labels):
    export("-o", "a.bin", "--symbols", "a.sym", "--no-verify", *flags)
    found = set(re.findall(r"(?m)^Tvc(\w+):", (tmp_path / "a.sym").read_text("ascii")))
    every = "Pause SetVolume Fade SetTempo Jingle StopEffect BendEffect ChangeTune"
    assert found & set(every.split()) == set(labels.split())


def test_an_unknown_control_is_a_wrong_call():
    result = export("-o", "a.bin", "--control", "fade")
    assert (result.exit_code, "some of pause, volume" in result.stderr) == (2, True)


def test_the_resident_player_names_the_first_free_address_and_the_way_round():
    facts = json.loads(export("-o", "a.cas", "--player", "basic", "--json").stdout)
    report = export("-o", "a.cas", "--player", "basic").stdout
    assert re.search(rf"BASIC has {facts['symbols']['TvcRamEnd']} .*LOMEM.* --high", report)


def test_a_song_far_too_large_is_told_what_takes_the_room(tmp_path, monkeypatch):
    sizes = build.measure(with_parts(2, 1))._replace(tunes=(900, 150_000), estimated=True)
    for module in (build, formats):
        monkeypatch.setattr(module, "measure", lambda *_: sizes)
    over = sizes.total + sizes.ram - 42_155
    info = CliRunner().invoke(commands, ["info", "a.tvcsong"])
    for result in (info, export("-o", "a.bin")):
        assert result.exit_code == 1
        assert f"by about {over:,} bytes" in result.stderr
        assert 'largest parts: tune 1 "Tune 1" (150,000), tune 0' in result.stderr
    assert "150,000  tune 1: Tune 1" in info.stdout
    facts = json.loads(CliRunner().invoke(commands, ["info", "a.tvcsong", "--json"]).stdout)
    assert (facts["estimated"], facts["bytes"]["total"]) == (True, sizes.total)
