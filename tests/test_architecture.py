import ast
import re
from collections import Counter
from pathlib import Path

import pytest

from tracker import __all__ as PUBLIC
from tracker.song.model import TRACK_NAMES

PACKAGE = Path(__file__).parents[1] / "tracker"
BELOW_THE_API = {"system", "cpu", "song", "engine", "audio", "importers", "export", "fitting"}
MAY_IMPORT = {
    "system": set(),
    "cpu": {"system"},
    "song": {"system"},
    "engine": {"system", "cpu", "song"},
    "audio": {"system", "song", "engine"},
    "importers": {"system", "cpu", "song", "engine"},
    "export": {"system", "cpu", "song", "engine"},
    "fitting": {"system", "song", "engine", "export"},
    "api": BELOW_THE_API,
    "ui": BELOW_THE_API | {"api"},
    "cli": BELOW_THE_API | {"api", "ui"},
}


def imports(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def test_every_module_is_in_a_listed_layer():
    assert {path.name for path in PACKAGE.glob("*.py")} == {"__init__.py", "__main__.py"}
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    names = list(imports(layer))
    layers = {part for name in names if name[0] == "tracker" for part in name[1:2]} & set(
        MAY_IMPORT
    )
    assert layers <= MAY_IMPORT[layer] | {layer}
    if layer not in ("ui", "cli"):
        assert not {"tracker"} & {name[0] for name in names if name[1:2] and name[1] in PUBLIC}
        assert not {name[0] for name in names} & {"textual", "click", "rich"}


# Inside a layer: what each part may not know of.
KEPT_APART = {
    "importers/formats": ["importers.timing", "importers.arrange", "importers.pipeline"],
    "importers/chiplog": ["importers.formats", "importers.timing", "importers.arrange"],
    "importers/timing": ["importers.formats", "importers.readers", "importers.arrange"],
    "importers/arrange": ["importers.formats", "importers.readers", "importers.pipeline"],
    "export/pack": ["export.z80", "export.media", "export.build", "export.formats"],
    "export/z80": ["export.media", "export.formats", "export.program"],
    "export/media": ["export.pack", "export.formats"],
    "ui/state": ["ui.panels", "ui.dialogs", "ui.commands", "ui.app"],
    "ui/commands": ["ui.panels", "ui.dialogs", "ui.app"],
}


@pytest.mark.parametrize("part", KEPT_APART)
def test_a_layers_parts_keep_apart(part):
    names = list(imports(part))
    assert {".".join(name[1:3]) for name in names} & set(KEPT_APART[part]) == set()
    assert "textual" not in {name[0] for name in names}


def test_no_format_knows_another():
    for folder in (PACKAGE / "importers" / "formats").glob("[a-z]*/"):
        names = imports(f"importers/formats/{folder.name}")
        assert {name[3] for name in names if name[2:3] == ["formats"]} <= {folder.name}


def code_outside(*places):
    """Each syntax node of the package, with its file, but for those in these files or folders."""
    for path in PACKAGE.rglob("*.py"):
        if not (name := path.relative_to(PACKAGE).as_posix()).startswith(places):
            yield from ((name, node) for node in ast.walk(ast.parse(path.read_bytes())))


def test_no_module_asks_which_mode_it_is():
    mode = re.compile(r"(?i:(^|_)(dac|duo)($|_))|^(STRICT|SMART)$")
    for name, node in code_outside("engine/mixing/", "song/model.py"):
        if isinstance(node, ast.Attribute):
            assert not mode.search(node.attr), f"{name}:{node.lineno}"
        elif isinstance(node, ast.ImportFrom):
            assert not mode.search(node.module.rpartition(".")[2]), f"{name}:{node.lineno}"
        elif isinstance(node, ast.Compare | ast.Subscript):
            texts = [it.value for it in ast.walk(node) if isinstance(it, ast.Constant)]
            assert not any(mode.search(str(text)) for text in texts), f"{name}:{node.lineno}"


def test_only_the_model_reaches_a_track_by_its_field():
    for name, node in code_outside("song/model.py", "importers/"):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value).endswith(("tune", "]")):
            assert node.attr not in TRACK_NAMES, f"{name}:{node.lineno}"


def test_no_two_modules_have_one_name():
    """A command's module may be named after what it runs."""
    paths = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("[a-z]*.py"))
    names = Counter(it.name for it in paths if it.parent.name not in ("cli", "commands"))
    assert [name for name, count in names.items() if count > 1] == []
