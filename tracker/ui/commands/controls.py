"""Trying what a game can do to its music: the same calls, on the editor's playback."""

from tracker.audio.messages import Controls
from tracker.engine.controls import WRITTEN_TEMPO, Control
from tracker.engine.timing import loop_rows
from tracker.song.limits import MAX_VOLUME
from tracker.ui.keymap import Group
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, Form

CONTROLS = Group("As in a game")

_NONE, _AT_ONCE = "none", "at once"
_FADES = (_AT_ONCE, "1", "2", "4", "8", "16")
_TEMPOS = range(WRITTEN_TEMPO // 4, 2 * WRITTEN_TEMPO + 1)
_BENDS = range(-24, 25)


def _numbers(label: str, value: int, numbers: range, words: str) -> Entry:
    return Entry(label, str(value), words, tuple(map(str, numbers)))


class ControlPanel:
    """Each change of a value is one call of the driver. Closing it puts everything back."""

    def __init__(self, editor: Editor) -> None:
        self._editor, song = editor, editor.song
        tunes = [f"{number} {tune.name}" for number, tune in enumerate(song.tunes)]
        effects = [f"{number} {effect.name}" for number, effect in enumerate(song.effects)]
        self._pause = Entry("Pause", "no", "Effects still play", ("no", "yes"))
        self._volume = _numbers("Volume", MAX_VOLUME, range(MAX_VOLUME + 1), "Of the music")
        self._fade = Entry("Fade", _AT_ONCE, "Frames a step, for the next change of volume", _FADES)
        self._tempo = _numbers("Tempo", WRITTEN_TEMPO, _TEMPOS, "Sixteenths of the written tempo")
        self._tune = Entry("Tune", tunes[editor.cursor.tune], "A sounding effect plays on", tunes)
        jingles = [
            name for name, tune in zip(tunes, song.tunes, strict=True) if not loop_rows(song, tune)
        ]
        self._jingle = Entry("Jingle", _NONE, "The music carries on after it", (_NONE, *jingles))
        self._effect = Entry("Effect", _NONE, "Choosing none stops it", (_NONE, *effects))
        self._bend = _numbers("Bend", 0, _BENDS, "The effect's semitones, with no new attack")
        entries = [self._pause, self._volume, self._fade, self._tempo]
        entries += [self._tune] * (len(tunes) > 1) + [self._jingle] * bool(jingles)
        entries += [self._effect, self._bend] * bool(effects)
        self._last_seen = [entry.value for entry in entries]
        self._call = ""
        self._used: set[Control] = set()
        transport = editor.transport
        actions = {"play_tune": ("play", transport.play), "stop": ("stop", transport.stop)}
        if effects:
            actions["fire_effect"] = ("fire", self._fire)
        self.form = Form(
            "A game's controls", entries, lambda: None, "Done", self._note, actions, self._close
        )
        self.form.changed = self._notice_change

    def _notice_change(self) -> None:
        for at, entry in enumerate(self.form.entries):
            if entry.value != self._last_seen[at]:
                self._last_seen[at] = entry.value
                self._change(entry)

    def _note(self) -> str:
        transport = self._editor.transport
        status = transport.status
        music = "a jingle" if status.jingle else "playing" if transport.playing else "stopped"
        music = "paused" if self._pause.value == "yes" and transport.playing else music
        effect = _NONE if status.effect is None else self._effect.choices[status.effect + 1]
        lines = [f"Music    {music}, at volume {status.volume}", f"Effect   {effect}"]
        if self._call:
            used = ",".join(each for each in Control if each in self._used)
            lines += [
                "",
                f"Call     {self._call}",
                *[f"Export   with controls {used}"] * bool(used),
            ]
        return "\n".join(lines)

    def _change(self, entry: Entry) -> None:
        editor, audio = self._editor, self._editor.transport.audio
        number = entry.choices.index(entry.value)
        if entry is self._pause:
            self._called(Control.PAUSE, f"TvcPause, A = {number}")
        elif entry is self._volume and self._fade.value == _AT_ONCE:
            self._called(Control.VOLUME, f"TvcSetVolume, A = {number}")
        elif entry is self._volume:
            self._called(Control.VOLUME, f"TvcFade, A = {number}, C = {self._fade.value}")
        elif entry is self._tempo:
            self._called(Control.TEMPO, f"TvcSetTempo, A = {entry.value}")
        elif entry is self._tune:
            editor.cursor.tune = number
            editor.sync()
            self._called(Control.CHANGE, f"TvcChangeTune, A = {number}")
        elif entry is self._jingle:
            tune = self._tune.choices.index(entry.value) if number else None
            audio.jingle(tune)
            if number:
                self._called(Control.JINGLE, f"TvcJingle, A = {tune}")
        elif entry is self._effect:
            audio.stop_effect()
            self._fire()
        elif entry is self._bend:
            audio.bend_effect(int(entry.value))
            self._called(Control.EFFECTS, f"TvcBendEffect, C = {entry.value}")
        if entry in (self._pause, self._volume, self._tempo):
            fade = 0 if self._fade.value == _AT_ONCE else int(self._fade.value)
            paused = self._pause.value == "yes"
            audio.set(Controls(paused, int(self._volume.value), fade, int(self._tempo.value)))

    def _fire(self) -> None:
        number = self._effect.choices.index(self._effect.value) - 1
        if number < 0:
            self._called(Control.EFFECTS, "TvcStopEffect")
            return
        self._editor.transport.audio.fire(number, int(self._bend.value))
        self._call = f"TvcEffect, A = {number}, C = {self._bend.value}"

    def _called(self, control: Control, call: str) -> None:
        self._used.add(control)
        self._call = call

    def _close(self) -> None:
        audio = self._editor.transport.audio
        audio.set(Controls())
        audio.jingle(None)
        audio.stop_effect()


@CONTROLS.command("", "Try a game's controls", words="pause fade volume tempo jingle bend driver")
def try_controls(editor: Editor) -> None:
    transport = editor.transport
    transport.hear_source(False)
    if not transport.playing:
        transport.play(editor.cursor.music.row)
    editor.ask(ControlPanel(editor).form)


@CONTROLS.command("", "Stop the effect, but not the tune", words="engine loop sfx")
def stop_effect(editor: Editor) -> None:
    editor.transport.audio.stop_effect()
