"""The default run."""

import json
import struct
from pathlib import Path

import mpmath
import pytest
from support import ROOT, X86, findings, lastbit, run, validate


def results_of(report, case):
    return {
        result["target"]: result
        for result in report["results"]
        if result["case"] == case and result["status"] != "skipped"
    }


def test_every_case_completes_on_every_target(built_in):
    path, report = built_in
    assert {result["target"] for result in report["results"]} == ({"sse2", "avx2", "avx512"} if X86 else {"neon"})
    assert all(result["status"] != "incomplete" for result in report["results"])
    assert all(result["exhaustive"] for result in results_of(report, "eigen/exp/f16").values())
    assert path.stat().st_size < 10e6


def test_hardware_rounds_correctly(built_in):
    for case in (
        "libm/sqrt/f32",
        "libm/sqrt/f64",
        "hardware/cast/f64:f32",
        "hardware/cast/f32:f16",
        "compiler/cast/f64:f16",
    ):
        for result in results_of(built_in[1], case).values():
            assert (result["misrounded"], result["max_ulp"], result["findings"]) == (0, 0.5, [])


def test_it_finds_the_faults_of_eigen_3_4_0(built_in):
    path, report = built_in
    if not X86 or not any("Eigen 3.4.0" in build["libraries"] for build in report["builds"].values()):
        pytest.skip("these are the faults of Eigen 3.4.0 on x86")
    for op, in_body, targets in (
        ("rsqrt", "0x7f800000", {"sse2", "avx2"}),
        ("sqrt", "0x00000000", {"sse2", "avx2", "avx512"}),
    ):
        for target, result in results_of(report, f"eigen/{op}/f32").items():
            if target in targets:
                assert findings(result)["flush"]["example"]["got"] == in_body
                assert findings(result)["position"]["example"]["other"] == in_body
        for result in results_of(report, f"eigen+no-fast-math/{op}/f32").values():
            assert result["findings"] == []
    summary = lastbit("show", path).stdout
    assert "rsqrt(1e-45) = inf" in summary and " sqrt(1e-45) = 0" in summary


def test_the_built_in_cases_meet_their_budgets(built_in):
    path, report = built_in
    budgets = ROOT / "cases" / "budgets" / "built-in.json"
    validate(json.loads(budgets.read_text()), "budgets")
    if {library for build in report["builds"].values() for library in build["libraries"]} != {
        "Eigen 3.4.0",
        "glibc 2.36",
    }:
        pytest.skip("the budgets are those of Eigen 3.4.0 and glibc 2.36")
    lastbit("gate", path, "--budgets", budgets)
    if X86:
        lastbit("diff", path, "--budgets", budgets)


def test_accepting_the_built_in_cases_makes_them_pass(built_in):
    lastbit("gate", built_in[0], "--budgets", "new.json", "--accept", "--why", "as found")
    validate(json.loads(Path("new.json").read_text()), "budgets")


def test_the_summary_fits_a_screen_and_groups_targets(built_in):
    lines = lastbit("show", built_in[0]).stdout.splitlines()
    assert len(lines) <= 42
    table = lastbit("show", built_in[0], "--table", "--filter", "libm/sqrt/f32").stdout
    (row,) = (line for line in table.splitlines()[3:] if "skipped" not in line)
    assert " ".join(results_of(built_in[1], "libm/sqrt/f32")) in row


def test_mpmath_confirms_the_worst_errors(built_in):
    functions = {"tgamma": mpmath.gamma, "rsqrt": lambda x: 1 / mpmath.sqrt(x), "sigmoid": mpmath.sigmoid}
    functions |= {
        op: getattr(mpmath, op)
        for op in "exp expm1 log log10 log1p sin cos tan asin atan sinh tanh asinh acosh erf erfc".split()
    }
    checked = 0
    with mpmath.workprec(400):
        for result in built_in[1]["results"]:
            if result["op"] not in functions or result["format"] not in ("f32", "f64") or result["status"] == "skipped":
                continue
            code, precision = (">f", 24) if result["format"] == "f32" else (">d", 53)
            worst = result["worst_normal"]
            x, got = (
                mpmath.mpf(struct.unpack(code, bytes.fromhex(bits[2:]))[0])
                for bits in (worst["input"][0], worst["got"])
            )
            exact = functions[result["op"]](x)
            error = abs(got - exact) / mpmath.ldexp(1, mpmath.frexp(exact)[1] - precision)
            assert -1e-12 <= result["max_ulp_normal"] - error <= max(1e-4, 1e-6 * error), result["case"]
            checked += 1
    assert checked >= 90


def test_results_depend_on_no_option_of_the_harness():
    cases = ["--filter", "eigen/*rsqrt/*", "--filter", "eigen/exp/*", "--filter", "*/cast/f32:*"]
    expected = run(*cases)
    variations = [["--jobs", 1], ["--jobs", 7], ["--oracle", "mpfr"]]
    variations += [["--judge-target", target] for target in lastbit("list", "judge-targets").stdout.split()[1:]]
    for options in variations:
        report = run(*cases, *options)
        assert (report["results"], report["details"]) == (expected["results"], expected["details"]), options
    assert run(*cases, "--seed", 1)["results"] != expected["results"]
