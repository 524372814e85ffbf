"""A default run finds each fault of tests/kernels/zoo.cpp unaided, and nothing in its twin."""

import pytest
from support import BUILD, as_json, edited, findings, lastbit, measure, run

ZOO = ["--lib", BUILD / "tests" / "zoo"]
# The findings and causes that must be named, or an error in ulp that must be exceeded.
FAULTS = {
    "clamped-nan/exp/f32": {"nan"},
    "times-rsqrt/sqrt/f32": {"nan"},
    "infinity-times-zero/gelu/f32": {"nan"},
    "root-shortcut/pow/f32": {"zero-sign"},
    "zero-minus/neg/f32": {"zero-sign"},
    "ordered-max/maximum/f32": {"nan"},
    "through-f32/cast/f64:bf16": {"double-rounding"},
    "through-f32/cast/f64:f16": {"double-rounding"},
    "through-f32/cast/i64:bf16": {"double-rounding"},
    "lost-nan/cast/f32:bf16": {"nan"},
    "lost-sticky/cast/f32:f16": 0.5,
    "chopped/cast/f32:f16": {"truncation"},
    "half-up/cast/f32:bf16": {"ties-away"},
    "stored-by-value/identity/f16": {"value-as-bits"},
    "always-flushes/cast/f32:bf16": {"flush"},
    "undeclared-saturation/cast/f32:e4m3fn": {"nan"},
    "early-overflow/softplus/f32": {"infinity"},
    "early-overflow/gelu/f32": {"infinity"},
    "early-overflow/acosh/f64": {"infinity"},
    "narrow-window/exp/f64": {"infinity"},
    "cancels/gelu/f32": 1e6,
    "past-one/tanh/f32": {"out-of-range"},
    "below-zero/sigmoid/f32": {"out-of-range"},
    "falls/sigmoid/bf16": {"non-monotonic"},
    "landmark/cos/f64": 1.9,
    "landmark/pow/f64": 1.5,
    "no-reduction/sin/f32": {"out-of-range"},
    "short-pi/sin/f32": 50,
    "emulated/fma/f16": {"double-rounding"},
    "contracted/x*y-z*w/f32": 1e6,
    "in-f32/exp/f64": {"low-precision"},
    "f32-argument/atan/f64": {"low-precision-input"},
    "wrong-body/rsqrt/f32": {"position"},
    "tie-rule/round/f32": {"position", "ties-to-even"},
    "tail-only/rsqrt/bf16": {"position"},
    "slow-path/sin/f32": {"cross-lane"},
    "in-place/sqrt/f32": {"position"},
    "stride/sin/f32": {"position"},
    "misaligned/sqrt/f32": {"position"},
    "wide-load/sqrt/f32": {"bounds-read"},
    "early-load/sqrt/f32": {"bounds-read"},
    "wide-store/sqrt/f32": {"bounds-write"},
    "blended-store/sqrt/f32": {"bounds-write"},
    "no-tail/sqrt/f32": {"unwritten"},
    "beta-zero/abs/f32": {"nondeterministic"},
    "stateful/sqrt/f32": {"nondeterministic"},
    "leaks-mode/sqrt/f32": {"fp-state"},
}


@pytest.fixture(scope="module")
def zoo(tmp_path_factory):
    path = tmp_path_factory.mktemp("zoo") / "zoo.json"
    return path, {result["case"]: result for result in run(*ZOO, output=path)["results"]}


@pytest.mark.parametrize("case", FAULTS)
def test_a_fault_is_found(zoo, case):
    result, expected = zoo[1][case], FAULTS[case]
    if isinstance(expected, set):
        assert expected <= {part["kind"] for part in result["findings"] + result["causes"]}
    else:
        assert result["max_ulp"] > expected
    # Most are computed in doubles, which is a true cause of its own.
    named = {cause["kind"] for cause in result["causes"] if cause.get("bits") != 53}
    assert named <= (expected if isinstance(expected, set) else set())


def test_no_twin_raises_anything(zoo):
    faulty = {case for case in zoo[1] if "-twin/" not in case}
    assert faulty - set(FAULTS) == {"early-zero/cast/f32:f16", "wraps/cast/f32:u32"}
    for case in set(zoo[1]) - faulty:
        result = zoo[1][case]
        # Those that compute in a wider type round twice.
        assert result["findings"] == [] and result["max_ulp"] <= (1 if case.endswith(":u32") else 0.502), case
        assert result["misrounded"] == 0 or not ("/cast/" in case or case.startswith("small-")), case


def test_every_example_replays(zoo):
    names = [word for case in FAULTS if not case.startswith("stateful") for word in ("--case", case)]
    replayed = lastbit("replay", zoo[0], *names).stdout
    assert "bounds-read, as in the report" in replayed and "in place" in replayed


def test_a_cause_is_put_in_words(zoo):
    shown = lastbit("show", zoo[0], "--filter", "chopped/*").stdout
    assert "rounds toward zero: this model explains every wrong result" in shown


def test_a_fault_that_needs_a_directed_mode(zoo):
    assert zoo[1]["early-zero/cast/f32:f16"]["misrounded"] == 0
    twin, faulty = run(*ZOO, "--filter", "early-zero*", "--rounding", "up")["results"]
    assert (twin["case"], twin["misrounded"]) == ("early-zero-twin/cast/f32:f16/rounding=up", 0)
    assert faulty["misrounded"] > 0


def test_a_declared_overflow_policy():
    result = measure(*ZOO, "--filter", "undeclared-saturation/*", "--overflow", "saturate")
    assert (result["misrounded"], findings(result)) == (0, {})


def test_undefined_inputs_are_diffed_and_not_judged():
    for name in ("wraps", "wraps-twin"):
        result = measure(*ZOO, "--filter", f"{name}/*", "--max-ulp", 1, output=f"{name}.json")
        assert result["misrounded"] == 0 < result["unjudged"]
        edited(f"{name}.json", f"{name}.json", lambda report: report["results"][0].update(case="k"))
    (result,) = as_json("diff", "wraps.json", "wraps-twin.json", status=1)["results"]
    assert result["comparable"] and not result["same"] and result["differences"][0]["nearer"] == [0, 0]
    assert {example["want"] for example in result["examples"]} == {None}
