"""The addresses that a BASIC program names, with its sums and simple variables worked out."""

import ast
import operator
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

from tracker.export.media.basic_tokens import TOKENS

_WORDS = {code: f" {word} " if word.isalpha() else word for word, code in TOKENS.items()}
_ACCENTS_AS_LETTERS = {code: chr(ord("a") + code) for code in range(9)}
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_MOST_VALUES = 8
_SUM = r"(?:[^(),]|\((?:[^()]|\([^()]*\))*\))+"  # up to a comma or an unmatched bracket
_EXT_TABLE = range(0x21, 0x2F, 2)  # EXT N calls the address that was poked into word N
_PAGING_PORT, _PAGING_COPY = 2, 3
_RAM_AT_8000 = 0x20  # without this bit, the screen is there


@dataclass
class Addresses:
    """What is read from DATA, memory or the keyboard is not known."""

    pokes: dict[int, set[int]] = field(default_factory=dict)  # each with the values that are known
    calls: set[int] = field(default_factory=set)  # by USR
    lomems: list[int | None] = field(default_factory=list)
    unknown_pokes: bool = False
    unknown_calls: bool = False
    pages_screen_in: bool = False

    @property
    def ext_calls(self) -> set[int]:
        halves = (product(self.pokes.get(at, ()), self.pokes.get(at + 1, ())) for at in _EXT_TABLE)
        return {low + 256 * high for pairs in halves for low, high in pairs}


def addresses_in(lines: Iterable[bytes]) -> Addresses:
    """Each line is given as its tokens, with no spaces, strings, remarks or DATA."""
    text = ":".join(line.decode("latin-1") for line in lines)
    statements = re.split(":| THEN | ELSE ", text.translate(_WORDS | _ACCENTS_AS_LETTERS))
    reader = _Reader()
    for _ in range(2):  # a subroutine at the end may set what the first lines use
        reader.found = Addresses()
        for statement in statements:
            reader.read(statement.strip())
    return reader.found


class _Reader:
    def __init__(self) -> None:
        self.found = Addresses()
        self._variables: dict[str, set[float]] = {}

    def read(self, statement: str) -> None:
        found = self.found
        for address in re.findall(rf"USR\((?=({_SUM}))", statement):
            found.calls |= (called := self._words(address))
            found.unknown_calls |= not called
        if match := re.fullmatch(rf"(POKE|OUT) ({_SUM}),(.*)", statement):
            targets, values = self._words(match[2]), self._words(match[3])
            if match[1] == "POKE":
                found.unknown_pokes |= not targets
                for address in targets:
                    found.pokes.setdefault(address, set()).update(values)
            if (_PAGING_COPY if match[1] == "POKE" else _PAGING_PORT) in targets:
                found.pages_screen_in |= not all(value & _RAM_AT_8000 for value in values or [0])
        elif statement.startswith("LOMEM"):
            found.lomems.append(min(self._words(statement.removeprefix("LOMEM")), default=None))
        elif match := re.fullmatch(r"FOR (\w+)=(.*) TO (.*?)(?: STEP .*)?", statement):
            self._variables[match[1]] = self._values(match[2]) | self._values(match[3])
        elif match := re.fullmatch(r"(?:LET )?(\w+)=(.*)", statement):
            self._variables[match[1]] = self._values(match[2])
        elif statement.startswith(("READ", "INPUT")):
            self._variables |= {name: set() for name in re.findall(r"\w+", statement)}

    def _words(self, expression: str) -> set[int]:
        return {int(value) % 0x10000 for value in self._values(expression) if abs(value) < 0x10000}

    def _values(self, expression: str) -> set[float]:
        # But for leading zeros, BASIC's sums are Python's.
        python = re.sub(r"(?<![\w.])0+(?=\d)", "", expression.strip())
        if not re.search(r"[^\w.+*/() -]|\d[a-z]", python, re.ASCII):
            with suppress(SyntaxError, ArithmeticError):
                return self._evaluate(ast.parse(python, mode="eval").body)
        return set()

    def _evaluate(self, node: ast.expr) -> set[float]:
        match node:
            case ast.Constant(int() | float() as value):
                return {float(value)}
            case ast.Name(name):
                return self._variables.get(name, set())
            case ast.UnaryOp(ast.USub(), operand):
                return {-value for value in self._evaluate(operand)}
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                pairs = product(self._evaluate(left), self._evaluate(right))
                values = {_OPERATORS[type(sign)](*pair) for pair in pairs}
                return values if len(values) <= _MOST_VALUES else {min(values), max(values)}
        return set()
