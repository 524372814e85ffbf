import pytest
from support import run


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def built_in(tmp_path_factory):
    """The path and the contents of the default report."""
    path = tmp_path_factory.mktemp("built-in") / "report.json"
    return path, run(output=path)
