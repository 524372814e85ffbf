"""Shards, and runs that are stopped and resumed."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import (
    FUNCTIONS,
    PROGRAM,
    QEMU_CAN_RUN_WORKERS,
    X86,
    edited,
    findings,
    function,
    lastbit,
    python,
    refused,
    run,
    validate,
)

TARGET = ["--target", "sse2" if X86 else "neon"]
# Some seconds of one job.
LONG = [
    *function("root_planted", "in,out,n"),
    "--inputs",
    "exhaustive",
    "--env",
    "FIRST=0x3f000000",
    "--env",
    "LAST=0x41000000",
    "--env",
    "EVERY=1003",
]


def stored(path):
    """As bytes: what must not depend on how a run was cut up."""
    text = Path(path).read_text()
    return text[text.index('"results"') : text.index('\n  "run"')], text[text.index('"input_lists"') :]


def shards(count, *arguments, **options):
    for number in range(1, count + 1):
        run(*arguments, "--shard", f"{number}/{count}", output=f"part{number}.json", **options)
    return [f"part{number}.json" for number in range(1, count + 1)]


def start(*arguments, **options):
    command = [PROGRAM, "run", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
    )


def stop_at_checkpoint(*arguments, output="report.json", how=lambda process: process.kill()):
    process = start(*arguments, "-o", output)
    # The first is due after a second, by when a fast machine would have finished.
    while not Path(f"{output}.checkpoint").exists():
        assert process.poll() is None
        for pause, sent in ((0.1, signal.SIGSTOP), (0.02, signal.SIGCONT)):
            os.killpg(process.pid, sent)
            time.sleep(pause)
    how(process)
    # Its workers hold the pipe too.
    return process.communicate(timeout=20)[1]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("whole") / "report.json"
    run(*LONG, output=path)
    return path


def test_eight_shards_one_killed_and_resumed_merge_to_the_whole(whole):
    parts = [f"part{number}.json" for number in range(1, 9)]
    stop_at_checkpoint(*LONG, "--shard", "3/8", "--jobs", 1, output="part3.json")
    assert not Path("part3.json").exists()
    for number, part in enumerate(parts, 1):
        done = lastbit("run", *LONG, "--shard", f"{number}/8", "--resume", "-o", part)
        assert ("Resuming" in done.stderr) == (number == 3)
    counts = [json.loads(Path(part).read_text())["results"][0]["inputs"] for part in parts]
    assert sum(counts) == 2**32 and max(counts) < 1.2 * min(counts)
    lastbit("merge", *reversed(parts), "-o", "merged.json")
    assert stored("merged.json") == stored(whole)
    assert not list(Path().glob("*.checkpoint"))


@pytest.mark.parametrize(
    ("count", "arguments"),
    [
        (
            5,
            [
                "--filter",
                "eigen/*sqrt/*",
                "--filter",
                "eigen/acos/f16",
                "--filter",
                "eigen/cast/f64:*16",
                "--filter",
                "eigen/sum/*",
                "--filter",
                "eigen/pow/f32",
                *TARGET,
                "--atol",
                1e-3,
            ],
        ),
        (40, ["--filter", "eigen/acos/f16"]),
        (2, ["--filter", "libm/c*/f64", *TARGET, "--inputs", "search", "--search-inputs", 100_000]),
        (3, [*function("root_crashes"), "--inputs", "exhaustive", "--range=1:4"]),
    ],
)
def test_any_run_merges_to_the_whole(count, arguments):
    report = run(*arguments, status=None)
    parts = shards(count, *arguments, status=None)
    lastbit(
        "merge",
        *parts,
        "-o",
        "merged.json",
        status=int(any("crash" in findings(result) for result in report["results"] if "findings" in result)),
    )
    assert stored("merged.json") == stored("report.json")


def test_missing_shards_pass_no_gate_and_can_come_later():
    kernel = [*function("root"), "--inputs", "exhaustive", "--range=1:16"]
    parts = shards(3, *kernel)
    assert "shard 2 of 3 is missing" in lastbit("merge", parts[0], parts[2], "-o", "some.json", status=1).stdout
    some = json.loads(Path("some.json").read_text())
    validate(some, "report")
    assert (some["results"][0]["status"], some["results"][0]["exhaustive"]) == ("incomplete", False)
    for report in ("some.json", parts[0]):
        lastbit("gate", report, "--max-ulp", 1, status=1)
        lastbit("diff", report, report, status=1)
    lastbit("merge", "some.json", parts[1], "-o", "all.json")
    run(*kernel)
    assert stored("all.json") == stored("report.json")


def test_shards_that_do_not_belong_together():
    shutil.copy(FUNCTIONS, "k.so")
    kernel = function("root", library="./k.so")
    first, second = shards(2, *kernel)
    assert "overlap" in refused("merge", first, second, first)
    for options, cause in (
        (["--seed", 1], "other cases, inputs"),
        (["--env", "A=1"], "variables"),
        (["--atol", 1], "budgets"),
    ):
        run(*kernel, *options, "--shard", "2/2")
        assert cause in refused("merge", first, "report.json")
    run(*kernel, "--shard", "2/3")
    assert "shards of 2 and of 3" in refused("merge", first, "report.json")
    if X86 and shutil.which("qemu-x86_64") and QEMU_CAN_RUN_WORKERS:
        run(*kernel, "--shard", "2/2", "--launcher", "qemu-x86_64")
        assert "different kinds of CPU" in refused("merge", first, "report.json")
    with open("k.so", "ab") as library:
        library.write(b"rebuilt")
    run(*kernel, "--shard", "2/2")
    assert "different builds" in refused("merge", first, "report.json")
    run(*kernel)
    assert "whole report" in refused("merge", first, "report.json")
    edited(second, "bad.json", lambda report: next(iter(report["pieces"].values())).append("AAAA"))
    assert "damaged" in refused("merge", first, "bad.json")
    for text in ("0/2", "3/2", "2", "1/2x", "-1/-1", "1/99999"):
        assert "I/N" in refused("run", f"--shard={text}")


def test_a_rebuilt_library_behind_an_adapter_is_another_build():
    Path("adapter.c").write_text("float inner(float); float outer(float x) { return inner(x); }")
    for number in (1, 2):
        Path("inner.c").write_text(f"float inner(float x) {{ return x * {number}; }}")
        subprocess.run("cc -shared -fPIC inner.c -o libinner.so".split(), check=True)
        if number == 1:
            subprocess.run(
                f"cc -shared -fPIC adapter.c -o adapter.so -L. -linner -Wl,-rpath,{Path.cwd()}".split(), check=True
            )
        run(
            *function("outer", op="identity", library="./adapter.so"), "--shard", f"{number}/2", output=f"{number}.json"
        )
    assert "different builds" in refused("merge", "1.json", "2.json")


def test_kills_at_random_moments_lose_nothing(whole):
    arguments = [*LONG, "--jobs", 1, "--resume", "-o", "report.json"]
    Path("report.json").write_text("an earlier report")
    moments = random.Random(7)
    for kills in range(200):
        process = start(*arguments)
        try:
            process.communicate(timeout=moments.uniform(0.01, 1.8))
            break
        except subprocess.TimeoutExpired:
            moments.choice([os.kill, os.killpg])(
                process.pid, moments.choice([signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
            )
            process.communicate(timeout=20)
        if Path("report.json").read_text() != "an earlier report":
            break
        # As if it had died while writing.
        if kills % 2 == 1 and Path("report.json.checkpoint").exists():
            with open("report.json.checkpoint", "ab") as checkpoint:
                checkpoint.write(moments.randbytes(moments.randrange(200)))
    assert kills >= 2 and stored("report.json") == stored(whole)


def test_a_search_and_finished_cases_resume():
    arguments = [
        "--filter",
        "libm/a*h/f64",
        "--filter",
        "eigen/sum/*",
        *TARGET,
        "--inputs",
        "search",
        "--search-inputs",
        10**7,
        "--jobs",
        1,
    ]
    run(*arguments[:-2], output="whole.json")
    stop_at_checkpoint(*arguments)
    assert "Resuming" in lastbit("run", *arguments[:-2], "--resume", "-o", "report.json").stderr
    assert stored("report.json") == stored("whole.json")


def test_a_full_disk_stops_the_run_and_keeps_its_work(whole):
    Path("report.json").write_text("an earlier report")

    def fill_disk(process):
        size = Path("report.json.checkpoint").stat().st_size
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size + 100, size + 100))

    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux")
    assert "cannot write" in stop_at_checkpoint(*LONG, "--jobs", 1, how=fill_disk)
    assert Path("report.json").read_text() == "an earlier report"
    assert "Resuming" in lastbit("run", *LONG, "--resume", "-o", "report.json").stderr
    assert stored("report.json") == stored(whole)


@pytest.mark.parametrize("change", ["library", "--seed=1", "--env=A=1", "--rounding=up", "--oracle=mpfr"])
def test_a_checkpoint_of_anything_else_is_not_used(change):
    shutil.copy(FUNCTIONS, "k.so")
    arguments = [*function("root64", formats="f64", library="./k.so"), "--inputs", "search", "--jobs", 1]
    stop_at_checkpoint(*arguments)
    if change == "library":
        with open("k.so", "ab") as library:
            library.write(b"rebuilt")
    process = start(*arguments, *[change] * (change != "library"), "--resume", "-o", "report.json")
    assert "starts afresh" in process.stderr.readline()
    process.kill()
    process.communicate()


def children_of(pid):
    return [
        int(word) for word in subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout.split()
    ]


def test_a_worker_that_is_stopped_from_outside_is_no_crash_of_the_kernel():
    said = stop_at_checkpoint(
        *LONG, "--jobs", 1, how=lambda process: os.kill(children_of(process.pid)[0], signal.SIGTERM)
    )
    assert "stopped from outside" in said and not Path("report.json").exists()


@pytest.mark.parametrize(
    "kernel", [function("root_hangs"), [*function("root_hangs"), "--launcher", "env"], python("k.py:hangs")]
)
def test_no_worker_outlives_its_parent(kernel):
    Path("k.py").write_text("def hangs(x):\n    while True:\n        pass\n")
    process = start(*kernel, "--timeout", 100)
    time.sleep(1)
    assert children_of(process.pid)
    process.kill()
    # The pipe closes only once all that inherited it have gone.
    process.communicate(timeout=10)
