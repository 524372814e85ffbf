"""Times long runs beside the yardstick. scripts/bench builds and starts it."""

import argparse
import glob
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

import interfaces
import peers
from timing import timed

HEADLINE_OPS = ("exp", "log", "tanh", "erf")
SLOW_OPS = {"sin", "cos", "tan", "sinpi", "cospi", "tanpi", "tgamma", "lgamma"}
TUPLE_OPS = set("add sub mul div pow atan2 hypot fmod remainder fdim copysign fmin fmax minimum maximum fma".split())
DIRECTED = {
    "eigen/exp/f32": "up",
    "eigen/log/f32": "down",
    "eigen/tanh/f32": "zero",
    "libm/sin/f32": "up",
    "hardware/sqrt/f32": "down",
}
PAIRS = ["add/f16", "mul/bf16", "div/f16", "fmax/bf16", "pow/f16"]
SEARCHED = ["sin", "log", "cbrt", "acosh", "expm1", "exp"]
MOST_MEGABYTES = 200
LEAST_SPEEDUP = 1.8


@dataclass
class Case:
    name: str
    target: str
    options: list[str]
    goal: str = ""  # The most that judging an input may cost, such as D/10.


@dataclass
class Timing:
    seconds: float
    judging_ns: float
    kernel_ns: float
    mpfr_calls: int
    megabytes: float


