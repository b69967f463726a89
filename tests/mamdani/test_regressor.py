from itertools import count

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.mamdani.paes import HedgePaes
from tests import naive
from tests.samples import table

SEARCHES = ["memetic", "paes", "nsga2", "spea2"]


def fit(X=None, y=None, **settings):
    data = table() if X is None else (X, y)
    return ef.HedgeRegressor(**{"max_evaluations": 4000, "random_state": 0, **settings}).fit(*data)


def lowest(model):
    return model.front_.training.errors[-1]


@pytest.mark.parametrize("search", SEARCHES)
def test_the_front_is_non_dominated_within_its_limits_on_an_exact_budget(search):
    model = fit(search=search, min_rules=2, max_rules=5, max_conditions=2, max_evaluations=1237)
    points = list(model.front_.to_frame()[["complexity", "train_half_mse"]].itertuples(index=False))
    assert points == naive.non_dominated(points)
    assert all(2 <= system.n_rules <= 5 for system in model.front_)
    assert max(len(rule.conditions) for system in model.front_ for rule in system.rules) <= 2
    assert model.history_["evaluations"].iloc[-1] == 1237


@pytest.mark.parametrize("search", SEARCHES)
def test_a_budget_of_one(search):
    assert sum(system.n_rules > 0 for system in fit(search=search, max_evaluations=1).front_) <= 1


@pytest.mark.parametrize("search", SEARCHES)
def test_a_warm_start_goes_on_from_the_last_front(search):
    model = fit(search=search, warm_start=True)
    before = lowest(model)
    assert lowest(model.set_params(max_evaluations=64).fit(*table())) <= before * (1 + 1e-5)
    assert model.set_params(max_rules=2, max_word_length=1).fit(*table()).front_[-1].n_rules <= 2
    with pytest.raises(ef.InputError, match="same columns"):
        model.fit(table()[0].drop(columns="idle"), table()[1])


@pytest.mark.parametrize(
    "setting",
    [
        {"scale": "range"},
        {"else_weight": 0.5},
        {"archive_size": 3},
        {"max_word_length": 1},
        {"random_state": 1},
    ],
)
def test_each_setting_has_an_effect(setting):
    assert fit(**setting).front_ != fit().front_


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_rules": 9, "max_rules": 3}, r"min_rules \(9\) is above max_rules \(3\)"),
        ({"max_rules": 0}, "max_rules"),
        ({"max_rules": 2.5}, "whole number"),
        ({"search": "tabu"}, "one of memetic, paes"),
        ({"max_time": -1}, "max_time"),
        ({"else_weight": 0}, "else_weight"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"warm_start": "no"}, "warm_start must be True or False"),
        ({"seed_models": np.ones(3)}, "seed_models takes"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(ef.InputError, match=message):
        fit(**settings)


@pytest.mark.parametrize("search", SEARCHES)
def test_more_rules_than_the_data_has_are_refused(search):
    X, y = table()
    with pytest.raises(ef.InputError, match="lower min_rules"):
        fit(X[["month"]], y, search=search, min_rules=4)


@pytest.mark.parametrize("trouble", ["outlier", "skew"])
def test_words_stay_where_the_data_is(trouble):
    z = np.random.default_rng(0).normal(size=500)
    x = np.exp(4 * z) if trouble == "skew" else np.append(z[:-1], 1e9)
    model = fit(pd.DataFrame({"x": x}), np.sin(2 * z), max_evaluations=400_000)
    cores = [each.core for each in model.system_.inputs[0].sets]
    assert np.mean(np.array(cores) < np.quantile(x, 0.95)) >= 0.4
    assert model.score(pd.DataFrame({"x": x}), np.sin(2 * z)) > 0.9


@pytest.mark.parametrize("start_of", [0, 2], ids=["the search", "a fold run"])
def test_ctrl_c_in_a_published_search_still_selects_on_held_out_rows(monkeypatch, start_of):
    advance, halfway = HedgePaes.advance, count()

    def interrupted(self, evaluations, start, stop):
        if start < 0.5 <= stop and next(halfway) == start_of:
            raise KeyboardInterrupt
        advance(self, evaluations, start, stop)

    monkeypatch.setattr(HedgePaes, "advance", interrupted)
    model = ef.HedgeRegressor(search="paes", max_evaluations=40_000, random_state=0)
    with pytest.raises(KeyboardInterrupt):
        model.fit(*table())
    assert model.score(*table()) > 0.8
    assert model.front_.training.held_out_errors


@pytest.mark.parametrize(("search", "limit"), [("paes", 1.8), ("memetic", 1.15)])
def test_accuracy_on_a_public_set(keel_folder, search, limit):
    errors = [
        fit(train.X, train.y, search=search, max_evaluations=None).front_.errors(test.X, test.y)[-1]
        for train, test in list(ef.load_dataset("keel:wizmir").folds())[::2]
    ]
    assert np.mean(errors) < limit * 0.8  # a ridge regression has 0.80


def test_a_failed_fit_leaves_the_last_model_usable():
    X, y = table()
    model = fit(X, y)
    with pytest.raises(ef.InputError):
        model.fit(np.ones((5, 1)), y)
    assert (model.n_features_in_, list(model.feature_names_in_)) == (4, list(X))


def test_time_that_ends_within_the_first_generation_still_gives_a_model():
    model = ef.HedgeRegressor(search="spea2", max_time=1e-6, archive_size=500).fit(*table())
    assert model.front_[-1].n_rules > 0
