import os

import pytest
from support import run

# Each start of NumPy would otherwise leave threads spinning beside the other tests.
os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def built_in(tmp_path_factory):
    """The path and the contents of the default report."""
    path = tmp_path_factory.mktemp("built-in") / "report.json"
    return path, run(output=path)