class Bench:
    def __init__(self, build: Path, options: list[str], peers: list[Path]) -> None:
        self.peers = peers
        self.build = build
        self.options = options
        self.d = statistics.mean(self.yardstick("double", op, "f32") for op in HEADLINE_OPS)
        best = subprocess.check_output([build / "lastbit", "list", "judge-targets"], text=True).split()[0]
        self.has_avx512 = (options[-1] if options else best).startswith(("avx512", "avx3"))

    def yardstick(self, *arguments: str) -> float:
        return min(float(subprocess.check_output([self.build / "tests" / "yardstick", *arguments])) for _ in range(3))

    def listed(self, options: list[str]) -> dict[str, Case]:
        """Each case on its best target that runs here."""
        text = subprocess.check_output([self.build / "lastbit", "list", "cases", *options], text=True)
        cases = {}
        for line in text.splitlines():
            name, *targets = [word for word in line.replace(" (skipped)", "!").split() if not word.endswith("!")]
            if targets:
                cases[name] = Case(name, targets[-1], ["--inputs", "exhaustive", *options])
        return cases

    def cases(self) -> list[Case]:
        """One real kernel for every f32 op and cast, some for each other kind of run, and the badly wrong ones."""
        known = self.listed([]) | self.listed(["--lib", str(self.build / "tests" / "bench_kernels")])
        real: dict[str, Case] = {}
        others = []
        for name, case in known.items():
            kernel, op, *_, formats = name.split("/")
            if kernel == "written":
                others.append(replace(case, goal="D/5"))
            elif kernel not in ("eigen", "libm", "textbook"):
                others += [case] if "--lib" in case.options else []
            elif formats.startswith(("f32", "i32")) and op not in TUPLE_OPS:
                headline = op in HEADLINE_OPS and self.has_avx512
                goal = "D/20" if headline else "D/15" if op == "cast" else "D/4" if op in SLOW_OPS else "D/10"
                real.setdefault(f"{op}/{formats}", replace(case, goal=goal))
        directed = [
            Case(f"{name}/rounding={way}", known[name].target, ["--inputs", "exhaustive", "--rounding", way], "D/5")
            for name, way in DIRECTED.items()
        ]
        pairs = [replace(known[f"eigen/{name}"], goal="M/50") for name in PAIRS]
        searches = [replace(known[f"libm/{op}/f64"], options=["--inputs", "search"], goal="M/20") for op in SEARCHED]
        return [real[key] for key in sorted(real)] + directed + pairs + searches + others

    def measure(self, case: Case, jobs: int = 2) -> Timing:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "report.json"
            command = [str(self.build / "lastbit"), "run", "-o", str(path), "--jobs", str(jobs), *self.options]
            command += ["--filter", glob.escape(case.name), "--target", case.target, *case.options]
            spent = timed(*command)
            report = json.loads(path.read_text())
        (cost,), (result,) = report["run"]["costs"], report["results"]
        per_input = 1e9 / (result["inputs"] + result["searched"])
        return Timing(
            seconds=spent.seconds,
            judging_ns=(spent.cpu_seconds - cost["kernel_seconds"]) * per_input,
            kernel_ns=cost["kernel_seconds"] * per_input,
            mpfr_calls=cost["mpfr_calls"],
            # Every worker and their parent count as the largest of them.
            megabytes=spent.megabytes * (jobs + 1),
        )

    def holds(self, case: Case) -> bool:
        """Times the case, and prints its line."""
        unit, _, share = (case.goal or "D/0").partition("/")
        yardstick = self.d if unit == "D" else self.yardstick("mpfr", *case.name.split("/")[1:3])
        timing = self.measure(case)
        # On a shared machine a short run may take half as long again. The yardstick is the best of three too.
        if timing.seconds < 5:
            timing = min(timing, self.measure(case), self.measure(case), key=lambda run: run.judging_ns)
        ratio = yardstick / timing.judging_ns
        cost = f"{unit}/{ratio:.1f}"
        print(
            f"{case.name:40}{timing.seconds:8.1f}{timing.kernel_ns:11.3f}{timing.judging_ns:10.3f}"
            f"{cost:>9}{case.goal:>6}{timing.mpfr_calls:10}{timing.megabytes:5.0f}",
            flush=True,
        )
        for peer in self.peers if case.goal and case.name.endswith("/f32") else []:
            if theirs := peers.nanoseconds(peer, case.name.split("/")[1]):
                print(
                    f"  {peer.name} takes {theirs:.1f} ns: {theirs / timing.judging_ns:.1f} times the judging, "
                    f"{theirs / (timing.judging_ns + timing.kernel_ns):.1f} times the whole run"
                )
        return ratio >= float(share) and timing.megabytes <= MOST_MEGABYTES

    def scales(self, case: Case) -> bool:
        one, two = (min(self.measure(case, jobs).seconds for _ in range(3)) for jobs in (1, 2))
        print(f"Two jobs are {one / two:.2f} times as fast as one on {case.name} (best of three).")
        return one / two >= LEAST_SPEEDUP

    def probes_are_cheap(self, case: Case) -> bool:
        """An exhaustive run probes the quick set, so a whole quick run bounds what its probes cost."""
        quick, whole = (
            self.measure(replace(case, options=["--inputs", inputs]), 1) for inputs in ("quick", "exhaustive")
        )
        print(f"The probes are at most {quick.seconds / whole.seconds:.1%} of an exhaustive run of {case.name}.")
        return quick.seconds <= 0.1 * (whole.seconds - quick.seconds)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--judge-target", help="hold the judge to this instruction set")
    parser.add_argument("--peer", type=Path, action="append", default=[], help="Arm's ulp or Eigen's ulp_accuracy")
    parser.add_argument("cases", nargs="*", default=["*"], help="globs, such as '*/exp/*'")
    arguments = parser.parse_args()
    bench = Bench(
        arguments.build, ["--judge-target", arguments.judge_target] if arguments.judge_target else [], arguments.peer
    )

    cases = [case for case in bench.cases() if any(fnmatch(case.name, pattern) for pattern in arguments.cases)]
    print(f"D = {bench.d:.2f} ns; M for f32 exp = {bench.yardstick('mpfr', 'exp', 'f32'):.0f} ns")
    print(f"{'case':40}{'seconds':>8}{'kernel ns':>11}{'judge ns':>10}{'cost':>9}{'goal':>6}{'MPFR':>10}{'MB':>5}")
    missed = [case.name for case in cases if not bench.holds(case)]
    for case in cases:
        if case.name == "eigen/exp/f32":
            missed += ["two jobs"] * (not bench.scales(case)) + ["probes"] * (not bench.probes_are_cheap(case))
    for name, holds in interfaces.GOALS.items():
        if any(fnmatch(name, pattern) for pattern in arguments.cases) and not holds(
            arguments.build.resolve() / "lastbit"
        ):
            missed.append(name)
    print(f"Missed: {', '.join(missed)}" if missed else "Every target holds.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
