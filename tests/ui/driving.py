"""Driving the editor as a user does, with an audio client that only takes notes."""

import asyncio
import shlex
from contextlib import asynccontextmanager
from pathlib import Path
from time import monotonic

from textual import events

from tracker.audio import messages
from tracker.audio.client import AudioClient
from tracker.song.rows import format_row
from tracker.ui.app import EditorApp
from tracker.ui.commands.table import MENUS
from tracker.ui.launch import make_editor
from tracker.ui.system.settings import default_path, load_settings

FIRST_DEMO = Path("demo:first-light")
COMMANDS = [it for groups in MENUS.values() for group in groups for it in group.commands]
TITLES = {command.name: command.title for command in COMMANDS}


class RecordingAudio(AudioClient):
    def __init__(self):
        super().__init__()
        self.sent = []

    def start(self):
        pass

    def _send(self, command):
        self.sent.append(command)

    def _request(self, command, playing):
        self._status = messages.Status(playing=playing)
        self._send(command)

    def report(self, **status):
        self._status = messages.Status(**status)

    def last(self, kind):
        return next(each for each in reversed(self.sent) if isinstance(each, kind))


def open_editor(path="song.tvcsong", settings=""):
    if settings:
        default_path().write_text(settings, encoding="utf-8")
    return make_editor(path and Path(path), load_settings(default_path()), RecordingAudio())


def keys_of(script):
    """Key names, after `=` text to type, and after `:` a command to find in the menus."""
    for word in shlex.split(script):
        typed = word[1:] if word.startswith("=") and len(word) > 1 else [word]
        if word[1:] in TITLES and word[0] == ":":
            typed = ["ctrl+p", *TITLES[word[1:]], "enter"]
        yield from ("space" if key == " " else key for key in typed)


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.editor = pilot, pilot.app, pilot.app.editor
        self.audio = self.editor.transport.audio

    async def type(self, script):
        await self.press(keys_of(script))

    async def press(self, keys):
        """All at once, as a fast typist's keys arrive."""
        for key in keys:
            self.app.post_message(events.Key(key, None))
        done = asyncio.Event()
        self.app.call_later(done.set)
        await self.until(lambda: done.is_set() or self.editor.quitting)

    async def command(self, words):
        await self.type(f"ctrl+p '={words}' enter")

    async def until(self, condition, seconds=60):
        deadline = monotonic() + seconds
        while not condition():
            assert self.app.is_running, "the editor has ended"
            assert monotonic() < deadline, f"gave up waiting:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen for text in texts))

    async def click(self, text):
        """On the last line that shows it."""
        await self.sees(text)
        lines = self.screen.split("\n")
        y = max(y for y, line in enumerate(lines) if text in line)
        await self.pilot.click(offset=(lines[y].index(text), y))

    async def finishes_work(self):
        await self.until(lambda: self.editor.work is None)

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def song(self):
        return self.editor.song

    @property
    def message(self):
        return self.editor.message.text if self.editor.message else ""

    def rows(self, name, count):
        return [format_row(row) for row in self.song.pattern_named[name].rows[:count]]

    def notes(self, name, count):
        return " ".join(row[:3] for row in self.rows(name, count))


@asynccontextmanager
async def editing(path="song.tvcsong", size=(80, 24), settings=""):
    editor = open_editor(path, settings)
    try:
        async with EditorApp(editor).run_test(size=size) as pilot:
            yield User(pilot)
    finally:
        editor.close()
