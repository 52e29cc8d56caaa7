"""Exporting, rendering and running. All of it happens in the background."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tracker.engine import render_options
from tracker.engine.audio_files import ENDINGS
from tracker.export.export_options import (
    FORMATS,
    OPTIONS,
    ExportOptions,
    Format,
    Player,
    export_options,
)
from tracker.system.errors import TrackerError
from tracker.system.option_kinds import SWITCH
from tracker.system.option_tables import Option
from tracker.system.outputs import SONG_ENDING
from tracker.ui.commands.files import folder
from tracker.ui.commands.option_form import OptionEntries
from tracker.ui.keymap import Group
from tracker.ui.state.editor import Editor, Severity
from tracker.ui.state.questions import Entry, Form, expanded, prompt
from tracker.ui.styled_text import sentence
from tracker.ui.system import emulator, tasks
from tracker.ui.system.settings import remember

OUTPUT = Group("Export")
EMULATOR = Group("Settings")

_KNOWN_ENDINGS = {SONG_ENDING, *ENDINGS, *(it for each in FORMATS.values() for it in each.endings)}
# The form asks for the first two in its own way, the song has a budget, and `sound` is a player.
_EXPORT_OPTIONS = {
    name: each
    for name, each in OPTIONS.items()
    if name not in ("format", "tune", "max_bytes", "verify", "sound")
} | {
    "symbols": OPTIONS["symbols"]._replace(
        kind=SWITCH, default=False, help="Also write the labels to a .sym file"
    ),
    "controls": OPTIONS["controls"]._replace(help=OPTIONS["controls"].kind.expected),
}


def _output_path(editor: Editor, entry: Entry, endings: Sequence[str]) -> Path:
    """A name that has none of the endings gets the first."""
    text = entry.value.strip()
    if not Path(text).name:
        raise TrackerError("give the file a name")
    path = folder(editor) / expanded(text)
    if path.suffix.lower() in _KNOWN_ENDINGS:
        return path if path.suffix.lower() in endings else path.with_suffix(endings[0])
    return path.with_name(path.name + endings[0])


def _link_format_to_ending(
    name: Entry, kind: Entry, endings: Mapping[str, Sequence[str]]
) -> Callable[[], None]:
    """What a form calls on a change: a typed ending sets the format, and the other way round."""
    last = kind.value

    def changed() -> None:
        nonlocal last
        stem, ending = os.path.splitext(name.value.strip())  # noqa: PTH122 (keeps the text as typed)
        typed = next((each for each in endings if ending.lower() in endings[each]), None)
        if typed and kind.value != last:
            name.value = stem + endings[kind.value][0]
        elif typed:
            kind.value = typed
        last = kind.value

    return changed


def _remembered(editor: Editor, title: str, *entries: Entry) -> Callable[[], None]:
    """Fill in the answers of last time, and return what stores this time's."""
    for entry in entries:
        entry.value = editor.export_answers.get(f"{title} {entry.label}", entry.value)
    return lambda: editor.export_answers.update({f"{title} {e.label}": e.value for e in entries})


def _start(
    editor: Editor,
    label: str,
    task: Callable[..., tasks.Written],
    path: Path,
    options: ExportOptions | render_options.RenderOptions,
    one_tune: bool,
) -> None:
    """Write the file now, and again on request, when the tune may have moved."""
    number, name = editor.cursor.tune, editor.tune.name

    def run() -> None:
        names, now = [tune.name for tune in editor.song.tunes], options
        if one_tune and name not in names:
            raise TrackerError(f"there is no tune {name!r} any more; export or render anew")
        if one_tune:
            stayed = names[number : number + 1] == [name]
            now = replace(options, tune=number if stayed else names.index(name))
        editor.start_work(label, partial(_report, editor), task, editor.song, path, now)

    run()
    editor.repeat_export = run


def _report(editor: Editor, written: tasks.Written) -> None:
    """A warning may say that a file was kept under a backup name, so it stays until it is read."""
    text = "\n".join([written.summary, *map(sentence, written.warnings)])
    editor.say(text, Severity.WARNING if written.warnings else Severity.INFO)


