"""The one exception that is shown to users as a message instead of a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches

# The command line sets this, so that messages name its flags instead of keyword arguments.
OPTIONS_ARE_FLAGS = ContextVar("OPTIONS_ARE_FLAGS", default=False)


class TrackerError(Exception):
    """Bad input or a failed operation; the text says where, and what to do."""


class TrackerWarning(UserWarning):
    """How the Python interface says what the commands print after "Warning:"."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file, line or row in front of any TrackerError raised inside."""
    try:
        yield
    except TrackerError as error:
        raise type(error)(f"{place}: {error}") from error


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the choice nearest to a misspelt word, or nothing."""
    nearest = get_close_matches(word, list(choices), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""


def option(name: str, value: object = None) -> str:
    """An option as its user writes it: `--max-bytes 900` in a shell, `max_bytes=900` in Python."""
    if OPTIONS_ARE_FLAGS.get():
        return f"--{name.replace('_', '-')}" + ("" if value is None else f" {value}")
    return f"the option {name}" if value is None else f"{name}={value!r}"
