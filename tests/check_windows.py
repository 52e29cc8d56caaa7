"""Installs the wheel in a Windows Python under Wine, and runs tests there.

    python -m tests.check_windows [--folder DIR] [PYTEST ARGUMENTS]

Needs Wine on x86-64 Linux, a package index and conda-forge. `--folder` keeps the set-up for the
next run. If Wine or the Windows Python cannot be had, it says so and ends with status 0.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.check_install import CHECKOUT, LEFTOVERS, run, wheel

PYTHON = "3.12"
# The editor's other tests touch nothing that differs between systems.
EDITOR_TESTS = "files jobs keys nothing_is_lost system terminals_and_mouse tutorial whole_journey"
TESTS = [
    "tests/audio/test_background.py",
    "tests/cli",
    "tests/importers/test_mod.py",
    "tests/test_*.py",
    *(f"tests/ui/test_{name}.py" for name in EDITOR_TESTS.split()),
]
# These read the checkout.
NOT_FOR_THE_WHEEL = [f"tests/test_{name}.py" for name in ("architecture", "docs", "packaging")]
# pip reads environment markers as on Linux, so click's need of colorama is named here.
TEST_PACKAGES = ["colorama", "hypothesis", "psutil", "pyte", "pytest", "pytest-asyncio"]
FETCH_PYTHON = """
import asyncio, os, sys, rattler

async def fetch(version, folder):
    records = await rattler.solve(["conda-forge"], [version], platforms=["win-64", "noarch"])
    await rattler.install(records, folder, platform=rattler.Platform("win-64"), show_progress=False)

asyncio.run(fetch(*sys.argv[1:]))
os._exit(0)  # its threads may crash an orderly exit
"""


class Windows:
    def __init__(self, folder):
        self.folder, self.python = folder, folder / "python"
        self.environment = os.environ | {
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            # No Mono, Gecko or debugger; and numpy needs Microsoft's C library.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b",
            "WINEPATH": f"Z:{self.python};Z:{self.python}/Library/bin".replace("/", "\\"),
            "LC_ALL": "C.UTF-8",  # for the names of files
            "DISPLAY": "",
            "PYTHONPATH": "",
        }

    def set_up(self):
        if (self.folder / "ready").exists():
            return
        tools = self.folder / "tools"
        pip("install", "--target", tools, "py-rattler>=0.30,<0.31")
        fetch = [sys.executable, "-c", FETCH_PYTHON, f"python={PYTHON}", self.python]
        run(*fetch, env=os.environ | {"PYTHONPATH": str(tools)}, timeout=240)
        (self.python / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)  # it crashes Wine 8
        for command in (["wineboot", "-i"], ["winecfg", "-v", "win10"]):
            assert self.run(*command, seconds=240, quiet=True) == 0, f"{command[0]} failed"
        started = self.run(self.python / "python.exe", "-c", "import ctypes", seconds=60)
        assert started == 0, "the Windows Python does not start"
        (self.folder / "ready").touch()

    def install(self):
        """Returns a copy of the checkout that has the tests but not the package."""
        source, packages = self.folder / "source", self.python / "Lib" / "site-packages"
        shutil.rmtree(source, ignore_errors=True)
        shutil.copytree(CHECKOUT, source, ignore=LEFTOVERS)
        built = wheel(source, "--wheel")
        wanted = ["--no-deps"] if (packages / "tracker").exists() else TEST_PACKAGES
        options = f"--platform win_amd64 --python-version {PYTHON} --only-binary :all: --no-compile"
        pip("install", "--upgrade", "--target", packages, *options.split(), built, *wanted)
        for folder in ("tracker", "build", "tvctracker.egg-info"):
            shutil.rmtree(source / folder)
        return source

    def run(self, *command, seconds, quiet=False, cwd=None):
        """Its output goes through a pipe, since Wine's console stays blank."""
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as relay:
            output = subprocess.DEVNULL if quiet else relay.stdin
            try:
                return subprocess.run(
                    ["wine", *command],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env=self.environment,
                    cwd=cwd,
                    timeout=seconds,
                    check=False,
                ).returncode
            finally:
                # Ends this prefix's processes, which hold the pipe.
                subprocess.run(["wineserver", "-k"], env=self.environment, check=False)


def pip(*arguments):
    run(sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments, timeout=300)


def check(folder, arguments):
    windows = Windows(folder)
    try:
        assert (sys.platform, platform.machine()) == ("linux", "x86_64"), "it needs x86-64 Linux"
        assert shutil.which("wine"), "Wine is not installed"
        windows.set_up()
    except (AssertionError, OSError, subprocess.TimeoutExpired) as error:
        print(f"NOT TESTED ON WINDOWS: the tests cannot run under Wine here: {error}")
        return 0
    source = windows.install()
    if not any(argument.startswith("tests") for argument in arguments):
        found = (path.relative_to(source).as_posix() for it in TESTS for path in source.glob(it))
        arguments += sorted(set(found) - set(NOT_FOR_THE_WHEEL))
    pytest = [windows.python / "python.exe", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    status = windows.run(*pytest, *arguments, seconds=1500, cwd=source)
    print(f"Under Wine, from the wheel, the tests {'FAILED' if status else 'passed'}")
    return status


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--folder", type=Path)
    options, arguments = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.folder or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        return check(folder, arguments)


if __name__ == "__main__":
    sys.exit(main())
