"""The goals of each interface, and of tensors. Each prints its figures, and says whether it holds."""

import json
import platform
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from timing import timed

HERE = Path(__file__).parent


def python_exp(program: Path) -> bool:
    alone = float(subprocess.check_output([sys.executable, HERE / "numpy_alone.py"]))
    options = "--python numpy:exp --op exp --format f32 --inputs exhaustive -o /dev/null".split()
    one, two = (
        timed(program, "run", "--interpreter", sys.executable, *options, "--jobs", jobs).seconds for jobs in "12"
    )
    print(
        f"Exhaustive numpy:exp takes {one / alone:.2f} times NumPy's own {alone:.1f} s on one job, "
        f"and {two / alone:.2f} on two."
    )
    return two <= 1.5 * alone


def python_check(program: Path) -> bool:
    script = "import lastbit, numpy; lastbit.check(lambda x: numpy.exp(x), op='exp', format='f16', max_ulp=1)"
    variables = [f"LASTBIT_PROGRAM={program}", f"PYTHONPATH={HERE.parents[1] / 'harness' / 'python'}"]
    seconds = timed("env", *variables, sys.executable, "-c", script).seconds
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
            cost = timed(program, "run", *options, "--inputs", x, "--outputs", y)
            print(f"{count:,} recorded outputs in random order take {cost.seconds:.1f} s and {cost.megabytes:.0f} MB.")
            peaks.append(cost.megabytes)
    return peaks[1] < 1.2 * peaks[0]


def exact_matmul(program: Path) -> bool:
    """The worker's whole CPU time counts, making the inputs and judging too, less the kernel's own."""
    by_mpfr = float(subprocess.check_output([program.parent / "tests" / "yardstick", "dot"])) * 512**2 / 1e9
    timings = {}
    with tempfile.TemporaryDirectory() as folder:
        for side in (256, 512, 1024):
            options = f"--op matmul --format f32 --shape {side}x{side}x{side} --inputs uniform --jobs 1".split()
            command = [str(program), "run", *options, "--python", "numpy:matmul", "--interpreter", sys.executable]
            megabytes = timed(*command, "-o", f"{folder}/r.json").megabytes
            (cost,) = json.loads(Path(folder, "r.json").read_text())["run"]["costs"]
            timings[side] = cost["cpu_seconds"] - cost["kernel_seconds"], megabytes
    print(
        f"The exact 512x512x512 f32 matmul takes {timings[512][0]:.3f} s, "
        f"and MPFR {by_mpfr / timings[512][0]:.0f} times that."
    )
    print("Memory for the sides 256, 512 and 1024:", ", ".join(f"{size:.0f} MB" for _, size in timings.values()))
    return bool(by_mpfr >= 50 * timings[512][0] and timings[1024][1] <= 4 * timings[512][1])


def evaluation(program: Path) -> bool:
    alone, with_kernel = (
        1000 * statistics.median(timed(program, "eval", *options.split(), "1.5").seconds for _ in range(21))
        for options in ("--op gelu --format f64", "--lib libm.so.6 --symbol expf --call scalar --op exp --format f32")
    )
    print(f"One eval takes {alone:.1f} ms, and {with_kernel:.1f} ms with a library's kernel.")
    return max(alone, with_kernel) < 20


def ways_in(program: Path) -> bool:
    """One kernel through each interface, on the quick set and on 16 binades."""
    symbol = ["--lib", "libm.so.6", "--symbol", "sqrtf", "--call", "scalar", "--op", "sqrt", "--format", "f32"]
    python = ["--python", "numpy:sqrt", "--interpreter", sys.executable, "--op", "sqrt", "--format", "f32"]
    module = ["--filter", "libm/sqrt/f32", "--target", "sse2" if platform.machine() == "x86_64" else "neon"]
    ways = {"--lib": symbol, "a module": module, "--launcher": [*symbol, "--launcher", "env"], "Python": python}
    for name, options in ways.items():
        small, large = (
            timed(program, "run", *options, "-o", "/dev/null", *inputs).seconds
            for inputs in ([], ["--inputs", "exhaustive", "--range=1:65536"])
        )
        print(f"sqrt through {name} takes {small:.2f} s on the quick set, and {large:.2f} s on 2^27 inputs.")
    tests = program.parent / "tests/examples/unit_test/my_tests"
    seconds = timed(tests, "our reciprocal square root is accurate").seconds
    print(f"A Catch2 test of the quick set takes {seconds:.2f} s.")
    return seconds < 1


def tenfold(report: dict[str, Any]) -> dict[str, Any]:
    """With each result ten times, under other names."""
    results = [{**one, "case": one["case"].replace("/", f"+{n}/", 1)} for n in range(10) for one in report["results"]]
    return {**report, "results": results}


def stored_reports(program: Path) -> bool:
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        usual, large = Path(folder, "usual.json"), Path(folder, "large.json")
        print(f"The default run takes {timed(program, 'run', '-o', usual).seconds:.0f} s.")
        large.write_text(json.dumps(tenfold(json.loads(usual.read_text()))))
        for command in (
            "show @",
            "show @ --as html",
            "diff @",
            "diff @ @",
            "gate @ --max-ulp 4",
            "gate @ --baseline @",
        ):
            one, ten = (timed(program, *command.replace("@", str(path)).split(), worst=1) for path in (usual, large))
            print(
                f"{command.replace('@', 'R')} takes {one.seconds:.2f} s and {one.megabytes:.0f} MB; "
                f"with ten times the results, {ten.seconds:.2f} s and {ten.megabytes:.0f} MB."
            )
            holds &= ten.seconds <= 12 * one.seconds and ten.megabytes <= 12 * one.megabytes
    return holds


GOALS = {
    "exact-matmul": exact_matmul,
    "python/exp": python_exp,
    "python/check": python_check,
    "recorded": recorded,
    "eval": evaluation,
    "ways-in": ways_in,
    "reports": stored_reports,
}