@OUTPUT.command(
    "ctrl+e",
    "Export for the TVC, a game or MIDI",
    words="build cas tape disk assembly binary c header basic controls",
)
def export(editor: Editor) -> None:
    kinds = tuple(map(str, Format))
    kind = Entry(
        "Format", "cas", "cas, tape and dsk load and play; asm, bin and c join a game", kinds
    )
    name = Entry("File", editor.document.stem, "Beside the song; the format adds its ending")
    tunes = Entry(
        "Tunes",
        "all",
        "Current: a player starts with it; with no player, it goes alone",
        ("all", "current"),
    )

    def applies(option: Option) -> bool:
        for_basic = options["player"].value == Player.BASIC or bool(options["with"].value.strip())
        used = {"disk": Format(kind.value) is Format.DSK, "high": for_basic}
        return option.applies_to(Format(kind.value)) and used.get(option.name, True)

    options = OptionEntries(_EXPORT_OPTIONS.values(), applies)
    entries = (kind, name, tunes, *options.values())
    store = _remembered(editor, "export", *entries)

    def accept() -> None:
        chosen = Format(kind.value)
        path = _output_path(editor, name, FORMATS[chosen].endings)
        given = options.given()
        given["symbols"] = given.get("symbols") and path.with_suffix(".sym")
        given["with"] = given.get("with") and folder(editor) / expanded(
            options["with"].value.strip()
        )
        values = export_options(format=chosen, **given)
        store()
        one_tune = tunes.value == "current" or chosen is Format.MID
        _start(editor, "Exporting", tasks.export, path, values, one_tune)

    changed = _link_format_to_ending(name, kind, {str(it): FORMATS[it].endings for it in Format})
    editor.ask(Form("Export", entries, accept, "Export", changed=changed))


@OUTPUT.command("", "Render the tune as WAV, OGG, MP3 or FLAC", words="audio sound file record")
def render(editor: Editor) -> None:
    kinds = tuple(ending[1:] for ending in ENDINGS)
    name = Entry("File", editor.document.stem, "Beside the song; the format adds its ending")
    kind = Entry("Format", kinds[0], "An ending typed in the name also chooses it", kinds)
    options = OptionEntries(it for it in render_options.OPTIONS.values() if it.name != "tune")
    entries = (name, *options.values(), kind)
    store = _remembered(editor, "render", *entries)

    def accept() -> None:
        path = _output_path(editor, name, (f".{kind.value}", *ENDINGS))
        chosen = render_options.render_options(**options.given())
        store()
        _start(editor, "Rendering", tasks.render, path, chosen, one_tune=True)

    changed = _link_format_to_ending(name, kind, {it: [f".{it}"] for it in kinds})
    editor.ask(Form(f"Render {editor.tune.name}", entries, accept, "Render", changed=changed))


@OUTPUT.command("ctrl+w", "Write the last export again")
def repeat_export(editor: Editor) -> None:
    if editor.repeat_export:
        editor.repeat_export()
    else:
        export(editor)


@OUTPUT.command("ctrl+r", "Run in the emulator")
def run_emulator(editor: Editor) -> None:
    if not editor.settings.emulator:
        _ask_emulator(editor, partial(run_emulator, editor))
        return
    path = emulator.cas_path()

    def built(_: tasks.Written) -> None:
        editor.emulators.append(emulator.Emulator(editor.settings.emulator, path))
        editor.say("Started the emulator")

    options = ExportOptions(Format.CAS, tune=editor.cursor.tune, verify=False)
    editor.start_work("Building the .cas", built, tasks.export, editor.song, path, options)


@EMULATOR.command("", "Set the emulator command")
def set_emulator(editor: Editor) -> None:
    _ask_emulator(editor, partial(editor.say, f"Saved in {editor.settings.path}"))


def _ask_emulator(editor: Editor, then: Callable[[], None]) -> None:
    def accept(entry: Entry) -> None:
        emulator.arguments(entry.value, Path())
        editor.settings = remember(editor.settings, "emulator", entry.value.strip())
        then()

    words = f"{emulator.PLACEHOLDER} stands for the .cas, as in: mame tvc64p -quickload {{file}}"
    editor.ask(prompt("Emulator", Entry("Command", editor.settings.emulator, words), accept))


@OUTPUT.command("", "Copy the assembly to the clipboard")
def copy_assembly(editor: Editor) -> None:
    def built(source: str) -> None:
        editor.copy_text(source, f"{len(source.splitlines()):,} lines of assembly")

    editor.start_work("Building the assembly", built, tasks.assembly, editor.song)
