"""Outputs that were recorded elsewhere, and dumps."""

import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from support import PROGRAM, ROOT, as_json, findings, function, lastbit, measure, refused

SQRT = ["--op", "sqrt", "--format", "f32"]
TABLE = ROOT / "tests" / "data" / "sqrt-amd-intel.tsv"
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def recorded(inputs="x.npy", outputs="y.npy"):
    return [*SQRT, "--inputs", inputs, "--outputs", outputs]


@pytest.mark.parametrize("choice", [[], ["--inputs", "exhaustive", "--range=1:1.5"]])
def test_saved_inputs_give_the_result_of_a_run(choice):
    lastbit("run", *SQRT, *choice, "--save-inputs", "x.npy")
    lastbit("run", *SQRT, *choice, "--save-inputs", "x.raw")
    assert np.load("x.npy").tobytes() == Path("x.raw").read_bytes()
    np.sqrt(np.load("x.npy")).tofile("y.bin")
    called = measure(*function("root"), "--name", "k", *choice, output="called.json")
    for inputs in (["--inputs", "x.npy", *choice[2:]], choice):
        result = measure(*SQRT, *inputs, "--outputs", "y.bin", "--name", "k", "--max-ulp", 0.5)
        assert (result["detail"], result["input_set"]) == (called["detail"], called["input_set"])
    lastbit("diff", "called.json", "report.json")
    assert "recorded" in refused("replay", "report.json", "--case", "*")


def test_two_vendors_differ_at_43_inputs():
    for vendor in ("amd", "intel"):
        measure(*recorded(f"{TABLE}:x", f"{TABLE}:{vendor}"), "--cpu", vendor, output=f"{vendor}.json")
    (result,) = as_json("diff", "amd.json", "intel.json", status=1)["results"]
    assert (result["differences"][0]["count"], result["differences"][0]["count_is_exact"]) == (43, True)
    (result,) = as_json("diff", f"{TABLE}:amd", f"{TABLE}:3", "--format", "f32", status=1)["results"]
    assert result["count"] == 43


@pytest.mark.parametrize(
    "text",
    [
        "2\n1.5\n0.5\n",
        '\ufeffOur outputs\r\n"sqrt(x)"\r\n\r\n2.0e+00,\r\n0x1.8p0  # exact\r\n0X3F000000',
        "# y\r2.00000001\r1.5\r.5",
    ],
)
def test_text_as_people_save_it(text):
    np.save("x.npy", np.array([[4, 2.25, 0.25]], ">f4"))
    Path("y.csv").write_bytes(text.encode())
    result = measure(*recorded(outputs="y.csv"))
    assert (result["inputs"], result["max_ulp"]) == (3, 0)


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("y.npy", lambda path: np.save(path, np.ones(3, "f4")), "x.npy has 4 inputs, but y.npy has 3 outputs"),
        ("y.npy", lambda path: np.save(path, np.ones(4)), "y.npy: it holds float64, not float32"),
        ("y.npy", lambda path: np.save(path, np.ones((2, 2), "f4", order="F")), "Fortran"),
        ("y.npy", lambda path: path.write_bytes(Path("x.npy").read_bytes()[:-1]), "needs 16 bytes"),
        ("y.raw", lambda path: path.write_bytes(Path("x.npy").read_bytes()), "it is a .npy file"),
        ("y.raw", lambda path: path.write_bytes(bytes(15)), "no whole number"),
        ("y.out", lambda path: path.write_bytes(bytes(16)), "ends in .raw"),
        ("y.txt", lambda path: path.write_text("1,0\n" * 4), "a decimal point is '.'"),
        ("y.txt", lambda path: path.write_text('1\n""\n1\n1\n1'), "line 2: it has an empty cell"),
        ("y.txt", lambda path: path.write_text("1\n1\nl\n1"), "line 3: 'l' is not a number"),
        ("y.txt", lambda path: None, "y.txt: No such file"),
    ],
)
def test_what_disagrees_is_an_error(name, write, cause):
    np.save("x.npy", np.ones(4, "f4"))
    write(Path(name))
    assert cause in refused("run", *recorded(outputs=name))


def test_one_input_with_two_results():
    np.save("x.npy", np.full(9, 2**-126, "f4"))
    np.save("y.npy", np.array([2**-63] * 8 + [1.5 * 2**-63], "f4"))
    result = measure(*recorded(), "--max-ulp", 1, status=1)
    assert (list(findings(result)), result["max_ulp"]) == (["position"], 2**23)


def test_pairs_narrow_formats_and_causes():
    kernel = ["--op", "mul", "--format", "bf16"]
    lastbit("run", *kernel, "--range=0.5:900", "--save-inputs", "x.npy")
    x = np.load("x.npy").view(ml_dtypes.bfloat16).astype("f4")
    np.save("y.npy", ((x[:, 0] * x[:, 1]).view("u4") >> 16).astype("u2").view(ml_dtypes.bfloat16))
    result = measure(*kernel, "--inputs", "x.npy", "--outputs", "y.npy")
    assert [cause["kind"] for cause in result["causes"]] == ["truncation"]


def peak_megabytes(*arguments):
    # By way of a small process, since a child's peak starts from its parent's.
    script = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
    said = subprocess.check_output([sys.executable, "-c", script, PROGRAM, *arguments], text=True)
    return int(said.split()[-1]) / (1e6 if sys.platform == "darwin" else 1e3)


def test_many_shuffled_inputs_stream():
    peaks = []
    for count in (1 << 21, 1 << 23):
        x = np.random.default_rng(0).uniform(1, 1e4, count).astype("f4")
        y = np.sqrt(x)
        np.save("x.npy", x), np.save("right.npy", y)
        y.view("u4")[count - 7] += 3
        np.save("y.npy", y)
        peaks.append(peak_megabytes("run", *recorded(), "--jobs", "1", "-o", "one-job.json"))
    assert peaks[1] < 1.2 * peaks[0]
    result = measure(*recorded(), "--max-ulp", 2, status=1)
    assert (result["inputs"], result["misrounded"]) == (count, 1)
    assert result["worst"]["input"] == [hex(x.view("u4")[count - 7])]
    lastbit("diff", "one-job.json", "report.json")
    measure(*recorded(outputs="right.npy"), output="right.json")
    lastbit("diff", "right.json", "report.json", status=1)
    (result,) = as_json("diff", "right.npy", "y.npy", "--format", "f32", status=1)["results"]
    assert (result["count"], result["steps_apart"], result["examples"][0]["index"]) == (1, 3, count - 7)


def test_dumps_skip_no_nan_and_no_zero():
    np.array([np.nan, np.nan, 0.0, 1], "f4").tofile("a.raw")
    np.array([-np.nan, 1, -0.0, 1], "f4").tofile("b.raw")
    dumps = ["diff", "a.raw", "b.raw", "--format", "f32"]
    assert "2 of 4 values differ" in lastbit(*dumps, status=1).stdout
    assert "3 of 4 values differ" in lastbit(*dumps, "--nan-bits", status=1).stdout
    lastbit("diff", "a.raw", "a.raw", "--format", "f16")
    assert "name their --format" in refused("diff", "a.raw", "b.raw")
    Path("b.raw").write_bytes(bytes(8))
    assert "has 4 values, but b.raw has 2" in refused(*dumps)
