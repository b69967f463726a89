"""What a release stored gives the same in every later one. The data is made up."""

import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import evofuzzy as ef
from tests.samples import same

STORED = Path(__file__).with_name("version-1")
METHODS = ["memetic", "ha-paes", "mpaes-i", "anfis", "falcon", "weighted-rules"]


@pytest.mark.parametrize("method", METHODS)
def test_a_model_file(method, tmp_path):
    front, rows = ef.load(STORED / f"{method}.json"), pd.read_csv(STORED / "rows.csv")
    assert same(front.selected.predict(rows), list(pd.read_csv(STORED / "predictions.csv")[method]))
    stored = json.loads((STORED / f"{method}.json").read_text())["front"]
    assert [each.n_rules for each in front] == [len(each["rules"]) for each in stored["systems"]]
    if front.selected.output.labels:
        assert front.measure == "error_rate"
        assert front.to_frame()["train_error_rate"].tolist() == stored["training"]["errors"]
        said = front.selected.predict(rows)
        assert front.errors(rows, ["mid"] * len(rows)) == pytest.approx([(said != "mid").mean()])
    else:
        assert front.errors(rows, rows["cost"]) == pytest.approx(stored["training"]["errors"])
    ef.save(front, tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text())["version"] == 2
    assert ef.load(tmp_path / "again.json") == front


def test_a_fit_keeps_its_missing_marker(run):
    done = run("predict", STORED / "fit", STORED / "marked.csv")
    expected = pd.read_csv(STORED / "fit-predictions.csv")["prediction"]
    assert same(pd.read_csv(io.StringIO(done.out))["prediction"], expected)
    system = ef.load(STORED / "fit/model.json").selected
    assert same(system.predict(pd.read_csv(STORED / "marked.csv")), expected)


def test_a_forecaster():
    expected = pd.read_csv(STORED / "forecast.csv")
    forecaster = ef.Forecaster.load(STORED / "forecaster.json")
    found = forecaster.forecast(pd.read_csv(STORED / "readings.csv"), len(expected))
    assert same(found, expected["prediction"])
    assert list(map(str, found.index)) == list(expected["time"])


def test_an_experiment(run):
    shutil.copytree(STORED / "experiment", "old", ignore=shutil.ignore_patterns("fronts.csv"))
    assert run("report", "old").status == 0
    assert Path("old/fronts.csv").read_text() == (STORED / "experiment/fronts.csv").read_text()
    page = Path("old/report.html").read_text()
    assert "Who wins on each set" in page
    assert "Conclusion gap" not in page
