"""Two rows of the computer's keyboard as a piano, by the characters that each layout types."""

from typing import NamedTuple


class Layout(NamedTuple):
    name: str
    lower: str  # a character for each semitone from C; a space stands for a dead key
    upper: str  # the same, an octave higher
    off: str = "1"
    altgr: str = ""  # characters that need AltGr, or that the keyboard lacks

    def plays(self, key: str) -> bool:
        return key in tuple(self.off) or self.semitone(key) is not None

    def semitone(self, key: str) -> int | None:
        """How far above the lower row's C a key is. Caps Lock makes no difference."""
        if len(key) == 1:
            for start, row in ((0, self.lower), (12, self.upper)):
                if key.lower() in row:
                    return start + row.index(key.lower())
        return None


LAYOUTS = {
    "us": Layout("US and UK (QWERTY)", "zsxdcvgbhnjm,l.;/", "q2w3er5t6y7ui9o0p[=]", altgr="áűíü§"),
    "hu": Layout(
        "Hungarian (QWERTZ)", "ysxdcvgbhnjm,l.é-", "q2w3er5t6z7ui9oöpőóú", altgr="<>{}~#\\|*@$&^`"
    ),
    "de": Layout("German (QWERTZ)", "ysxdcvgbhnjm,l.ö-", "q2w3er5t6z7ui9o0pü +", altgr="áűí^`"),
    "fr": Layout("French (AZERTY)", "wsxdcvgbhnj,;l:m!", 'aéz"er(t-yèuiçoàp =$', "&1", "áűíü^`"),
}

_WHITE_KEYS = (0, 2, 4, 5, 7, 9, 11)


def is_black(note: int) -> bool:
    return note % 12 not in _WHITE_KEYS


def white_key(semitone: int) -> int:
    """Counts the white keys from C. A black key counts as the white one below it."""
    octave, within = divmod(semitone, 12)
    return octave * len(_WHITE_KEYS) + sum(key <= within for key in _WHITE_KEYS) - 1


def diagram(row: str) -> tuple[str, str]:
    """A row's black keys, and under them its white keys."""
    blacks = whites = ""
    for semitone, key in enumerate(row):
        if is_black(semitone):
            blacks = blacks.ljust(len(whites) - 1) + key
        else:
            whites += f"{key} "
    return blacks.rstrip(), whites.rstrip()
