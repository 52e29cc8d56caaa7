"""Asks libopenmpt how a module plays."""

import ctypes
from contextlib import contextmanager
from ctypes.util import find_library

import numpy as np
import pytest

RATE = 48_000
_NAME = find_library("openmpt")

needed = pytest.mark.skipif(not _NAME, reason="libopenmpt is not installed")


@contextmanager
def _opened(data):
    library = ctypes.CDLL(_NAME)
    create = library.openmpt_module_create_from_memory2
    create.restype = ctypes.c_void_p
    module = ctypes.c_void_p(create(data, ctypes.c_size_t(len(data)), *[None] * 7))
    assert module, "libopenmpt refuses the file"
    yield library, module
    library.openmpt_module_destroy(module)


def duration(data):
    with _opened(data) as (library, module):
        library.openmpt_module_get_duration_seconds.restype = ctypes.c_double
        return library.openmpt_module_get_duration_seconds(module)


def pitch(data, start, end):
    """The strongest partial between two times, as a MIDI number."""
    sound = np.zeros(int(end * RATE), np.float32)
    with _opened(data) as (library, module):
        place = sound.ctypes.data_as(ctypes.c_void_p)
        library.openmpt_module_read_float_mono(module, RATE, ctypes.c_size_t(len(sound)), place)
    heard = sound[int(start * RATE) :]
    hz = np.abs(np.fft.rfft(heard * np.hanning(len(heard)), RATE)).argmax()
    return 69 + 12 * np.log2(hz / 440)
