"""A game that calls the driver's entries at random, and does the same to a sequencer."""

from tracker.engine.controls import Control
from tracker.engine.mixing import MODES
from tracker.engine.sequencer import Sequencer

NO_TUNE = 255


class RandomGame:
    """`rig.call(entry, a, c)` reaches the driver. With `mix`, every tune is played that way."""

    def __init__(self, song, built, rig, rng, mix=None):
        self.song, self.built, self.rig, self.rng, self.mix = song, built, rig, rng, mix
        self.sequencer = Sequencer(song, None, mix, built.controls)
        self.actions = [self.enable] + [self.fire] * (4 * bool(song.effects))
        for control in sorted(built.controls - {Control.BEAT}):
            self.actions.append(getattr(self, control.name.lower()))

    def start(self, number):
        if self.built.tune_binaries and number is not None:
            self.rig.load(self.built.symbols["TvcTunes"], self.built.tune_binaries[number])
        self.rig.call("TvcStart", NO_TUNE if number is None else number)
        self.sequencer = Sequencer(self.song, number, self.mix_of(number), self.built.controls)

    def mix_of(self, number):
        return self.mix or (
            None if number is None else MODES[self.song.tunes[number].mix].one_voice
        )

    def act(self):
        while self.rng.random() < 0.01 * len(self.actions):
            self.rng.choice(self.actions)()

    def semitones(self):
        return self.rng.choice([0, self.rng.randint(-24, 24), self.rng.randint(-128, 127)])

    def fire(self):
        effect, by = self.rng.randrange(len(self.song.effects)), self.semitones()
        self.rig.call("TvcEffect", effect, by)
        self.sequencer.fire(self.song.effects[effect], by)

    def enable(self):
        heard = self.rng.choice([0, 1, 2, 3, 3, 3, 255])
        self.rig.call("TvcEnable", heard)
        self.sequencer.music_heard, self.sequencer.effects_heard = bool(heard & 1), bool(heard & 2)

    def pause(self):
        self.sequencer.paused = self.rng.random() < 0.25
        self.rig.call("TvcPause", int(self.sequencer.paused))

    def volume(self):
        volume, frames = self.rng.choice([*range(16), 15, 15, 200]), self.rng.choice([0, 1, 3, 255])
        if self.rng.random() < 0.5:
            self.rig.call("TvcSetVolume", volume)
            self.sequencer.set_volume(volume)
        else:
            self.rig.call("TvcFade", volume, frames)
            self.sequencer.fade(volume, frames)

    def effect_volume(self):
        volume = self.rng.choice([*range(16), 0, 15, 200])
        self.rig.call("TvcSetEffectVolume", volume)
        self.sequencer.set_effect_volume(volume)

    def tempo(self):
        sixteenths = self.rng.choice([0, 1, 16, 16, 100, *range(8, 40, 3)])
        self.rig.call("TvcSetTempo", sixteenths)
        self.sequencer.set_tempo(sixteenths)

    def effects(self):
        if self.rng.random() < 0.3:
            self.rig.call("TvcStopEffect")
            self.sequencer.stop_effect()
        else:
            by = self.semitones()
            self.rig.call("TvcBendEffect", 0, by)
            self.sequencer.bend_effect(by)

    def jingle(self):
        self.another_tune("TvcJingle", self.sequencer.jingle)

    def change(self):
        self.another_tune("TvcChangeTune", self.sequencer.change_tune)

    def another_tune(self, entry, method):
        number = self.rng.choice([None, *range(len(self.song.tunes))])
        self.rig.call(entry, NO_TUNE if number is None else number)
        method(number, self.mix_of(number))
