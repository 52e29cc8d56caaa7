"""Installs the package in a fresh environment, away from the checkout, and uses it there.

    python -m tests.check_install [wheel|git|zip|lowest]

`lowest` runs the tests with the lowest declared version of each dependency instead.
Needs Linux, PortAudio and a package index.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import wave
from pathlib import Path

from tests.audio.cards import recording_card, wait_for
from tests.importers.examples import write_examples
from tests.ui.pseudo_terminal import editor_on_terminal

CHECKOUT = Path(__file__).parents[1]
LEFTOVERS = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
    return result.stdout


def wheel(source, *options):
    """By way of the source distribution, unless the options say otherwise."""
    run(sys.executable, "-m", "build", *options, cwd=source)
    [built] = source.glob("dist/*.whl")
    return built


def git(source):
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy", cwd=source)
    return f"git+{source.as_uri()}"


def zip_file(source):
    """With one folder at its top, as a repository's download has."""
    return shutil.make_archive(source.with_name("download"), "zip", source.parent, source.name)


def run_with_lowest_versions(folder):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    lowest = [needed.replace(">=", "==", 1) for needed in project["dependencies"]]
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    source = shutil.copytree(CHECKOUT, folder / "source", ignore=LEFTOVERS)
    run(
        sys.executable, "-m", "pip", "--python", folder, "install", "-e", f"{source}[test]", *lowest
    )
    return subprocess.call(
        [folder / "bin" / "python", "-m", "pytest", "-q", "-n", "auto"], cwd=source
    )


def install(package, folder):
    source = shutil.copytree(CHECKOUT, folder / "source", ignore=LEFTOVERS)
    environment = folder / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(sys.executable, "-m", "pip", "--python", environment, "install", package(source))
    shutil.rmtree(source)
    return environment / "bin" / "tvctracker"


def use(program, folder):
    card = recording_card(folder) | {"XDG_STATE_HOME": str(folder)}

    def tvctracker(*arguments):
        return run(program, *arguments, cwd=folder, env=os.environ | card)

    assert "game-set" in tvctracker("songs")
    for source in write_examples(folder):
        tvctracker("import", source.name, "-o", "song.tvcsong", "--force")

    imported = tvctracker("trace", "song.tvcsong")
    with editor_on_terminal(folder, ["song.tvcsong"], card, program=[program]) as terminal:
        wait_for(lambda: "EDIT" in terminal.text)
        terminal.type("u\x13\x11")  # a note, Ctrl+S, Ctrl+Q
        assert terminal.process.wait(30) == 0
    assert tvctracker("trace", "song.tvcsong") != imported

    tvctracker("play", "song.tvcsong")
    tvctracker("render", "song.tvcsong", "-o", "song.wav", "--passes", "1")
    with wave.open(str(folder / "song.wav")) as rendered:
        # The last samples are blended into the loop's start.
        samples = rendered.readframes(rendered.getnframes() - rendered.getframerate() // 100)
    assert any(samples) and samples in (folder / "out.raw").read_bytes()

    for ending in ("ogg", "mp3", "flac"):
        tvctracker("render", "song.tvcsong", "-o", f"song.{ending}", "--seconds", "1")

    for player in ("standalone", "basic", "game"):
        tvctracker("export", "song.tvcsong", "-o", f"{player}.cas", "--player", player)
        assert (folder / f"{player}.cas").stat().st_size > 500


def main():
    packages = {"wheel": wheel, "git": git, "zip": zip_file}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", choices=[*packages, "lowest"], nargs="?", default="wheel")
    name = parser.parse_args().package
    with tempfile.TemporaryDirectory() as folder:
        if name == "lowest":
            sys.exit(run_with_lowest_versions(Path(folder)))
        use(install(packages[name], Path(folder)), Path(folder))
    print(f"Installed from {name}: import, edit, play and export work")


if __name__ == "__main__":
    main()
