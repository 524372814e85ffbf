"""Kernels behind a launcher, and real disagreements between emulated machines."""

import shutil
import subprocess

import pytest
from support import BUILD, ROOT, X86, as_json, findings, function, lastbit, measure, refused, run, shell

ARM_WORKER = BUILD / "arm64" / "lastbit-worker"
ARM = ["--worker", ARM_WORKER, "--launcher", "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu max,sve=off"]
emulated = pytest.mark.skipif(
    not (X86 and ARM_WORKER.exists() and shutil.which("qemu-x86_64")), reason="needs scripts/build arm64"
)


def test_a_launcher_changes_no_result():
    cases = ["--filter", "eigen/rsqrt/*", "--filter", "*/cast/f64:f16"]
    # Through pipes, as with ssh.
    assert run(*cases, "--launcher", "cat | env")["results"] == run(*cases)["results"]


@pytest.mark.parametrize(
    ("symbol", "kind", "reason"), [("root_crashes", "crash", "Segmentation"), ("root_hangs", "timeout", "no return")]
)
def test_a_death_behind_a_launcher_is_a_finding(symbol, kind, reason):
    finding = findings(measure(*function(symbol), "--launcher", "env", "--timeout", 0.5, status=1))[kind]
    assert finding["example"]["input"] == ["0x40200000"] and reason in finding["reason"]


def test_errors_and_chatter_behind_a_launcher():
    assert "no symbol 'nothing'" in refused("run", *function("nothing"), "--launcher", "env")
    assert measure(*function("root_prints"), "--launcher", "env")["misrounded"] == 0
    assert "runs no command from a file" in refused("replay", "report.json", "--case", "*")


@emulated
def test_eigen_sqrt_depends_on_the_cpu_unless_fast_math_is_off():
    cases = ["--filter", "eigen*/sqrt/f32", "--target", "sse2"]
    assert not run(*cases, output="real.json")["host"]["emulated"]
    assert run(*cases, "--launcher", "qemu-x86_64", output="qemu.json")["host"]["emulated"]
    results = {result["case"]: result for result in as_json("diff", "real.json", "qemu.json", status=1)["results"]}
    assert results["eigen+no-fast-math/sqrt/f32"]["same"]
    (difference,) = results["eigen/sqrt/f32"]["differences"]
    assert (difference["same_binary"], difference["same_cpu"]) == (True, False)
    for example in results["eigen/sqrt/f32"]["examples"][::20]:
        for launcher, got in zip(([], ["--launcher", "qemu-x86_64"]), example["got"], strict=True):
            assert (
                got
                in lastbit(
                    "eval", "--filter", "eigen/sqrt/f32", "--target", "sse2", *launcher, *example["input"]
                ).stdout
            )


@emulated
def test_x86_against_arm64():
    cases = ["--filter", "eigen/rsqrt/f32", "--filter", "eigen/sqrt/f16", "--filter", "hardware/cast/f32:f16"]
    run(*cases, output="x86.json")
    report = run(*cases, *ARM, output="arm.json")
    assert (report["host"]["arch"], report["host"]["emulated"]) == ("arm64", True)
    assert {result["target"] for result in report["results"]} == {"neon"}
    results = {result["case"]: result for result in as_json("diff", "x86.json", "arm.json", status=1)["results"]}
    assert results["hardware/cast/f32:f16"]["same"]
    assert results["eigen/rsqrt/f32"]["examples"] and results["eigen/rsqrt/f32"]["results"][1] == "arm.json:neon"
    assert results["eigen/sqrt/f16"]["comparable"]


@emulated
def test_a_value_stored_as_bits_on_arm64_only():
    source = ROOT / "tests" / "kernels" / "functions.c"
    subprocess.run(["aarch64-linux-gnu-gcc", "-O2", "-shared", "-fPIC", source, "-o", "arm.so", "-lm"], check=True)
    kernel = ("half_stored", "scalar:uint16", "identity", "f16")
    run(*function(*kernel), "--max-ulp", 0, output="x86.json")
    run(*function(*kernel, library="./arm.so"), *ARM, output="arm.json")
    (result,) = as_json("diff", "x86.json", "arm.json", "--all", status=1)["results"]
    assert ["0x3c00", "0x0001"] in [example["got"] for example in result["examples"]]
    failure = as_json("gate", "arm.json", "--max-ulp", 0, status=1)["results"][0]["failures"][0]
    assert "as in the report" in shell(failure["command"])
    assert "another architecture (arm64)" in refused("run", *function(*kernel, library="./arm.so"))


def test_a_secret_reaches_the_launcher_and_not_the_report():
    variables = ["--env", "FARM_TOKEN=hunter2", "--env", "TOKENIZERS_PARALLELISM=false"]
    report = run("--filter", "libm/sqrt/f32", *variables, "--launcher", 'test -n "$FARM_TOKEN" && env')
    assert report["run"]["request"]["env"] == ["TOKENIZERS_PARALLELISM=false"] and "hunter2" not in str(report)
