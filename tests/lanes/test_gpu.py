"""Kernels on a real NVIDIA GPU. ci/gpu-lane starts this."""

import cupy
import jax
import lastbit as package
import pytest
import torch
from support import BUILD, as_json, findings, lastbit, measure, python, run

ON_GPU = ["--tensors", "torch:cuda", "--jobs", 1]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_cuda_example():
    module = BUILD / "tests" / "examples" / "cuda" / "cuda_kernels"
    results = {result["case"]: result for result in run("--lib", module, "--jobs", 1)["results"]}
    # CUDA's programming guide allows expf 2 steps, and __expf 2 + 1.173 |x|.
    assert 0 < results["expf/exp/f32"]["max_steps"] <= 2
    assert 2 < results["__expf/exp/f32"]["max_ulp_normal"] <= 2 + 1.173 * 89
    lastbit("replay", "report.json", "--case", "*")


@pytest.mark.parametrize("formats", ["f64", "f32", "f16", "bf16"])
def test_bits_reach_the_device_and_come_back(formats):
    result = measure(*python("torch:sqrt", formats=formats), *ON_GPU)
    assert result["misrounded"] == 0 and not findings(result)


def test_fp8_on_the_device():
    devices = set()

    def narrow(x):
        devices.add(x.device.type)
        return x.to(torch.float8_e5m2)

    assert package.measure(narrow, op="cast", format="f16:e5m2", tensors="torch:cuda").misrounded == 0
    assert devices == {"cuda"}


def test_other_frameworks_results_are_copied_back():
    assert jax.default_backend() == "gpu"
    package.check(jax.numpy.negative, op="neg", format="bf16", max_ulp=0)
    package.check(lambda x: cupy.sqrt(cupy.asarray(x)), op="sqrt", format="f16", max_ulp=0.5)


def test_diff_tells_the_device_from_the_host():
    assert torch.cuda.get_device_name() in str(
        run(*python("torch:exp", "exp"), *ON_GPU, output="device.json")["builds"]
    )
    run(*python("torch:exp", "exp"), output="host.json")
    (result,) = as_json("diff", "device.json", "host.json", status=1)["results"]
    assert not result["same"] and result["examples"]


@pytest.mark.parametrize("tf32", [False, True])
def test_tf32_is_found_out(tf32):
    environment = ["--env", f"TORCH_ALLOW_TF32_CUBLAS_OVERRIDE={int(tf32)}"]
    result = measure(*python("torch:matmul", "matmul"), "--shape", "128x128x128", *ON_GPU, *environment)
    assert ("narrow-operands" in str(result["causes"])) == tf32
