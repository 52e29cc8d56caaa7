"""A progress bar on standard error, shown only on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tracker.system.progress import Progress


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Gives a function to call with the work done and the work in all."""
    if not sys.stderr.isatty():  # a build script need not wait for Rich to load
        yield lambda done, total: None
        return
    import rich.progress
    from rich.console import Console
    from rich.markup import escape

    console = Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
