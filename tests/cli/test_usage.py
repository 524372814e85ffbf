"""Bad input, and the commands that need no long run."""

import json
import os
import pty
import resource
import subprocess
from pathlib import Path

import pytest
from support import FUNCTIONS, MODULE, PROGRAM, X86, edited, function, lastbit, refused, run


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (function("root", op="sigmod"), "unknown op 'sigmod'; did you mean 'sigmoid'?"),
        (function("root", formats="f31"), "unknown format 'f31'"),
        (function("rooot"), "no symbol 'rooot'"),
        (function("fesetround"), "of its own"),
        (function("root", library="missing.so"), "cannot load missing.so"),
        (function("root", "in,out"), "--call 'in,out'"),
        (function("root", "vector:3"), "vector register"),
        (["--lib", FUNCTIONS, "--symbol", "root", "--op", "sqrt", "--format", "f32"], "never guesses"),
        (["--lib", FUNCTIONS], "not a lastbit module"),
        (["--lib", "."], "modules.json"),
        (["--lib", MODULE, "--target", "absent"], "this CPU lacks"),
        (["--lib", MODULE, "--lib", MODULE], "two kernels"),
        ([*function("root"), "--name", "a/b"], "cannot name a kernel"),
        ([*function("root"), "--length-multiple", 3], "power of two"),
        (["--filter", "nothing/*"], "no case matches 'nothing/*'"),
        (["--target", "avx3"], "unknown target 'avx3'"),
        (["--inputs", "exhaustiv"], "did you mean 'exhaustive'"),
        (["--inputs", "exhaustive"], "at most 2^32"),
        (["--launcher", "true"], "did not start the worker"),
        (["--launcher", "echo hello there, friend;"], "writes to standard output"),
        (["--env", "X"], "NAME=VALUE"),
        (["--range", "3:1"], "holds no value"),
        (["--range", "1,5:2"], "'1,5' is not a number"),
        (["--jobs", 0], "--jobs"),
        (["--seed", -1], "--seed"),
        (["--timeout", "nan"], "--timeout"),
        (["--judge-target", "mmx"], "unknown judge target"),
        (["--frobnicate"], "--frobnicate"),
        (["-o", "no/such/folder/report.json"], "cannot write no/such/folder/report.json"),
        (["-o", "."], "does not name a file"),
    ],
)
def test_bad_usage_gets_one_line_and_leaves_nothing(arguments, cause):
    assert cause in refused("run", *arguments)
    assert os.listdir() == []


def test_a_mistyped_command():
    assert "did you mean 'show'?" in refused("shw")
    assert "name a command" in refused()


@pytest.mark.skipif(FUNCTIONS.read_bytes()[:4] != b"\x7fELF", reason="the header that it edits is ELF's")
def test_a_library_of_another_architecture():
    library = bytearray(FUNCTIONS.read_bytes())
    library[18] = 183 if X86 else 62
    Path("other.so").write_bytes(library)
    assert "another architecture" in refused("run", *function("root", library="other.so"))


def test_a_failed_write_keeps_the_old_report():
    Path("report.json").write_text("old")

    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = lastbit("run", *function("root"), "-o", "report.json", status=2, preexec_fn=full_disk)
    assert "cannot write report.json" in done.stderr
    assert os.listdir() == ["report.json"] and Path("report.json").read_text() == "old"


def test_a_link_or_a_pipe_is_written_through():
    Path("real.json").write_text("old")
    Path("link.json").symlink_to("real.json")
    run(*function("root"), output="link.json")
    assert Path("link.json").is_symlink() and Path("real.json").read_text() != "old"
    assert lastbit("run", *function("root"), "-o", "/dev/stdout").stdout.startswith('{\n  "schema"')


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "empty"),
        (lambda text: "[1, 2]", "not a lastbit report"),
        (lambda text: text.replace("lastbit-report/1", "lastbit-report/99"), "use a newer one"),
        (lambda text: text.replace('"misrounded":0', '"misrounded":-1'), "misrounded"),
        (lambda text: text.replace('"max_steps"', '"max_stops"'), "max_steps"),
        (lambda text: text.replace('"max_steps"', '"max_ulp"'), "stands twice"),
    ],
)
def test_a_damaged_report_is_refused_by_name(damage, cause):
    run(*function("root"), "--range=1:1.001")
    Path("bad.json").write_text(damage(Path("report.json").read_text()))
    message = refused("show", "bad.json")
    assert "bad.json" in message and cause in message


