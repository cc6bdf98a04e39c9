"""Points the section table of a program's device image far beyond its end."""

import sys
from pathlib import Path

WRAPPER_MAGIC = b"\x10\xff\x10\xad"
SECTION_TABLE_OFFSET = 40

program = Path(sys.argv[1])
data = bytearray(program.read_bytes())
field = data.index(b"\x7fELF", data.index(WRAPPER_MAGIC)) + SECTION_TABLE_OFFSET
data[field : field + 8] = (1 << 40).to_bytes(8, "little")
program.write_bytes(data)
