"""Tensor ops."""

import json
from pathlib import Path

import pytest
from support import (
    BUILD,
    ROOT,
    X86,
    as_json,
    budgets,
    edited,
    findings,
    function,
    lastbit,
    measure,
    python,
    refused,
    run,
    shell,
)

ZOO = ["--lib", BUILD / "tests" / "tensor_zoo"]
FORMULAS = ROOT / "tests" / "kernels" / "tensor_functions.py"


def planted(case, *options, **settings):
    return measure(*ZOO, "--filter", case, *options, **settings)


def causes(result):
    return {cause["kind"]: cause.get("bits") for cause in result["causes"]}


@pytest.mark.parametrize(
    ("case", "cause", "budget"),
    [
        ("narrow/sum/f16", {"narrow-accumulator": 11}, 1.1),
        ("one-pass/layer_norm/f32", {"one-pass-variance": None}, 256),
        ("one-pass/layer_norm/f16", {"one-pass-variance": None}, 1.1),
        ("no-max/softmax/f32", {"no-max": None}, 512),
        ("tf32/matmul/f32", {"narrow-operands": 11}, 64),
        ("cross-talk/matmul/f32", {"row-cross-talk": None}, 64),
    ],
)
def test_a_fault_is_found_and_named_and_its_twin_passes(case, cause, budget):
    assert causes(planted(case, "--max-roundoffs", budget, status=1)) == cause
    lastbit("replay", "report.json", "--case", case)
    twin = planted("twin" + case[case.index("/") :], "--max-roundoffs", budget)
    assert twin["causes"] == [] and set(findings(twin)) <= {"partial-overflow"}


@pytest.mark.parametrize(
    ("kernel", "accumulator", "fused"), [("twin", 24, False), ("fused", 24, True), ("wide", 53, None)]
)
def test_experiments_tell_what_a_product_does(kernel, accumulator, fused):
    result = planted(f"{kernel}/matmul/f32")
    assert result["tensor"]["accumulator"] == {"bits": accumulator, "at_least": False}
    assert result["tensor"]["operands"] == {"bits": 24, "at_least": False}
    assert result["tensor"].get("fused") == fused
    assert list(findings(result)) == ([] if kernel == "wide" else ["partial-overflow"])
    assert result["max_roundoffs"] <= result["tensor"]["textbook_bound"] == result["tensor"]["terms"]


@pytest.mark.parametrize(
    ("kernel", "finding"), [("skips", "unwritten"), ("beta", "nondeterministic"), ("overrun", "bounds-write")]
)
def test_faults_of_a_call(kernel, finding):
    assert finding in findings(planted(f"{kernel}/matmul/f32"))
    assert finding in lastbit("replay", "report.json", "--case", "*", "--in-process").stdout


def test_a_crash_names_its_shapes_and_the_run_goes_on():
    crashed, twin = run(*ZOO, "--filter", "crashes/*", "--filter", "twin/matmul/*", status=1)["results"]
    assert crashed["status"] == "incomplete" and "x33 and 33x" in findings(crashed)["crash"]["reason"]
    assert twin == planted("twin/matmul/f32", output="alone.json")
    lastbit("gate", "report.json", "--max-roundoffs", 1e9, status=1)


def test_numpy_stops_at_2048_along_the_outer_axis():
    outer = measure(*python("numpy:sum", "sum", "f16"), "--shape", "512x8", "--axis", 0)
    assert outer["case"] == "sum/sum/f16/shape=512x8/axis=0"
    assert outer["tensor"]["stops_at"] == 2048 and causes(outer) == {"narrow-accumulator": 11}
    # 952 of 3000, in units of 2^-11.
    assert outer["max_roundoffs"] == 649.8987
    assert "= 2048, not 3000" in lastbit("show", "report.json").stdout
    assert measure(*python("numpy:sum", "sum", "f16"))["causes"] == []


@pytest.mark.parametrize(
    ("function", "op", "options"),
    [
        ("matmul", "matmul", []),
        ("matmul", "batched_matmul", []),
        ("vecdot", "dot", ["--shape", "16x16", "--axis", 0]),
    ],
)
def test_a_ufunc_gets_an_axis_only_if_the_op_has_one(function, op, options):
    assert measure(*python(f"numpy:{function}", op), "--inputs", "uniform", *options)["max_roundoffs"] < 64


