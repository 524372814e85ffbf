"""Runs over all 2^32 inputs."""

import csv
import math
import os
import platform
import random
from pathlib import Path

import pytest
from support import ROOT, X86, as_json, function, measure, planted

TABLE = (ROOT / "tests" / "data" / "glibc-2.36-f32.tsv").read_text().splitlines()
ROWS = list(csv.DictReader((line for line in TABLE if not line.startswith("#")), delimiter="\t"))
THOROUGH = "LASTBIT_THOROUGH_SEED" in os.environ


def test_one_wrong_last_bit_is_counted_as_one():
    result = measure(*function("root_one_wrong_bit", "in,out,n"), "--inputs", "exhaustive")
    assert (result["inputs"], result["exhaustive"], result["misrounded"]) == (2**32, True, 1)
    assert result["worst"]["input"] == ["0x5a5a1234"]
    assert [(finding["kind"], finding["count"]) for finding in result["findings"]] == [("non-monotonic", 1)]


@pytest.mark.parametrize("row", [row for row in ROWS if THOROUGH or row["op"] == "exp"], ids=lambda row: row["op"])
def test_the_glibc_table(row):
    if not X86 or platform.libc_ver() != ("glibc", "2.36") or " fma " not in Path("/proc/cpuinfo").read_text():
        pytest.skip("the table is of glibc 2.36 on x86-64 with FMA")
    result = measure(*function(row["op"] + "f", op=row["op"], library="libm.so.6"), "--inputs", "exhaustive")
    assert result["misrounded"] == int(row["misrounded"])
    assert result["max_ulp"] == math.ceil(float(row["max_ulp"]) * 1e4) / 1e4
    assert Path("report.json").stat().st_size < 150e3


def test_diff_names_a_differing_input_whatever_their_number():
    planted("right.json", "--inputs", "exhaustive")
    generator = random.Random(os.environ.get("LASTBIT_THOROUGH_SEED", "0"))
    for _ in range(10 if THOROUGH else 1):
        start, seed = generator.randrange(2**23, 2**30), generator.randrange(2**32)
        shapes = [
            {"first": start, "last": start},
            {"first": start, "last": start + 10 * 99_999_989 - 1, "every": 99_999_989},
            {"first": start, "last": start + 999},
            {"first": 0, "last": 0x7F7FFFFF, "percent": 80, "seed": seed},  # 40% of all.
        ]
        trials = list(zip(shapes, (1, 10, 1000, 0.8 * 0x7F800000), strict=True))
        for shape, count in trials if THOROUGH else (trials[0], trials[-1]):
            planted("wrong.json", "--inputs", "exhaustive", **shape)
            assert Path("wrong.json").stat().st_size < 150e3
            (result,) = as_json("diff", "right.json", "wrong.json", status=1)["results"]
            assert result["differences"][0]["count"] == pytest.approx(count, rel=1e-4)
            assert result["examples"]
            for example in result["examples"]:
                bits = int(example["input"][0], 16)
                assert shape["first"] <= bits <= shape["last"] and bits % shape.get("every", 1) == 0
                assert (bits ^ seed) * 2654435761 % 2**32 <= shape.get("percent", 100) / 100 * 2**32
                assert [int(got, 16) - int(example["want"], 16) for got in example["got"]] == [0, 1]
