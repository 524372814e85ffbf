"""The output forms for people and their tools."""

import csv
import io
import json
import re
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from support import budgets, edited, lastbit, planted

HOSTILE = '=1+1 <img src=x onerror="document.title=1"> </script><!-- | ``` @here &amp; \x01\n# ]]>'
SHOWN = HOSTILE.replace("\x01\n", "??")
browser = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")


@pytest.fixture(params=["show", "diff", "gate"])
def render(request):
    """Renders two reports that differ, one over budget, with hostile text in them."""

    def rename(report):
        report["results"][0]["case"] = report["host"]["cpu"] = HOSTILE

    for name, settings in (("a.json", {}), ("b.json", {"first": 0x40100000, "steps": 3})):
        planted(name, "--range=2.2:2.3", **settings)
        edited(name, name, rename)
    options = budgets({"max_ulp": 1}) if request.param == "gate" else []
    status = 0 if request.param == "show" else 1
    return lambda form: lastbit(request.param, "a.json", "b.json", *options, "--as", form, status=status).stdout


def in_browser(page, script=""):
    """The page as it stands after its scripts, and any more, have run."""
    Path("page.html").write_text(page.replace("</body>", f"<script>{script}</script></body>"))
    command = [
        "chromium",
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--user-data-dir=profile",
    ]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom", Path("page.html").resolve().as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return re.sub(r"<script.*?</script>", "", dom, flags=re.DOTALL)


def test_text_stays_text(render):
    assert "\x01" not in render("text")

    suite = ElementTree.fromstring(render("junit")).find("testsuite")
    assert {case.get("classname") for case in suite.iter("testcase")} == {SHOWN}
    assert int(suite.get("failures")) == len(list(suite.iter("failure"))) == (suite.get("name") != "lastbit results")

    assert {row["case"] for row in csv.DictReader(io.StringIO(render("csv")))} == {"'" + SHOWN}

    outside_code = re.sub(r"(`+)(?!`).*?(?<!`)\1(?!`)", "", render("markdown"), flags=re.DOTALL)
    assert "img" not in outside_code and "@here" not in outside_code and "lastbit" in outside_code


@browser
def test_the_page_keeps_text_as_text(render):
    page = render("html")
    assert not re.search(r"(src|href)=[\"']", page)
    dom = in_browser(page)
    assert "<img" not in dom and "&lt;img" in dom and "<title>lastbit " in dom
    assert dom.count("<svg") - dom.count('<svg id="history"') == 2 and dom.count("data-result=") == 2


@browser
def test_the_page_filters_and_draws_the_budget_with_two_thousand_results():
    planted("one.json")

    def multiply(report):
        (result,) = report["results"]
        report["results"] = [{**result, "case": f"k{i // 4}/sqrt/f32", "target": f"t{i % 4}"} for i in range(2000)]

    edited("one.json", "many.json", multiply)
    page = lastbit("show", "many.json", *budgets({"max_ulp": 1}), "--as", "html").stdout
    script = """const filter = document.getElementById('filter'); filter.value = 'K49';
        filter.dispatchEvent(new Event('input', {bubbles: true}));
        document.querySelector('tr:not([hidden]) [data-result]').click();"""
    dom = in_browser(page, script)
    assert dom.count("data-result=") == 2000 and "11 of 500 cases" in dom
    assert "k49/sqrt/f32 on t0" in dom and 'class="budget"' in dom
    assert len(lastbit("show", "many.json", "--as", "markdown").stdout) < 65536
    assert len(json.loads(lastbit("show", "many.json", "--target", "t1", "--as", "json").stdout)["results"]) == 500
