"""Runs over all 2^32 inputs."""

import csv
import math
import os
import platform
from pathlib import Path

import pytest
from support import ROOT, X86, function, measure

TABLE = (ROOT / "tests" / "data" / "glibc-2.36-f32.tsv").read_text().splitlines()
ROWS = list(csv.DictReader((line for line in TABLE if not line.startswith("#")), delimiter="\t"))
THOROUGH = "LASTBIT_THOROUGH_SEED" in os.environ


def test_one_wrong_last_bit_is_counted_as_one():
    result = measure(*function("root_one_wrong_bit", "in,out,n"), "--inputs", "exhaustive")
    assert (result["inputs"], result["exhaustive"], result["misrounded"]) == (2**32, True, 1)
    assert result["worst"]["input"] == ["0x5a5a1234"]
    assert result["findings"] == []


@pytest.mark.parametrize("row", [row for row in ROWS if THOROUGH or row["op"] == "exp"], ids=lambda row: row["op"])
def test_the_glibc_table(row):
    if not X86 or platform.libc_ver() != ("glibc", "2.36") or " fma " not in Path("/proc/cpuinfo").read_text():
        pytest.skip("the table is of glibc 2.36 on x86-64 with FMA")
    result = measure(*function(row["op"] + "f", op=row["op"], library="libm.so.6"), "--inputs", "exhaustive")
    assert result["misrounded"] == int(row["misrounded"])
    assert result["max_ulp"] == math.ceil(float(row["max_ulp"]) * 1e4) / 1e4
    assert Path("report.json").stat().st_size < 150e3
