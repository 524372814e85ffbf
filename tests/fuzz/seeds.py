"""Writes a folder of real inputs for each fuzz target, into the current folder."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(sys.argv[1])


def run(*arguments: str) -> None:
    subprocess.run([ROOT / "build" / "lastbit", "run", *arguments], capture_output=True, check=False)


def seed(target: str, *contents: str | bytes) -> None:
    Path(target).mkdir(exist_ok=True)
    for number, content in enumerate(contents):
        Path(target, str(number)).write_bytes(content.encode() if isinstance(content, str) else content)


def messages() -> list[bytes]:
    """What lastbit and a worker really say to each other."""
    run("--lib", "libm.so.6", *"--symbol sqrtf --call scalar --op sqrt --format f32 --range=1:1.00001".split(),
        "-j1", "--launcher", "tee -a requests | sh -c '$0 | tee -a replies'", "-o", "/dev/null")  # fmt: skip
    found = []
    for stream in (Path("requests").read_bytes(), Path("replies").read_bytes()):
        while stream:
            size = 12 + int(np.frombuffer(stream, "u4", 3)[1:].sum())
            found.append(stream[:size])
            stream = stream[size:]
    return found[:10] + found[-10:]


ops = subprocess.check_output([ROOT / "build" / "lastbit", "list", "ops"], text=True).split()
formulas = ["x*erfc(-x/sqrt(2))/2", "0x1.8p-3*x**2-y^-3", "log(1+exp(x))/pi", "x*y-z*w+1e-5", "pow(x,1.5)-e"]
seed("expression", *formulas, *(f"{op}({x})+1" for op in ops[: ops.index("sum")] for x in ("x", "x/3,y")))

seed("values", "\ufeffx,y\r\n1.5,-inf\r\n", "# a\n[f32]\n0x3f800000\n[bf16]\n0x1p-3; nan\n", "-1:1+nan, 0:inf")
for name, array in {"f": np.ones((3, 2), "f4"), "i": np.ones(4, ">i8"), "u": np.ones(4, "u2")}.items():
    np.save(f"values/{name}.npy", array)

seed("message", *messages())

Path("report").mkdir(exist_ok=True)
Path("few.txt").write_text("1\n1e-40\n-3\nnan\n1.25\n")
Path("pairs.txt").write_text("1,2\n1e-40,0.5\n-3,3\n")
rules = [{"match": "*", "range": "1:1.3", "rtol": 1e-9}]
Path("rules.json").write_text(json.dumps({"budgets": rules}))
for number, options in enumerate(
    [
        "--filter eigen/rsqrt/f32 --inputs few.txt --budgets rules.json",
        "--filter eigen/rsqrt/f16 --range=1:1.01",
        "--filter eigen/pow/f32 --inputs pairs.txt --rounding up",
        "--filter eigen/cast/f32:i32 --range=1:1.0001",
        "--filter eigen/exp/f32 --range=1:1.01 --inputs exhaustive --shard 1/2",
        "--filter eigen/sum/f16 --op sum --shape 2x5 --inputs uniform",
        f"--graph {ROOT}/cases/graphs/batch-norm-formula.json --filter eigen/* --inputs uniform --target sse2",
    ]
):
    run(*options.split(), "-o", f"report/{number}.json")
run("--filter", "eigen/rsqrt/f32", "--filter", "eigen/exp/f16", "--inputs", "few.txt", "-o", "gated.json")

allow = [{"kind": "flush", "range": "0:1e-38", "max_count": 9}, {"kind": "nan", "max_count": 1}]
rules += [{"match": ["eigen/*"], "cpu": "*", "max_ulp": 2, "max_steps": 1, "allow": allow, "forbid": "position"}]
rules += [{"match": "*/f16", "correctly_rounded": True, "atol": 0.1, "max_apart": 1, "may_skip": True, "why": "]"}]
seed("budgets", json.dumps({"budgets": rules}), '// a\n{"budgets": [ /* b */ ]}')
for target in ("suite", "graph"):
    shutil.copytree(ROOT / "cases" / f"{target}s", target, dirs_exist_ok=True)
