import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.experiment.methods import BASELINES, Method
from evofuzzy.experiment.trials import try_method

METHODS = BASELINES | {"own": Method("sklearn.linear_model.Ridge", {"alpha": 1e-3})}
BRIEF = {
    "ebm": {"outer_bags": 1, "interactions": 0, "max_rounds": 1500},
    "forest": {"n_estimators": 10},
}


def tried(name, X, y):
    data = ef.Dataset("shops", X, y)
    method = METHODS[name].for_data(data, name).with_settings(BRIEF.get(name, {}))
    return try_method(method, 0, *next(data.folds()))[0]


def share_explained(name, X, y):
    trial = tried(name, X, y)
    return 1 - trial.selected.test_error / trial.constant_error


@pytest.fixture(scope="module")
def shops():
    """The target is a number of each of 300 shops."""
    random = np.random.default_rng(0)
    shop = random.integers(300, size=3600)
    X = pd.DataFrame({"shop": pd.Categorical(shop.astype(str)), "x": random.random(len(shop))})
    return X, pd.Series(random.normal(size=300)[shop], name="sales")


@pytest.mark.parametrize("name", METHODS)
def test_every_level_of_an_input_counts(name, shops):
    assert share_explained(name, *shops) > (0.99 if name in ("linear", "own") else 0.9)


@pytest.mark.parametrize("name", ["linear", "tree", "ebm"])
def test_every_level_counts_for_classes(name, shops):
    X, y = shops
    trial = tried(name, X, pd.cut(y, [-9, -0.5, 0.5, 9], labels=list("abc")))
    assert trial.selected.test_figures["accuracy"] > 0.93


@pytest.mark.parametrize("name", [name for name in BASELINES if name != "ebm"])
def test_a_baseline_sees_which_cells_were_missing(name):
    random = np.random.default_rng(0)
    x, missing = random.integers(5, size=300), random.random(300) < 0.3
    X = pd.DataFrame({"x": np.where(missing, np.nan, x), "idle": random.random(300)})
    assert share_explained(name, X, pd.Series(np.where(missing, 10.0, x), name="y")) > 0.95


class Vandal(ef.WangMendelRegressor):
    def fit(self, X, y, sample_weight=None):
        X["x"] = X["x"].round()
        y.iloc[:5] = 0.0
        return super().fit(X, y, sample_weight)


def test_a_fit_that_changes_its_rows_leaves_those_of_other_methods_alone(shops):
    train, test = next(ef.Dataset("shops", shops[0][["x"]], shops[1]).folds())
    before = train.fingerprint()
    try_method(Method(f"{__name__}.Vandal"), 0, train, test)
    assert train.fingerprint() == before


def test_levels_that_say_nothing_do_not_mislead_trees(shops):
    X, _ = shops
    noise = np.random.default_rng(1).normal(size=600)
    X = X[:600]
    assert share_explained("tree", X, (3.5 * X["x"] + noise).rename("sales")) > 0.35


@pytest.mark.parametrize("name", ["linear", "boosting"])
def test_a_class_is_weighted_as_a_file_spells_it(name):
    X, y = pd.DataFrame({"x": np.zeros(100)}), pd.Series([7] * 10 + [3] * 90, name="code")
    data = ef.Dataset("codes", X, y).with_classes()
    method = METHODS[name].for_data(data, name).with_settings({"class_weight": {"7": 9}})
    (score,) = try_method(method, 0, data, data)[0].scores
    assert score.test_error == pytest.approx(np.log(2), abs=1e-3)
