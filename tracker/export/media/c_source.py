"""The driver and the song as a C source and its header, for SDCC and z88dk.

The two compilers' assemblers share few spellings, so the driver goes in as bytes and addresses,
and the functions around it use no instruction with an immediate operand.
"""

import re
from collections.abc import Iterator
from string import Template

from tracker.engine.mixing.stage import Argument, Entry
from tracker.export.labels import ENTRIES, PREFIX
from tracker.export.z80.asm_text import player_source
from tracker.export.z80.relocation import Address, Relocatable, relocatable

_BYTES_A_LINE = 16
_PACKED = Argument("hl", "word", "unsigned int {}")


def c_files(source: str, opening: list[str], prefix: str) -> tuple[str, str]:
    """The .c and the .h of a driver's assembly `source`. `opening` is their first comment."""
    code = relocatable(source)
    name = prefix.lower().rstrip("_")
    entries = [entry for entry in ENTRIES if PREFIX + entry.label in code.symbols]
    parts = {
        "opening": "\n".join(f" * {_inside_comment(line)}" for line in opening),
        "tvc": name,
        "TVC": name.upper(),
        "numbers": "\n".join(_numbers(code, name.upper())),
        "prototypes": "\n".join(
            f"/* {entry.help} */\n{_signature(entry, name)};\n" for entry in entries
        ),
        "ram_size": code.symbols["TvcRamSize"],
        "bytes": "\n".join(_bytes(code, name)),
        "functions": "\n".join(
            _function(entry, name, code.symbols[PREFIX + entry.label]) for entry in entries
        ),
    }
    text, header = (Template(player_source(file)) for file in ("template.c", "template.h"))
    return text.substitute(parts), header.substitute(parts)


def _inside_comment(text: str) -> str:
    return re.sub(r"(?<=[*?])(?=/)|(?<=/)(?=\*)", " ", text)  # ??/ is a backslash


def _snake_case(label: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", label).lower()


def _numbers(code: Relocatable, prefix: str) -> Iterator[str]:
    for kind in ("Tune", "Effect"):
        start = f"{PREFIX}{kind}_"
        yield f"#define {prefix}_{kind.upper()}_COUNT {code.symbols[f'{PREFIX}{kind}Count']}"
        for label, number in code.symbols.items():
            if label.startswith(start):
                name = _snake_case(label.removeprefix(start)).upper()
                name += f"_{number}" * (name == "COUNT")
                yield f"#define {prefix}_{kind.upper()}_{name} {number}"
        yield ""


def _bytes(code: Relocatable, name: str) -> Iterator[str]:
    for piece in code.pieces:
        if isinstance(piece, Address):
            yield f"    WORDS _{name}_{'ram' if piece.in_ram else 'driver'}{piece.offset:+}"
            continue
        for start in range(0, len(piece), _BYTES_A_LINE):
            line = piece[start : start + _BYTES_A_LINE]
            yield f"    BYTES {','.join(f'0x{value:02X}' for value in line)}"


def _signature(entry: Entry, prefix: str) -> str:
    result = "unsigned char" if entry.is_byte or entry.can_refuse else "void"
    arguments = ", ".join(each.declaration.format(each.name) for each in entry.arguments) or "void"
    # One argument travels in L or HL under both compilers, whatever their own convention.
    convention = " __z88dk_fastcall" * (len(entry.arguments) == 1)
    return f"{result} {prefix}_{_snake_case(entry.label)}({arguments}){convention}"


def _function(entry: Entry, prefix: str, offset: int) -> str:
    signature, target = _signature(entry, prefix), f"_{prefix}_driver+{offset}"
    if entry.is_byte:
        return _body(signature, f"return {prefix}_ram[{offset}];")
    if len(entry.arguments) < 2:
        loads = [f"ld {each.register},l" for each in entry.arguments]
        return _call(signature, loads, target, entry.can_refuse)
    # Two bytes travel as one word. Beside a word, the byte waits in a variable.
    first, second = entry.arguments
    helper = f"{prefix}_call_{_snake_case(entry.label)}"
    packed = entry._replace(label=f"Call{entry.label}", arguments=(_PACKED,))
    inner, call = f"static {_signature(packed, prefix)}", "return " * entry.can_refuse + helper
    if second.register == _PACKED.register:
        variable = f"{helper}_{first.name}"
        return (
            f"unsigned char {variable};\n\n"
            + _call(inner, [f"ld {first.register},(_{variable})"], target, entry.can_refuse)
            + "\n"
            + _body(
                signature, f"{variable} = {first.name};", f"{call}((unsigned int){second.name});"
            )
        )
    word = f"{first.name} | (unsigned int)(unsigned char){second.name} << 8"
    loads = [f"ld {first.register},l", f"ld {second.register},h"]
    return (
        _call(inner, loads, target, entry.can_refuse) + "\n" + _body(signature, f"{call}({word});")
    )


def _call(signature: str, loads: list[str], target: str, can_refuse: bool) -> str:
    """IX is the compilers' frame pointer, and the driver changes it."""
    result = ("sbc hl,hl", "inc hl", "ld a,l") * can_refuse  # 0 with carry, else 1; in A and HL
    steps = (*loads, "push ix", f"call {target}", "pop ix", *result, "ret")
    return _body(f"{signature} __naked", "__asm", *steps, "__endasm;")


def _body(signature: str, *lines: str) -> str:
    return signature + "\n{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"
