"""No choice of switches can put a relative jump of the driver's out of reach."""

import re
from collections import defaultdict
from itertools import accumulate

import pytest

from tracker.engine.mixing import STAGES
from tracker.export.z80 import assembler, driver
from tracker.export.z80.layout import with_loops_unrolled

NOT_CODE = re.compile(r"\s*FIELDS\b|\w+: (FIELD|EQU)")
JUMP = re.compile(r"\s+(?:JR|DJNZ) (?:\w+,)?(\w+)")
LONGEST_SEEK = "        INC HL\n" * 5


def with_all_branches(text, settled):
    """But only one branch of the switches in `settled`."""
    branches = []
    for line in text.splitlines():
        word, name, *_ = *line.split(), "", ""
        if word == "IF":
            branches.append(settled.get(name))
        elif word == "ELSE":
            branches[-1] = None if branches[-1] is None else not branches[-1]
        elif word == "ENDIF":
            branches.pop()
        elif False not in branches and not NOT_CODE.match(line):
            yield line


@pytest.mark.parametrize("shared", [False, True])  # where TvcVoice lies
def test_every_relative_jump_reaches_even_with_all_branches_in_between(shared):
    files = [*driver.FILES, "controls.asm", *(name for stage in STAGES for name in stage.files)]
    text = re.sub(r" +SEEK .*\n", LONGEST_SEEK, "".join(map(driver.with_includes, files)))
    text = with_loops_unrolled(text, defaultdict(lambda: ["TvcTrack"] * 4))
    settled = {"SharedVoice": True} if shared else dict.fromkeys(["SharedVoice", "Effects"], False)
    lines = list(with_all_branches(text, settled))
    ends = list(accumulate(assembler._parse(line).size for line in lines))
    labels = [(line.partition(":")[0], end) for line, end in zip(lines, ends, strict=True)]
    distances = [
        (line.strip(), min(places, key=abs))  # an included file's labels come more than once
        for line, end in zip(lines, ends, strict=True)
        if (jump := JUMP.match(line))
        if (places := [place - end for label, place in labels if label == jump[1]])
    ]
    assert len(distances) > 50
    assert [each for each in distances if not -128 <= each[1] <= 127] == []
