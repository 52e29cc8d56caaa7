"""Playing, muting and firing effects."""

from tracker.engine.mixing import MODES
from tracker.song.edits.parts import change_tune
from tracker.song.limits import MAX_TRANSPOSE
from tracker.song.model import TRACK_NAMES, Mix
from tracker.system.errors import TrackerError
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, Form

PLAYBACK = Group("Play")
MUTING = Group("Tracks")
FIRING = Group("Effects")
MIXING = Group("Settings")


@PLAYBACK.command("f5 ctrl+t", "Play the tune from its start")
def play_tune(editor: Editor) -> None:
    editor.transport.play()


@PLAYBACK.command("f6 ctrl+l", "Loop the pattern or the selection")
def play_loop(editor: Editor) -> None:
    spot = editor.cursor.music
    if spot.marked:
        editor.transport.loop(spot.marked.rows)
    else:
        editor.transport.loop_pattern(spot.lane, spot.row)


@PLAYBACK.command("f7", "Play from the cursor")
def play_from_cursor(editor: Editor) -> None:
    editor.transport.play(editor.cursor.music.row)


@PLAYBACK.command("f8 ctrl+k", "Stop")
def stop(editor: Editor) -> None:
    editor.transport.stop()


@PLAYBACK.command("enter", "Play from the cursor, or stop", Focus.TIMELINE)
def play_or_stop(editor: Editor) -> None:
    (stop if editor.transport.playing else play_from_cursor)(editor)


@PLAYBACK.command("ctrl+d", "Play one row and move down", Focus.TIMELINE)
def play_row(editor: Editor) -> None:
    editor.transport.stop()
    editor.transport.audio.play_row(editor.spot.row)
    editor.go_to_row(editor.spot.row + 1)


@PLAYBACK.command("ctrl+f", "Follow the music, or not")
def toggle_follow(editor: Editor) -> None:
    transport = editor.transport
    transport.follow = not transport.follow or (transport.playing and transport.cursor_moved)
    transport.cursor_moved = False
    editor.say("The cursor follows the music" if transport.follow else "The cursor stays put")


@MUTING.command("* / alt+m", "Mute this track")
def mute(editor: Editor) -> None:
    editor.transport.mute(editor.transport.muted ^ {editor.cursor.music.lane})
    _say_muted(editor)


@MUTING.command("@ = alt+s", "Solo this track")
def solo(editor: Editor) -> None:
    others = frozenset(editor.shown_tracks) - {editor.cursor.music.lane}
    editor.transport.mute(frozenset() if editor.transport.muted == others else others)
    _say_muted(editor)


def _say_muted(editor: Editor) -> None:
    names = ", ".join(TRACK_NAMES[track] for track in sorted(editor.transport.muted))
    editor.say(f"Muted: {names}" if names else "All tracks are heard")


@MIXING.command("alt+x", f"Next mixing: {', '.join(Mix)}")
def next_mix(editor: Editor) -> None:
    modes = list(Mix)
    mix = modes[(modes.index(editor.tune.mix) + 1) % len(modes)]
    editor.apply("mixing", change_tune(editor.song, editor.cursor.tune, mix=mix))
    editor.say(f"Mixing is {mix}: {MODES[mix].summary}")


@FIRING.command("! £", "Fire the current effect")
def fire_effect(editor: Editor) -> None:
    _need_effects(editor)
    editor.transport.audio.fire(editor.cursor.effect, editor.effect_transpose)


FIRING.motion("fire_listed", "enter", "Fire this effect", fire_effect, Focus.EFFECTS)


@FIRING.command("", "Fire any effect, transposed")
def choose_effect(editor: Editor) -> None:
    _need_effects(editor)
    names = [f"{number} {effect.name}" for number, effect in enumerate(editor.song.effects)]
    effect = Entry("Effect", names[editor.cursor.effect], choices=names)
    again = f"Semitones; {editor.keymap.label('fire_effect')} fires it so again"
    transpose = Entry("Transpose", str(editor.effect_transpose), again)

    def fire() -> None:
        editor.effect_transpose = transpose.whole(-MAX_TRANSPOSE, MAX_TRANSPOSE)
        editor.cursor.effect = names.index(effect.value)
        fire_effect(editor)

    editor.ask(Form("Fire an effect", [effect, transpose], fire, verb="Fire"))


def _need_effects(editor: Editor) -> None:
    if not editor.song.effects:
        raise TrackerError("the song has no effects yet; make one in the Effects view")
