"""Runs every command that the README and the manual show, page by page, among the files that they speak of."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import BUILD, PROGRAM, QEMU_CAN_RUN_WORKERS, ROOT, X86, lastbit

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# These get more options, or they would take minutes.
NARROWED = {
    r"^(scripts/run|scripts/run-arm64|lastbit run --budgets \S+)( -o \S+)?$": "--filter 'eigen/acosh/f32'",
    r"^scripts/run$": "-o report.json",
    r"--inputs (exhaustive|search)": "--range=1:1.01",
    r"--inputs search": "--search-inputs 100000",
    r"^lastbit run suite.json --budgets": "--filter 'my_log/*'",
    r"nightly.json": "--filter 'libm/sqrt/f64'",
    r"512x512x512|mixed-precision.json": "--target sse2",
    r"suites/mixed-precision.json": "--filter '*/graph:conv-batch-norm/*'",
}
# They would start this test again, so the lane that follows the README has them.
IN_THE_NEWCOMER_LANE = ("scripts/test", "scripts/bench")
# As their pages say, they find a difference or a missing shard, or break a budget.
EXIT_WITH_1 = r"lastbit (diff (?!.*--budgets)|merge|run \S*mixed-precision)"
# By this machine's CPU, and by its Eigen. test_machines.py has the second difference.
EXIT_EITHER_WAY = r"mine.json|diff real.json"
NEEDS = {
    r"torch:": importlib.util.find_spec("torch"),
    r"--launcher qemu|qemu.json": QEMU_CAN_RUN_WORKERS,
    r"arm64|aarch64|qemu": shutil.which("qemu-aarch64") and shutil.which("aarch64-linux-gnu-gcc"),
}

KERNELS = """
#include <math.h>
#include <stddef.h>
#define EACH for (size_t i = 0; i < n; ++i)
#define KERNEL(name, value) void name(const float* x, float* y, size_t n) { EACH y[i] = value; }
KERNEL(my_gelu, x[i] * erfc(-x[i] / sqrt(2)) / 2)
KERNEL(my_exp, expf(x[i]))
KERNEL(my_log, logf(x[i]))
void my_pow(const float* x, const float* y, float* z, size_t n) { EACH z[i] = powf(x[i], y[i]); }
"""
GELU = """
import math, numpy
def my_gelu(x):
    return numpy.array([v * math.erfc(-v / 2**0.5) / 2 if v != -math.inf else -0.0 for v in x.tolist()], x.dtype)
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    in_prose = re.findall(r"`(lastbit (?:run --lib libm|run --like|list)[^`]*)`", page.read_text())
    return [re.sub(r"\s+# .*", "", line) for line in lines + in_prose]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    for name in ("build", "nights"):
        (folder / name).mkdir()
    for name in ("cases", "ci", "reports", "tests"):
        (folder / name).symlink_to(ROOT / name)
    (folder / "build" / "lastbit").symlink_to(PROGRAM)
    (folder / "venv").symlink_to(sys.prefix)
    (folder / "kernels.py").write_text(GELU)
    for library in ("k.so", "build/libmine.so"):
        subprocess.run(
            f"cc -O1 -shared -fPIC -xc - -o {library} -lm", input=KERNELS, cwd=folder, text=True, shell=True, check=True
        )
    (folder / "suite.json").write_text(blocks(ROOT / "docs" / "suites.md", "json")[0])
    (folder / "budgets.json").write_text(blocks(ROOT / "docs" / "gate.md", "json")[0])
    lastbit("run", "--filter", "eigen/*sqrt/f32", "-o", "report.json", cwd=folder)
    for name in ("amd", "intel", "m2", "new", "main", "old", "nights/1", "nights/2"):
        shutil.copy(
            ROOT / "reports" / "samples" / ("qemu-arm64.json" if name == "m2" else "amd-zen3.json"),
            folder / f"{name}.json",
        )
    lastbit("run", "--op", "exp", "--format", "f32", "--save-inputs", folder / "x.npy")
    with np.errstate(all="ignore"):
        np.save(folder / "y.npy", np.exp(np.load(folder / "x.npy")))
    np.float32([1, 2]).tofile(folder / "amd.raw")
    np.float32([1, 3]).tofile(folder / "intel.raw")
    (folder / "table.tsv").write_text("amd\tintel\n1\t1\n2\t3\n")
    return folder


@pytest.mark.skipif(not X86 or sys.platform != "linux", reason="the examples name x86's targets and glibc's files")
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_its_commands_work(page, files):
    shutil.copytree(files, ".", symlinks=True, dirs_exist_ok=True)
    if page.name != "gate.md":
        shutil.copy(ROOT / "cases" / "budgets" / "built-in.json", "budgets.json")
    if page.name == "suites.md":
        Path("budgets.json").write_text('{"budgets": [{"match": "*", "max_ulp": 1}]}')
        Path("log-bugs.txt").write_text("1e-40\n")
    environment = {**os.environ, "PATH": f"{BUILD}:{sys.prefix}/bin:{os.environ['PATH']}"}
    for command in commands(page):
        if command.startswith(IN_THE_NEWCOMER_LANE):
            assert command.split()[0] in (ROOT / "ci" / "newcomer-lane").read_text()
        elif all(present for pattern, present in NEEDS.items() if re.search(pattern, command)):
            line = " ".join([command, *(more for pattern, more in NARROWED.items() if re.search(pattern, command))])
            line = re.sub("^scripts/", f"{ROOT}/scripts/", line)
            done = subprocess.run(["bash", "-c", line], capture_output=True, text=True, env=environment, timeout=900)
            statuses = (0, 1) if re.search(EXIT_EITHER_WAY, command) else (bool(re.search(EXIT_WITH_1, command)),)
            assert done.returncode in statuses, f"{line}\n{done.stdout}{done.stderr}"


def test_the_python_example_works():
    exec(GELU + blocks(ROOT / "docs" / "python.md", "python")[0], {})
    assert Path("gelu.json").exists()


def test_the_graph_example_works():
    Path("graph.json").write_text(blocks(ROOT / "docs" / "graphs.md", "json")[0])
    assert "logits" in lastbit("run", "--graph", "graph.json", "--filter", "eigen/*").stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\[[^]]+\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
