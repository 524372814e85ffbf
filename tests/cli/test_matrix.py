"""The scripts of a hardware matrix, the history of its nights, and the reports that are kept."""

import json
import os
import re
import subprocess
from pathlib import Path

from support import PROGRAM, ROOT, as_json, budgets, edited, function, lastbit, planted, validate

MATRIX = ROOT / "ci" / "matrix"


def script(*command, status=0, **variables):
    environment = {
        **os.environ,
        "LASTBIT": str(PROGRAM),
        "GITHUB_STEP_SUMMARY": str(Path.cwd() / "step.md"),
        **variables,
    }
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment, timeout=900)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def test_one_night_ends_in_one_page_and_one_verdict():
    rules = budgets({"max_ulp": 2})
    kernel = [*function("root_planted", "in,out,n"), *rules]
    for machine, shard in (("a", "1/2"), ("a", "2/2"), ("b", "1/1"), ("pre-empted", "2/2")):
        arguments = "\n".join(map(str, kernel)) + "\n"
        script(
            ROOT / "ci" / "github" / "step",
            STEP="measure",
            FOLDER="night",
            MACHINE=machine,
            SHARD=shard,
            ARGUMENTS=arguments,
        )
    script(MATRIX / "measure", "night", "other", "1/1", *kernel, "--env", "FIRST=0x3f800000")
    assert script(MATRIX / "conclude", "night", "a b", *rules, HISTORY="nights") == "PASS\n"
    assert Path("step.md").read_text().startswith("# PASS") and len(list(Path("nights").iterdir())) == 2
    for machines, cause in (
        ("a other", "differ"),
        ("a lost", "lost sent no report"),
        ("a pre-empted", "no complete report"),
    ):
        Path("night/matrix.html").unlink()
        assert cause in script(MATRIX / "conclude", "night", machines, *rules, status=1)
        assert Path("night/matrix.html").exists()


def test_a_pull_request_is_gated_against_its_base():
    Path("k.c").write_text("float k(float x) { return x; }")
    for command in ("init -q", "add k.c", "-c user.name=test -c user.email=test@example.invalid commit -qm base"):
        script("git", *command.split())
    gate = [
        MATRIX / "pull-request",
        "out",
        "HEAD",
        "cc -shared -fPIC k.c -o k.so",
        *function("k", op="identity", library="./k.so"),
    ]
    assert "PASS" in script(*gate)
    Path("k.c").write_text("float k(float x) { return x == 1 ? 1.0000001f : x; }")
    assert "higher than the baseline" in script(*gate, status=1)


def test_the_page_has_the_first_night_on_which_bits_changed():
    nights = [
        ([], {}),
        (["--seed", 1], {}),
        ([], {}),
        ([], {"first": 0x3F800000}),
        ([], {"first": 0x3F800000}),
        ([], {}),
    ]
    for day, (options, settings) in enumerate(nights, 1):
        planted("night.json", *options, **settings)
        edited(
            "night.json",
            f"{9 - day}.json",
            lambda report, day=day: report["run"].update(started=f"2027-01-0{day}T01:00:00Z"),
        )
    page = lastbit("show", *sorted(Path().glob("?.json")), "--as", "html").stdout
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])
    (result,) = data["results"]
    assert result["history"]["changed"] == "2027-01-04T01:00:00Z (5.json)"
    assert [night[2] for night in result["history"]["nights"]] == ["", "other inputs", "", "changed", "", "changed"]
    assert [night[1] > 0.5 for night in result["history"]["nights"]] == [False, False, False, True, True, False]


def test_the_kept_reports_open_whole():
    paths = sorted((ROOT / "reports" / "samples").glob("*.json"))
    assert len(paths) >= 2
    for path in paths:
        validate(json.loads(path.read_text()), "report")
        assert as_json("show", path) == json.loads(path.read_text())
        # It unpacks every detail, and makes the input sets again.
        assert as_json("gate", path, "--max-ulp", 0, status=1)["results"]
    assert any(result["examples"] for result in as_json("diff", *paths, status=1)["results"])
