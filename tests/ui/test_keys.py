import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import mido
import pytest
from textual._xterm_parser import XTermParser

from tests.ui.driving import COMMANDS, RecordingAudio, editing, open_editor
from tests.ui.key_tables import PAGE, with_fresh_tables
from tracker.song.file import load, save
from tracker.song.model import Order, Pattern, Track
from tracker.song.presets import new_song
from tracker.system.errors import TrackerError
from tracker.ui.commands.table import press
from tracker.ui.key_names import strokes
from tracker.ui.keymap import conflict
from tracker.ui.launch import make_editor
from tracker.ui.piano import LAYOUTS
from tracker.ui.state.cursor import Focus
from tracker.ui.system.settings import Settings, default_path, remember
from tracker.ui.system.terminal import key_name, recognise_alt_letters


@pytest.mark.parametrize(
    ("layout", "keys"), [("us", "z/y0"), ("hu", "y-zö"), ("de", "y-z0"), ("fr", "w!yà")]
)
async def test_the_same_places_on_each_keyboard_give_the_same_notes(layout, keys):
    async with editing(settings=f'layout = "{layout}"') as user:
        await user.pilot.press(*keys, LAYOUTS[layout].off[0])
        assert user.notes("lead 1", 5) == "C-4 E-5 A-5 D#6 ==="


async def test_rebinding_shows_in_hints_help_and_menus():
    async with editing(settings='[keys]\nplay_or_stop = "Ctrl+B"\nundo = ["ctrl+s"]') as user:
        await user.type("home")
        await user.sees("Ctrl+B play")
        await user.type("=z ctrl+s enter")
        assert not (user.editor.document.dirty or user.editor.transport.playing)
        await user.type("?")
        await user.until(lambda: re.search(r"Ctrl\+S +undo", user.screen))
        await user.type("ctrl+p =undo")
        await user.until(lambda: re.search(r"Undo +Ctrl\+S", user.screen))


async def test_a_search_reaches_commands_of_other_views():
    async with editing() as user:
        await user.command("envelope")
        await user.sees("Attack", "Sustain")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('layuot = "hu"', "Did you mean 'layout'"),
        ('layout = "dvorak"', "us, hu, de, fr"),
        ("layout = hu", "line 1"),
        (r'emulator = "C:\Games\tvc.exe"', "'single quotes'"),
        (r'emulator = "C:\tvc\bin\run.exe"', "'single quotes'"),
        ('[keys]\nundoo = "f2"', "Did you mean 'undo'"),
        ('[keys]\nundo = "ctrl+pgup"', "Did you mean 'pageup'"),
        ('[keys]\nundo = "ctrl-z"', "is not a key"),
        ('[keys]\nundo = "ctrl+m"', "as Enter"),
        ('[keys]\nundo = "f11"\nredo = "f11"', "undo has the same key"),
        ('[keys]\nlayout = "hu"', "above the line"),
    ],
)
def test_a_bad_settings_file_is_explained(text, words):
    with pytest.raises(TrackerError, match=r"settings\.toml") as caught:
        open_editor(settings=text)
    assert words in str(caught.value)


def test_settings_as_windows_saves_them_keep_their_comments_when_changed():
    default_path().write_bytes(b'\xef\xbb\xbf# mine\r\nlayout = "HU"\r\n[keys]\r\nundo = "f11"\r\n')
    settings = open_editor().settings
    assert settings.layout == "hu"
    remember(remember(settings, "layout", "de"), "emulator", 'C:\\1\\emu "{file}"')
    again = open_editor().settings
    assert (again.layout, again.emulator, again.keys) == (
        "de",
        'C:\\1\\emu "{file}"',
        settings.keys,
    )
    assert "# mine" in default_path().read_text()


