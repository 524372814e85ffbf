"""Python functions, through --python and through the package."""

import socket
import subprocess
import sys
from pathlib import Path

import lastbit as package
import ml_dtypes
import numpy as np
import pytest
from support import ROOT, findings, function, lastbit, measure, python, refused, run

OWN = ROOT / "tests" / "kernels" / "functions.py"


def own(name):
    return python(f"{OWN}:{name}")


@pytest.mark.parametrize("mode", [[], ["--rounding", "up"], ["--inputs", "exhaustive", "--range=0.1:9"]], ids=str)
def test_the_same_judge_gives_the_same_result_as_for_c(mode):
    served, loaded = measure(*python("numpy:sqrt"), *mode), measure(*function("root"), *mode)
    assert (served["case"].split("/")[0], served["misrounded"], served["findings"]) == ("sqrt", 0, [])
    assert (served["digest"], served["detail"]) == (loaded["digest"], loaded["detail"])


@pytest.mark.parametrize(
    ("name", "op", "formats"),
    [
        ("numpy:sqrt", "sqrt", "bf16"),
        ("numpy:negative", "neg", "e4m3fnuz"),
        ("numpy:multiply", "mul", "e5m2"),
        ("numpy:divide", "div", "f64"),
        ("numpy:float16", "cast", "f32:f16"),
        ("numpy:float32", "cast", "i64:f32"),
        ("ml_dtypes:float4_e2m1fn", "cast", "f32:e2m1"),
    ],
)
def test_formats_get_their_own_types(name, op, formats):
    result = measure(*python(name, op, formats))
    assert (result["misrounded"], result["findings"]) == (0, [])


def test_values_cross_as_bits():
    reports = [
        run(*python("numpy:copy", "identity", "bf16")),
        run(*function("bf16_copy", "scalar:uint16", "identity", "bf16")),
    ]
    assert len({report["results"][0]["digest_with_nan_bits"] for report in reports}) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (own("widens"), "returned float64, not float32"),
        (own("swaps"), "returned >f4, not float32"),
        (own("sums"), "the shape ()"),
        (own("lists"), "a list"),
        (own("absent"), "has no 'absent'"),
        (python("numpy:sqrt", formats="f32:f16"), "returned float32, not float16"),
        (python("numpy:pi"), "cannot be called"),
        (python("numpy"), "module:function"),
        (python("nompy:sqrt"), "no module 'nompy'"),
        (python("absent.py:f"), "no file absent.py"),
        ([*python("numpy:sqrt"), "--tensors", "tarch"], "unknown tensors"),
        ([*python("numpy:sqrt")[2:], "--interpreter", "./absent"], "cannot start ./absent"),
        ([*python("numpy:sqrt")[2:], "--interpreter", "true"], "did not answer"),
    ],
)
def test_what_is_wrong_is_named(arguments, cause):
    assert cause in refused("run", *arguments)


def test_the_server_ends_quietly_when_its_reply_is_left_unread():
    ours, theirs = socket.socketpair()
    script = ROOT / "harness/python/lastbit/_serve.py"
    server = subprocess.Popen([sys.executable, script], stdin=theirs, stderr=subprocess.PIPE)
    with ours, theirs:
        ours.sendall(b"hello\n")
        assert ours.recv(2, socket.MSG_PEEK) == b"ok"
    assert server.communicate(timeout=60)[1] == b""


def test_an_exception_shows_its_traceback_once():
    said = lastbit("run", *own("raises"), status=2).stderr
    assert (
        said.count("in raises") == 1 and said.splitlines()[-1] == "lastbit: the function raised KeyError: 'no such key'"
    )


def test_printing_does_no_harm():
    done = lastbit("run", *own("chatty"), "--range=1:1.0001", "--max-ulp", 0.5)
    assert "more chatter" in done.stderr and "chatter" not in done.stdout


@pytest.mark.parametrize("inputs", [["--range=2:3"], ["--inputs", "exhaustive", "--range=2.4:2.6"]])
@pytest.mark.parametrize(("name", "kind"), [("crashes", "crash"), ("hangs", "timeout")])
def test_a_death_is_a_finding_with_its_input(name, kind, inputs):
    result = measure(*own(name), *inputs, "--timeout", 0.5, status=1)
    assert findings(result)[kind]["example"]["input"] == ["0x40200000"]


def test_the_probes_reach_python():
    assert findings(measure(*own("forgets_strides"), "--range=1:2"))["position"]["example"]["placement"] == "strided"
    assert "fp-state" in findings(measure(*own("leaks_mode"), "--range=1:2"))
    assert findings(measure(*own("wrong_tail")))["position"]["example"]["input"] == ["0x00800000"]
    assert "8388608 ulp; as in the report" in lastbit("replay", "report.json", "--case", "*").stdout


def test_each_target_has_its_own_variables():
    targets = ["--define-target", "right SCALE=1", "--define-target", "wrong SCALE=2", "--env", "SCALE=3"]
    right, wrong = run(*own("by_level"), *targets, "--range=1:1.0001")["results"]
    assert (right["target"], right["misrounded"], wrong["misrounded"]) == ("right", 0, wrong["inputs"])
    lastbit("replay", "report.json", "--case", "*")


def test_check_passes_or_says_why_not():
    result = package.check(np.sqrt, op="sqrt", format="f16", max_ulp=0.5, output="kept.json")
    assert (result.case, result.inputs, result.misrounded) == ("sqrt/sqrt/f16", 65536, 0)
    assert package.load("kept.json").results == [result]
    with pytest.raises(package.BudgetError, match=r"input .*got .*want") as failure:
        package.check(lambda x: x / np.sqrt(x), op="sqrt", format="f32", max_ulp=0.5, range=(1, 2))
    assert 0.5 < failure.value.result.max_ulp < 2
    with pytest.raises(package.BudgetError, match="nan"):
        package.check(lambda x: x / np.sqrt(x), op="sqrt", format="f16", max_ulp=1e9)
    twice = package.measure(lambda x: x.astype(np.float32).astype(ml_dtypes.bfloat16), op="cast", format="i32:bf16")
    assert twice.causes == ["double-rounding"]


def test_check_raises_what_the_function_does_and_names_bad_usage():
    with pytest.raises(ZeroDivisionError):
        package.check(lambda x: 1 / 0, op="sqrt", format="f16", max_ulp=1)
    with pytest.raises(package.Error, match="did you mean 'sqrt'"):
        package.check(np.sqrt, op="sqrd", format="f16", max_ulp=1)
    with pytest.raises(package.Error, match="needs a budget"):
        package.check(np.abs, op="sqrt", format="f16", range=(1, 9))
    Path("other.json").write_text("{}")
    with pytest.raises(package.Error, match="not a lastbit report"):
        package.load("other.json")


def test_check_leaves_the_rounding_mode_as_it_was():
    package.check(np.sqrt, op="sqrt", format="f32", max_ulp=1, rounding="up", range=(1, 2))
    assert np.float32(1) + np.float32(1e-30) == 1


def test_the_pytest_example():
    subprocess.run([sys.executable, "-m", "pytest", "-q", ROOT / "examples" / "python"], check=True)
