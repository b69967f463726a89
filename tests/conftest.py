import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import matplotlib
import pytest
from hypothesis import settings

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public data sets that lies beside the checkout."""
    if not SHARED_DATA.is_dir():
        pytest.skip(f"no public data at {SHARED_DATA}")
    return SHARED_DATA


@pytest.fixture
def keel_folder(shared_data, monkeypatch):
    monkeypatch.setenv("EVOFUZZY_DATA", str(shared_data / "keel"))
    return shared_data / "keel"


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOFUZZY_DATA", str(tmp_path / "evofuzzy-data"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI installs everything, so there a skip means that a check silently went missing."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run the command line in this process, in an empty folder."""
    from evofuzzy.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["evofuzzy", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code or 0, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def program():
    """The path of an outside program."""
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")
