"""Budgets, baselines, and replaying what fails."""

import csv
import json
from pathlib import Path

import pytest
from support import MODULE, ROOT, as_json, budgets, edited, function, lastbit, planted, refused, run, shell, validate

# sqrt(2.25) is 1.5, and is planted three steps too high: 3 ulp, or 3.6e-7.
AT_2_25 = {"first": 0x40100000, "steps": 3}
AT_9 = {"first": 0x41100000, "steps": 3}  # One of the quick inputs.
FEW = ["--inputs", "exhaustive", "--range=2.2:2.3"]
SUBNORMALS = {"kind": "flush", "range": "-1.2e-38:1.2e-38"}


def failures(*arguments, status=1):
    return [
        failure for result in as_json("gate", *arguments, status=status)["results"] for failure in result["failures"]
    ]


@pytest.mark.parametrize(
    ("rules", "passes"),
    [
        ([{"max_ulp": 3}], True),
        ([{"max_ulp": 2.9999}], False),
        ([{"max_ulp": 9, "max_ulp_normal": 2}], False),
        ([{"max_steps": 3}], True),
        ([{"max_steps": 2}], False),
        ([{"correctly_rounded": True}], False),
        ([{"atol": 3 * 2**-23}], True),
        ([{"atol": 3.5e-7}], False),
        ([{"rtol": 2**-22}], True),
        ([{"rtol": 2.3e-7}], False),
        ([{"atol": 1e-7, "rtol": 2e-7}], True),
        ([{"atol": 1e-12, "max_ulp": 3}], True),
        ([{"atol": 1e-12, "max_ulp": 2}], False),
        ([{"max_ulp": 1}, {"max_ulp": 3}], True),
        ([{"max_ulp": 3}, {"max_ulp": 1}], False),
        ([{"max_ulp": 3}, {"max_ulp": 1, "cpu": "*Pentium*"}, {"max_ulp": 1, "target": "neon"}], True),
        ([{"max_ulp": 0.5}, {"max_ulp": 3, "range": "2.25:2.25"}], True),
        ([{"max_ulp": 0.5}, {"max_ulp": 3, "range": "2.26:9"}], False),
        ([{"max_ulp": 3}, {"correctly_rounded": True, "range": "2.26:9"}], True),
        ([{"max_ulp": 3, "range": "2.24:2.26"}], False),
        ([{"match": "other/*", "max_ulp": 3}], False),
    ],
)
def test_a_run_decides_its_budgets_and_a_stored_report_never_contradicts_it(rules, passes):
    options = budgets(*rules)
    lastbit(
        "run",
        *function("root_planted", "in,out,n"),
        "--env",
        "FIRST=0x40100000",
        "--env",
        "STEPS=3",
        *FEW,
        *options,
        status=0 if passes else 1,
    )
    assert not any(
        failure["undecided"] for failure in failures("lastbit-report.json", *options, status=0 if passes else 1)
    )

    planted("stored.json", *FEW, **AT_2_25)
    verdict = json.loads(lastbit("gate", "stored.json", *options, "--as", "json", status=None).stdout)
    found = verdict["results"][0]["failures"]
    assert all(failure["undecided"] for failure in found) if passes else not verdict["pass"]


def test_an_undecided_rule_fails_and_prints_the_command_that_decides_it():
    planted("stored report.json", *FEW, **AT_2_25)
    (failure,) = failures("stored report.json", *budgets({"max_ulp": 0.5}, {"max_ulp": 3, "range": "2.25:2.25"}))
    assert failure["undecided"]
    assert "PASS" in shell(failure["command"])


def test_a_small_format_is_decided_from_its_stored_outputs():
    run(*function("bf16_planted", "scalar:uint16", "identity", "bf16"))
    lastbit("gate", "report.json", *budgets({"correctly_rounded": True}, {"max_ulp": 3, "range": "2.25:2.3125"}))
    (failure,) = failures("report.json", *budgets({"correctly_rounded": True}, {"max_ulp": 3, "range": "2.25:2.3"}))
    assert failure["example"]["input"] == ["0x4014"]


def test_a_failure_replays_in_its_context():
    run(*function("root_wrong_tail", "in,out,n"), "--name", "it's $(odd)", "--inputs", "exhaustive", "--range=0:1e-37")
    text = lastbit("gate", "report.json", "--max-ulp", 1, status=1).stdout
    assert "input 1.1754944e-38 (0x00800000), got 1.6263033e-19 (0x20400000), want 1.0842022e-19 (0x20000000)" in text
    (failure,) = failures("report.json", "--max-ulp", 1)
    for command in (failure["command"], failure["command"] + " --in-process"):
        assert "8388608 ulp; as in the report" in shell(command)


def test_replay_says_when_the_kernel_has_changed_or_dies():
    planted("a.json", **AT_9)
    assert "the report has 3.0000007" in lastbit("replay", "a.json", "--case", "k/*", status=1).stdout
    for symbol, call in (("root_crashes", "scalar"), ("root_crashes_in_company", "in,out,n")):
        run(*function(symbol, call), status=1)
        assert "crash, " in lastbit("replay", "report.json", "--case", "*", status=1).stdout


