"""The goals of Python, recorded files and tensors. Each prints its figures, and says whether it holds."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent


def timed(*command: str | Path) -> tuple[float, float]:
    """Seconds, and the largest process in megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def python_exp(program: Path) -> bool:
    alone = float(subprocess.check_output([sys.executable, HERE / "numpy_alone.py"]))
    options = "--python numpy:exp --op exp --format f32 --inputs exhaustive -o /dev/null".split()
    one, two = (timed(program, "run", "--interpreter", sys.executable, *options, "--jobs", jobs)[0] for jobs in "12")
    print(
        f"Exhaustive numpy:exp takes {one / alone:.2f} times NumPy's own {alone:.1f} s on one job, "
        f"and {two / alone:.2f} on two."
    )
    return two <= 1.5 * alone


def python_check(program: Path) -> bool:
    script = "import lastbit, numpy; lastbit.check(lambda x: numpy.exp(x), op='exp', format='f16', max_ulp=1)"
    variables = [f"LASTBIT_PROGRAM={program}", f"PYTHONPATH={HERE.parents[1] / 'harness' / 'python'}"]
    seconds, _ = timed("env", *variables, sys.executable, "-c", script)
    print(f"lastbit.check on every f16 takes {seconds:.2f} s, with the start of Python.")
    return seconds < 0.5


def recorded(program: Path) -> bool:
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        x, y = Path(folder, "x.npy"), Path(folder, "y.npy")
        for count in (1 << 22, 1 << 25):
            script = f"import numpy as n; x = n.random.randn({count}).astype('f4')\n"
            script += f"n.save('{x}', x); n.save('{y}', n.exp(x))"
            timed(sys.executable, "-c", script)
            options = "--op exp --format f32 -o /dev/null --jobs 2".split()
            seconds, megabytes = timed(program, "run", *options, "--inputs", x, "--outputs", y)
            print(f"{count:,} recorded outputs in random order take {seconds:.1f} s and {megabytes:.0f} MB.")
            peaks.append(megabytes)
    return peaks[1] < 1.2 * peaks[0]


def exact_matmul(program: Path) -> bool:
    """The worker's whole CPU time counts, making the inputs and judging too, less the kernel's own."""
    by_mpfr = float(subprocess.check_output([program.parent / "tests" / "yardstick", "dot"])) * 512**2 / 1e9
    timings = {}
    with tempfile.TemporaryDirectory() as folder:
        for side in (256, 512, 1024):
            options = f"--op matmul --format f32 --shape {side}x{side}x{side} --inputs uniform --jobs 1".split()
            command = [str(program), "run", *options, "--python", "numpy:matmul", "--interpreter", sys.executable]
            megabytes = timed(*command, "-o", f"{folder}/r.json")[1]
            (cost,) = json.loads(Path(folder, "r.json").read_text())["run"]["costs"]
            timings[side] = cost["cpu_seconds"] - cost["kernel_seconds"], megabytes
    print(
        f"The exact 512x512x512 f32 matmul takes {timings[512][0]:.3f} s, "
        f"and MPFR {by_mpfr / timings[512][0]:.0f} times that."
    )
    print("Memory for the sides 256, 512 and 1024:", ", ".join(f"{size:.0f} MB" for _, size in timings.values()))
    return bool(by_mpfr >= 50 * timings[512][0] and timings[1024][1] <= 4 * timings[512][1])


GOALS = {"exact-matmul": exact_matmul, "python/exp": python_exp, "python/check": python_check, "recorded": recorded}
