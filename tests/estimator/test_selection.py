import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.estimator.encoding import targets_of, training_set
from evofuzzy.estimator.held_out import FoldErrors, HeldOut
from evofuzzy.estimator.selection import cross_validated, held_rows
from evofuzzy.experiment.methods import LEARNERS
from tests.samples import table

SELECTING = {
    "additive": 20_000,
    "memetic": 100_000,
    "ha-paes": 20_000,
    "ha-nsga2": 60_000,
    "mpaes-i": 60_000,
    "evolved-tsk": 48,
}


def curve(*errors, n_rows=10_000):
    return HeldOut([FoldErrors(range(len(errors)), errors, 1.0)], n_rows)


def test_models_that_bear_more_take_the_estimates_of_smaller_ones():
    plain = curve(9, 7, 6, 5, 4, *np.linspace(1, 3, 20))
    larger = HeldOut(plain.runs, plain.n_rows, size_factor=1.5)
    assert larger.errors([0, 1, 6, 15]) == pytest.approx(plain.errors([0, 1, 4, 10]))


def test_conditions_that_gain_only_what_chance_gives_are_passed_over():
    held_out = curve(9, *np.linspace(1, 0.8, 30), n_rows=100)
    assert held_out.choose([0, 1, 30], [9, 0.8, 0.5]) == 2
    assert held_out.choose([0, 1, 30], [9, 0.8, 0.7]) == 1


def test_a_small_model_is_not_blamed_for_fold_runs_that_failed_to_find_it():
    held_out, sizes, trained = curve(9, 8, 7, *[1.1] * 9), [0, 1, 6], [9, 1.0001, 1]
    assert held_out.choose(sizes) == 2
    assert held_out.choose(sizes, trained) == 1
    assert held_out.errors(sizes, trained) == pytest.approx([9, 1.1, 1.1], abs=0.04)


def test_a_small_model_is_not_credited_with_the_errors_of_larger_ones():
    held_out, sizes = curve(16, 8, 4, 2, 1, 1, 1), [0, 2, 4]
    assert held_out.errors(sizes)[1] < 3.9
    assert held_out.errors(sizes, [16, 3.9, 0.9]) == pytest.approx([16, 3.9, 1])


def test_an_estimate_is_the_weighted_mean_of_each_runs_best_model_within_a_complexity():
    held_out = HeldOut([FoldErrors([0, 1], [9, 5], 3.0), FoldErrors([0, 2], [13, 1], 1.0)], 100)
    assert held_out.errors([0, 1, 40]) == pytest.approx([10, (3 * 5 + 13) / 4, (3 * 5 + 1) / 4])


def test_the_smallest_of_about_equal_models_is_chosen():
    assert curve(9, *np.linspace(1, 0.9995, 30)).choose(range(31)) == 1
    assert curve(9, *np.linspace(1, 0.5, 30)).choose(range(31)) == 30


def test_with_few_rows_a_small_gain_is_no_gain():
    assert curve(1, 0.97, n_rows=50).choose([0, 1]) == 0
    assert curve(1, 0.97, n_rows=5000).choose([0, 1]) == 1


def test_a_model_just_past_a_cliff_is_chosen():
    assert curve(9, 7, 6, 5, 4, *[1.0] * 20).choose(range(25)) == 5


def test_one_lucky_complexity_does_not_win():
    errors = np.r_[9, 1.0, 1.0, np.full(40, 1.1)]
    errors[25] = 0.9
    assert curve(*errors).choose(range(40)) == 1


@pytest.mark.parametrize(("n_rows", "times"), [(103, 1), (4, 4)])
def test_each_row_is_held_out_equally_often(n_rows, times):
    held = np.array(list(held_rows(n_rows, 16, np.random.default_rng(0))))
    assert (held.sum(axis=0) == times).all()
    assert np.ptp(held.sum(axis=1)) <= 1