@pytest.mark.parametrize(
    ("rule", "passes"),
    [
        ({"max_ulp": 1e300}, False),
        ({"max_ulp": 0.5, "allow": [SUBNORMALS]}, True),
        ({"correctly_rounded": True, "allow": [{"kind": "flush", "max_count": 2.2e6}]}, True),
        ({"max_ulp": 0.4, "allow": [SUBNORMALS]}, False),
        ({"max_ulp": 0.5, "allow": [{**SUBNORMALS, "max_count": 10}]}, False),
        ({"max_ulp": 0.5, "allow": [{"kind": "flush", "range": "0:1"}]}, False),
        ({"max_ulp": 0.5, "allow": [{"kind": "flush", "range": "-1:1e-39"}]}, False),
        ({"max_ulp": 1e300, "allow": [{**SUBNORMALS, "kind": "nan"}]}, False),
    ],
)
def test_allowances(rule, passes):
    run(*function("root_flushes"))
    lastbit("gate", "report.json", *budgets(rule), status=0 if passes else 1)


def test_a_note_fails_only_if_forbidden_but_its_results_count():
    run(*function("root_wrong_tail", "in,out,n"))
    assert "PASS, sampled" in lastbit("gate", "report.json", "--max-ulp", 2**23).stdout
    assert "position" in failures("report.json", *budgets({"max_ulp": 2**23, "forbid": ["position"]}))[0]["message"]
    assert failures("report.json", *budgets({"max_ulp": 1, "allow": [{"kind": "position", "max_count": 9}]}))


def test_it_fails_closed():
    run("--lib", MODULE, status=1)
    assert [failure["message"][:10] for failure in failures("report.json", "--max-ulp", 1e9)] == ["incomplete"]
    run("--lib", MODULE, "--filter", "sound/*")
    lastbit("gate", "report.json", "--max-ulp", 1, "--require-target", "native")
    for target in ("absent", "neon"):
        assert "required" in failures("report.json", "--max-ulp", 1, "--require-target", target)[0]["message"]

    for name, status in (("sound/sqrt/float32", 1), ("sound/*/f64", 0), ("fragile/sqrt/f32", 0)):
        lastbit("gate", "report.json", *budgets({"max_ulp": 1}, {"match": name, "max_ulp": 0.1}), status=status)

    edited("report.json", "skipped.json", lambda report: report["results"].pop(0))
    assert "no target" in failures("skipped.json", "--max-ulp", 1)[0]["message"]
    edited("report.json", "empty.json", lambda report: report["results"].clear())
    assert "no results" in failures("empty.json", "--max-ulp", 1)[0]["message"]
    assert "needs --budgets" in refused("gate", "report.json")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"budgets": [{"match": "*", "max_upl": 1}]}', "rule 1: unknown key 'max_upl'; did you mean 'max_ulp'?"),
        ('{"budgets": [{"match": "*", "max_ulp": "1"}]}', "without quotes"),
        ('{"budgets": [{"match": "*", "max_ulp": 1, "max_ulp": 2}]}', "stands twice"),
        ('{"budgets": [{"match": "* ", "max_ulp": 1}]}', "stray space"),
        ('{"budgets": [{"match": "*"}]}', "it needs max_ulp"),
        ('{"budgets": [{"max_ulp": 1}]}', "needs 'match'"),
        ('{"budgets": [{"match": "*", "max_ulp": 1, "allow": [{"kind": "nan"}]}]}', "a 'range' or a 'max_count'"),
        (
            '{"budgets": [{"match": "*", "max_ulp": 1, "allow": [{"kind": "crash", "max_count": 1}]}]}',
            "cannot be allowed",
        ),
        ('{"budgets": [{"match": "*", "max_ulp": 1, "forbid": "positon"}]}', "did you mean 'position'"),
        ('{"budgets": [{"match": "*", "max_ulp": 1, "range": "5:1"}]}', "holds no value"),
        ('{"budgets": [{"match": "*", "max_ulp": 1},]}', "line 1"),
        ('[{"match": "*", "max_ulp": 1}]', "not a budget file"),
    ],
)
def test_a_bad_budget_file_stops_before_the_run(text, cause):
    Path("bad.json").write_text(text)
    message = refused("run", "--budgets", "bad.json")
    assert "bad.json" in message and cause in message


def test_notes_on_the_budgets():
    run(*function("root"))
    rules = budgets(
        {"max_ulp": 100, "allow": [SUBNORMALS]}, {"max_ulp": 1, "os": "plan9"}, {"match": "x/*", "max_ulp": 1}
    )
    notes = [note.split(":")[0] for note in as_json("gate", "report.json", *rules)["notes"]]
    assert notes == ["far too loose", "stale allowance", "for another machine", "decides no result here"]


