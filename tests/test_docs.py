"""The manual's commands run, its links lead somewhere, and its example song loads.

A block marked `sh` or `python` is run. One that needs a terminal, a sound card or a download is
marked `text`.
"""

import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests import option_tables
from tests.audio.cards import needs_alsa, recording_card
from tests.importers.examples import write_examples
from tracker.cli import commands
from tracker.engine.advice import warnings
from tracker.engine.timing import tune_frames
from tracker.export.z80 import proof
from tracker.song.reader import loads

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page])


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", PAGES[page])
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@needs_alsa
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=Path.name.fget)
def test_a_pages_commands_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_examples(tmp_path)
    # The pages export one long song many times, and its whole Z80 run would take minutes.
    monkeypatch.setattr(proof, "tune_frames", lambda *tune, passes: min(tune_frames(*tune), 200))
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "tvctracker"
        result = CliRunner().invoke(commands, arguments, env=recording_card(tmp_path))
        assert result.exit_code == 0, f"{line}\n{result.output}"
        if "-o" in arguments:
            assert Path(arguments[arguments.index("-o") + 1]).stat().st_size


@pytest.mark.parametrize("page", [it for it in PAGES if blocks(it, "python")], ids=Path.name.fget)
def test_a_pages_python_runs_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_examples(tmp_path)
    exec(compile("".join(blocks(page, "python")), page.name, "exec"), {})


@pytest.mark.parametrize("page", PAGES, ids=Path.name.fget)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert [
        page.name for page in others if f"({page.relative_to(ROOT)})" not in PAGES[readme]
    ] == []


def test_the_option_tables_are_made_from_the_commands():
    page = PAGES[option_tables.PAGE]
    assert page == option_tables.with_fresh_tables(page), "run python -m tests.option_tables"


def test_every_json_key_is_described(tmp_path):
    def report(*flags):
        arguments = ["export", "demo:prelude-in-c", "--json", "--no-verify", *flags]
        return json.loads(
            CliRunner().invoke(commands, [*arguments, "-o", f"{tmp_path}/m.bin"]).stdout
        )

    basic = report("--player", "basic")
    keys = {*basic, *basic["tunes"][0], *report("--mix", "duo")["duo"]}
    keys.update(*(basic[key] for key in ("bytes", "tstates", "addresses", "basic")))
    section = PAGES[option_tables.PAGE].partition("## JSON")[2]
    assert keys - set(re.findall(r"`(\w+)`", section)) == set()


def test_the_example_song_loads():
    [text] = blocks(ROOT / "docs" / "reference" / "song-format.md", "toml")
    song = loads(text)
    assert warnings(song) == []
