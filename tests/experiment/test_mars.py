import subprocess

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.experiment.mars import MarsFront
from tests.samples import table

IN_R = """
rows <- read.csv("rows.csv")
for (size in c(4, 31)) {
  model <- earth::earth(y ~ ., rows, degree = 2, nk = 101, thresh = 1e-5, nprune = size)
  cat(format(predict(model), digits = 15), "\\n")
}
"""


def test_its_path_predicts_as_r_does(program, tmp_path):
    X, y = table(200)
    X = pd.get_dummies(X, dtype=float)
    X.assign(y=y).to_csv(tmp_path / "rows.csv", index=False)
    command = [program("Rscript"), "-e", IN_R]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    small, selected = np.loadtxt(printed.stdout.splitlines())
    model = MarsFront().fit(X, y)
    assert model.predict(X) == pytest.approx(selected, abs=1e-6)
    assert model.path_[3].predict(X) == pytest.approx(small, abs=1e-6)


def test_an_experiment_gets_its_whole_path(program, tmp_path):
    program("Rscript")
    X, y = table(120)
    X.assign(wear=y).to_csv(data := tmp_path / "wear.csv", index=False)
    tables = ef.run_experiment(data=data, methods=["mars", "linear"], out=tmp_path / "run", jobs=1)
    assert "failures" not in tables
    assert tables["fronts"].query("method == 'mars'")["complexity"].nunique() > 10


def test_without_r_it_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ef.InputError, match="r-cran-earth"):
        MarsFront().fit(np.eye(3), np.arange(3))
