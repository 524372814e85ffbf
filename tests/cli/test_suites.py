"""Suites, users' own inputs, expressions and the search."""

import json
import shutil
import struct
from pathlib import Path

import pytest
from support import FUNCTIONS, MODULE, ROOT, findings, function, lastbit, measure, refused, run, validate

ROOT_F32 = {"lib": str(FUNCTIONS), "symbol": "root", "call": "scalar", "op": "sqrt", "format": "f32"}


def test_a_suite_is_its_entries_and_finds_files_beside_itself():
    Path("project").mkdir()
    shutil.copy(FUNCTIONS, "project/k.so")
    Path("project/old bugs.txt").write_text("1.2345678\n")
    suite = {
        "defaults": {"lib": "k.so", "op": "sqrt", "format": "f32"},
        "suite": [
            {"symbol": "root_whole_vectors", "call": "in,out,n", "length_multiple": 8, "rounding": ["up", "nearest"]},
            {"symbol": "root", "call": "scalar", "inputs": "old bugs.txt"},
            {"lib": str(MODULE), "filter": "sound/*", "target": "native", "inputs": "exhaustive", "range": "1:2"},
        ],
    }
    validate(suite, "suite")
    Path("project/suite.json").write_bytes(b"\xef\xbb\xbf// Ours.\r\n" + json.dumps(suite).encode())
    results = {result["case"]: result for result in run("project/suite.json", output="suite.json")["results"]}
    assert [results[f"{name}/sqrt/f32"]["inputs"] for name in ("root", "sound")] == [1, 2**23 + 1]
    alone = measure(*function("root_whole_vectors", "in,out,n"), "--length-multiple", 8, "--rounding", "up")
    assert len(results) == 4 and results[alone["case"]] == alone
    assert len(run("project/suite.json", "--filter", "root/*")["results"]) == 1
    assert run("--like", "suite.json")["results"] == list(results.values())
    lastbit("replay", "suite.json", "--case", "*")


@pytest.mark.parametrize(
    ("suite", "cause"),
    [
        ([ROOT_F32], "not a suite"),
        ({"suite": []}, "not a suite"),
        ({"suite": [ROOT_F32, {**ROOT_F32, "roundng": "up"}]}, "entry 2: unknown key 'roundng'; did you mean"),
        ({"suite": [{**ROOT_F32, "symbol": "rooot"}]}, "entry 1: "),
        ({"suite": [{**ROOT_F32, "ftz": "true"}]}, "without quotes"),
        ({"suite": [{**ROOT_F32, "op": []}]}, "one or more"),
        ({"suite": [{**ROOT_F32, "range": "2:1"}]}, "holds no value"),
        ({"suite": [{"alignment": 32}]}, "go with --symbol"),
        ({"suite": [{"op": ["exp"] * 200, "format": ["f32"] * 200}]}, "at most 10000"),
    ],
)
def test_a_bad_suite_stops_before_the_run(suite, cause):
    Path("bad.json").write_text(json.dumps(suite))
    message = refused("run", "bad.json")
    assert "bad.json" in message and cause in message


def test_the_nightly_suite_has_every_built_in_case():
    path = ROOT / "cases" / "suites" / "nightly.json"
    suite = json.loads(path.read_text())
    validate(suite, "suite")
    for entry in suite["suite"]:
        entry["range"] = "1:1"
        entry.pop("search_inputs", None)
    Path("small.json").write_text(json.dumps(suite))
    measured = {result["case"] for result in run("small.json", "--inputs", "quick")["results"]}
    assert {line.split()[0] for line in lastbit("list", "cases").stdout.splitlines()} < measured


def test_regression_inputs_are_added_to_quick():
    kernel = [*function("root_planted", "in,out,n"), "--env", "FIRST=0x3f9e0651"]
    plain = measure(*kernel)
    Path("bugs.txt").write_text("1.2345678  # Once wrong.\n[f64]\n3\n")
    result = measure(*kernel, "--extra-inputs", "bugs.txt")
    assert (plain["misrounded"], result["misrounded"], result["inputs"]) == (0, 1, plain["inputs"] + 1)
    Path("pairs.txt").write_text("1, 3\n-0 inf\n")
    assert measure(*function("quotients", "in,in,out,n", "div"), "--inputs", "pairs.txt")["inputs"] == 2


def test_an_expression_is_an_op():
    named, written = (measure(*function("root", op=op), "--range=1:4") for op in ("sqrt", " X ^ 0.5"))
    assert written["case"] == "root/x^0.5/f32"
    assert (written["misrounded"], written["max_ulp"]) == (0, named["max_ulp"])
    assert "0x3eaaaaab" in lastbit("eval", "--op", "x*y/(z+w)", "--format", "f32", "1,1,1,2").stdout


@pytest.mark.parametrize(
    ("op", "cause"),
    [
        ("(" * 400 + "x" + ")" * 400, "nests at most"),
        ("x+" * 50_000 + "x", "at most 1000 characters"),
        ("mish(" * 12 + "x" + ")" * 12, "at most 1000 parts"),
        ("2x", "needs an operator"),
        ("sqr(x)", "did you mean 'sqrt'"),
        ("x+z", "leaves out y"),
    ],
    ids=range(6),
)
def test_a_bad_expression_is_refused(op, cause):
    assert cause in refused("run", *function("root", op=op))


def test_an_undecided_input_never_passes():
    Path("four.txt").write_text("4\n")
    kernel = function("root", op="exp(log(x)/2)")
    result = measure(*kernel, "--rounding", "up", "--inputs", "four.txt", "--max-ulp", 9, status=1)
    assert list(findings(result)) == ["undecided"]


def test_the_search_climbs_to_a_narrow_peak():
    kernel = function("root_with_a_hill", formats="f64")
    search = ["--inputs", "search", "--search-inputs", 20_000_000]
    quick, searched = measure(*kernel), measure(*kernel, *search)
    (worst,) = struct.unpack(">d", bytes.fromhex(searched["worst"]["input"][0][2:]))
    assert worst == pytest.approx(1234.5678, rel=2e-6) and searched["max_ulp"] > quick["max_ulp"] + 10
    assert searched["searched"] > 0 and not searched["exhaustive"]
    assert "as in the report" in lastbit("replay", "report.json", "--case", "*").stdout
    assert measure(*kernel, *search, "--jobs", 1) == searched
