"""Other people's checkers, which the caller has built. Each gives its CPU time for an input, its kernel included."""

import re
import resource
import subprocess
from pathlib import Path


def timed(*command: str | Path) -> tuple[float, str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def nanoseconds(program: Path, op: str) -> float | None:
    """The best of three, on an even sample of all f32 values, against doubles. None if it lacks the op."""
    if program.name == "ulp_accuracy":
        arguments = [f"--func={op}", "--step=4e-6", "--threads=1"]
    else:
        arguments = ["-q", "-f", f"{op}f", "0", "0xffffffff", str(1 << 26)]
    seconds, output = min(timed(program, *arguments) for _ in range(3))
    count = re.search(r"(?:Values tested:| cnt) (\d+)", output)
    return 1e9 * seconds / int(count[1]) if count else None
