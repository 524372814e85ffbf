"""Where two reports differ."""

import sys
from pathlib import Path

import pytest
from support import ROOT, as_json, budgets, edited, function, lastbit, measure, planted, refused, run

ONE_TO_FOUR = ["--inputs", "exhaustive", "--range=1:4"]


def compared(*arguments, status=1):
    (result,) = as_json("diff", *arguments, status=status)["results"]
    return result


def inputs_of(result):
    return [int(example["input"][0], 16) for example in result["examples"]]


def test_the_same_bits():
    planted("a.json")
    planted("b.json", "--jobs", 1)
    assert compared("a.json", "b.json", status=0)["same"]
    assert "bit-identical, sampled" in lastbit("diff", "a.json", "b.json").stdout


def test_one_difference_is_named_with_both_results():
    planted("a.json", *ONE_TO_FOUR)
    planted("b.json", *ONE_TO_FOUR, first=0x40100000, steps=-3)
    result = compared("a.json", "b.json")
    (example,) = result["examples"]
    assert (example["input"], example["got"], example["want"]) == (
        ["0x40100000"],
        ["0x3fc00000", "0x3fbffffd"],
        "0x3fc00000",
    )
    (difference,) = result["differences"]
    assert (difference["count"], difference["count_is_exact"], difference["steps_apart"]) == (1, True, 3)
    assert (difference["nearer"], difference["same_binary"]) == ([1, 0], True)


def test_a_dense_difference_between_two_wrong_kernels_is_an_estimate():
    everywhere = {"first": 0x3F800000, "last": 0x407FFFFF}
    planted("a.json", *ONE_TO_FOUR, **everywhere, every=3)
    planted("b.json", *ONE_TO_FOUR, **everywhere, every=5)
    result = compared("a.json", "b.json")
    assert inputs_of(result) and all((bits % 3 == 0) != (bits % 5 == 0) for bits in inputs_of(result))
    (difference,) = result["differences"]
    assert not difference["count_is_exact"] and 0.25 < difference["count"] / 2**24 < 0.55
    assert "an estimate" in lastbit("diff", "a.json", "b.json", status=1).stdout


def test_saved_inputs_can_be_run_and_compared_again():
    planted("a.json", *ONE_TO_FOUR)
    planted("b.json", *ONE_TO_FOUR, first=0x40001234, last=0x40001234 + 999)
    (difference,) = compared("a.json", "b.json", "--save-inputs", "saved.txt")["differences"]
    assert (difference["count"], difference["count_is_exact"]) == (1000, True)
    assert all(part["first"] <= "0x40001234" <= part["last"] for part in difference["ranges"])

    (result,) = planted("c.json", "--inputs", "saved.txt", first=0x40001234, last=0x40001234 + 999)["results"]
    assert result["misrounded"] == result["inputs"] == difference["located"] > 0
    Path("saved.txt").unlink()
    run("--like", "c.json", output="d.json")
    assert compared("c.json", "d.json")["differences"][0]["count"] == result["inputs"]


def test_every_difference_of_a_small_format_is_listed():
    for symbol in ("bf16_copy", "bf16_planted"):
        run(*function(symbol, "scalar:uint16", "identity", "bf16"), "--name", "k", output=f"{symbol}.json")
    result = compared("bf16_copy.json", "bf16_planted.json", "--all")
    assert [example["got"] for example in result["examples"]] == [[hex(x), hex(x + 3)] for x in range(0x4010, 0x4015)]


def test_nan_bits_are_a_note_unless_asked_for():
    for symbol in ("root_positive_nans", "root_negative_nans"):
        run(*function(symbol), "--name", "k", output=f"{symbol}.json")
    reports = ["root_positive_nans.json", "root_negative_nans.json"]
    assert "NaN signs or payloads differ" in lastbit("diff", *reports).stdout
    assert compared(*reports, "--nan-bits")["examples"][0]["got"] == ["0x7fc00000", "0xffc00000"]


def test_a_difference_in_the_tail_alone_is_a_difference():
    for symbol in ("root_array", "root_wrong_tail"):
        run(*function(symbol, "in,out,n"), "--name", "k", output=f"{symbol}.json")
    (example,) = compared("root_array.json", "root_wrong_tail.json")["examples"]
    assert (example["input"], example["got"]) == (["0x00800000"], ["0x20000000", "0x20400000"])


def test_what_is_not_comparable_is_never_the_same():
    planted("a.json", "--seed", 7, "--range=0:9")
    planted("other-inputs.json")
    run(*function("root"), output="other-case.json")
    run(*function("root_crashes"), "--name", "k", output="crashed.json", status=1)
    for pair in (["a.json", "other-inputs.json"], ["a.json", "other-case.json"], ["crashed.json", "crashed.json"]):
        for result in as_json("diff", *pair, *budgets({"max_ulp": 1, "max_apart": "any"}), status=1)["results"]:
            assert (result["same"], result["comparable"], result["fails"]) == (False, False, True)
    run("--like", "a.json", output="like.json")
    lastbit("diff", "a.json", "like.json")
    assert "nothing to compare" in refused("diff", "a.json")


