"""Draws the editor's pictures in docs/images: python -m tests.pictures

A tutorial's picture is the screen after the keys that stand above it on its page.
Needs Linux, Pillow and the font DejaVu Sans Mono.
"""

import asyncio
import os
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw, ImageFont
from rich.color import Color

from tests.audio.cards import wait_for
from tests.ui.driving import FIRST_DEMO, editing
from tests.ui.test_tutorial import keys_in
from tracker.audio.client import AudioClient
from tracker.ui import theme
from tracker.ui.state.questions import Form
from tracker.ui.system import folders
from tracker.ui.system.settings import default_path

DOCS = Path(__file__).resolve().parents[1] / "docs"
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE = 9, 18, 15
BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))  # by bit
DEMO_ROW = 264


def draw(user, name):
    fonts = [ImageFont.truetype(f"DejaVuSansMono{it}.ttf", FONT_SIZE) for it in ("", "-Bold")]
    columns, lines = user.app.size
    image = Image.new("RGB", (columns * CELL_WIDTH, lines * CELL_HEIGHT))
    for y, strip in enumerate(user.app.screen._compositor.render_strips()):
        cells = [(character, style) for text, style, _ in strip for character in text]
        for x, (character, style) in enumerate(cells):
            image.paste(cell(character, style, fonts), (x * CELL_WIDTH, y * CELL_HEIGHT))
    image.quantize(dither=Image.Dither.NONE).save(DOCS / "images" / name, optimize=True)


def cell(character, style, fonts):
    colours = style.color or Color.parse(theme.TEXT), style.bgcolor or Color.parse(theme.BACKGROUND)
    ink, ground = (tuple(it.get_truecolor()) for it in colours[:: -1 if style.reverse else 1])
    image = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), ground)
    pen = ImageDraw.Draw(image)
    if ord(character) >> 8 == 0x28:  # the font has no Braille, which the scope is made of
        for bit, (x, y) in enumerate(BRAILLE_DOTS):
            if ord(character) >> bit & 1:
                pen.rectangle((4 * x + 1, 4.5 * y + 1, 4 * x + 3, 4.5 * y + 3), ink)
    else:
        pen.text((0, 0), character, ink, fonts[bool(style.bold)])
    return image


def is_ready(question):
    return not isinstance(question, Form) or question.ready()


async def settled(user):
    await user.until(lambda: user.editor.budget.cost_fresh, seconds=300)
    await user.pilot.pause(0.3)


async def demo():
    async with editing(FIRST_DEMO, size=(150, 42)) as user:
        player = AudioClient()
        player.start()
        player.set_song(user.song, 0)
        player.play(DEMO_ROW - 4)
        status = wait_for(lambda: (player.status.row or 0) >= DEMO_ROW and player.status)
        player.close(wait=2)
        await user.type("f5")
        user.audio._status = status._replace(request=0)
        await settled(user)
        draw(user, "editor.png")


async def menu():
    async with editing() as user:
        await user.type("ctrl+p")
        await settled(user)
        draw(user, "menu.png")


async def tutorial(page, name, **start):
    text = (DOCS / "guide" / page).read_text(encoding="utf-8")
    shutil.rmtree(folders.autosaves(), ignore_errors=True)  # or it offers the last unsaved tune
    async with editing(**start) as user:
        for line in text[: text.index(f"images/{name}")].splitlines():
            await user.press(keys_in(line))
            await user.until(lambda: not user.app.dialog or is_ready(user.editor.open_question))
        await settled(user)
        draw(user, name)


async def main():
    await demo()
    await menu()
    await tutorial("first-tune.md", "first-tune.png")
    await tutorial("first-tune.hu.md", "first-tune.hu.png", settings='layout = "hu"')
    default_path().unlink()
    await tutorial("midi-to-game.md", "source.png", path=None, size=(130, 44))


if __name__ == "__main__":
    with TemporaryDirectory() as home, chdir(home):
        os.environ |= dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"), home)
        Path("tvctracker").mkdir()
        shutil.copy(DOCS / "examples" / "lantern-road.mid", home)
        asyncio.run(main())