@pytest.mark.parametrize(
    ("op", "shape", "options"),
    [
        *((op, "3x20x5", ["--axis", 1]) for op in ("sum", "mean", "dot", "max", "softmax", "log_softmax")),
        *(
            (op, "3x20x5", ["--axis", 1, "--epsilon", 0.25])
            for op in ("layer_norm", "rms_norm", "batch_norm", "batch_norm_grad")
        ),
        ("sum", "100", []),
        ("add_n", "5x3x4", []),
        ("matmul", "5x19x3", []),
        ("batched_matmul", "3x5x19x2", []),
        ("conv2d", "2x4x7x3x2x5", []),
    ],
)
def test_each_op_is_its_textbook_formula(op, shape, options):
    result = measure(*python(f"{FORMULAS}:{op}", op), "--shape", shape, *options, "--max-roundoffs", 1.001)
    assert result["findings"] == [] and result["causes"] == [] and result["unjudged"] == 0


def test_results_depend_on_no_option_of_the_harness():
    cases = [
        "--filter",
        "eigen/*/f32/shape=*",
        "--filter",
        "eigen/s*/bf16/shape=*",
        "--target",
        "sse2" if X86 else "neon",
    ]
    expected = run(*cases)
    variations = [
        ["--oracle", "mpfr"],
        ["--judge-target", lastbit("list", "judge-targets").stdout.split()[-1]],
        ["--launcher", "env"],
    ]
    for options in variations:
        report = run(*cases, *options)
        assert (report["results"], report["details"]) == (expected["results"], expected["details"]), options


def test_budgets():
    result = planted("twin/matmul/f32")
    figure = result["max_roundoffs"]
    lastbit("gate", "report.json", *budgets({"max_roundoffs": figure}))
    failed = lastbit("gate", "report.json", *budgets({"max_roundoffs": figure - 1e-4}), status=1).stdout
    assert "as in the report" in shell(next(line for line in failed.splitlines() if "lastbit replay" in line))
    lastbit("gate", "report.json", *budgets({"max_roundoffs": figure, "forbid": "partial-overflow"}), status=1)
    lastbit("gate", "report.json", *budgets({"max_roundoffs": figure, "range": "-inf:inf"}), status=1)
    planted("twin/matmul/f32", "--inputs", "uniform", "--atol", 1e-4)
    planted("twin/matmul/f32", "--inputs", "uniform", "--atol", 1e-8, "--rtol", 1e-7, status=1)
    assert "is for tensor ops" in lastbit("run", *function("root"), "--max-roundoffs", 9, status=1).stdout
    planted("narrow/sum/f16")
    lastbit("gate", "report.json", "--budgets", "new.json", "--accept", "--why", "as found")
    assert json.loads(Path("new.json").read_text())["budgets"][0]["max_roundoffs"] == 650


def test_a_baseline_and_a_diff():
    for kernel in ("twin", "tf32"):
        planted(f"{kernel}/matmul/f32", "--seed", 3, "--range=0:2")
        edited(
            "report.json",
            f"{kernel}.json",
            lambda report: report["results"][0].update(case="k/matmul/f32/shape=16x64x16"),
        )
    assert "max roundoffs is higher" in lastbit("gate", "tf32.json", "--baseline", "twin.json", status=1).stdout
    lastbit("gate", "twin.json", "--baseline", "tf32.json")
    (compared,) = as_json("diff", "twin.json", "tf32.json", status=1)["results"]
    example = compared["examples"][0]
    assert example["got"][1] in lastbit("replay", "report.json", "--case", "*", "--input", example["input"][0]).stdout
    assert (
        run("--like", "report.json", output="again.json")["results"]
        == json.loads(Path("report.json").read_text())["results"]
    )


def test_a_function_of_any_library_and_its_contract():
    kernel = function("sum_by_sixteens", "tensors", "sum")
    assert set(findings(measure(*kernel))) == {"nan", "bounds-read"}
    assert measure(*kernel, "--length-multiple", 16)["findings"] == []
    assert measure(*kernel, "--inputs", "uniform")["findings"] == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--op", "matmul", "--shape", "8x8"], "MxKxN"),
        (["--op", "sum", "--shape", "8x0"], "each from 1 up"),
        (["--op", "sum", "--shape", "99999x99999"], "at most"),
        (["--op", "sum", "--axis", 2], "no axis 2"),
        (["--op", "exp", "--shape", "8x8"], "elementwise"),
        (["--shape", "8x8"], "go with --op"),
        (["--op", "sum", "--rounding", "up"], "default mode"),
        (["--op", "sum", "--inputs", "exhaustive"], "quick or uniform"),
        (["--op", "exp", "--inputs", "uniform"], "quick or uniform"),
        (["--op", "sum", "--epsilon", 1], "no epsilon"),
        (function("root", op="sum"), "call form 'tensors'"),
        (python("numpy:sum", "sum", "f64"), "f32, f16 or bf16"),
        (python("numpy:exp", "sum"), "the shape (8, 512), not (8,)"),
    ],
)
def test_bad_usage(options, cause):
    assert cause in refused("run", *options)
