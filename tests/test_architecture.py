import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "tracker"
BELOW_THE_TOP = {"song", "engine", "audio", "importers", "export"}
MAY_IMPORT = {
    "song": set(),
    "engine": {"song"},
    "audio": {"song", "engine"},
    "importers": {"song", "engine"},
    "export": {"song", "engine"},
    "ui": BELOW_THE_TOP,
    "cli": BELOW_THE_TOP | {"ui"},
}


def imports(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def test_every_layer_is_listed():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    names = list(imports(layer))
    layers = {part for name in names if name[0] == "tracker" for part in name[1:2]} & set(
        MAY_IMPORT
    )
    assert layers <= MAY_IMPORT[layer] | {layer}
    if layer in BELOW_THE_TOP:
        assert not {name[0] for name in names} & {"textual", "click", "rich"}
