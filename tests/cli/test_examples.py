"""What the examples show, beyond the tests that they add themselves."""

import subprocess

from support import BUILD, lastbit, run

EXAMPLES = BUILD / "tests" / "examples"


def test_a_shipped_library_is_measured_under_each_targets_variables():
    kernels = ["--lib", EXAMPLES / "inference" / "infer_kernels", "--range=-3:3"]
    results = run(*kernels)["results"]
    assert [result["target"] for result in results] == ["portable", "unrolled"]
    assert results[0]["max_ulp"] < 3 < results[1]["max_ulp"] and results[0]["contract"]["over_read"] == 12
    assert run(*kernels, "--jobs", 1)["results"] == results
    for target in ("portable", "unrolled"):
        lastbit("replay", "report.json", "--case", "*", "--target", target, "--in-process")


def test_variants_are_cases_of_their_own():
    results = run("--lib", EXAMPLES / "eigen" / "my_kernels", "--filter", "norm*")["results"]
    fused, unfused = (
        [
            result
            for result in results
            if result["case"] == f"norm+{variant}/x*x+y*y/f32" and result["status"] == "complete"
        ]
        for variant in ("contract", "no-contract")
    )
    assert len({result["digest"] for result in unfused}) == 1 and fused[-1]["digest"] != unfused[-1]["digest"]


def test_a_failing_matcher_prints_the_worst_input():
    done = subprocess.run([EXAMPLES / "unit_test" / "my_tests", "[fails]"], capture_output=True, text=True)
    said = " ".join(done.stdout.split())
    assert done.returncode > 0 and "breaks max_ulp 4" in said and "want" in said and "replay" not in said
