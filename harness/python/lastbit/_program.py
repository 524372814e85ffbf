"""Where the lastbit program is."""

from __future__ import annotations

import os
from pathlib import Path


class Error(Exception):
    """Bad usage, bad input or a tool failure."""

    @classmethod
    def from_output(cls, output: str) -> Error:
        return cls(output.strip().rpartition("lastbit: ")[2] or "lastbit ended without a message")


def program() -> str:
    """$LASTBIT_PROGRAM, or else the one in this package."""
    path = os.environ.get("LASTBIT_PROGRAM") or str(Path(__file__).parent / "bin" / "lastbit")
    if not os.path.isfile(path):
        raise Error(f"there is no program {path}; install the package, or set LASTBIT_PROGRAM")
    return path
