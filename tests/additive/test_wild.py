import warnings

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.data.splits import N_FOLDS, validation_folds

pytestmark = pytest.mark.filterwarnings("error::evofuzzy.errors.WildTargetWarning")


def model(**settings):
    return ef.AdditiveRegressor(**{"max_evaluations": 20_000, "random_state": 0, **settings})


def rows(n_rows, seed=0):
    """The inputs, a pattern and noise."""
    *inputs, noise = np.random.default_rng(seed).normal(size=(5, n_rows))
    X = pd.DataFrame(dict(zip("abcd", inputs, strict=True)))
    return X, X["a"] + X["b"].clip(0), noise


def prices(n_rows=80):
    X, pattern, noise = rows(n_rows)
    return X, (50 + 10 * pattern + 3 * noise).round(1).rename("price")


@pytest.mark.parametrize("slips", [{7: 10}, {7: -1}, {7: 1e30}, {3: 10, 7: 1000, 60: -10}])
def test_a_table_with_slips_gives_the_model_of_its_other_rows(slips):
    X, y = prices()
    typed, wild = y * [slips.get(row, 1) for row in y.index], list(slips)
    with pytest.warns(ef.WildTargetWarning, match="left out the .* where 'price' is"):
        found = model().fit(X, typed)
    assert found.wild_rows_.tolist() == wild
    assert found.front_ == model().fit(X.drop(wild), y.drop(wild)).front_
    assert found.score(X, y) > 0.9


@pytest.mark.parametrize("step", [0, 1.5])
def test_a_slip_among_price_tiers_goes(step):
    """Rules meet most rows exactly and miss those at the step, which looks like a long tail."""
    for seed in range(4):
        X, _, noise = rows(1000, seed)
        y = np.where(X["a"] > step, 20, 10) + noise / 10
        y[0] *= 10
        with pytest.warns(ef.WildTargetWarning):
            assert model(max_evaluations=1).fit(X, y).wild_rows_.tolist() == [0]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("unit", [1, 1e-200])
def test_a_slip_in_forty_rows_goes(unit):
    X, y = prices(40)
    with pytest.warns(ef.WildTargetWarning):
        found = model(max_evaluations=1).fit(X, unit * y.mask(y.index == 7, 200))
    assert found.wild_rows_.tolist() == [7]


def test_without_drop_wild_a_slip_hides_the_pattern_also_from_a_refit():
    X, y = prices()
    typed = y.mask(y.index == 7, 5000)
    assert model(drop_wild=False).fit(X, typed).score(X, y) < 0
    assert ef.refit(model(drop_wild=False).fit(X, y), X, typed).selected.score(X, y) < 0
    with pytest.warns(ef.WildTargetWarning, match="is 5000"):
        assert ef.refit(model().fit(X, y), X, typed).selected.score(X, y) > 0.9


@pytest.mark.parametrize("n_rows", [80, 20_000])
def test_places_count_the_rows_of_no_weight_too(n_rows):
    X, y = prices(n_rows)
    weight = np.where(y.index < 5, 0.0, 2.0)
    with pytest.warns(ef.WildTargetWarning):
        found = model(max_evaluations=1).fit(X, y.mask(y.index == 7, 5000), weight)
    assert found.wild_rows_.tolist() == [7]
    assert weight[7] == 2


def long_tail(X, pattern, noise):
    return X, np.exp(pattern / 2 + 2 * noise)


def growth(X, pattern, noise):
    return X, np.exp(1.2 * pattern + noise / 10)


def skewed_input(X, pattern, noise):
    return X.assign(a=np.exp(X["a"])), np.exp(2 * X["a"]) + X["b"] + noise / 3


def rare_cause(X, pattern, noise):
    return X.assign(d=1.0 * (X.index < 2)), pattern + noise / 3 + 50 * (X.index < 2)


def rare_level(X, pattern, noise):
    shop = np.where(X.index < 1, "palace", np.where(X.index % 2, "north", "south"))
    return X.assign(shop=shop), pattern + noise / 3 + 50 * (X.index < 1)


def two_causes_at_once(X, pattern, noise):
    is_hot, is_wet = X.index < 12, X.index % 10 == 0
    X = X.assign(c=X["c"] + 10 * is_hot, d=np.where(is_wet, "wet", "dry"))
    return X, pattern + noise / 3 + 50 * (is_hot & is_wet)