def test_machines_pair_by_target_or_else_by_their_best():
    report = run("--filter", "libm/exp/f32", output="a.json")
    targets = [result["target"] for result in report["results"] if result["status"] == "complete"]

    def to_another_machine(other):
        other["host"]["cpu"] = "Other"
        other["results"] = [{**other["results"][0], "target": "exotic"}]

    edited("a.json", "b.json", lambda other: None)
    edited("a.json", "c.json", to_another_machine)
    groups = [result["groups"] for result in as_json("diff", "a.json", "b.json", "c.json")["results"]]
    assert groups[:-1] == [[[f"a.json:{target}", f"b.json:{target}"]] for target in targets]
    assert groups[-1] == [[f"a.json:{targets[-1]}", f"b.json:{targets[-1]}", "c.json:exotic"]]


def test_budgets_say_which_differences_are_expected():
    planted("a.json")
    planted("b.json", first=0x40000000, last=0x41000000, steps=2)
    for apart, status in (({}, 1), ({"max_apart": 1}, 1), ({"max_apart": 2}, 0), ({"max_apart": "any"}, 0)):
        rule = budgets({"max_steps": 2, **apart})
        assert not compared("a.json", "b.json", *rule, status=status)["same"]
        lastbit("gate", "a.json", "b.json", *rule, status=status if apart else 0)

    lastbit("gate", "a.json", "b.json", "--budgets", "new.json", "--accept", "--why", "two vendors")
    lastbit("diff", "a.json", "b.json", "--budgets", "new.json")
    run(*function("root_nan_at_infinity"), "--name", "k", output="nan.json")
    assert "any distance" in compared("a.json", "nan.json", *budgets({"max_ulp": 3, "max_apart": 2**40}))["reason"]


@pytest.mark.parametrize(
    "text",
    [
        "1.5\n-0x1p-3\n0x7f800001\n",
        '\ufeff# inputs\r\n\r\n 1.5 ,\r\n"-0.125"\r\n0X7F800001  # a NaN\r\n1.50',
        "[F16]\n0x3c00\n[float32]\r1.5\r-.125\r0x7f800001",
    ],
)
def test_input_files_as_people_save_them(text):
    Path("inputs.txt").write_bytes(text.encode())
    Path("plain.txt").write_text("0x3fc00000\n0x7f800001\n0xbe000000\n")
    assert measure(*function("root"), "--inputs", "inputs.txt") == measure(*function("root"), "--inputs", "plain.txt")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"1\n2,5\n", "line 2: '2,5' has 2 values"),
        (b"0x3c00", "not as wide"),
        ("1\n".encode("utf-16"), "not UTF-8"),
        (b"# nothing\n", "has no inputs"),
        (b"1\n" * 300_000, "more than 262144"),
    ],
    ids=["comma", "narrow", "utf-16", "empty", "long"],
)
def test_bad_input_files(data, cause):
    Path("inputs.txt").write_bytes(data)
    assert cause in refused("run", *function("root"), "--inputs", "inputs.txt")


def test_damage_to_a_detail_is_noticed():
    planted("a.json")
    planted("b.json", first=0x40000000)

    def lower_a_figure(report):
        (detail,) = report["details"].values()
        detail["binades"]["normal"][0]["max_ulp"][127] = 0.5

    edited("b.json", "bad.json", lower_a_figure)
    assert "bad.json: the detail of k/sqrt/f32 is damaged" in refused("diff", "a.json", "bad.json")
    assert "damaged" in refused("gate", "bad.json", "--max-ulp", 1)
    edited("b.json", "bad.json", lambda report: report["results"][0].update(max_ulp=7))
    assert "do not match" in refused("gate", "bad.json", "--max-ulp", 2)
    assert "would replace a.json" in refused("diff", "a.json", "b.json", "-o", "a.json")


@pytest.mark.skipif(sys.platform != "linux", reason="it names glibc's file")
def test_inputs_that_an_older_version_left_undecided_are_not_misread():
    old = ROOT / "tests" / "data" / "undecided-report.json"
    result = measure("--like", old)
    assert (result["findings"], result["misrounded"]) == ([], 0)
    for other in ("report.json", old):
        assert "an older lastbit left inputs undecided" in lastbit("diff", old, other, status=1).stdout
    (verdict,) = as_json("gate", old, "--max-ulp", 1, status=1)["results"]
    assert verdict["failures"][0]["example"]["got"] == "0x7149f2ca"
