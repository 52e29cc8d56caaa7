"""Whether a module's file ends before its samples do. libxmp plays what is there, unannounced."""

import struct

from tracker.importers.formats.mod.libxmp import Recording

_XM_VERSION = b"\4\1"  # earlier ones have another layout
_XM_SAMPLE = struct.Struct("<I13xB22x")  # its bytes, and how they are coded
_ADPCM, _ADPCM_TABLE_BYTES = 0xAD, 16


def is_cut_off(data: bytes, recording: Recording) -> bool:
    if data.startswith(b"Extended Module:") and data[58:60] == _XM_VERSION:
        return _xm_is_cut_off(data)
    return any(sample.missing for sample in recording.samples)


def _xm_is_cut_off(data: bytes) -> bool:
    """An XM's sample headers lie among its samples, so libxmp never sees the lost ones."""
    try:
        header, patterns, instruments = struct.unpack_from("<I6xHH", data, 60)
        end: int = 60 + header
        for _ in range(patterns):
            end += sum(struct.unpack_from("<I3xH", data, end))
        for _ in range(instruments):
            header, samples = struct.unpack_from("<I23xH", data, end)
            first, end = end + header, end + header + samples * _XM_SAMPLE.size
            for size, coding in _XM_SAMPLE.iter_unpack(data[first:end]):
                end += (size + 1) // 2 + _ADPCM_TABLE_BYTES if coding == _ADPCM else size
            if samples and end > len(data):
                return True
    except struct.error:  # some packers leave out the empty instruments at the end
        pass
    return False
