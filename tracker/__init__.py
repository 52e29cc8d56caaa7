"""TVC Tracker: music for the Videoton TV Computer.

    song = tracker.import_song("tune.mid", lead=1)
    tracker.export_song(song, "tune.cas")

The names below load when they are first used, so importing the package is quick.
"""

from importlib import import_module

from tracker.system.errors import TrackerError, TrackerWarning

TYPE_CHECKING = False  # type checkers take it as true, and `typing` loads slowly
if TYPE_CHECKING:
    from tracker.api.functions import export_song, import_song, load_song, render_song, save_song
    from tracker.song.model import (
        NOTE_OFF,
        Command,
        CommandKind,
        Effect,
        FixedNote,
        Instrument,
        Metre,
        Mix,
        Order,
        Pattern,
        Row,
        Sequence,
        Song,
        Track,
        Tune,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'tracker' has no attribute {name!r}")
        home = "tracker.api.functions" if name.endswith("_song") else "tracker.song.model"
        return getattr(import_module(home), name)

    def __dir__() -> list[str]:
        return sorted({*__all__, *globals()})


__all__ = [
    "NOTE_OFF",
    "Command",
    "CommandKind",
    "Effect",
    "FixedNote",
    "Instrument",
    "Metre",
    "Mix",
    "Order",
    "Pattern",
    "Row",
    "Sequence",
    "Song",
    "Track",
    "TrackerError",
    "TrackerWarning",
    "Tune",
    "export_song",
    "import_song",
    "load_song",
    "render_song",
    "save_song",
]
