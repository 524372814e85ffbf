"""Calling users' kernels, and what is found in faulty ones."""

import os
import signal
import subprocess
import time

import pytest
from support import BUILD, MODULE, PROGRAM, findings, function, lastbit, measure, run

ARRAY = "in,out,n"


@pytest.mark.parametrize(
    "kernel",
    [
        function("root"),
        function("root64", formats="double"),
        function("root_vector", "vector:4"),
        function("root_array", ARRAY),
        function("root_mkl", "n,in,out"),
        function("root_vforce", "out, in, &n"),
        function("root_bytes", "bytes,in,out"),
        function("widen_vector", "vector:2", "cast", "f32:f64"),
        function("bf16_widen", "scalar:uint16", "cast", "bf16:f32"),
        function("half_from_float", "scalar", "cast", "f32:f16"),
        function("root_spoils_input", ARRAY),
    ],
    ids=lambda kernel: kernel[3],
)
def test_a_correct_kernel_raises_nothing(kernel):
    result = measure(*kernel)
    assert (result["status"], result["target"]) == ("complete", "native")
    assert result["inputs"] >= 65536
    assert (result["misrounded"], result["findings"]) == (0, [])
    assert result["max_ulp"] <= 0.5


@pytest.mark.parametrize(
    ("symbol", "kind", "first", "got"),
    [
        ("root_nan_at_infinity", "nan", "0x7f800000", "0x7fc00000"),
        ("root_early_infinity", "infinity", None, "0x7f800000"),
        ("root_loses_zero_sign", "zero-sign", "0x80000000", "0x00000000"),
        ("root_flushes", "flush", "0x00000001", "0x00000000"),
    ],
)
def test_each_finding_is_found_unaided(symbol, kind, first, got):
    result = measure(*function(symbol))
    assert set(findings(result)) - {"non-monotonic"} == {kind}
    finding = result["findings"][0]
    assert finding["count"] == result["misrounded"] == sum(part["count"] for part in finding["ranges"])
    assert finding["example"]["got"] == got
    assert first is None or finding["example"]["input"] == [first]
    assert result["max_ulp_normal"] == 0.5


def test_a_truncating_cast_is_up_to_one_ulp_off():
    result = measure(
        *function("bf16_truncate", "scalar:uint16", "cast", "f32:bf16"), "--range=1:2", "--inputs", "exhaustive"
    )
    # In each of the 128 gaps, all that lies past the middle; and the middle of every other one.
    assert result["misrounded"] == 128 * (2**15 - 1) + 64
    assert (result["max_ulp"], result["max_steps"]) == (1, 1)
    assert result["worst"]["input"] == ["0x3f80fffa"]  # The first that is over 0.9999 ulp off.
    assert result["histogram"][0] == {"from": -1, "to": -1, "count": result["misrounded"]}


@pytest.mark.parametrize("inputs", [["--inputs", "quick"], ["--inputs", "exhaustive", "--range=0:1e-37"]])
@pytest.mark.parametrize(("symbol", "misrounded"), [("root_wrong_body", 1), ("root_wrong_tail", 0)])
def test_body_against_tail(symbol, misrounded, inputs):
    result = measure(*function(symbol, ARRAY), *inputs)
    position = findings(result)["position"]
    assert (position["count"], position["example"]["input"]) == (1, ["0x00800000"])
    assert {position["example"]["got"], position["example"]["other"]} == {"0x20000000", "0x20400000"}
    assert result["misrounded"] == misrounded
    assert result["max_ulp"] == 2**23


def test_a_nan_in_the_tail_alone_is_a_finding():
    assert set(findings(measure(*function("root_nan_tail", ARRAY)))) == {"nan", "position"}


def test_output_left_unwritten_is_never_right():
    result = measure(*function("root_writes_nothing", ARRAY))
    assert result["misrounded"] == result["inputs"] == findings(result)["unwritten"]["count"]


def test_a_leaked_mode_is_a_finding_and_spoils_no_answer():
    result = measure(*function("root_leaks_mode", ARRAY))
    assert (list(findings(result)), result["misrounded"]) == (["fp-state"], 0)


