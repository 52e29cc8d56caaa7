"""Starting a module of ours as a child process that talks over its standard input and output.

The child runs this very file first, so it imports nothing of ours at the top.
"""

import os
import subprocess
import sys
from importlib import import_module, util
from pathlib import Path


def launch(module: str, *arguments: str, niceness: int = 0) -> "subprocess.Popen[bytes]":
    """Run `module.main()`, with `arguments` in its sys.argv."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP  # the parent decides what Ctrl+C means
        flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS if niceness else 0
    return subprocess.Popen(
        # -P keeps this file's folder off the import path.
        [sys.executable, "-P", __file__, str(niceness), module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # ALSA and JACK chatter there
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        creationflags=flags,
    )


def _make_pipes_private() -> None:
    """C libraries get the null device in their place. What they print would garble a message,
    and on Windows numpy hangs as it loads while a thread is reading descriptor 0.
    """
    sys.stdin = sys.__stdin__ = os.fdopen(os.dup(0))  # type: ignore[misc]
    sys.stdout = sys.__stdout__ = os.fdopen(os.dup(1), "w")  # type: ignore[misc]
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    os.close(null)


def _import_this_package() -> None:
    """The parent's copy, wherever it is. Its folder goes last on the path: it may be a
    site-packages with an old backport in it, which would hide the standard library's module.
    """
    folder = Path(__file__).parents[1]
    sys.path.append(str(folder.parent))
    spec = util.spec_from_file_location("tracker", folder / "__init__.py")
    assert spec and spec.loader
    sys.modules["tracker"] = package = util.module_from_spec(spec)
    spec.loader.exec_module(package)


if __name__ == "__main__":
    _, _niceness, *sys.argv = sys.argv
    if sys.platform != "win32":
        os.nice(int(_niceness))  # before the imports, which are most of a short job
    _make_pipes_private()
    _import_this_package()
    import_module(sys.argv[0]).main()
