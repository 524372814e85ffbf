"""Graphs, and mixed precision."""

import json
from pathlib import Path

import pytest
from support import ROOT, X86, as_json, findings, lastbit, refused, run, validate

GRAPHS = ROOT / "cases" / "graphs"
TARGET = ["--target", "sse2" if X86 else "neon"]
X = {"name": "x", "shape": "8x8", "values": "0.5:1"}
SQUARE = {"name": "square", "op": "matmul", "inputs": ["x", "x"]}


def graph(*nodes, **keys):
    """A node that is one word is that op, on the node before it."""
    nodes = [{"name": node, "op": node.rstrip("2")} if isinstance(node, str) else node for node in nodes]
    Path("g.json").write_text(json.dumps({"nodes": nodes, **keys}))
    return "g.json"


def measured(path, *options, kernels=("--filter", "eigen/*", *TARGET), **settings):
    """By node, and the whole under the empty name."""
    results = run("--graph", path, *kernels, *options, **settings)["results"]
    return {result["case"].partition("/node=")[2]: result for result in results}


def lowered(results):
    return {name for name, result in results.items() if name and "." not in name and result["format"].endswith("16")}


def casts(results):
    return {name for name in results if "." in name}


def test_the_shipped_graphs_follow_the_schema():
    for path in GRAPHS.iterdir():
        validate(json.loads(path.read_text()), "graph")


@pytest.mark.parametrize("low", ["f16", "bf16"])
def test_the_example_colouring(low):
    results = measured(GRAPHS / "colouring.json", "--mixed", low)
    assert lowered(results) == {"relu2", "matmul", "relu3"}
    assert casts(results) == {f"sqrt.{low}", "relu3.f32"}
    assert max(results, key=lambda name: results[name]["tensor"].get("share", 0)) == "matmul"
    lastbit("replay", "report.json", "--case", results[""]["case"])
    assert '"graph":{"nodes":[{"name":"x"' in lastbit("show", "report.json", "--as", "html").stdout


AGAIN = {"name": "again", "op": "matmul", "inputs": ["tanh", "tanh"]}


@pytest.mark.parametrize(
    ("nodes", "keys", "expected"),
    [
        ([SQUARE, "tanh", AGAIN, "sqrt", "identity"], {}, {"square", "tanh", "again"}),
        ([SQUARE, "exp", "tanh", AGAIN, "identity"], {}, {"square", "again"}),
        ([SQUARE, "tanh", AGAIN, "identity"], {"policy": {"deny": "tanh"}}, {"square", "again"}),
        ([SQUARE, "exp", "identity"], {"policy": {"allow": ["exp"], "none": ["matmul"]}}, {"exp"}),
        ([SQUARE, {"name": "tanh", "op": "tanh", "keep": True}, AGAIN, "identity"], {}, {"square", "again"}),
        ([SQUARE], {}, set()),
        (
            [{**SQUARE, "group": 1}, {"name": "tanh", "op": "tanh", "group": 1}, "relu", "identity"],
            {},
            {"square", "tanh", "relu"},
        ),
        ([{**SQUARE, "group": 1}, {"name": "exp", "op": "exp", "group": 1}, "identity"], {}, set()),
        ([{**X, "name": "w", "variable": True}, {"name": "tanh", "op": "identity"}, AGAIN, "identity"], {}, {"again"}),
        ([{**X, "name": "w"}, {"name": "tanh", "op": "identity"}, AGAIN, "identity"], {}, {"tanh", "again"}),
    ],
)
def test_the_policy(nodes, keys, expected):
    assert lowered(measured(graph(X, *nodes, **keys), "--mixed", "f16")) == expected


def test_a_cast_is_retargeted_and_not_doubled():
    results = measured(
        graph({**X, "format": "bf16"}, {"name": "tanh", "op": "cast"}, AGAIN, "identity"), "--mixed", "f16"
    )
    assert results["tanh"]["format"] == "bf16:f16" and casts(results) == {"again.f32"}


