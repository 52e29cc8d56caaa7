"""A program that follows a release's manual keeps working."""

import inspect
import json
import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import tracker
from tests.ui.driving import COMMANDS
from tracker.cli import commands

RELEASED = tomllib.loads(Path(__file__).with_name("released_names.toml").read_text("utf-8"))


def missing(kind, present):
    return set(RELEASED["names"][kind].split()) - set(present)


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command):
    help_text = CliRunner().invoke(commands, [command, "--help"]).output
    assert set(RELEASED["flags"][command].split()) <= set(re.findall(r"-[-\w]+", help_text))


@pytest.mark.parametrize("name", RELEASED["fields"])
def test_fields_of_the_song_model(name):
    fields = inspect.signature(getattr(tracker, name)).parameters
    assert set(RELEASED["fields"][name].split()) <= set(fields)


def test_python_names():
    assert not missing("python", [name for name in dir(tracker) if getattr(tracker, name)])


def test_editor_commands():
    assert not missing("editor", [it.name for it in COMMANDS])


def test_json_keys(tmp_path):
    arguments = ["export", "demo:prelude-in-c", "--mix", "duo", "--json", "-o", f"{tmp_path}/m.bin"]
    report = json.loads(CliRunner().invoke(commands, arguments).stdout)
    report["tunes"] = report["tunes"][0]
    tables = {key: value for key, value in report.items() if isinstance(value, dict)}
    assert not missing("json", [*report, *(f"{key}.{it}" for key in tables for it in tables[key])])


@pytest.mark.parametrize(
    ("kind", "output", "declared_in"), [("assembly", "m.asm", "m.asm"), ("c", "m.c", "m.h")]
)
def test_entries_and_labels(kind, output, declared_in, tmp_path):
    song = tracker.load_song("demo:game-set")
    jingle = song.tunes[-1]
    tunes = tuple(replace(jingle, name=mix, mix=mix) for mix in tracker.Mix)
    tracker.export_song(replace(song, tunes=tunes), tmp_path / output, controls=True, verify=False)
    assert not missing(kind, re.findall(r"\w+", (tmp_path / declared_in).read_text("utf-8")))
