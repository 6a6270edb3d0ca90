"""Prints the ground's height at a place, through ctypes alone.

Usage: python3 from_python.py SEED X Z
"""

import ctypes
import sys
from ctypes import POINTER, byref, c_bool, c_char_p, c_int32, c_int64, c_size_t, c_uint64, c_void_p


class Error(ctypes.Structure):
    _fields_ = [
        ("status", ctypes.c_int),
        ("line", c_int32),
        ("column", c_int32),
        ("message", ctypes.c_char * 1012),
    ]


# A struct that begins with its size may be cut short after the last member that is wanted.
class WorldOptions(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("seed", c_uint64), ("preset", c_char_p)]


class Column(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("y", c_int32), ("height", ctypes.c_float)]


def load_library() -> ctypes.CDLL:
    library = ctypes.CDLL("libterrane.so")
    library.trn_seed_from_text.argtypes = [c_char_p]
    library.trn_seed_from_text.restype = c_uint64
    library.trn_world_create.argtypes = [POINTER(WorldOptions), POINTER(Error)]
    library.trn_world_create.restype = c_void_p
    library.trn_world_column.argtypes = [
        c_void_p, c_int64, c_int64, POINTER(Column), POINTER(Error)]
    library.trn_world_column.restype = c_bool
    library.trn_world_destroy.argtypes = [c_void_p]
    library.trn_world_destroy.restype = None
    return library


def ground_level(seed: str, x: int, z: int) -> int:
    library = load_library()
    options = WorldOptions(
        ctypes.sizeof(WorldOptions), library.trn_seed_from_text(seed.encode()), b"earth"
    )
    column = Column(ctypes.sizeof(Column))
    error = Error()
    world = library.trn_world_create(byref(options), byref(error))
    was_read = world and library.trn_world_column(world, x, z, byref(column), byref(error))
    library.trn_world_destroy(world)
    if not was_read:
        raise RuntimeError(error.message.decode(errors="replace"))
    return int(column.y)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    print(ground_level(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