def rare_events(X, pattern, noise):
    return X, np.where(X.index < 3, 100 + noise, 0)


@pytest.mark.parametrize(
    "make",
    [long_tail, growth, skewed_input, rare_cause, rare_level, two_causes_at_once, rare_events],
)
def test_far_targets_that_are_real_stay(make):
    for seed in range(6):
        assert not len(model(max_evaluations=1).fit(*make(*rows(120, seed))).wild_rows_)


def test_the_ends_of_two_long_tails_seldom_go():
    """In over a third of such tables, a few misses are three times as large as any other."""
    X, pattern, _ = rows(200)
    noises = np.random.default_rng(0).standard_t(1.5, (40, 200))
    with warnings.catch_warnings(action="ignore", category=ef.WildTargetWarning):
        found = [model(max_evaluations=1).fit(X, pattern + noise).wild_rows_ for noise in noises]
    assert sum(len(wild) > 0 for wild in found) <= 6


def test_a_failed_fit_leaves_the_wild_rows_of_the_model_that_stays():
    X, y = prices()
    with pytest.warns(ef.WildTargetWarning):
        found = model(max_evaluations=1).fit(X, y.mask(y.index == 7, 5000))
    with pytest.raises(ef.InputError, match="max_rules"):
        found.set_params(max_rules=0).fit(X, y)
    assert found.wild_rows_.tolist() == [7]


def test_a_users_premise_may_explain_them():
    X, y = prices()
    X["shop"] = np.where(X.index < 10, "palace", "north")
    X["day"] = np.where(X.index % 10, "weekday", "feast")
    y = y + 500 * (X.index == 0)
    with pytest.warns(ef.WildTargetWarning):
        model().fit(X, y)
    assert not len(model(rules="IF shop is palace AND day is feast").fit(X, y).wild_rows_)


def test_far_targets_that_stay_leave_the_search_as_it_was():
    X, y = rare_cause(*rows(120))
    assert (model().fit(X, y).predict(X) == model(drop_wild=False).fit(X, y).predict(X)).all()


@pytest.mark.parametrize("name", ["forestFires", "machineCPU", "house"])
def test_public_sets_with_long_tails_keep_every_row(keel_folder, name):
    for train, _ in ef.load_dataset(f"keel:{name}").folds():
        assert not len(model(max_evaluations=1).fit(train.X, train.y).wild_rows_)


def test_the_commands_say_what_they_left_out_and_measure_the_rest(run, tmp_path):
    X, y = prices()
    X.assign(price=y.mask(y.index == 7, 5000)).to_csv("sales.csv", index=False)
    fitted = run("fit", "sales.csv", "--set", "max_evaluations=20000", "--out", "a", "--no-plots")
    for done, folder in (fitted, "a"), (run("refit", "a", "sales.csv", "--out", "b"), "b"):
        assert done.err.count("left out the row where 'price' is 5000") == 1
        assert "held out or not, is that of the other rows" in done.err
        assert "is 5000" in (tmp_path / folder / "report.html").read_text()
        line = next(line for line in done.out.splitlines() if line.startswith("these rules"))
        assert float(line.split()[-1]) > 0.9


def test_the_second_fit_says_what_it_left_out(run):
    X, y = prices()
    held = validation_folds(X, y, N_FOLDS)[0]
    slips = [held[0][0], *held[1][:3]]  # too many for the first fit
    X.assign(price=y.mask(y.index.isin(slips), 5000)).to_csv("sales.csv", index=False)
    done = run("fit", "sales.csv", "--set", "max_evaluations=2000", "--no-plots")
    assert "left out 1 of its own training rows" in done.out


def test_an_experiment_says_what_it_left_out_and_tests_on_every_row(run, tmp_path):
    X, y = prices()
    X.assign(price=y.mask(y.index == 7, 5000)).to_csv("sales.csv", index=False)
    entries = {"data": "sales.csv", "methods": "additive", "settings": {"max_evaluations": 2000}}
    told = "additive left out training rows of sales as wild, in 4 of 5 runs"
    with pytest.warns(ef.WildTargetWarning, match=told):
        fronts = ef.run_experiment(out="out", jobs=1, **entries)["fronts"]
    assert (fronts.groupby("fold")["test_half_mse"].min() > 1e5).sum() == 1
    assert told in (tmp_path / "out" / "report.html").read_text()
    assert told in run("report", "out").err
