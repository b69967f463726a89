"""Browsers, and one page of each kind. Every name is one that a careless page would mangle."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.cli.main import app
from evofuzzy.experiment.holdout import hold_out
from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.experiment.results import Results
from evofuzzy.report import fit
from evofuzzy.report.experiment import folder as experiment
from tests.report.made_up import CLASSES, COLUMNS, TARGET, stored_study
from tests.samples import table


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def started_browser(request, program):
    pytest.importorskip("selenium")
    from tests.report.browser import PROGRAMS, started

    with started(request.param, *map(program, PROGRAMS[request.param])) as browser:
        yield browser


@pytest.fixture
def browser(started_browser):
    started_browser.errors.clear()
    started_browser.resize(1200)
    yield started_browser
    assert started_browser.errors == []


def fitted(folder, method, X, y):
    data = ef.Dataset("plant", X, y)
    learner = LEARNERS[method].for_data(data, method).with_settings({"max_evaluations": 3000})
    front, holdout = learner.build(0).fit(X, y).front_, hold_out(learner, 0, data)
    fit.write_model(folder, front, "{}")
    fit.write_report(folder, front, data, holdout)
    page = folder / "report.html"
    return SimpleNamespace(folder=folder, page=page, front=front, holdout=holdout, X=X, y=y)


@pytest.fixture(scope="session")
def numbers(tmp_path_factory):
    """The target is in billions, and its error falls by over five times along the front."""
    X, y = table(300)
    folder = tmp_path_factory.mktemp("a fit") / "it's 50% #1 & 数+"
    return fitted(folder, "additive", X.rename(columns=COLUMNS), (y * 1e9).rename(TARGET))


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    X, y = table(300, noise=1.0)
    y = pd.cut(y, [-np.inf, 2, 5, np.inf], labels=CLASSES).astype(str).rename(TARGET)
    return fitted(tmp_path_factory.mktemp("fit"), "additive", X.rename(columns=COLUMNS), y)


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    results = Results(stored_study(tmp_path_factory.mktemp("study")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(experiment, "SETS_A_WORKER", 3)
        tables, folder = experiment.write_report(results, jobs=2), results.store.folder
    page = folder / "report.html"
    return SimpleNamespace(folder=folder, page=page, store=results.store, fronts=tables["fronts"])


@pytest.fixture(scope="session")
def forecast(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("forecast"), np.random.default_rng(0)
    times, wave = pd.date_range("2024-01-01", periods=120, freq="6h"), np.sin(np.arange(120) / 3)
    parts = [
        pd.DataFrame({"time": times, "pump": name, TARGET: size * wave + random.normal(size=120)})
        for name, size in zip(("007", "=" + COLUMNS["speed"]), (20, 5), strict=True)
    ]
    pd.concat(parts).to_csv(data := folder / "pumps.csv", index=False)
    options = "--series", "pump", "--lags", "2", "--out", str(out := folder / "out")
    app(["forecast", str(data), *options], standalone_mode=False)
    return SimpleNamespace(folder=out, page=out / "report.html", data=data)
