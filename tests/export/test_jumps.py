"""No choice of switches can put a relative jump of the driver's out of reach."""

import re
from itertools import accumulate

from tracker.engine.mixing import STAGES
from tracker.export.z80 import assembler, driver

NOT_CODE = re.compile(r"\s*(IF|ELSE|ENDIF|FIELDS)\b|\w+: (FIELD|EQU)")
JUMP = re.compile(r"\s+(?:JR|DJNZ) (?:\w+,)?(\w+)")


def test_every_relative_jump_reaches_even_with_all_branches_in_between():
    files = [*driver.FILES, "controls.asm", "two_voices.asm", *(stage.file for stage in STAGES)]
    text = "".join(map(driver.with_includes, files))
    lines = [line for line in text.splitlines() if not NOT_CODE.match(line)]
    ends = list(accumulate(assembler._parse(line).size for line in lines))
    labels = [(line.partition(":")[0], end) for line, end in zip(lines, ends, strict=True)]
    distances = [
        (line.strip(), place - end)
        for line, end in zip(lines, ends, strict=True)
        if (jump := JUMP.match(line))
        for label, place in labels
        if label == jump[1]
    ]
    assert len(distances) > 50
    assert [each for each in distances if not -128 <= each[1] <= 127] == []
