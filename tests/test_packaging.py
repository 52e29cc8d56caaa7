"""An editable install finds files that a wheel would leave out, so the lists are checked here."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def test_the_wheel_gets_every_file_of_the_package():
    folders = {
        ROOT / SETUP["package-dir"].get(name, name.replace(".", "/")) for name in SETUP["packages"]
    }
    patterns = ["*.py", *SETUP["package-data"]["*"]]
    files = [
        path
        for top in ("tracker", *SETUP["package-dir"].values())
        for path in (ROOT / top).rglob("[!.]*")
        if path.is_file() and path.parent.name != "__pycache__"
    ]
    assert [
        it for it in files if it.parent not in folders or not any(map(it.match, patterns))
    ] == []
