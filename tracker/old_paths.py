"""Keeps the import paths of released modules working after they have moved."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "engine.dac": "engine.mixing.dac",
    "export.assembler": "export.z80.assembler",
    "export.cas": "export.media.cas",
    "export.disk": "export.media.disk",
    "export.instructions": "export.z80.instructions",
    "export.midi": "export.media.midi",
    "export.packer": "export.pack.packer",
    "export.plan": "export.pack.plan",
    "export.proof": "export.z80.proof",
    "export.source": "export.z80.source",
    "export.streams": "export.pack.streams",
    "export.tape": "export.media.tape",
    "export.text": "export.media.text",
    "importers.accounts": "importers.note_counts",
    "importers.c64": "importers.formats.sid",
    "importers.c64.machine": "importers.formats.sid.machine",
    "importers.c64.processor": "importers.formats.sid.processor",
    "importers.c64.recording": "importers.formats.sid.recording",
    "importers.instruments": "importers.arrange.instruments",
    "importers.midi": "importers.formats.midi.reader",
    "importers.mod": "importers.formats.mod.reader",
    "importers.psid": "importers.formats.sid.psid",
    "importers.sid2midi": "importers.formats.sid.sid2midi",
    "importers.siddump": "importers.formats.sid.siddump",
    "importers.structure": "song.structure",
    "song.edits.remarks": "song.edits.comments",
    "ui.settings": "ui.system.settings",
}


class OldPaths:
    """An import finder and loader that gives the moved module itself, not a copy."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        if package == "tracker" and module in MOVED:
            return ModuleSpec(name, self)  # type: ignore[arg-type]  # importlib.abc loads slowly
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        moved = MOVED[module.__name__.removeprefix("tracker.")]
        sys.modules[module.__name__] = import_module(f"tracker.{moved}")