def test_show_reads_a_report_as_an_editor_saves_it():
    report = run(*function("root_flushes"), "--name", "odd \x1b[31m name\n")
    Path("saved.json").write_bytes(
        b"\xef\xbb\xbf" + json.dumps(report, indent=4, sort_keys=True).replace("\n", "\r\n").encode()
    )
    shown = lastbit("show", "saved.json").stdout
    assert shown == lastbit("show", "report.json").stdout
    assert "odd ?[31m name?/sqrt/f32" in shown and "flush" in shown
    assert json.loads(lastbit("show", "saved.json", "--as", "json").stdout) == report


def test_eval():
    shown = lastbit("eval", "--op", "rsqrt", "--format", "f32", "1.1754944e-38", "-inf", "-0", "-.5").stdout
    assert "9.223372e+18 (0x5f000000)" in shown and "-inf (0xff800000)" in shown and "rsqrt(-0.5)" in shown
    assert "above" in lastbit("eval", "--op", "exp", "--format", "f32", "1e30").stdout
    shown = lastbit("eval", *function("root_wrong_body", "in,out,n"), "0x1p-126").stdout
    assert "8388608 ulp, misrounded" in shown and "at length 1" in shown
    assert "crash" in lastbit("eval", *function("root_crashes"), "2.5", status=1).stdout
    assert "'one' is not a number" in refused("eval", "--op", "exp", "--format", "f32", "one")


def test_list():
    assert "eigen+no-fast-math/rsqrt/f32" in lastbit("list").stdout
    assert {"exp", "fma", "gelu_tanh", "cast"} < set(lastbit("list", "ops").stdout.split())
    assert "float8_e4m3fn" in lastbit("list", "formats").stdout
    assert lastbit("list", "--lib", MODULE).stdout.count("native absent (skipped)") == 2


def test_progress_is_a_bar_on_a_terminal_only():
    reader, writer = pty.openpty()
    subprocess.run([PROGRAM, "run", *function("root")], stderr=writer, stdout=subprocess.DEVNULL, check=True)
    assert b"\r\x1b[K[" in os.read(reader, 4096)
    logged = lastbit("run", *function("root_hangs"), "--timeout", 2.5, "--jobs", 1, status=1).stderr
    assert "% after" in logged and "\r" not in logged and "\x1b" not in logged


@pytest.mark.parametrize("row", ["n/a,2", "about 1.5,2", "null,nan"])
def test_a_first_row_with_a_bad_value_is_no_header(row):
    Path("inputs.csv").write_text(f"x,y\n{row}\n2,3\n")
    assert "line 2" in refused("run", "--filter", "libm/pow/f32", "--inputs", "inputs.csv")


def test_a_run_off_the_fast_path_says_so():
    # No model reaches f64's subnormals.
    options = [*function("sqrt", formats="f64", library="libm.so.6"), "--inputs", "exhaustive"]
    assert "sqrt/f64 was off the fast path" in lastbit("run", *options, "--range=0:5e-318").stderr
    assert "fast path" not in lastbit("run", *options, "--range=1:1.0000000005").stderr


def test_a_report_with_a_fraction_for_a_count_is_refused():
    run(*function("root_prints"), "--range=1:1")
    edited("report.json", "odd.json", lambda report: report["results"][0]["histogram"][0].update({"from": 1e300}))
    assert "odd.json: 'from' must be a whole number" in refused("show", "odd.json")
