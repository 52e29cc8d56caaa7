"""Building a source with the assemblers that users have."""

import shutil
import subprocess

import pytest

COMMANDS = {
    "pasmo": ["pasmo", "in.asm", "out.bin"],
    "z80asm": ["z80asm", "-o", "out.bin", "in.asm"],
}


def assemble_with(assembler, source, folder):
    if shutil.which(assembler) is None:
        pytest.skip(f"{assembler} is not installed")
    (folder / "in.asm").write_text(source, encoding="ascii")
    result = subprocess.run(COMMANDS[assembler], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return (folder / "out.bin").read_bytes()