def test_a_mode_leaked_on_loading():
    result = measure(*function("root", library=BUILD / "tests" / "test_flushes_on_loading.so"))
    assert (findings(result)["fp-state"]["example"]["placement"], result["misrounded"]) == ("on-loading", 0)
    assert "as in the report" in lastbit("replay", "report.json", "--case", "*").stdout


@pytest.mark.parametrize(
    ("symbol", "kind", "promise"),
    [
        ("root_whole_vectors", "crash", ["--length-multiple", 8]),
        ("root_aligned", "crash", ["--alignment", 32]),
        ("root_reads_on", "bounds-read", ["--over-read", 16]),
        ("root_of_positives", "crash", ["--domain", "0:inf"]),
    ],
)
def test_inputs_and_probes_keep_to_the_contract(symbol, kind, promise):
    assert kind in findings(measure(*function(symbol, ARRAY), status=None))
    result = measure(*function(symbol, ARRAY), *promise)
    assert (result["status"], result["findings"]) == ("complete", [])
    assert result["contract"][promise[0][2:].replace("-", "_")] == promise[1]


def test_a_range_holds_for_the_neighbours_too():
    assert measure(*function("root_of_positives", ARRAY), "--range=0:9")["findings"] == []


def test_functions_of_several_arguments():
    for call in ("in,in,out,n", "in,in,out,n,stride"):
        symbol = "quotients_strided" if "stride" in call else "quotients"
        result = measure(*function(symbol, call, "div"), "--in-place")
        assert (result["misrounded"], result["findings"], len(result["worst"]["input"])) == (0, [], 2)
    assert measure(*function("quotients", "in,in,out,n", "y/x"))["misrounded"] > 0


def test_what_a_kernel_prints_stays_out_of_the_results():
    done = lastbit("run", *function("root_prints"))
    assert "chatter" in done.stderr and "chatter" not in done.stdout


@pytest.mark.parametrize(
    ("symbol", "kind"), [("root_crashes", "crash"), ("root_exits", "crash"), ("root_hangs", "timeout")]
)
def test_a_death_is_a_finding_with_its_input(symbol, kind):
    result = measure(*function(symbol), "--timeout", 0.5, status=1)
    assert findings(result)[kind]["example"]["input"] == ["0x40200000"]
    assert (result["status"], result["exhaustive"]) == ("incomplete", False)
    assert 0 < result["inputs"] < result["input_set"]["size"]


def test_a_crash_that_needs_company_names_its_block():
    crash = findings(measure(*function("root_crashes_in_company", ARRAY), status=1))["crash"]
    assert "alone" in crash["reason"]
    assert crash["ranges"][0]["first"] < crash["ranges"][0]["last"]


def test_the_run_goes_on_after_a_crash_and_jobs_change_nothing():
    results = [run("--lib", MODULE, "--jobs", jobs, status=1)["results"] for jobs in (1, 5)]
    assert results[0] == results[1]
    by_name = {(result["case"], result["target"]): result for result in results[0]}
    (fatal,) = findings(by_name["fragile/sqrt/f32", "native"])["crash"]["example"]["input"]
    assert "0x40200000" <= fatal <= "0x7f800000"  # It dies from 2.5 on, which a probe's neighbour reaches first.
    assert by_name["sound/sqrt/f32", "native"]["status"] == "complete"
    assert by_name["sound/sqrt/f32", "native"]["misrounded"] == 0
    assert by_name["sound/sqrt/f32", "absent"]["status"] == "skipped"
    assert "this CPU lacks" in by_name["sound/sqrt/f32", "absent"]["reason"]


def test_a_killed_run_leaves_the_old_report_and_no_worker(tmp_path):
    (tmp_path / "report.json").write_text("old")
    command = [PROGRAM, "run", *function("root_hangs"), "--timeout", "600", "-o", "report.json"]
    # The workers share this pipe, so it ends only when they all have.
    process = subprocess.Popen(command, stderr=subprocess.PIPE)
    time.sleep(1)
    process.send_signal(signal.SIGKILL)
    process.communicate(timeout=20)
    assert os.listdir(tmp_path) == ["report.json"]
    assert (tmp_path / "report.json").read_text() == "old"
