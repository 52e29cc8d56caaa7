import pytest

from tests.export.other_assemblers import assemble_with
from tracker.export.z80.assembler import assemble
from tracker.export.z80.instructions import FORMS, Field
from tracker.system.errors import TrackerError

OPERANDS = {
    Field.BYTE: ["0", "$FF", "Small*2+1"],
    Field.WORD: ["$1234", "Last-2"],
    Field.DISPLACEMENT: ["127", "Small"],
}


def every_instruction():
    lines = ["\tORG $4000", "Small: EQU 21"]
    for number, (form, encoding) in enumerate(FORMS.items()):
        lines.append(f"L{number}:")
        choices = OPERANDS | {Field.RELATIVE: [f"L{number}", f"L{number}+129"]}
        fields = [part for part in encoding if isinstance(part, Field)]
        for variant in range(3 if fields else 1):
            line = form
            for field in fields:
                line = line.replace("#", choices[field][variant % len(choices[field])], 1)
            lines.append(f"\t{line}")
    lines += ["\tLD A,(IX-128)", "\tLD (IY),-1", "\tRST $38", "\tex af,af' ; swap"]
    lines += ['\tDB 1,"a;b,c",-2', "\tDW Last,-1", "\tDS 3", "\tDS 2,7", "Last:\tNOP"]
    return "\n".join(lines) + "\n"


def test_the_table_holds_every_documented_instruction():
    assert len(FORMS) == len(set(FORMS.values())) == 696


def test_every_instruction_matches_pasmo(tmp_path):
    source = every_instruction()
    assert assemble(source).code == assemble_with("pasmo", source, tmp_path)


def test_symbols_keep_their_spelling_and_may_refer_forward():
    result = assemble("Size: EQU finish-START\nStart: LD A,SIZE\nFinish:\n", 0x100)
    assert result.symbols == {"Size": 2, "Start": 0x100, "Finish": 0x102}
    assert (result.origin, result.code) == (0x100, b"\x3e\x02")


@pytest.mark.parametrize(
    ("expression", "value"), [("2+3*4", 14), ("2*3-4*5", -14), ("-2*3", -6), ("2*-3", -6)]
)
def test_precedence(expression, value):
    assert assemble(f"X: EQU {expression}").symbols["X"] == value


def test_the_first_org_places_the_code_and_later_ones_pad():
    result = assemble(" ORG $FFFC\n DB 1\n ORG $FFFF\n DB 2", 5)
    assert (result.origin, result.code) == (0xFFFC, b"\1\0\0\2")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("X: DS 127\n JR X", "-129 is out of range for a relative jump"),
        ("\n JR X\n DS 128\nX:", "128 is out of range for a relative jump"),
        ("\n LD A,256", "out of range for a byte"),
        ("X: EQU $10000\n DW X", "out of range for a word"),
        ("\n INC (IX+128)", "out of range for an index displacement"),
        ("Twice:\nTWICE:", "already defined"),
        ("\n JP Nowhere", "unknown label 'Nowhere'"),
        ("\nX: EQU Nowhere", "unknown label 'Nowhere'"),
        ("\nX: EQU X+1", "no value here yet"),
        ("\n DW X\nX: EQU Y\nY:", "'X' refers forward"),
        (" ORG $FFFF\n DW 0", "past the end of memory"),
        (" DW 0\n ORG 1", "ORG must be from"),
        ("\n LD (BC),B", "not a Z80 instruction"),
        ("\n BIT 8,A", "not a Z80 instruction"),
        ("\n LD A,10h", "cannot read the expression"),
        ("\n LD A,(IX-1+3)", "pasmo would negate all"),
        ("\nNOP", "cannot read"),
        ("\nHL: NOP", "cannot be a label"),
    ],
)
def test_errors_name_the_line(source, message):
    with pytest.raises(TrackerError, match=f"^line 2: .*{message}"):
        assemble(source)
