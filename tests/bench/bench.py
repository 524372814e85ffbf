"""Times exhaustive f32 runs beside the yardstick. scripts/bench builds and starts it."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

SLOW_OPS = {"sin", "cos", "tan", "tgamma", "lgamma"}
MOST_MEGABYTES = 200
LEAST_SPEEDUP = 1.8


@dataclass
class Case:
    name: str
    target: str
    options: list[str]

    @property
    def op(self) -> str:
        return self.name.split("/")[1]


@dataclass
class Timing:
    seconds: float
    judging_ns: float
    kernel_ns: float
    mpfr_calls: int
    megabytes: float


def listed(build: Path, options: list[str]) -> list[Case]:
    """Each case on its best target that runs here."""
    text = subprocess.check_output([build / "lastbit", "list", "cases", *options], text=True)
    cases = []
    for line in text.splitlines():
        name, *targets = [word for word in line.replace(" (skipped)", "!").split() if not word.endswith("!")]
        if targets:
            cases.append(Case(name, targets[-1], options))
    return cases


def choose_cases(build: Path) -> tuple[list[Case], list[Case]]:
    """One real kernel for every op, and the badly wrong ones."""
    everything = listed(build, []) + listed(build, ["--lib", str(build / "tests" / "bench_kernels")])
    real: dict[str, Case] = {}
    wrong = []
    for case in everything:
        kernel, op, formats = case.name.split("/")
        if kernel in ("eigen", "libm", "textbook") and formats.startswith("f32"):
            real.setdefault(f"{op}/{formats}", case)
        elif case.options:
            wrong.append(case)
    return [real[key] for key in sorted(real)], wrong


def measure(build: Path, case: Case, options: list[str]) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.json"
        command = [str(build / "lastbit"), "run", "--inputs", "exhaustive", "-o", str(path)]
        command += ["--filter", case.name, "--target", case.target, *case.options, *options]
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"this failed: {' '.join(command)}")
        report = json.loads(path.read_text())
    (cost,) = report["run"]["costs"]
    per_input = 1e9 / report["results"][0]["inputs"]
    # The system gives the largest process; count every worker and their parent as that large.
    largest = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Timing(
        seconds=seconds,
        judging_ns=(usage.ru_utime + usage.ru_stime - cost["kernel_seconds"]) * per_input,
        kernel_ns=cost["kernel_seconds"] * per_input,
        mpfr_calls=cost["mpfr_calls"],
        megabytes=largest * (report["run"]["jobs"] + 1),
    )


def yardstick(build: Path) -> tuple[float, dict[str, float]]:
    """D, and M for each op."""
    text = subprocess.check_output([build / "tests" / "yardstick"], text=True)
    rows = {op: (float(wide), float(exact)) for op, wide, exact in map(str.split, text.splitlines())}
    d = statistics.mean(rows[op][0] for op in ("exp", "log", "tanh", "erf"))
    return d, {op: row[1] for op, row in rows.items()}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--judge-target", help="hold the judge to this instruction set")
    parser.add_argument("cases", nargs="*", default=["*"], help="globs, such as '*/exp/*'")
    arguments = parser.parse_args()
    build = arguments.build
    options = ["--jobs", "2"] + (["--judge-target", arguments.judge_target] if arguments.judge_target else [])

    d, m = yardstick(build)
    print(f"D = {d:.2f} ns; M = " + ", ".join(f"{ns:.0f} ns for {op}" for op, ns in m.items()))
    print(f"{'case':24}{'seconds':>8}{'kernel ns':>11}{'judge ns':>10}{'D/judge':>9}{'M/judge':>9}{'MPFR':>9}{'MB':>5}")
    real, wrong = choose_cases(build)
    missed = []
    for case in real + wrong:
        if not any(fnmatch(case.name, pattern) for pattern in arguments.cases):
            continue
        timing = measure(build, case, options)
        against_mpfr = f"{m[case.op] / timing.judging_ns:.0f}" if case.op in m else ""
        print(
            f"{case.name:24}{timing.seconds:8.1f}{timing.kernel_ns:11.3f}{timing.judging_ns:10.3f}"
            f"{d / timing.judging_ns:9.1f}{against_mpfr:>9}{timing.mpfr_calls:9}{timing.megabytes:5.0f}",
            flush=True,
        )
        too_slow = case in real and d / timing.judging_ns < (4 if case.op in SLOW_OPS else 10)
        if too_slow or timing.megabytes > MOST_MEGABYTES:
            missed.append(case.name)

    exp = next(case for case in real if case.op == "exp")
    one, two = (
        min(measure(build, exp, ["--jobs", jobs, *options[2:]]).seconds for _ in range(3)) for jobs in ("1", "2")
    )
    print(f"Two jobs are {one / two:.2f} times as fast as one on {exp.name} (best of three).")
    if one / two < LEAST_SPEEDUP:
        missed.append("two jobs")
    print(f"Missed: {', '.join(missed)}" if missed else "Every target holds.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
