from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from tests import naive
from tests.samples import table


def fit(X=None, y=None, **settings):
    data = table() if X is None else (X, y)
    return ef.AdditiveRegressor(**{"max_evaluations": 60_000, "random_state": 0, **settings}).fit(
        *data
    )


def test_it_says_just_what_made_the_data():
    X, _ = table(600)
    noise = np.random.default_rng(1).normal(0, 0.1, len(X))
    y = (20 - X["speed"] / 10 + 3 * (X["month"] == "aug") + noise).rename("wear")
    system = fit(X, y, max_evaluations=None).system_
    slope, level = system.rules
    assert (slope.conditions, slope.slopes[0].variable) == ((), "speed")
    assert slope.slopes[0].coefficient == pytest.approx(-0.1, abs=0.001)
    assert slope.slopes[0].origin == X["speed"].median()
    assert system.lines()[2].startswith("IF month is aug THEN wear rises by")
    assert level.conclusion.intercept == pytest.approx(3, abs=0.03)
    assert system.output.base == pytest.approx(20 - X["speed"].median() / 10, abs=0.03)


def test_rules_come_in_order_of_importance():
    X, y = table()
    spreads = naive.effects(fit(X, y).front_[-1], X).std(axis=0)
    assert len(spreads) > 10
    assert (np.diff(spreads) < 1e-3 * spreads[1:]).all()


def test_no_rule_rests_on_a_handful_of_rows():
    X, y = table()
    X.loc[:3, "month"], X.loc[4, "idle"] = "rare", 1e4
    for system in fit(X, y + 30 * (X.index < 5)).front_[::4]:
        squares = np.square((parts := naive.effects(system, X)) - parts.mean(axis=0))
        limits = np.array([0.101 if rule.conditions else 0.91 for rule in system.rules])
        assert (squares.max(axis=0) <= limits * squares.sum(axis=0)).all()


def test_no_two_large_effects_mostly_cancel():
    random = np.random.default_rng(0)
    a, gap = random.normal(size=(2, 500))
    X, y = pd.DataFrame({"a": a, "b": a + gap / 5}), a + gap + random.normal(0, 0.05, 500)
    for system in fit(X, y).front_[::3]:
        for one, other in combinations(naive.effects(system, X).T, 2):
            smaller = min(one.std(), other.std())
            assert smaller < 0.12 * y.std() or (one + other).std() > 0.7 * smaller


def test_an_end_on_which_many_rows_sit_is_a_limit():
    X, _ = table(500)
    y = np.maximum(X["speed"] + 10 * X["load"], 0)
    model = fit(X, y)
    assert (model.system_.output.floor, model.system_.output.ceiling) == (0, None)
    assert model.select(max_complexity=2).score(X, y) > 0.998
    assert fit(X, y, clamp=False).system_.output.floor is None
    assert fit().system_.output.floor is None


def test_without_slopes_every_effect_is_a_constant():
    assert any(rule.slopes for system in fit().front_ for rule in system.rules)
    assert not any(rule.slopes for system in fit(slopes=False).front_ for rule in system.rules)


def test_an_additive_seed_keeps_its_relations_and_slopes():
    X, y = table()
    given = fit(X, y).select(max_complexity=6).system_
    seeded = fit(X, y, max_evaluations=1, seed_models=[given]).select(max_complexity=6)
    assert seeded.score(X, y) > 0.985


@pytest.mark.parametrize("suffix", ["fis", "json"])
def test_a_fitted_model_reads_back(tmp_path, suffix):
    X, y = table()
    model, path = fit(X := X.drop(columns="month"), y), tmp_path / f"model.{suffix}"
    (ef.export if suffix == "fis" else ef.save)(model, path)
    assert ef.load(path).selected.predict(X) == pytest.approx(model.predict(X))


def test_accuracy_on_a_public_set(keel_folder):
    folds = list(ef.load_dataset("keel:concrete").folds())
    fits = [fit(train.X, train.y, max_evaluations=None) for train, _ in folds]
    errors = [
        np.mean((m.predict(t.X) - t.y) ** 2) / 2 for m, (_, t) in zip(fits, folds, strict=True)
    ]
    assert np.mean(errors) < 13  # MARS has 18.5, and gradient boosting 9.4


def test_it_is_the_default_of_the_command(run):
    done = run("fit", "example:diabetes", "--set", "max_evaluations=20000", "--out", "model")
    assert " starts from " in done.out.splitlines()[0]


@pytest.mark.parametrize("noise", [0, 0.02, 0.3])
def test_a_simple_truth_gets_a_model_as_simple(noise):
    X, _ = table(400, seed=1)
    y = X["speed"] / 7 - X["load"] * (X["month"] == "may")
    y += noise * np.random.default_rng(10).normal(size=400)
    assert fit(X, y, max_evaluations=None).system_.complexity in (3, 4)


def test_a_skewed_input_gets_its_slope():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"size": random.lognormal(0, 1.5, 2300), "z": random.normal(size=2300)})
    y = 2 * X["size"] + X["z"] + random.normal(0, 0.3, 2300)
    assert np.mean((fit(X[:300], y[:300]).predict(X[300:]) - y[300:]) ** 2) < 0.12


def test_a_fill_value_does_not_spoil_its_column():
    X, y = table()
    wild = X.assign(speed=X["speed"].mask(X.index == 0, 9.97e36))
    assert fit(wild, y).score(X[1:], y[1:]) > 0.98


def test_a_warm_start_under_other_limits_is_judged_anew():
    X = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    model = fit(X, y := X[:, 0] * X[:, 1], warm_start=True)
    assert model.score(X, y) > 0.9
    training = model.set_params(max_conditions=1).fit(X, y).front_.training
    assert min(training.held_out_errors) > 0.9 * training.constant_error


def test_on_noisy_rows_archives_prefer_plain_words(monkeypatch):
    def hedged():
        fronts = [fit(*table(150, seed, noise=1.5)).front_ for seed in range(3)]
        rules = [rule for front in fronts for system in front[:10] for rule in system.rules]
        return sum(" " in each.word for rule in rules for each in rule.conditions)

    preferring = hedged()
    monkeypatch.setattr("evofuzzy.hedge.chain.PLAINNESS", 0)
    assert preferring < 0.8 * hedged()


def test_rows_of_next_to_no_weight_hold_an_effect_back_as_if_they_were_absent():
    X, _ = table(600)
    y = 2.0 * (X["month"] == "aug") + np.random.default_rng(0).normal(size=600)
    only = {"rules": "IF month is aug", "max_rules": 1}
    alone = fit(X[:24], y[:24], **only).system_
    model = ef.AdditiveRegressor(max_evaluations=5_000, random_state=0, **only)
    weighted = model.fit(X, y, np.where(X.index < 24, 1, 1e-12)).system_
    effects = [system.rules[0].conclusion.intercept for system in (alone, weighted)]
    assert effects[1] == pytest.approx(effects[0], rel=0.1)


def test_a_constant_target_keeps_the_users_premises():
    X, _ = table()
    system = fit(X, np.full(len(X), 7.0), rules="IF month is aug\nIF speed is high").system_
    assert [rule.conditions[0].word for rule in system.rules] == ["aug", "high"]
    assert (system.predict(X) == 7).all()
