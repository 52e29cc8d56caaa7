"""tvctracker edit"""

import gc
import os
import sys
from pathlib import Path

import click

from tracker.cli.arguments import FILE
from tracker.ui.piano import LAYOUTS


@click.command()
@click.argument("song_path", metavar="[SONG]", type=FILE, required=False)
@click.option(
    "--layout", type=click.Choice(list(LAYOUTS)), help="The keyboard, for the piano keys."
)
@click.option("--device", metavar="NAME", help="A sound device's number, or part of its name.")
@click.option(
    "--settings", "settings_path", type=FILE, metavar="FILE", help="Another settings file."
)
def edit(
    song_path: Path | None, layout: str | None, device: str | None, settings_path: Path | None
) -> None:
    """Open the editor. The word 'edit' may be left out.

    A file that does not exist yet is a new song. With no SONG it offers new, open,
    import and the demos. Inside, Ctrl+P opens the menus and F1 shows the keys.

    \b
    Example:
      tvctracker my-tune.tvcsong
      tvctracker edit demo:first-light --layout hu
    """
    gc.disable()  # until the first paint, which comes sooner for it
    gc.set_threshold(700)  # a collection of more new objects than this would hold up a key
    os.environ.setdefault("TEXTUAL_FPS", "200")  # a cap, and so how long a key waits for its paint

    from tracker.ui import launch
    from tracker.ui.system import settings

    chosen = settings.load_settings(settings_path or settings.default_path())
    sys.exit(launch.run(song_path, chosen, layout, device))
