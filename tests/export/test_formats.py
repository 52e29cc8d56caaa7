import errno
import os
import re
from dataclasses import replace

import pytest

from tests.export.other_assemblers import assemble_with
from tests.export.small_songs import HOSTILE_TEXT, with_dac_title, with_parts
from tracker.engine.controls import ALL_CONTROLS
from tracker.export import formats
from tracker.export.build import DEFAULT_ORG
from tracker.export.export_options import ExportOptions, Format, Player, export_options
from tracker.export.formats import export_song
from tracker.export.z80.assembler import assemble
from tracker.system.errors import TrackerError

SONG = with_parts(tunes=3, effects=2)


def export(path, song=SONG, **options):
    return export_song(song, path, ExportOptions(**{"verify": False, **options}))


def exported(path, song=SONG, **options):
    export(path, song, **options)
    return path.read_bytes()


def hostile_song():
    def renamed(parts):
        return tuple(replace(part, name=HOSTILE_TEXT) for part in parts)

    return replace(
        SONG,
        title=HOSTILE_TEXT,
        author=HOSTILE_TEXT,
        instruments=renamed(SONG.instruments),
        tunes=renamed(SONG.tunes),
        effects=(replace(SONG.effects[0], name="hit"), replace(SONG.effects[1], name="HIT")),
    )


@pytest.mark.parametrize("assembler", ["pasmo", "z80asm"])
@pytest.mark.parametrize("org", [None, 0x5123])
@pytest.mark.parametrize("song", [hostile_song(), with_dac_title(SONG)], ids=["hostile", "dac"])
def test_other_assemblers_build_the_asm_to_the_bin(tmp_path, song, org, assembler):
    source = exported(tmp_path / "music.asm", song, org=org).decode("ascii")
    assert bool(re.search(r"(?m)^\s+ORG\b", source)) == (org is not None)
    if org is None:
        assert assemble_with(assembler, source, tmp_path) == assemble(source).code
        source = f"\tORG {DEFAULT_ORG}\n{source}"
    binary = exported(tmp_path / "music.bin", song, org=org)
    assert assemble_with(assembler, source, tmp_path) == binary


@pytest.mark.parametrize("assembler", ["pasmo", "z80asm"])
def test_split_data_is_a_file_of_its_own(tmp_path, assembler):
    for suffix in ("asm", "bin"):
        result = export(tmp_path / f"a.{suffix}", org=0x3000, data=0x9000, ram=0x2000, verify=True)
        assert [path.name for path in result.files] == [f"a.{suffix}", f"a-data.{suffix}"]
    for stem in ("a", "a-data"):
        source = (tmp_path / f"{stem}.asm").read_text("ascii")
        assert assemble_with(assembler, source, tmp_path) == (tmp_path / f"{stem}.bin").read_bytes()


def test_the_symbol_file_assembles_and_holds_only_public_labels(tmp_path):
    export(tmp_path / "a.bin", org=0x3000, ram=0x2000, symbols=tmp_path / "a.sym")
    text = (tmp_path / "a.sym").read_text("ascii")
    use = "\tDW TvcFrame,TvcRam\n\tDB TvcTuneCount,TvcEffect_Effect1\n"
    assert assemble_with("pasmo", text + use, tmp_path) == bytes.fromhex("0330 0020 03 01")
    symbols = assemble(text).symbols
    assert symbols["TvcRam"] <= symbols["TvcCue"] < symbols["TvcRamEnd"]
    assert "TvcOnFrame" not in symbols


def test_every_medium_holds_the_same_program(tmp_path):
    body = exported(tmp_path / "a.bin", player=Player.STANDALONE)
    cas = exported(tmp_path / "a.CAS")
    assert cas[144:] == body
    assert cas in exported(tmp_path / "a.dsk", disk=360)
    assert export(tmp_path / "long file name.dsk").name == "LONG_FIL"
    assert export(tmp_path / "a.wav", format=Format.TAPE, name="side-a").name == "SIDE-A"


def test_tune_keeps_only_that_tune_without_a_player(tmp_path):
    alone = replace(SONG, tunes=SONG.tunes[1:2])
    assert exported(tmp_path / "a.bin", tune=1) == exported(tmp_path / "b.bin", alone)
    assert export(tmp_path / "a.cas", tune=1).built.symbols["TvcTuneCount"] == 3
    assert exported(tmp_path / "a.mid", tune=1) != exported(tmp_path / "b.mid")


@pytest.mark.parametrize(
    ("memory", "rom", "limit"),
    [(64, "2.2", 42_155), (64, "1.2", 42_255), (32, "2.2", 25_771), (32, "1.2", 25_871)],
)
def test_the_machines_limit_counts_the_variables(tmp_path, memory, rom, limit):
    path, sizes = tmp_path / "a.cas", export(tmp_path / "a.bin").built.sizes
    highest = 0x19EF + limit - sizes.total - sizes.ram
    with pytest.raises(TrackerError, match=f"{memory}K TVC with ROM {rom} by 2 bytes"):
        export(path, org=highest + 2, memory=memory, rom=rom)
    assert not path.exists()
    assert export(path, org=highest, memory=memory, rom=rom).free == 0


