"""Real frameworks. ci/frameworks-lane installs them and starts this."""

import os
import subprocess
import sys

import jax
import lastbit as package
import pytest
import tensorflow as tf
import torch
from support import ROOT, X86, as_json, findings, lastbit, measure, python, run

ROOTS = {"numpy": "numpy:sqrt", "torch": "torch:sqrt", "tensorflow": "tensorflow:math.sqrt", "jax": "jax.numpy:sqrt"}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("formats", ["f64", "f32", "f16", "bf16"])
@pytest.mark.parametrize("framework", ROOTS)
def test_each_takes_its_own_tensors(framework, formats):
    result = measure(*python(ROOTS[framework], formats=formats), "--range=1:4")
    assert result["max_ulp"] <= 2 and not {"nan", "unwritten"} & set(findings(result))


@pytest.mark.parametrize("name", ["e4m3fn", "e5m2"])
def test_fp8_in_every_framework(name):
    dtype = f"float8_{name}"
    for cast in (
        lambda x: x.to(getattr(torch, dtype)),
        lambda x: tf.cast(x, dtype),
        lambda x: jax.lax.convert_element_type(x, dtype),
    ):
        assert package.check(cast, op="cast", format=f"f32:{name}", max_ulp=0.51, range=(1, 400)).max_ulp >= 0.5
    assert package.measure(lambda x: x.to(torch.float32), op="cast", format=f"{name}:f32").misrounded == 0


def test_callable_objects_and_narrowed_results():
    package.check(torch.nn.Sigmoid(), op="sigmoid", format="bf16", max_ulp=1, range=(-9, 9))
    package.check(jax.jit(lambda x: -x), op="neg", format="f64", max_ulp=0, range=(1, 2))
    assert not jax.config.jax_enable_x64
    with pytest.raises(package.Error, match="returned torch.float32, not float16"):
        package.check(lambda x: torch.exp(x).float(), op="exp", format="f16", max_ulp=1)


@pytest.mark.skipif(not X86, reason="the levels are x86's")
@pytest.mark.parametrize("name", ["numpy:exp", "torch:sigmoid"])
def test_dispatch_levels_are_targets(name):
    run(*python(name, name.split(":")[1]), "--target", "sse4", "--target", "avx2")
    (result,) = as_json("diff", "report.json", status=1)["results"]
    assert not result["same"]


def test_constants_pass_the_graph_optimiser():
    suite = ROOT / "examples" / "python" / "tensorflow_constants.json"
    assert len(run(suite, "--interpreter", sys.executable, "--max-ulp", 0)["results"]) == 2


@pytest.mark.skipif("LASTBIT_OLD_PYTHON" not in os.environ, reason="needs TensorFlow 2.4.0")
def test_the_rsqrt_of_tensorflow_2_4():
    interpreter = os.environ["LASTBIT_OLD_PYTHON"]
    result = measure("--interpreter", interpreter, *python("tensorflow:math.rsqrt", "rsqrt")[2:])
    assert findings(result)["position"]["example"]["got"] == "0x5f000000"
    assert "rsqrt(1.1754944e-38) = 1.383" in lastbit("show", "report.json").stdout
    script = "import lastbit, numpy; lastbit.check(numpy.sqrt, op='sqrt', format='f16', max_ulp=0.5)"
    subprocess.run([interpreter, "-c", script], check=True)


@pytest.mark.parametrize(
    ("name", "op", "options"),
    [
        ("torch:softmax", "softmax", ["--axis", 0]),
        ("torch:sum", "sum", ["--shape", "512"]),
        ("torch:dot", "dot", []),
        ("torch:bmm", "batched_matmul", []),
        ("jax.nn:log_softmax", "log_softmax", ["--axis", 0]),
        ("tensorflow:add_n", "add_n", []),
        ("tensorflow:reduce_mean", "mean", ["--axis", 0]),
    ],
)
def test_tensor_functions_work_as_they_are(name, op, options):
    assert measure(*python(name, op, "bf16"), *options, "--inputs", "uniform")["max_roundoffs"] < 16
