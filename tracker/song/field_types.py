"""Finding the value of a wrong type in a song that a program made, by the model's annotations."""

from collections.abc import Iterator
from numbers import Integral, Real
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

_STAND_INS: dict[Any, type] = {int: Integral, float: Real}


def type_faults(value: object, kind: Any, place: str) -> Iterator[str]:
    """A list may stand for a tuple."""
    kind = kind.__bound__ if isinstance(kind, TypeVar) else kind
    choices = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    classes = [get_origin(choice) or choice for choice in choices]
    for choice, cls in zip(choices, classes, strict=True):
        if cls is tuple and isinstance(value, tuple | list):
            item_kind, *rest = get_args(choice)
            for number, item in enumerate(value if rest == [...] else ()):
                yield from type_faults(item, item_kind, f"{place}[{number}]")
            return
        if isinstance(value, _STAND_INS.get(cls, cls)):
            for name, hint in get_type_hints(cls).items():
                yield from type_faults(getattr(value, name), hint, f"{place}.{name}")
            return
    wanted = " or ".join(cls.__name__.removesuffix("Type") for cls in classes)
    yield f"{place} has the wrong type: it must be {wanted}, not {value!r:.60}"
