"""Times the driver's entries under a game that fires effects and controls at the written tempo."""

import random
from collections import Counter

from tests.export.driver_rig import Rig
from tests.export.random_game import RandomGame
from tracker.cpu.z80_cores import CompiledCore
from tracker.engine.machine import PORT_ACKNOWLEDGE, PORT_RESTART
from tracker.engine.mixing.duo import GAME, GAME_CODE, GAME_TSTATES, ROUTINE, ROUTINE_TSTATES
from tracker.engine.timing import tune_frames
from tracker.export.z80.proof_machine import ProofMachine


class TimedRig(Rig):
    def __init__(self, built):
        super().__init__(built)
        self.longest = Counter()

    def call(self, entry, a=0, c=0):
        tstates = super().call(entry, a, c)
        self.longest[entry] = max(self.longest[entry], tstates)
        return tstates


def longest_calls(song, built, seed, frames):
    """The most T-states that each entry took. Quiet stretches let the tunes reach later laps."""
    rig, rng = TimedRig(built), random.Random(seed)
    game = RandomGame(song, built, rig, rng)
    every = [action for action in game.actions if action != game.tempo]
    lengths = [tune_frames(song, tune, passes=2) for tune in song.tunes]
    while frames > 0:
        number = rng.randrange(len(song.tunes))
        game.start(number)
        actions = [a for a in every if a != game.change and rng.random() < 0.7] or every[:1]
        actions = every if rng.random() < 0.2 else actions
        length = min(frames, lengths[number] * rng.choice([1, 1, 5]))
        for _ in range(length):
            while rng.random() < 0.25:
                action = rng.choice(actions)
                if action != game.jingle or not rig.peek("TvcJinglePlaying") or rng.random() < 0.1:
                    action()
            rig.call("TvcFrame")
        frames -= length
    return rig.longest


def longest_duo_frame(song, built, seed, frames):
    """The most T-states from one call of the game's routine to the next, all in interrupts."""
    z80, rng = ProofMachine(built, CompiledCore), random.Random(seed)
    z80.load(GAME, GAME_CODE)
    z80.call("TvcPlayDuo", 0, hl=ROUTINE)
    z80.stop_at(ROUTINE)
    z80.enter(GAME)
    z80.run()
    calls = RamOnlyRig(built, z80)
    game = RandomGame(song, built, calls, rng)
    actions = [action for action in game.actions if action != game.tempo]
    longest = 0
    for _ in range(frames):
        while rng.random() < 0.2:
            rng.choice(actions)()
        z80.log = []
        tstates = z80.run()[1]
        ports = [port for port, _ in z80.log]
        interrupts = ports.count(PORT_ACKNOWLEDGE) - ports.count(PORT_RESTART)
        longest = max(longest, tstates - GAME_TSTATES * interrupts - ROUTINE_TSTATES)
    return longest


class RamOnlyRig(Rig):
    """Makes a call on a copy of another machine's variables, and leaves its registers alone."""

    def __init__(self, built, other):
        super().__init__(built)
        self.other = other

    def call(self, entry, a=0, c=0):
        ram = slice(self.symbols["TvcRam"], self.symbols["TvcRamEnd"])
        self.cpu.set_memory_block(ram.start, bytes(self.other.memory[ram]))
        super().call(entry, a, c)
        self.other.load(ram.start, bytes(self.cpu.memory[ram]))
