"""Rounding modes, flush-to-zero, overflow policies and exception flags."""

import pytest
from support import findings, function, lastbit, measure, run

INSTRUCTIONS = [
    "hardware/*/f32",
    "hardware/*/f64",
    "hardware/cast/f64:f32",
    "hardware/cast/f32:f16",
    "compiler/cast/i*",
]


def instructions(ending):
    return [word for pattern in INSTRUCTIONS for word in ("--filter", pattern + ending)]


@pytest.mark.parametrize("rounding", ["zero", "up", "down"])
def test_the_hardware_is_right_in_every_mode(rounding):
    report = run(*instructions(f"/rounding={rounding}"), "--rounding", rounding)
    assert {result["op"] for result in report["results"]} >= {"add", "mul", "div", "sqrt", "fma", "cast"}
    for result in report["results"]:
        if result["status"] != "skipped":
            assert (result["misrounded"], result["findings"]) == (0, []), result["case"]
            assert 0.5 < result["max_ulp"] <= 1


def test_a_kernel_that_ignores_the_mode_is_told_so():
    kernel = function("bf16_saturated", "scalar:uint16", "cast", "f32:bf16")
    result = measure(*kernel, "--overflow", "saturate", "--rounding", "down")
    assert [cause["kind"] for cause in result["causes"]] == ["rounds-to-nearest"]
    assert measure(*kernel, "--overflow", "saturate")["misrounded"] == 0
    assert "infinity" in findings(measure(*kernel))


def test_flush_to_zero_is_set_and_either_answer_is_right():
    digests = set()
    for symbol, options in (("root", []), ("root", ["--ftz"]), ("root_flushes", ["--ftz"])):
        result = measure(*function(symbol), *options)
        assert (result["misrounded"], result["findings"], result["max_ulp"]) == (0, [], 0.5)
        digests.add(result["digest"])
    assert result["case"] == "root_flushes/sqrt/f32/ftz=on" and len(digests) == 2
    for result in run("--filter", "hardware/mul/*", "--filter", "hardware/div/f32/*", "--ftz")["results"]:
        assert result["status"] == "skipped" or (result["misrounded"], result["findings"]) == (0, []), result["case"]


def test_exception_flags():
    for kernel in (function("root"), function("quotients", "in,in,out,n", "div")):
        assert measure(*kernel, "--flags")["findings"] == []
    assert measure(*function("root_hides_invalid"))["findings"] == []
    example = findings(measure(*function("root_hides_invalid"), "--flags", "--range=-2:2"))["flags"]["example"]
    assert (example["raised"], example["wrong"]) == ([], ["invalid"])
    assert "misses invalid" in lastbit("show", "report.json").stdout
    assert "flags, as in the report" in lastbit("replay", "report.json", "--case", "*").stdout
