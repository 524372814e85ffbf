"""What the command-line tests share."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LASTBIT_BUILD", ROOT / "build"))
PROGRAM = BUILD / "lastbit"
FUNCTIONS = BUILD / "tests" / "test_functions.so"
MODULE = BUILD / "tests" / "test_module"
X86 = platform.machine() == "x86_64"
# qemu cannot hold the address sanitizer's shadow memory.
QEMU_CAN_RUN_WORKERS = "ASAN_OPTIONS" not in os.environ


def lastbit(*arguments, status=0, **options):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=900, **options)
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def refused(*arguments, **options):
    """The one line of a usage error."""
    done = lastbit(*arguments, status=2, **options)
    assert done.stdout == ""
    assert done.stderr.startswith("lastbit: ") and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def validate(document, kind):
    schema = json.loads((ROOT / "reports" / "schema" / f"{kind}.schema.json").read_text())
    jsonschema.Draft202012Validator(schema).validate(document)


def run(*arguments, status=0, output="report.json"):
    """The report of a run, held to its schema."""
    lastbit("run", *arguments, "-o", output, status=status)
    report = json.loads(Path(output).read_text())
    validate(report, "report")
    return report


def function(symbol, call="scalar", op="sqrt", formats="f32", library=FUNCTIONS):
    return ["--lib", library, "--symbol", symbol, "--call", call, "--op", op, "--format", formats]


def python(name, op="sqrt", formats="f32"):
    return ["--interpreter", sys.executable, "--python", name, "--op", op, "--format", formats]


def measure(*arguments, **options):
    (result,) = run(*arguments, **options)["results"]
    return result


def findings(result):
    return {finding["kind"]: finding for finding in result["findings"]}


def planted(output, *options, **settings):
    """A report of the case k/sqrt/f32, with the answers moved as tests/kernels/functions.c describes."""
    variables = [word for name, value in settings.items() for word in ("--env", f"{name.upper()}={value}")]
    return run(*function("root_planted", "in,out,n"), "--name", "k", *variables, *options, output=output)


def budgets(*rules, path="budgets.json"):
    document = {"budgets": [{"match": "*", **rule} for rule in rules]}
    validate(document, "budgets")
    Path(path).write_text(json.dumps(document))
    return ["--budgets", path]


def as_json(*arguments, status=0):
    return json.loads(lastbit(*arguments, "--as", "json", status=status).stdout)


def edited(source, destination, change):
    report = json.loads(Path(source).read_text())
    change(report)
    Path(destination).write_text(json.dumps(report))


def shell(command, status=0):
    """Runs a command that lastbit printed."""
    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    done = subprocess.run(command, shell=True, capture_output=True, text=True, env=environment, timeout=900)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout
