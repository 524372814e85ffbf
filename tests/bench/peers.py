"""Other people's checkers, which the caller has built. Each gives its CPU time for an input, its kernel included."""

import re
from pathlib import Path

from timing import timed


def nanoseconds(program: Path, op: str) -> float | None:
    """The best of three, on an even sample of all f32 values, against doubles. None if it lacks the op."""
    if program.name == "ulp_accuracy":
        arguments = [f"--func={op}", "--step=4e-6", "--threads=1"]
    else:
        arguments = ["-q", "-f", f"{op}f", "0", "0xffffffff", str(1 << 26)]
    best = min((timed(program, *arguments, worst=255) for _ in range(3)), key=lambda cost: cost.cpu_seconds)
    count = re.search(r"(?:Values tested:| cnt) (\d+)", best.output)
    return 1e9 * best.cpu_seconds / int(count[1]) if count else None
