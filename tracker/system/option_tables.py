"""Options are declared once, as the fields of a dataclass. Flags, forms and keywords follow."""

from collections.abc import Mapping
from dataclasses import field, fields
from typing import Any, NamedTuple

from tracker.system.errors import TrackerError, option, suggestion
from tracker.system.option_kinds import Kind


class Option(NamedTuple):
    kind: Kind
    help: str
    default: object = None
    name: str = ""  # as the flag has it, with underscores
    label: str = ""  # in a form
    if_empty: str = "auto"  # what a form shows for a default of None
    formats: tuple[str, ...] = ()  # it applies to these alone, if there are any
    field: str = ""

    def applies_to(self, format: str) -> bool:
        return not self.formats or format in self.formats


def declare(kind: Kind, help: str, **details: Any) -> Any:
    """A dataclass field. Its name and label are the field's, unless they are given."""
    declared = Option(kind, help, **details)
    return field(default=declared.default, metadata={"option": declared})


def option_table(*groups: Any) -> dict[str, Option]:
    table = {}
    for each in (each for group in groups for each in fields(group)):
        declared: Option = each.metadata["option"]
        name = declared.name or each.name
        label = declared.label or name.replace("_", " ").capitalize()
        table[name] = declared._replace(name=name, label=label, field=each.name)
    return table


def read_options(table: Mapping[str, Option], given: Mapping[str, object]) -> dict[str, Any]:
    """The checked values by field. They may be given as text; None leaves the default."""
    values = {}
    for name, value in given.items():
        each = table.get(name.removesuffix("_"))  # with is a Python keyword
        if each is None:
            raise TrackerError(f"there is no option {name!r}.{suggestion(name, table)}")
        if value is not None:
            values[each.field] = each.kind.read(value, option(each.name))
    return values
