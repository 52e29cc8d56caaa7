"""A table of options as the entries of a form."""

from collections.abc import Callable, Iterable
from functools import partial

from tracker.system.option_kinds import as_text
from tracker.system.option_tables import Option
from tracker.ui.state.questions import Entry


class OptionEntries(dict[str, Entry]):
    """By the options' names. Answers are remembered, so those that do not apply are passed over."""

    def __init__(
        self, options: Iterable[Option], applies: Callable[[Option], bool] = lambda option: True
    ) -> None:
        self._options = {each.name: each for each in options}
        for name, each in self._options.items():
            self[name] = _entry(each)
            self[name].applies = partial(applies, each)

    def given(self) -> dict[str, object]:
        """The checked values that are not the defaults."""
        return {
            name: entry.read(self._options[name].kind)
            for name, entry in self.items()
            if entry.applies()
            and entry.value.strip() not in ("", _entry(self._options[name]).value)
        }


def _entry(option: Option) -> Entry:
    kind, default = option.kind, option.default
    if not kind.choices:
        return Entry(option.label, as_text(default), option.help, if_empty=option.if_empty)
    usual = next((each for each in kind.choices if kind.parse(each) == default), option.if_empty)
    return Entry(option.label, usual, option.help, tuple(dict.fromkeys((usual, *kind.choices))))
