"""What a command costs."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float  # Of all its processes.
    megabytes: float  # Of the largest.
    output: str


def timed(*command: str | Path, worst: int = 0) -> Cost:
    """An exit status above `worst` ends the benchmark."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if not 0 <= os.waitstatus_to_exitcode(status) <= worst:
            sys.exit(f"this failed: {' '.join(map(str, command))}")
        output.seek(0)
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, output.read())
