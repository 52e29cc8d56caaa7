"""What a game may use of the driver: its entries and labels, under any prefix."""

import re
from collections.abc import Mapping

from tracker.engine.mixing import STAGES
from tracker.engine.mixing.stage import TUNE_ARGUMENT as _TUNE
from tracker.engine.mixing.stage import Argument, Entry

PREFIX = "Tvc"
_SEMITONES = Argument("c", "semitones", "signed char {}")

# An export has those of them that its song and its controls need.
ENTRIES = (
    Entry("Start", "Starts a tune, or only effects with 255.", (_TUNE,)),
    Entry("Frame", "Plays a frame. Call it 49.76 times a second."),
    Entry("Stop", "Silences music and effects until the next start."),
    Entry(
        "Effect",
        "Starts an effect, unless one of a higher priority is playing.",
        (Argument("a", "effect"), _SEMITONES),
    ),
    Entry("Enable", "Bit 0: music is heard. Bit 1: effects are heard.", (Argument("a", "heard"),)),
    *(stage.play for stage in STAGES),
    Entry("Cue", "The value of the last cue command, 0 after a start.", is_byte=True),
    Entry("Ended", "Not 0 once the tune has ended or was stopped.", is_byte=True),
    Entry(
        "Pause",
        "1 silences the music and holds its place; 0 carries on.",
        (Argument("a", "paused"),),
    ),
    Entry("SetVolume", "The music's master volume, 0 to 15.", (Argument("a", "volume"),)),
    Entry(
        "Fade",
        "Moves the master volume there, a step every so many frames.",
        (Argument("a", "volume"), Argument("c", "frames")),
    ),
    Entry("Fading", "Not 0 until a fade is over.", is_byte=True),
    Entry("SetEffectVolume", "The effects' volume, 0 to 15.", (Argument("a", "volume"),)),
    Entry(
        "Jingle",
        "Plays a tune to its end; then the interrupted one carries on. Gives 0 for one that loops.",
        (_TUNE,),
        can_refuse=True,
    ),
    Entry("JinglePlaying", "Not 0 while a jingle is playing.", is_byte=True),
    Entry("SetTempo", "In sixteenths of the written tempo.", (Argument("a", "sixteenths"),)),
    Entry("StopEffect", "Ends the effect."),
    Entry("BendEffect", "Changes the effect's pitch with no new attack.", (_SEMITONES,)),
    Entry("EffectPlaying", "Not 0 while an effect is playing.", is_byte=True),
    Entry("Beat", "The beat of the bar, from 1; 0 while no tune plays.", is_byte=True),
    Entry("ChangeTune", "Starts a tune, keeping the switches and a sounding effect.", (_TUNE,)),
)
_LABELS = [entry.label for entry in ENTRIES] + [it for stage in STAGES for it in stage.labels]
_PUBLIC = re.compile(
    rf"{PREFIX}({'|'.join(_LABELS)}|End|Ram|RamEnd|TuneCount|EffectCount|Tune_\w*|Effect_\w*)"
)


def public_symbols(symbols: Mapping[str, int], prefix: str = PREFIX) -> dict[str, int]:
    return {
        prefix + match[1]: value
        for name, value in symbols.items()
        if (match := _PUBLIC.fullmatch(name))
    }


def with_prefix(source: str, prefix: str) -> str:
    """The source with every label of the driver's renamed, in its comments too."""
    return re.sub(rf"\b{PREFIX}(?=[A-Z])", prefix, source)


def symbol_file(symbols: Mapping[str, int], for_c: bool) -> str:
    line = "#define {} 0x{:04X}\n" if for_c else "{}: EQU ${:04X}\n"
    return "".join(line.format(name, value) for name, value in symbols.items())