def test_default_keys_do_not_clash_and_are_no_chords():
    assert len({command.name for command in COMMANDS}) == len(COMMANDS)
    for one, other in combinations(COMMANDS, 2):
        assert not conflict(one, other), (one.name, other.name)
    assert not [
        it.name for it in COMMANDS for key in it.keys if "alt+shift" in key or len(strokes(key)) > 1
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_default_key_takes_a_piano_key(layout):
    keymap, piano = open_editor(settings=f'layout = "{layout}"').keymap, LAYOUTS[layout]
    assert not [
        it for it in piano.lower + piano.upper + piano.off if keymap.find(it, Focus.PATTERNS)
    ]


@pytest.mark.parametrize("terminal", ["TERM_PROGRAM", "WT_SESSION"])
@pytest.mark.parametrize("layout", ["us", "hu"])
def test_frequent_commands_have_a_key_that_arrives_without_alt_or_altgr(
    monkeypatch, terminal, layout
):
    monkeypatch.setenv(terminal, "Apple_Terminal")
    keymap = open_editor(settings=f'layout = "{layout}"').keymap
    frequent = """save open_file export undo redo copy cut play_tune play_loop stop mute solo record
        fire_effect octave_up octave_down next_instrument previous_instrument larger_step
        smaller_step transpose_up transpose_down legato new_pattern repeat_pattern set_loop new
        go_to_bar select_mode show_source take_source_part order_later loop_step"""
    for name in frequent.split():
        key = keymap.key(name)
        assert key and "alt" not in key and key not in tuple(LAYOUTS[layout].altgr), name


async def test_a_bare_modifier_does_not_end_a_chord_from_the_settings():
    async with editing(settings='[keys]\nappend_bars = "alt+shift+b,a"') as user:
        before = user.editor.rows
        for event in XTermParser().feed("\x1b[98;4u\x1b[57441;2u\x1b[57443;3u\x1b[57358ua"):
            user.app.post_message(event)
        await user.until(lambda: user.editor.rows == before + 16)


def test_a_warning_at_the_start_outlasts_the_news_that_there_is_no_sound(monkeypatch):
    editor = make_editor(None, Settings(Path("other.toml")), RecordingAudio())
    monkeypatch.setattr(editor.transport.audio, "take_notices", lambda: ["no sound device"])
    editor.poll()
    assert editor.message.text.splitlines() == [
        "There is no other.toml yet, so no settings apply",
        "No sound device",
    ]


def test_alt_letters_survive_fast_typing():
    recognise_alt_letters()
    keys = [key_name(event) for event in XTermParser().feed("\x1bk\x1bkz\x1bE?ő ")]
    assert keys == ["alt+k", "alt+k", "z", "alt+shift+e", "?", "ő", "space"]


def test_the_keys_page_is_made_from_the_commands():
    text = PAGE.read_text(encoding="utf-8")
    assert text == with_fresh_tables(text), "run python -m tests.ui.key_tables"
    example = re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1]
    default_path().write_text(example, encoding="utf-8")
    assert open_editor().settings.layout == "hu"


async def test_a_midi_keyboard_enters_notes(monkeypatch):
    class Port:
        def __init__(self, name, callback):
            ports[name] = callback

        def close(self):
            ports.clear()

    ports = {}
    monkeypatch.setattr(mido, "get_input_names", lambda: ["Through", "Keystation 49 20:0"])
    monkeypatch.setattr(mido, "open_input", Port)
    async with editing(settings='midi_input = "keystation"') as user:
        for note, velocity in ((57, 90), (57, 0), (64, 20)):
            ports["Keystation 49 20:0"](mido.Message("note_on", note=note, velocity=velocity))
        await user.sees("A-3 00", "E-4 00")
        assert user.notes("lead 1", 3) == "A-3 E-4 ..."
    assert not ports


def test_without_the_midi_extra_the_editor_says_what_to_install(monkeypatch):
    def missing():
        raise ModuleNotFoundError("rtmidi")

    monkeypatch.setattr(mido, "get_input_names", missing)
    editor = open_editor(settings='midi_input = "any"')
    assert "pip install python-rtmidi" in editor.message.text
    press(editor, "z")
    assert editor.document.dirty


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
async def test_names_stay_text_in_every_view(size):
    name = '[b]ő"\n\x1b[2J[/]'
    song = new_song()
    song = replace(
        song,
        title=name,
        instruments=(replace(song.instruments[0], name=name),),
        patterns=(Pattern(name, song.patterns[0].rows),),
        tunes=(replace(song.tunes[0], name=name, lead=Track((Order(name),)), bass=Track()),),
    )
    save(song, Path("song.tvcsong"))
    async with editing(size=size) as user:
        for keys in ("f2", "f3", "f4", "f9", "f10", "alt+r", "enter f2 alt+u"):
            await user.type(keys)
            await user.pilot.pause()
            await user.sees('[b]ő"↵?[2J[/]')
            assert "\x1b" not in user.screen
            assert [len(line) for line in user.screen.split("\n")] == [size[0]] * size[1]
        await user.type("escape ctrl+s")
    assert load(Path("song.tvcsong")) == song
