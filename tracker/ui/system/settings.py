"""The user's settings file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tracker.song import typed_toml
from tracker.system.errors import TrackerError, located, suggestion
from tracker.system.files import read_limited, write_atomically
from tracker.system.text import unicode_text
from tracker.ui.piano import LAYOUTS
from tracker.ui.system import folders

_TEXT_KEYS = ("layout", "emulator", "device", "midi_input")
_MAX_BYTES = 1_000_000
_BACKSLASHES = "put a path with backslashes in 'single quotes'"


@dataclass(frozen=True)
class Settings:
    path: Path
    layout: str = "us"
    emulator: str = ""
    device: str = ""
    midi_input: str = ""
    keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by command


def default_path() -> Path:
    return folders.config() / "settings.toml"


def load_settings(path: Path) -> Settings:
    text = _read(path)
    with located(path):
        return _parse(path, text)


def remember(settings: Settings, key: str, value: str) -> Settings:
    """Write one setting into the file, leaving its other lines as they are."""
    import tomlkit

    text = _read(settings.path)
    with located(settings.path):
        _parse(settings.path, text)  # it may have been edited since the editor started
    document = tomlkit.parse(text)
    document[key] = value
    text = document.as_string()
    with located(settings.path):
        _parse(settings.path, text)
    folders.make(settings.path.parent)
    write_atomically(settings.path, text.encode())
    changes: dict[str, Any] = {key: value}
    return replace(settings, **changes)


def _read(path: Path) -> str:
    data = read_limited(path, _MAX_BYTES) if path.exists() else b""
    with located(path):
        return unicode_text(data)


def _parse(path: Path, text: str) -> Settings:
    try:
        values = typed_toml.parse(text)
    except TrackerError as error:
        advice = f"; {_BACKSLASHES}" if re.search(r'= *".*\\', text) else ""
        cause = str(error).replace("song file", "settings file")
        raise TrackerError(cause + advice) from error
    keys = values.pop("keys", {})
    if not isinstance(keys, dict):
        raise TrackerError("keys must be a table, under the line [keys]")
    if type(values.get("device")) is int:
        values["device"] = str(values["device"])
    for key, value in values.items():
        if key not in _TEXT_KEYS:
            raise TrackerError(f"unknown setting {key!r}.{suggestion(key, [*_TEXT_KEYS, 'keys'])}")
        if not isinstance(value, str):
            raise TrackerError(f"{key} must be text in quotes")
        if re.search(r"[\b\t\n\f\r]", value):  # as TOML reads "C:\tvc\bin"
            raise TrackerError(f"{key} holds a tab or another control character; {_BACKSLASHES}")
    values["layout"] = values.get("layout", Settings.layout).strip().lower()
    if values["layout"] not in LAYOUTS:
        raise TrackerError(f"layout must be one of {', '.join(LAYOUTS)}, not {values['layout']!r}")
    return Settings(path, **values, keys={name: _key_list(name, keys[name]) for name in keys})


def _key_list(command: str, value: object) -> tuple[str, ...]:
    if command in _TEXT_KEYS:
        raise TrackerError(f"{command} must come above the line [keys]")
    keys = value if isinstance(value, list) else [value]
    if not all(isinstance(key, str) for key in keys):
        raise TrackerError(f'keys.{command} must be a key or a list, like ["f5", "ctrl+t"]')
    return tuple(word for key in keys for word in str(key).split())
