#!/usr/bin/env python3
"""Checks plugin/ against the table of layers in docs/architecture.md.

A folder may include only those below it, and only a back end or a provider may name a GPU vendor.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENDOR = re.compile(r"(?i:cuda|cublas|cusolver|nvidia|nvptx|amdgcn|rocblas|\bhsa)|\bcu[A-Z]")
MAY_NAME_VENDORS = (
    "backend/",
    "support/",  # It lies below the back ends, and has the values of SLUICE_BACKEND.
    "linalg/cuda/",
    "linalg/provider.",  # Chooses the provider.
    "trace/nvtx.",  # NVTX is a vendor's interface, for any device.
    "api/public_api.cpp",  # Defines sluice_cublas and sluice_cusolver.
)


def read_layers(root: Path) -> list[str]:
    """The folders, from the top."""
    page = (root / "docs/architecture.md").read_text()
    section = page.partition("\n## Layers\n")[2].partition("\n## ")[0]
    return re.findall(r"^\| `(\w+)/` \|", section, re.M)


def complaints_about(name: str, text: str, layers: list[str]) -> Iterator[str]:
    folder = name.partition("/")[0]
    if folder not in layers:
        yield f"{name}: docs/architecture.md does not list {folder}/ among the layers"
        return
    allowed = [*layers[layers.index(folder) :], "sluice"]  # The last has the public headers.
    for number, line in enumerate(text.splitlines(), 1):
        included = re.match(r'\s*#\s*include "([^/"]+)/', line)
        if included and included[1] not in allowed:
            yield f"{name}:{number}: {folder}/ includes {included[1]}/, which is not below it"
        if (vendor := VENDOR.search(line)) and not name.startswith(MAY_NAME_VENDORS):
            yield f"{name}:{number}: '{vendor[0]}' names a vendor above the back ends"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT
    layers = read_layers(root)
    plugin = root / "plugin"
    complaints = [
        complaint
        for file in sorted(plugin.glob("*/**/*"))
        if file.suffix in (".h", ".cpp", ".cu")
        for complaint in complaints_about(str(file.relative_to(plugin)), file.read_text(), layers)
    ]
    for complaint in complaints:
        print(f"plugin/{complaint}", file=sys.stderr)
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
