"""How BASIC stores a typed line: each keyword and sign becomes one byte."""

import re
from functools import cache

# The ROM's table, from FEh down. A dot is a code that no keyword has.
_TABLE = """
    ! : REM DATA CLOSE CLS CONTINUE DEF DELETE DIM ELSE END FOR GET GOSUB GOTO GRAPHICS IF INPUT
    LET LIST LLIST LOAD LOMEM NEW NEXT OK ON OPEN OUTPUT OUT PLOT POKE PRINT RANDOMIZE READ RESTORE
    RETURN RUN SAVE SET SOUND STOP TRACE VERIFY EXT LPRINT AUTO FKEY RENUMBER EXCEPTION . .
    AND CHARACTER DELAY DURATION INKEY$ INK MODE NOT OFF ORD OR PAINT PALETTE PAPER PITCH PROMPT
    RATE STEP STYLE TAB THEN TO VOLUME XOR ATN AT USING BORDER ELLIPSE RECTANGLE POLYGON . .
    * # => >< , =< - / ; ^ >= <> > <= = < + & ( )
"""
TOKENS = {word: 0xFE - at for at, word in enumerate(_TABLE.split()) if word != "."}
TOKENS |= {"=>": TOKENS[">="], "><": TOKENS["<>"], "=<": TOKENS["<="]}
_NOT_IN_ROM_1_2 = {"AUTO", "FKEY", "RENUMBER", "EXCEPTION", "ELLIPSE", "RECTANGLE", "POLYGON"}

LINE_END = 0xFF
LAST_LINE_NUMBER = 9999
# A line holds the accented capitals as 00h to 08h, and the small ones 10h higher.
_CAPITALS = bytes.maketrans(bytes(range(0x10, 0x19)), bytes(range(9)))
_KEPT_AFTER = {"!": rb".*", "REM": rb".*", "DATA": rb'(?:"[^"]*"?|[^:"])*'}


def tokenise(text: bytes, rom: str) -> bytes:
    """Like the ROM, this takes the table's first keyword that fits, even inside a name."""
    capitals, line, at = text.upper().translate(_CAPITALS), b"", 0
    while found := _next_word(rom).match(capitals, at):
        word, end = found[0].decode("latin-1"), found.end()
        if word in TOKENS:
            kept = re.match(_KEPT_AFTER.get(word, b""), text[end:], re.DOTALL)
            rest = kept[0] if kept else b""
            line += bytes([TOKENS[word]]) + rest
            end += len(rest)
        else:
            line += text[at:end] if word[0] == '"' else found[0]
        at = end
    return line


@cache
def _next_word(rom: str) -> re.Pattern[bytes]:
    words = (word for word in TOKENS if rom != "1.2" or word not in _NOT_IN_ROM_1_2)
    return re.compile("|".join(['"[^"]*"?', *map(re.escape, words), "."]).encode(), re.DOTALL)
