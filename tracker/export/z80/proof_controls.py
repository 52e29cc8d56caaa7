"""The calls with which the proof tries each control."""

from collections.abc import Iterator
from typing import NamedTuple, assert_never

from tracker.engine.controls import Control
from tracker.engine.mixing import MODES
from tracker.engine.sequencer import Sequencer
from tracker.export.z80.proof_machine import NO_TUNE


class Call(NamedTuple):
    entry: str
    a: int = 0
    c: int = 0


def control_calls(control: Control, sequencer: Sequencer, split: bool) -> Iterator[Call]:
    """Each is given just after the same has been done to the sequencer, which plays tune 0."""
    song = sequencer.song
    tune = 0 if split else len(song.tunes) - 1  # of a split export, only tune 0 is loaded
    mix = MODES[song.tunes[tune].mix].one_voice
    match control:
        case Control.PAUSE:
            for sequencer.paused in (True, False):
                yield Call("TvcPause", int(sequencer.paused))
        case Control.VOLUME:
            sequencer.set_volume(6)
            yield Call("TvcSetVolume", 6)
            sequencer.fade(15, 3)
            yield Call("TvcFade", 15, 3)
        case Control.EFFECT_VOLUME:
            yield from _long_effect(sequencer)
            for volume in (6, 0):
                sequencer.set_effect_volume(volume)
                yield Call("TvcSetEffectVolume", volume)
        case Control.TEMPO:
            for sixteenths in (27, 9):
                sequencer.set_tempo(sixteenths)
                yield Call("TvcSetTempo", sixteenths)
        case Control.JINGLE:
            for each in range(1 if split else len(song.tunes)):  # those that loop are refused
                sequencer.jingle(each, MODES[song.tunes[each].mix].one_voice)
                yield Call("TvcJingle", each)
            sequencer.jingle(None)  # which ends at once, so the first tune comes back
            yield Call("TvcJingle", NO_TUNE)
        case Control.CHANGE:
            sequencer.change_tune(tune, mix)
            yield Call("TvcChangeTune", tune)
        case Control.EFFECTS:
            yield from _effect_calls(sequencer)
        case Control.BEAT:
            pass  # it has no entry; every frame of the proof checks its byte
        case _:
            assert_never(control)


def _long_effect(sequencer: Sequencer) -> Iterator[Call]:
    effects = sequencer.song.effects
    if effects:
        # The one that is likeliest to be playing still.
        longest = max(
            effects, key=lambda each: (each.loop is not None, len(each.rows) * each.speed)
        )
        sequencer.fire(longest, 2)
        yield Call("TvcEffect", effects.index(longest), 2)


def _effect_calls(sequencer: Sequencer) -> Iterator[Call]:
    yield from _long_effect(sequencer)
    sequencer.bend_effect(7)
    yield Call("TvcBendEffect", c=7)
    sequencer.stop_effect()
    yield Call("TvcStopEffect")