def test_a_baseline():
    planted("main.json", **AT_9)
    planted("better.json")
    planted("worse.json", **{**AT_9, "steps": 4})
    planted("elsewhere.json", first=0x41C80000, steps=2)
    for report in ("main.json", "better.json"):
        lastbit("gate", report, "--baseline", "main.json")
    assert "3 → 4" in failures("worse.json", "--baseline", "main.json")[0]["message"]
    lastbit("gate", "worse.json", "--baseline", "main.json", "--slack-ulp", 1)
    assert failures("elsewhere.json", "--baseline", "main.json")[0]["example"]["input"] == ["0x41c80000"]
    assert (
        "3 → 4, budget 4.5"
        in lastbit("gate", "worse.json", "--baseline", "main.json", *budgets({"max_ulp": 4.5})).stdout
    )

    run(*function("root_nan_at_infinity"), "--name", "k", output="nan.json")
    assert "nan at 1 input" in failures("nan.json", "--baseline", "main.json", "--slack-ulp", 99)[0]["message"]
    planted("reseeded.json", "--seed", 1)
    assert "--like" in failures("reseeded.json", "--baseline", "main.json")[0]["message"]


def test_the_order_of_baselines_decides_nothing():
    planted("worse.json", **AT_9)
    planted("better.json")
    planted("again.json")
    for first, second in (("worse.json", "better.json"), ("better.json", "worse.json")):
        assert "both from" in refused("gate", "worse.json", "--baseline", first, "--baseline", second)
    lastbit("gate", "better.json", "--baseline", "better.json", "--baseline", "again.json")
    edited("worse.json", "other.json", lambda report: report["host"].update(cpu="Another"))
    assert failures("worse.json", "--baseline", "other.json", "--baseline", "better.json")


def test_a_case_that_left_the_baseline_fails_unless_it_was_filtered_out():
    run("--filter", "libm/exp*/f32", "--range=1:1.001", output="main.json")
    run("--like", "main.json", "--filter", "libm/exp2/*", output="filtered.json")
    assert "filtered out" in lastbit("gate", "filtered.json", "--baseline", "main.json").stdout
    edited("main.json", "lost.json", lambda report: report["results"].pop(0))
    assert "but not in lost.json" in failures("lost.json", "--baseline", "main.json")[0]["message"]
    assert "does not have it" in failures("main.json", "--baseline", "filtered.json")[0]["message"]


def test_accept_adds_narrow_rules_and_loses_nothing():
    rule = '{"match": "*", "max_ulp": 1.0, "forbid": "position", "why": "]"}'
    before = '\ufeff// Ours.\r\n{"budgets": [\r\n\t' + rule + ' // last ]\r\n],\r\n"why": "x"}'
    Path("budgets.json").write_bytes(before.encode())
    run(*function("root_flushes"), "--name", "k[1]", output="flush.json")
    planted("off.json", **AT_9)
    command = ["gate", "flush.json", "off.json", "--budgets", "budgets.json"]
    lastbit(*command, status=1)
    lastbit(*command, "--accept", "--why", 'a "known" fault')
    after = Path("budgets.json").read_bytes().decode()
    kept, added = after.replace("}, // last", "} // last").split("// last ]")
    assert before.startswith(kept) and added.endswith('\r\n],\r\n"why": "x"}')
    off, flush = (json.loads(line.rstrip(",")) for line in added.splitlines()[1:3])
    assert (off["match"], off["max_ulp"], off["forbid"]) == ("k/sqrt/f32", 3, "position")
    assert flush["max_ulp"] == 1 and [part["range"] for part in flush["allow"]] == [
        "1e-45:1.1754942e-38",
        "-1.1754942e-38:-1e-45",
    ]

    lastbit(*command, "--accept", "--why", "again")
    assert Path("budgets.json").read_bytes().decode() == after
    planted("worse.json", **{**AT_9, "steps": 4})
    lastbit("gate", "worse.json", "--budgets", "budgets.json", status=1)


def test_accept_keeps_rules_for_ranges_and_cannot_excuse_a_crash():
    planted("off.json", **AT_9)
    options = budgets({"max_ulp": 1}, {"correctly_rounded": True, "range": "64:inf"})
    lastbit("gate", "off.json", *options, "--accept", "--why", "known")
    validate(json.loads(Path("budgets.json").read_text()), "budgets")
    planted("high.json", first=0x43800000)
    lastbit("gate", "high.json", *options, status=1)
    run(*function("root_crashes"), status=1)
    lastbit("gate", "report.json", *options, "--accept", "--why", "no", status=1)


def test_the_opencl_preset_is_the_table():
    preset = ROOT / "cases" / "budgets" / "opencl.json"
    document = json.loads(preset.read_text())
    validate(document, "budgets")
    limits = {}
    for rule in document["budgets"]:
        for pattern in rule["match"] if isinstance(rule["match"], list) else [rule["match"]]:
            limits[pattern] = "cr" if rule.get("correctly_rounded") else str(rule["max_ulp"])
    table = (ROOT / "tests" / "data" / "opencl-budgets.tsv").read_text().splitlines()
    for row in csv.DictReader((line for line in table if not line.startswith("#")), delimiter="\t"):
        assert all(limits[f"*/{op}/{name}"] == row[name] for op in row["ops"].split() for name in ("f32", "f64", "f16"))
    run(*function("root_flushes"), "--budgets", preset)
    run(*function("root_nan_at_infinity"), "--budgets", preset, status=1)
