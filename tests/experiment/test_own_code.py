"""A researcher's own estimator, in files beside a config."""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.experiment import code
from evofuzzy.experiment.code import our_digest
from evofuzzy.experiment.config import read_config
from evofuzzy.experiment.plan import load_sets, plan_tasks
from evofuzzy.experiment.results import Results
from evofuzzy.experiment.runner import run_tasks
from evofuzzy.experiment.store import Store
from tests.samples import table

MINE = """
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.preprocessing import FunctionTransformer
import evofuzzy as ef

class Constant(BaseEstimator):
    def fit(self, X, y):
        from parts.level import LEVEL
        self.level_ = LEVEL
        return self
    def predict(self, X):
        return np.full(len(X), self.level_)

class Rules(BaseEstimator):
    def __init__(self, least_rows=0):
        self.least_rows = least_rows
    def fit(self, X, y):
        assert len(X) >= self.least_rows
        systems = [ef.WangMendelRegressor(n_terms=n).fit(X, y).system_ for n in (2, 3)]
        self.front_ = ef.Front(tuple(systems), 1)
        self.history_ = [(0, 0.0, 9.0), (1, 0.1, 5.0), (2, 0.2, 7.0), (3, 0.3, 4.0)]
        return self

def halve(X):
    return X / 2

piped = make_pipeline(FunctionTransformer(halve), ExtraTreesRegressor(2))
"""


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    """A folder that is neither the current one nor on any path."""
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "study/parts").mkdir(parents=True)
    X, y = table(120)
    X.assign(wear=y).to_csv("study/wear.csv", index=False)
    (folder / "level.py").write_text("LEVEL = 1")
    Path("study/mine.py").write_text(MINE)
    Path("study/plan.toml").write_text(
        'data = ["wear.csv"]\n'
        'method.constant.estimator = "mine.Constant"\n'
        'method.rules.estimator = "mine.Rules"\n'
        'method.piped.estimator = "mine.piped"\n'
    )


def experiment(methods, **options):
    return ef.run_experiment("study/plan.toml", methods=methods, **{"jobs": 1, **options})


def tasks(*methods):
    config = read_config(Path("study/plan.toml"), {"methods": list(methods)})
    return list(plan_tasks(config, load_sets(config)))


def test_an_edit_to_any_file_of_a_method_runs_its_cells_again(capsys):
    folds = list(ef.load_dataset("study/wear.csv").folds())
    for level, count in (1, 10), (2, 5):
        Path("study/parts/level.py").write_text(f"LEVEL = {level}")
        fronts = experiment(["constant", "linear"], verbose=True)["fronts"]
        assert f"of which {count} to run" in capsys.readouterr().err
        expected = [((test.y - level) ** 2).mean() / 2 for _, test in folds]
        assert list(fronts["test_half_mse"][:5]) == pytest.approx(expected)
    assert Path("runs/experiment/earlier-1/fronts.csv").exists()
    assert "mine" not in sys.modules


@pytest.mark.parametrize(
    "name", ['"study/parts/tables/level.txt"', 'Path(__file__).parent / "tables" / "level.txt"']
)
def test_an_edit_to_a_data_file_that_it_reads_runs_its_cells_again(name):
    Path("study/parts/tables").mkdir()
    Path("study/parts/level.py").write_text(
        f"from pathlib import Path\nLEVEL = int(Path({name}).read_text())"
    )
    keys = []
    for level in 1, 2, 1:
        Path("study/parts/tables/level.txt").write_text(str(level))
        task = tasks("constant")[0]
        with task.method.code.importable():
            assert task.method.build().fit(None, None).level_ == level
        keys.append(task.cell.key)
    assert keys[0] == keys[2] != keys[1]


def test_a_key_follows_our_code_but_only_what_the_method_uses(monkeypatch):
    def keys():
        our_digest.cache_clear()
        return {task.cell.method: task.cell.key for task in tasks("anfis", "falcon")}

    def edited(name, read=code.as_loaded):
        source = read(name)
        return source._replace(text=b"") if name == "evofuzzy.tsk.least_squares" else source

    with monkeypatch.context() as patch:
        patch.setattr(code, "as_loaded", edited)
        other = keys()
    assert [name for name, key in keys().items() if key != other[name]] == ["anfis"]


def test_cells_carry_their_code_to_workers_and_refuse_another_evofuzzy():
    planned, store = tasks("constant")[:2], Store(Path("out"))
    Path("study").rename("gone")
    run_tasks([planned[0], replace(planned[1], our_code="other")], store, jobs=2)
    score = store.result(planned[0].cell).trial.selected
    assert score.test_error == pytest.approx(((planned[0].test.y - 1) ** 2).mean() / 2)
    assert "evofuzzy differs" in store.result(planned[1].cell).failure


@pytest.mark.parametrize("least_rows", [0, 90])
def test_any_estimator_with_a_front_is_a_learner_of_rules(least_rows):
    tables = experiment("rules", settings={"least_rows": least_rows})
    train, test = next(ef.load_dataset("study/wear.csv").folds())
    model = ef.WangMendelRegressor(n_terms=3).fit(train.X, train.y)
    errors = [((model.predict(part.X) - part.y) ** 2).mean() / 2 for part in (train, test)]
    assert tables["fronts"].iloc[1, 4:].tolist() == pytest.approx(
        [model.system_.complexity, model.system_.n_rules, *errors, True]
    )
    assert tables["hypervolume"]["rules"][0] > 0
    results = Results("runs/experiment")
    assert results.store.front(results.store.cells()[0]).selected.lines() == model.system_.lines()
    assert [error for _, _, error in results.results[0].trial.history] == [5, 5, 4]
    assert Path("runs/experiment/figures/wear-convergence.png").exists()


def test_an_estimator_built_in_a_module_is_seeded_and_keeps_its_key():
    first, again = tasks("piped")[0], tasks("piped")[0]
    assert first.method.build(7)[-1].random_state == 7
    Path("study").rename("moved")
    config = read_config(Path("moved/plan.toml"), {"methods": ["piped"]})
    assert next(plan_tasks(config, load_sets(config))).cell == first.cell == again.cell


def test_python_gets_the_tables_that_are_written_and_a_warning_of_failures():
    with pytest.warns(UserWarning, match="5 cells of rules on wear: AssertionError"):
        tables = experiment(["rules", "linear"], settings={"least_rows": 999}, out="out")
    assert len(tables["failures"]) == 5
    pd.testing.assert_frame_equal(tables["test-error"], pd.read_csv("out/tables/test-error.csv"))


@pytest.mark.parametrize(
    ("variant", "message"),
    [
        ({"estimator": "broken.Model"}, r"ZeroDivisionError in .*broken.py, line 2"),
        ({"estimator": "absent.Model"}, "beside the config"),
        ({"estimator": "operator.Model"}, "name of a module of Python"),
        ({"estimator": "__main__.Model"}, "put the estimator in a module"),
        ({"estimator": "mine.Rules", "settings": {"least_rows": len}}, "dotted path"),
    ],
)
def test_a_mistake_names_its_cause(variant, message):
    for name in "broken", "operator":
        Path(f"study/{name}.py").write_text("\n1 / 0")
    with pytest.raises(ef.InputError, match=message):
        experiment("own", method={"own": variant})
