"""Programs written against a release keep working."""

import inspect
import re
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from tracker.old_paths import MOVED

NAMES = Path(__file__).with_name("released_names.txt").read_text("ascii").splitlines()[1:]


@pytest.mark.parametrize("line", NAMES)
def test_a_released_name_keeps_its_path_and_arguments(line):
    module, name, released = re.fullmatch(r"(.*):([\w.]+)(?:\((.*)\))?", line).groups()
    first, *rest = name.split(".")
    found = reduce(getattr, rest, getattr(__import__(module, fromlist=[first]), first))
    if released is None:
        return
    old = released.split(", ") if released else []
    new = list(inspect.signature(found).parameters.values())
    assert [each.name for each in new[: len(old)]] == [each.strip("*=") for each in old]
    for number, each in enumerate(new):
        if number >= len(old) or old[number].endswith("="):
            assert each.default is not each.empty or each.kind is each.VAR_KEYWORD, each.name


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_an_old_path_gives_the_module_itself(old, new):
    assert import_module(f"tracker.{old}") is import_module(f"tracker.{new}")