def test_every_fold_has_its_share_of_a_rare_class():
    classes = np.random.default_rng(1).permutation(np.repeat([0, 1, 2], [560, 21, 19]))
    held = np.array(list(held_rows(600, 16, np.random.default_rng(0), classes)))
    assert (held.sum(axis=0) == 1).all()
    assert np.ptp(held.sum(axis=1)) <= 1
    assert all(np.ptp(held[:, classes == each].sum(axis=1)) <= 1 for each in range(3))


def test_no_run_sees_a_held_out_row_or_its_copy():
    X, y = table(50)
    data, seen = training_set(pd.concat([X] * 3), targets_of(pd.concat([y] * 3)), None), []
    held_out = cross_validated(
        data, lambda rows: seen.append(rows.y) or [], np.random.default_rng(0)
    )
    assert [(len(rows), len(set(rows))) for rows in seen] == [(120, 40)] * 5
    assert held_out.errors([0]) == pytest.approx(y.var(ddof=0) / 2)


@pytest.mark.parametrize("copies", [1, 6])
@pytest.mark.parametrize("name", SELECTING)
def test_noise_is_not_fitted_however_often_its_rows_are_copied(name, copies):
    scores = []
    for seed in range(3):
        rows = np.random.default_rng(seed).normal(size=(2200, 21))
        seen, unseen = rows[:200].repeat(copies, axis=0), rows[200:]
        model = LEARNERS[name].build(seed).set_params(max_evaluations=SELECTING[name])
        scores.append(model.fit(seen[:, 1:], seen[:, 0]).score(unseen[:, 1:], unseen[:, 0]))
        assert model.front_[-1].complexity > 1
    assert np.mean(scores) > -0.05


@pytest.mark.parametrize("name", SELECTING)
def test_a_pattern_is_selected_and_each_model_keeps_its_estimate(name):
    model = (
        LEARNERS[name].build(0).set_params(max_evaluations=SELECTING[name]).fit(*table(noise=0.5))
    )
    estimates = model.front_.to_frame()["held_out_half_mse"]
    assert model.score(*table(seed=1, noise=0)) > 0.85
    assert 0.1 < estimates[model.front_.selected_index] <= 1.05 * estimates.min() < 0.7


@pytest.mark.parametrize("name", ["ha-paes", "ha-nsga2", "mpaes-i"])
def test_fold_runs_leave_a_published_search_as_it_was_and_cost_less(name, monkeypatch):
    from evofuzzy.evolution.budget import Budget
    from evofuzzy.mamdani.published import PublishedSearcher

    budgets, spend = [], Budget.spend
    monkeypatch.setattr(
        Budget, "spend", lambda self, runs: (budgets.append(self), spend(self, runs))
    )
    model = LEARNERS[name].build(0).set_params(max_evaluations=3000)
    systems = model.fit(*table()).front_.systems
    assert [budget.history[-1].evaluations for budget in budgets] == [3000, *[500] * 5]
    monkeypatch.setattr(PublishedSearcher, "held_out", lambda *_: None)
    assert model.fit(*table()).front_.systems == systems


def test_a_classifier_that_selects_rules_does_not_fit_noise():
    rows = np.random.default_rng(0).normal(size=(200, 11))
    model = ef.WeightedRuleClassifier(binary=True, random_state=0).fit(
        rows[:, 1:], rows[:, 0] > 0.8
    )
    assert model.system_.complexity <= 3 < model.front_[-1].complexity


def test_copies_of_noise_on_a_sparse_grid_are_not_evidence():
    random = np.random.default_rng(0)
    X, y = random.integers(0, 4, (100, 4)), random.normal(size=100)
    model = ef.AdditiveRegressor(max_evaluations=50_000, random_state=0)
    assert model.fit(np.tile(X, (3, 1)), np.tile(y, 3)).system_.complexity <= 2


def test_an_empty_subset_of_rules_is_judged_as_it_is():
    X, y = table()
    system = ef.AdditiveRegressor(max_evaluations=20_000, random_state=0).fit(X, y).front_[4]
    front = ef.select_rules(system, X, y + 5, max_evaluations=1200, random_state=0)
    assert front[0].n_rules == 0
    assert front.training.held_out_errors[0] == pytest.approx(front.training.errors[0])
