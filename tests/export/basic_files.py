"""BASIC programs as SAVE writes them."""

import re

from tracker.export.media.cas import cas_file

TOKENS = {
    "REM": 0xFC,
    "DATA": 0xFB,
    "FOR": 0xF2,
    "GOTO": 0xEF,
    "LOMEM": 0xE7,
    "POKE": 0xDE,
    "PRINT": 0xDD,
    "TO": 0xB4,
    ":": 0xFD,
    "*": 0xA8,
    ",": 0xA4,
    "-": 0xA2,
    "=": 0x9A,
    "(": 0x96,
    ")": 0x95,
}
_WORD = re.compile("|".join(['"[^"]*"', *map(re.escape, TOKENS)]))


def tokenised(*lines):
    body = b""
    for number, line in enumerate(lines, 1):
        text = _WORD.sub(lambda word: chr(TOKENS[word[0]]) if word[0] in TOKENS else word[0], line)
        body += bytes([len(text) + 4, 10 * number % 256, 10 * number // 256])
        body += text.encode("latin-1") + b"\xff"
    return body + b"\0"


def saved(*lines, code=b""):
    return cas_file(tokenised(*lines) + code, autostart=False)
