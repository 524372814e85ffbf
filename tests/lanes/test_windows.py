"""A DLL's kernels, served by the Windows worker under Wine."""

import os
import subprocess

import pytest
from support import BUILD, ROOT, as_json, findings, function, measure, refused, run

WINE = ["--worker", BUILD / "windows" / "lastbit-worker.exe", "--launcher", "WINEDEBUG=-all wine"]


@pytest.fixture(scope="module", autouse=True)
def libraries(tmp_path_factory):
    os.chdir(tmp_path_factory.mktemp("windows"))
    os.environ["WINEPREFIX"] = str(BUILD / "windows" / "wine")
    options = ["-O1", "-shared", f"-I{ROOT}/harness/include", "-fno-math-errno"]
    for name in ("windows", "module"):
        source = ROOT / "tests" / "kernels" / f"{name}.c"
        subprocess.run(["x86_64-w64-mingw32-gcc-posix", *options, source, "-o", f"{name}.dll"], check=True)
    subprocess.run(["cc", *options, "-fPIC", ROOT / "tests" / "kernels" / "windows.c", "-o", "linux.so"], check=True)


def test_a_cast_that_truncates_on_windows_only():
    kernel = ("to_half", "in,out,n", "cast", "f32:f16")
    run(*function(*kernel, library="./linux.so"), "--range=1:2", "--max-ulp", 0.5, output="linux.json")
    report = run(*function(*kernel, library="./windows.dll"), "--range=1:2", *WINE, output="windows.json")
    assert (report["host"]["os"], report["host"]["emulated"]) == ("windows", True)
    assert [cause["kind"] for cause in report["results"][0]["causes"]] == ["truncation"]
    assert as_json("diff", "linux.json", "windows.json", status=1)["results"][0]["examples"]


def test_a_module_and_the_system_library():
    assert measure("--lib", "./module.dll", "--filter", "sound/*", *WINE)["max_ulp"] == 0.5
    assert measure(*function("sqrtf", library="ucrtbase.dll"), "--range=1:1.001", *WINE)["misrounded"] == 0
    assert "no symbol 'nothing'" in refused("run", *function("nothing", library="./windows.dll"), *WINE)


@pytest.mark.parametrize(
    ("symbol", "finding", "status"),
    [("reads_past", "bounds-read", 0), ("crashes", "crash", 1), ("hangs", "timeout", 1)],
)
def test_faults(symbol, finding, status):
    kernel = function(symbol, "in,out,n", "identity", library="./windows.dll")
    assert list(findings(measure(*kernel, "--range=1:1.001", "--timeout", 2, *WINE, status=status))) == [finding]
