"""A small file of each kind that can be imported, under the name that the manual gives it."""

import gzip

from tests.importers import psg_files as psg
from tests.importers.midi_files import tiny_midi
from tests.importers.mod_files import tiny_mod
from tests.importers.sid_files import psid_file, sid2midi_text, tiny_tune


def write_examples(folder):
    examples = {
        folder / "tune.sid": psid_file(tiny_tune()),
        folder / "dump.txt": sid2midi_text().encode(),
        folder / "tune.mod": tiny_mod(),
        folder / "tune.mid": tiny_midi(),
        folder / "tune.vgz": gzip.compress(psg.vgm_file(psg.sn_commands(), {0x0C: psg.SEGA_HZ})),
        folder / "tune.ym": psg.lha_file(psg.ym_file(psg.line())),
        folder / "game.ay": psg.ay_file(
            [psg.table_player(psg.line(tune)) for tune in (psg.MELODY, psg.MELODY[::-1])]
        ),
    }
    for path, content in examples.items():
        path.write_bytes(content)
    return list(examples)
