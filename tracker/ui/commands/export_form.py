"""The export's table of options, as entries of a form."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.engine.controls import Control
from tracker.export import option_values
from tracker.export.options import DEFAULTS, OPTIONS, ExportOptions, Format, Option, export_options
from tracker.system.errors import located
from tracker.ui.state.questions import Entry, expanded

# The form asks for the first two in its own way, and the editor has the song's budget.
_LEFT_OUT = ("format", "tune", "max_bytes", "no_verify")
_USUAL, _NO, _YES, _ALL, _NONE = "usual", "no", "yes", "all", "none"
_LABELS = {"ram": "Variables", "rom": "ROM"}
_IF_EMPTY = {
    "org": "anywhere",
    "data": "after the driver",
    "ram": "after the last byte",
    "name": "the file's",
    "controls": _NONE,
    "with": "no BASIC program",
}
_HELP = {
    "symbols": "Also write the labels to a .sym file",
    "controls": f"{_ALL}, or some of {', '.join(Control)}",
}


class OptionEntries:
    """Answers are remembered, so those that the chosen format does not take are passed over."""

    def __init__(self, kind: Callable[[], Format]) -> None:
        self._kind = kind
        self._entries = {each: _entry(each) for each in OPTIONS if each.name not in _LEFT_OUT}
        for option, entry in self._entries.items():
            entry.applies = partial(self._applies, option)

    def _applies(self, option: Option) -> bool:
        return self._kind() in option.formats

    @property
    def entries(self) -> list[Entry]:
        return list(self._entries.values())

    def read(self, path: Path, folder: Path) -> ExportOptions:
        given: dict[str, object] = {"format": self._kind()}
        for option, entry in self._entries.items():
            text = entry.value.strip()
            if not entry.applies() or text in ("", _entry(option).value):
                continue
            value: object = text
            if option.name == "symbols":
                value = path.with_suffix(".sym")
            elif option.value is option_values.INPUT:
                value = folder / expanded(text)
            elif entry.value == _YES and entry.choices:
                value = True
            elif option.value is option_values.CONTROLS and text.lower() in (_ALL, _NONE):
                value = text.lower() == _ALL
            with located(entry.label):
                given[option.name] = option.value.read(value)
        return export_options(**given)


def _entry(option: Option) -> Entry:
    label = _LABELS.get(option.name, option.name.capitalize())
    words, default = _HELP.get(option.name, option.help), getattr(DEFAULTS, option.field)
    if option.name == "symbols" or option.value is option_values.SWITCH:
        return Entry(label, _NO, words, (_NO, _YES))
    if choices := option.value.choices:
        usual = next((each for each in choices if option.value.read(each) == default), _USUAL)
        return Entry(label, usual, words, (usual, *(each for each in choices if each != usual)))
    return Entry(label, "", words, if_empty=_IF_EMPTY.get(option.name, str(default or "")))
