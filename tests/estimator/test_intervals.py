from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evofuzzy as ef
from evofuzzy.estimator.encoding import targets_of, training_set
from evofuzzy.estimator.intervals import Calibration
from evofuzzy.fuzzy.outputs import AdditiveOutput, MultiplyingOutput
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from tests.samples import table

BRIEF = {"max_evaluations": 20_000, "random_state": 0}


def fanning(n_rows, seed):
    """The noise grows with the first input, from 0.1 to 1.1."""
    random = np.random.default_rng(seed)
    X = random.random((n_rows, 2))
    return X, 10 * X[:, 0] + (0.1 + X[:, 0]) * random.normal(size=n_rows)


def share_held(bounds, y):
    return ((bounds[:, 0] <= y) & (y <= bounds[:, 1])).mean()


def calibrated(y, held_out_misses, weight=None, n_slopes=0):
    """A model that always says 0."""
    data = training_set(table(len(y))[0].select_dtypes("number"), targets_of(y), weight)
    rules = (Rule((), Line(0.0, (Slope(data.inputs[0].name, 1e-30),))),) * n_slopes
    system = ef.RuleSystem(data.inputs, rules, AdditiveOutput(data.output, 0.0))
    intervals = Calibration(data, np.arange(len(y))).intervals(system, held_out_misses)
    return system.with_intervals(intervals), data.X[:1]


@pytest.fixture(scope="module")
def model():
    return ef.AdditiveRegressor(**BRIEF).fit(*fanning(1_500, 0))


@pytest.mark.parametrize("coverage", [0.5, 0.85, 0.9, 0.99])
def test_every_model_of_a_front_holds_its_share_of_new_rows(model, coverage):
    X, y = fanning(10_000, 1)
    shares = [share_held(system.predict_interval(X, coverage), y) for system in model.front_]
    error = np.sqrt(coverage * (1 - coverage) / 1_500)
    assert shares == pytest.approx([coverage] * len(shares), abs=4 * error)


def test_intervals_are_wider_where_the_model_errs_more(model):
    widths = np.ptp(model.predict_interval([[0.1, 0.5], [0.9, 0.5]]), axis=1)
    narrow, wide = 2 * stats.norm.ppf(0.95) * np.array([0.2, 1.0])
    assert 0.8 * narrow < widths[0] < widths[1] / 2.5 < 1.2 * wide / 2.5


def test_a_published_search_has_intervals_too():
    X, y = fanning(5_000, 1)
    model = ef.HedgeRegressor(search="paes", **BRIEF).fit(*fanning(600, 0))
    assert 0.86 < share_held(model.predict_interval(X), y) < 0.96


def test_intervals_are_saved_with_the_model(model, tmp_path):
    ef.save(model, tmp_path / "model.json")
    X, y = fanning(50, 1)
    loaded = ef.load(tmp_path / "model.json").selected
    assert (loaded.predict_interval(X) == model.predict_interval(X)).all()
    assert loaded.assess(X, y).figures["interval_coverage"] == share_held(
        model.predict_interval(X), y
    )


def test_held_out_errors_count_where_a_large_model_has_learnt_its_rows():
    held_out = stats.norm.ppf(np.linspace(0.002, 0.998, 200))
    system, row = calibrated(held_out / 1000, held_out, n_slopes=50)
    assert system.predict_interval(row)[0] == pytest.approx([-1.645, 1.645], abs=0.15)


def test_a_spread_that_is_learnt_from_few_rows_does_not_narrow_the_interval(model):
    system, (X, y), shares = model.front_[-1], fanning(2_000, 1), []
    for seed in range(2, 42):
        few, targets = fanning(40, seed)
        data = training_set(pd.DataFrame(few).add_prefix("x"), targets_of(targets), None)
        intervals = Calibration(data, np.arange(40)).intervals(
            system, targets - system.predict(few)
        )
        shares.append(share_held(system.with_intervals(intervals).predict_interval(X), y))
    assert np.mean(shares) == pytest.approx(0.9, abs=0.02)


def test_skewed_errors_get_the_shortest_interval():
    y = stats.expon.ppf(np.linspace(0.0005, 0.9995, 1_000)) - 1
    system, row = calibrated(y, y)
    assert system.predict_interval(row)[0] == pytest.approx([-1, np.log(10) - 1], abs=0.05)


def test_a_rows_weight_counts():
    y = np.tile([1.0, -1.0, 9.0, -9.0], 50)
    system, row = calibrated(y, y, np.where(abs(y) > 1, 1, 20))
    assert system.predict_interval(row)[0] == pytest.approx([-1, 1], abs=0.01)


def test_bounds_keep_to_a_floor_and_to_positive_numbers():
    X, y = fanning(400, 0)
    system = ef.AdditiveRegressor(**BRIEF).fit(X, np.maximum(y - 4, 0)).system_
    assert system.predict_interval(X).min() == system.output.floor == 0
    output = MultiplyingOutput(system.output.variable, -30.0)
    small = replace(system, output=output, intervals=replace(system.intervals))
    assert small.predict_interval(X).min() == 0


def test_there_are_no_intervals_without_held_out_errors(model):
    X, y = fanning(100, 1)
    trained = ef.ANFISRegressor(max_epochs=2).fit(X, y)
    largest = model.front_[-1]
    subset = ef.select_rules(largest, X, y, max_evaluations=60, random_state=0).selected
    tuned = ef.tune_weights(largest, X, y + 1, max_evaluations=120, random_state=0)
    for each in trained, replace(largest, rules=largest.rules[1:]), subset, tuned:
        with pytest.raises(ef.InputError, match="no held-out errors"):
            each.predict_interval(X)


@pytest.mark.parametrize(
    ("coverage", "message"), [(90, "such as 0.9"), ("0.9", "such as"), (0.99, "the most is 0.95")]
)
def test_a_coverage_that_cannot_be_given_is_refused(coverage, message):
    system, row = calibrated(y := np.linspace(-1, 1, 30), y)
    with pytest.raises(ef.InputError, match=message):
        system.predict_interval(row, coverage)