def test_a_budget_warns_and_max_bytes_fails(tmp_path):
    total = export(tmp_path / "a.bin").built.sizes.total
    tight = replace(SONG, budget=total - 5)
    assert "5 over" in export(tmp_path / "a.bin", tight).warnings[0]
    assert export(tmp_path / "a.bin", tight, max_bytes=total).warnings == ()
    with pytest.raises(TrackerError, match="3 over"):
        export(tmp_path / "a.bin", max_bytes=total - 3)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.wav", {}, "format='tape'"),
        ("a.txt", {}, "end the name in .asm"),
        ("a.cas", {"tune": 3}, "no tune 3"),
        ("a.cas", {"org": 0}, "cannot start at"),
        ("a.cas", {"data": 0x8000}, "ram are for music without a player"),
        ("a.cas", {"name": "A"}, "name does not apply to a .cas file; it is for tape, dsk"),
        ("a.dsk", {"name": "far too long"}, "cannot load the name"),
        ("a.mid", {"org": 0x4000}, "org does not apply"),
        ("a.c", {"org": 0x4000}, "org does not apply to C source"),
        ("a.bin", {"split": True}, "split needs the option data"),
        ("a.cas", {"split": True}, "split does not apply"),
        ("a.cas", {"controls": ALL_CONTROLS}, "stand-alone player uses no controls"),
        ("a.c", {"high": True}, "high does not apply"),
        ("a.cas", {"high": True, "org": 0x4000}, "chooses the addresses"),
        ("a.cas", {"prefix": "Sfx"}, "prefix is for music without a player"),
        ("a.cas", {"format": Format.ASM}, r"\.cas is for a TVC program.*end the name in \.asm"),
        ("a.mp3", {"format": Format.TAPE}, r"end the name in \.wav"),
        ("a.tvcsong", {}, "is for a song"),
        ("a.bin", {"org": 0x4000, "data": 0x4010}, "overlap"),
        ("a.bin", {"org": 0x4000, "data": 0x8000, "memory": 32}, r"past \$7FFF"),
    ],
)
def test_refusals_write_nothing(tmp_path, name, options, message):
    with pytest.raises(TrackerError, match=message) as refusal:
        export(tmp_path / name, **options)
    assert "--" not in str(refusal.value)
    assert not any(tmp_path.iterdir())


def test_a_failed_proof_writes_nothing(tmp_path, monkeypatch):
    def disprove(*_):
        raise TrackerError("frame 3 differs")

    monkeypatch.setattr(formats, "prove", disprove)
    with pytest.raises(TrackerError, match="frame 3 differs"):
        export_song(SONG, tmp_path / "a.cas")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("symbols", ["missing/a.sym", "a-data.bin", "."])
def test_one_bad_output_spares_the_others(tmp_path, symbols):
    (tmp_path / "a.bin").write_bytes(b"old")
    with pytest.raises(TrackerError):
        export(tmp_path / "a.bin", org=0x4000, data=0x8000, symbols=tmp_path / symbols)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.bin": b"old"}


@pytest.mark.parametrize("failing_call", [1, 2])
def test_a_disk_that_fills_up_spares_every_file(tmp_path, monkeypatch, failing_call):
    calls = []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == failing_call:
            raise OSError(errno.ENOSPC, "No space left")

    before = {"a.bin": b"old", "a.sym": b"older"}
    for name, content in before.items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(TrackerError, match="No space left"):
        export(tmp_path / "a.bin", symbols=tmp_path / "a.sym")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_symbols_for_c_are_a_c_header(tmp_path):
    export(tmp_path / "a.bin", org=0x3000, symbols=tmp_path / "a.h")
    *lines, seal = (tmp_path / "a.h").read_text("ascii").splitlines()
    assert "#define TvcFrame 0x3003" in lines
    assert all(re.fullmatch(r"#define Tvc\w+ 0x[0-9A-F]{4}", line) for line in lines)
    assert re.fullmatch(r"/\* .* \*/", seal)


def test_two_exports_with_a_prefix_share_a_program(tmp_path):
    first = exported(tmp_path / "a.asm", ram=0x2000).decode()
    second = exported(tmp_path / "b.asm", with_dac_title(SONG), prefix="Menu").decode()
    both = assemble_with("pasmo", f" ORG $4000\n{first}{second} DW MenuFrame\n", tmp_path)
    one = exported(tmp_path / "a.bin", org=0x4000, ram=0x2000)
    two = exported(tmp_path / "b.bin", with_dac_title(SONG), org=0x4000 + len(one))
    assert both == one + two + (0x4003 + len(one)).to_bytes(2, "little")


def test_options_are_named_and_typed_as_the_flags_are():
    chosen = export_options(
        format="TAPE", machine="32k", disk=360, org="4000h", rom=1.2, verify=False, tune=None
    )
    assert chosen == ExportOptions(
        Format.TAPE, org=0x4000, memory=32, disk=360, rom="1.2", verify=False
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"orgg": 1}, "Did you mean 'org'"),
        ({"machine": 48}, "option machine must be one of 32k, 64k"),
        ({"tune": -1}, "whole number"),
        ({"org": -1}, "must be an address"),
        ({"prefix": "my music"}, "must be a letter"),
        ({"symbols": 3}, "the name of a file"),
        ({"verify": "never"}, "yes or no"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(TrackerError, match=message):
        export_options(**options)
