"""Copies a shared library, and marks the copy as binding its own functions."""

import struct
import sys
from pathlib import Path

PT_DYNAMIC = 2
DT_SYMBOLIC = 16

data = bytearray(Path(sys.argv[1]).read_bytes())
(headers,) = struct.unpack_from("<Q", data, 32)
size, count = struct.unpack_from("<HH", data, 54)
segments = (struct.unpack_from("<IIQQQQ", data, headers + i * size) for i in range(count))
offset, length = next((each[2], each[5]) for each in segments if each[0] == PT_DYNAMIC)
# The linker leaves spare entries at the end.
spare = [at for at in range(offset, offset + length, 16) if data[at : at + 8] == bytes(8)]
if len(spare) < 2:
    sys.exit("the dynamic section has no spare entry")
struct.pack_into("<Q", data, spare[0], DT_SYMBOLIC)
Path(sys.argv[2]).write_bytes(data)
