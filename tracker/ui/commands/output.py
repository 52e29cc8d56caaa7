"""Exporting, rendering and running. All of it happens in the background."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tracker.errors import TrackerError
from tracker.export.options import ExportOptions, Format, Player
from tracker.song.file import SUFFIX
from tracker.song.model import TRACK_NAMES
from tracker.ui.commands.files import folder, unless_exists
from tracker.ui.keymap import Group
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, Form, expanded, prompt
from tracker.ui.system import emulator, tasks
from tracker.ui.system.settings import remember

OUTPUT = Group("Getting music out")

_SUFFIXES = {each.suffix for each in Format}


def _output_path(editor: Editor, entry: Entry, suffix: str) -> Path:
    text = entry.value.strip()
    if not Path(text).name:
        raise TrackerError("give the file a name")
    path = folder(editor) / expanded(text)
    if path.suffix.lower() in (*_SUFFIXES, SUFFIX):
        return path if path.suffix.lower() == suffix else path.with_suffix(suffix)
    return path.with_name(path.name + suffix)


def _remembered(editor: Editor, title: str, *entries: Entry) -> Callable[[], None]:
    """Fill in the answers of last time, and return what stores this time's."""
    for entry in entries:
        entry.value = editor.export_answers.get(f"{title} {entry.label}", entry.value)
    return lambda: editor.export_answers.update({f"{title} {e.label}": e.value for e in entries})


def _tune_finder(editor: Editor) -> Callable[[], int]:
    """What gives the current tune's number later on, when tunes may have moved."""
    number, name = editor.cursor.tune, editor.tune.name

    def find() -> int:
        names = [tune.name for tune in editor.song.tunes]
        if name not in names:
            raise TrackerError(f"there is no tune {name!r} any more; export or render anew")
        return number if names[number : number + 1] == [name] else names.index(name)

    return find


def _start(editor: Editor, paths: list[Path], run: Callable[[], None]) -> None:
    def start() -> None:
        run()
        editor.repeat_export = run

    existing = [path for path in paths if path.is_file()]
    unless_exists(editor, (existing or paths)[0], start)


@OUTPUT.command("alt+shift+e", "Export for the TVC, a game or MIDI")
def export(editor: Editor) -> None:
    kinds, players = tuple(map(str, Format)), ("usual", *map(str, Player))
    entries = (
        kind := Entry(
            "Format", "cas", "cas, tape and dsk load and play; asm and bin join a game", kinds
        ),
        name := Entry("File", editor.document.stem, "Beside the song; the format adds its ending"),
        tunes := Entry(
            "Tunes",
            "all",
            "Current: a player starts with it; with no player, it goes alone",
            ("all", "current"),
        ),
        player := Entry("Player", "usual", "Usual: standalone if it loads, else none", players),
        org := Entry("Org", "", "Where the driver starts, like $4000", if_empty="anywhere"),
        data := Entry(
            "Data", "", "An address puts the data in a file of its own", if_empty="after the driver"
        ),
        ram := Entry(
            "Variables", "", "The address of the driver's variables", if_empty="after the last byte"
        ),
        symbols := Entry("Symbols", "no", "Also write the labels to a .sym file", ("no", "yes")),
        memory := Entry("Machine", "64", "Kilobytes of RAM to fit in", ("64", "32")),
        rom := Entry("ROM", "2.2", "2.2 leaves less room", ("2.2", "1.2")),
        disk := Entry("Disk", "720", "Kilobytes, for dsk", ("720", "360")),
    )
    store = _remembered(editor, "export", *entries)

    def accept() -> None:
        typed = Path(name.value.strip()).suffix.lower()
        chosen = next((each for each in Format if each.suffix == typed), Format(kind.value))
        path = _output_path(editor, name, chosen.suffix)
        tune = _tune_finder(editor) if tunes.value == "current" or chosen is Format.MID else None
        options = ExportOptions(
            format=chosen,
            player=None if player.value == "usual" else Player(player.value),
            org=org.optional_address(),
            data=data.optional_address(),
            ram=ram.optional_address(),
            symbols=path.with_suffix(".sym") if symbols.value == "yes" else None,
            memory=int(memory.value),
            rom=rom.value,
            disk=int(disk.value),
        )
        store()
        extras = [options.symbols, path.with_stem(f"{path.stem}-data") if options.data else None]

        def run() -> None:
            values = replace(options, tune=tune() if tune else None)
            editor.start_work("Exporting", editor.say, tasks.export, editor.song, path, values)

        _start(editor, [path, *filter(None, extras)], run)

    editor.ask(Form("Export", entries, accept, "Export"))


@OUTPUT.command("alt+shift+r", "Render the tune as WAV")
def render(editor: Editor) -> None:
    entries = (
        name := Entry("File", f"{editor.document.stem}.wav", "Beside the song"),
        passes := Entry("Passes", "1", "One pass, then laps of the loop"),
        seconds := Entry("Length", "", "Instead of passes: seconds, or M:SS"),
        track := Entry("Track", "both", "One track alone, or both", ("both", *TRACK_NAMES)),
        rate := Entry("Rate", "48000", "Samples a second"),
    )
    store = _remembered(editor, "render", *entries)

    def accept() -> None:
        path, tune = _output_path(editor, name, ".wav"), _tune_finder(editor)
        options = {
            "passes": passes.whole(1, 100),
            "seconds": seconds.optional_seconds(),
            "track": None if track.value == "both" else track.value,
            "rate": rate.whole(8_000, 192_000),
        }
        store()

        def run() -> None:
            values = options | {"tune": tune()}
            editor.start_work("Rendering", editor.say, tasks.render, editor.song, path, values)

        _start(editor, [path], run)

    editor.ask(Form(f"Render {editor.tune.name}", entries, accept, "Render"))


@OUTPUT.command("ctrl+w", "Write the last export again")
def repeat_export(editor: Editor) -> None:
    if editor.repeat_export:
        editor.repeat_export()
    else:
        export(editor)


@OUTPUT.command("ctrl+r f12", "Run in the emulator")
def run_emulator(editor: Editor) -> None:
    if not editor.settings.emulator:
        _ask_emulator(editor, partial(run_emulator, editor))
        return
    path = emulator.cas_path()

    def built(_: str) -> None:
        editor.emulators.append(emulator.Emulator(editor.settings.emulator, path))
        editor.say("Started the emulator")

    options = ExportOptions(Format.CAS, tune=editor.cursor.tune, verify=False)
    editor.start_work("Building the .cas", built, tasks.export, editor.song, path, options)


@OUTPUT.command("alt+shift+z,e", "Set the emulator command")
def set_emulator(editor: Editor) -> None:
    _ask_emulator(editor, partial(editor.say, f"Saved in {editor.settings.path}"))


def _ask_emulator(editor: Editor, then: Callable[[], None]) -> None:
    def accept(entry: Entry) -> None:
        emulator.arguments(entry.value, Path())
        editor.settings = remember(editor.settings, "emulator", entry.value.strip())
        then()

    words = f"{emulator.PLACEHOLDER} stands for the .cas, as in: mame tvc64p -quickload {{file}}"
    editor.ask(prompt("Emulator", Entry("Command", editor.settings.emulator, words), accept))


@OUTPUT.command("alt+shift+c", "Copy the assembly to the clipboard")
def copy_assembly(editor: Editor) -> None:
    def built(source: str) -> None:
        editor.copy_text(source, f"{len(source.splitlines()):,} lines of assembly")

    editor.start_work("Building the assembly", built, tasks.assembly, editor.song)