def test_the_node_that_overflows_is_named():
    results = measured(graph({**X, "values": "12:13"}, {"name": "exp", "op": "exp", "format": "f16"}, "log"))
    assert "infinity" in findings(results[""])
    assert {name for name, result in results.items() if result["tensor"]["overflows"]} == {"exp"}
    assert {name for name, result in results.items() if result["tensor"].get("share") == "inf"} == {"exp"}
    assert "overflows at 64 outputs" in lastbit("show", "report.json").stdout


def test_one_lossy_node_has_the_whole_error_as_its_share():
    path = graph(
        X,
        {"name": "half", "op": "cast", "format": "f16"},
        {"name": "two", "values": 2},
        {"name": "out", "op": "mul", "inputs": ["half", "two"]},
    )
    results = measured(path)
    assert results["half"]["tensor"]["share"] == results[""]["tensor"]["max_absolute"] == pytest.approx(2**-11, rel=0.1)
    assert results["out"]["tensor"]["share"] == 0


def test_the_mpfr_oracle_agrees():
    for path, options in ((GRAPHS / "colouring.json", ["--mixed", "bf16"]), (GRAPHS / "batch-norm-formula.json", [])):
        assert measured(path, *options) == measured(path, *options, "--oracle", "mpfr")


def test_the_diff_of_the_batch_norm_formula_points_at_rsqrt():
    report = run("--graph", GRAPHS / "batch-norm-formula.json", "--filter", "eigen/*")
    if len({result["target"] for result in report["results"] if result["status"] == "complete"}) < 2:
        pytest.skip("this CPU runs one target")
    differing = {
        result["case"].partition("/node=")[2]
        for result in as_json("diff", "report.json", status=1)["results"]
        if not result["same"]
    }
    assert differing == {"", "rsqrt"}
    assert "it starts at the node rsqrt" in lastbit("diff", "report.json", status=1).stdout


def test_which_stated_tolerances_hold():
    budgets = ["--budgets", ROOT / "cases" / "budgets" / "mixed-precision.json"]
    run(ROOT / "cases" / "suites" / "mixed-precision.json", *TARGET, *budgets, status=1)
    rulings = as_json("gate", "report.json", *budgets, status=1)["results"]
    graphs = {ruling["case"].split("/")[1]: ruling["pass"] for ruling in rulings if "/node=" not in ruling["case"]}
    assert len(graphs) == 15
    assert {name for name, holds in graphs.items() if not holds} == {
        "graph:conv-batch-norm",
        "graph:conv-batch-norm-grad",
    }


def test_lower_finds_a_set_to_which_no_node_can_be_added():
    budget = ["--atol", 0.004]
    nodes = [X, SQUARE, "exp", "log", "tanh", "relu", {"name": "out", "op": "add", "inputs": ["relu", "log"]}]
    lastbit("lower", graph(*nodes), *budget, "--filter", "eigen/*", *TARGET, "-o", "low.json")
    low = json.loads(Path("low.json").read_text())
    validate(low, "graph")
    left = [node for node in low["nodes"][1:-1] if "format" not in node]
    assert 0 < len(left) < 5
    measured("low.json", *budget)
    for node in left:
        measured(
            graph(*({**other, "format": "f16"} if other is node else other for other in low["nodes"])),
            *budget,
            status=1,
        )
    assert "before any node" in lastbit("lower", "low.json", "--atol", 1e-9, *TARGET, status=1).stdout


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([X], "must have an 'op'"),
        ([X, {"name": "y", "op": "exp", "inputs": "z"}], "node 2: no node before it is called 'z'"),
        ([X, {"name": "x", "op": "exp"}], "called 'x' too"),
        ([X, {"name": "a/b", "op": "exp"}], "letters, digits"),
        ([X, {"name": "y", "op": "exp", "input": "x"}], "did you mean 'inputs'"),
        ([X, "matmul"], "takes 2 operands"),
        ([X, {**X, "name": "y", "shape": "3x8"}, {"name": "z", "op": "add", "inputs": ["x", "y"]}], "do not broadcast"),
        ([{**X, "values": "0:1e99"}, "exp"], "not all finite"),
        ([X, "gelu"], "lacks gelu/f32"),
        ([X] * 201, "at most 200 nodes"),
    ],
)
def test_a_bad_graph(nodes, cause):
    assert cause in refused("run", "--graph", graph(*nodes))
