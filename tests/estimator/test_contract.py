"""What holds for every learner of the package."""

import pickle
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import evofuzzy as ef
from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.levels import Spelling
from tests import naive
from tests.samples import table

BRIEF = {"additive": 3000, "memetic": 6000, "ha-nsga2": 5000, "ha-spea2": 2500, "evolved-tsk": 30}


def brief(name, **settings):
    model = LEARNERS[name].build(0)
    if "max_evaluations" in model.get_params():
        model.set_params(max_evaluations=BRIEF.get(name, 8000))
    if model.get_params().get("max_epochs"):
        model.set_params(max_epochs=10)
    return model.set_params(**settings)


def excuses(model):
    stochastic = "random_state" in model.get_params()
    return {"check_sample_weight_equivalence_on_dense_data": "stochastic"} if stochastic else {}


@parametrize_with_checks(
    [
        *(brief(name) for name in LEARNERS if name not in ("ha-spea2", "mpaes-c")),
        ef.AdditiveClassifier(max_evaluations=3000, random_state=0),
    ],
    expected_failed_checks=excuses,
)
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@pytest.fixture(params=[name for name in LEARNERS if name != "weighted-rules"])
def model(request):
    return brief(request.param)


def test_it_learns_from_a_table_with_levels_and_gaps(model):
    X, y = table()
    X.loc[::31, "load"], X.loc[::37, "month"] = np.nan, None
    assert model.fit(X, y).score(*table(seed=1)) > 0.6
    assert any(model.system_ is system for system in model.front_)
    assert np.isfinite(model.predict(X.assign(month="unseen"))).all()


def test_reported_errors_are_those_of_the_printed_models(model):
    X, y = table(60)
    front = model.fit(X, y).front_
    expected = [np.mean((naive.predict(system, X) - y) ** 2) / 2 for system in front]
    assert front.to_frame()["train_half_mse"].tolist() == pytest.approx(expected, rel=1e-7)
    assert front.to_frame()["complexity"].is_monotonic_increasing


def test_any_member_of_the_front_can_be_selected(model):
    X, y = table(60)
    model.fit(X, y).select(0)
    assert (model.predict(X) == model.front_[0].predict(X)).all()


def test_it_is_repeatable_silent_and_leaves_global_generators_alone(model, capfd):
    before = pickle.dumps([random.getstate(), np.random.get_state()])  # noqa: NPY002
    first = model.fit(*table()).front_
    assert model.fit(*table()).front_ == first
    assert pickle.dumps([random.getstate(), np.random.get_state()]) == before  # noqa: NPY002
    assert capfd.readouterr() == ("", "")


def test_a_constant_column_has_no_effect(model):
    X, y = table()
    model.fit(X.assign(flat=7.0, empty=np.nan), y)
    assert (
        model.predict(X.assign(flat=-1e9, empty=3)) == model.predict(X.assign(flat=7.0, empty=0))
    ).all()


@pytest.mark.parametrize("n_rows", [1, 50])
def test_a_constant_target(model, n_rows):
    X, _ = table(n_rows)
    assert model.fit(X, np.full(n_rows, 0.3)).predict(table()[0]) == pytest.approx(0.3)


@pytest.mark.parametrize(("n_rows", "n_columns"), [(2, 1), (3, 8), (40, 130)])
def test_few_rows(model, n_rows, n_columns):
    rows = np.random.default_rng(0).normal(size=(2 * n_rows, n_columns + 1))
    model.fit(rows[:n_rows, 1:], rows[:n_rows, 0])
    assert np.isfinite(model.predict(rows[:, 1:])).all()


def test_units_do_not_matter(model):
    X, y = table()
    X = X.assign(speed=X["speed"] * 1e-12, load=X["load"] + 1e9)
    assert model.fit(X, y * 1e30).score(X, y * 1e30) > 0.6


def test_rows_of_weight_zero_are_ignored(model):
    X, y = table()
    weighted = model.fit(X, y.mask(X.index >= 200, 1e6), sample_weight=X.index < 200).predict(X)
    assert (weighted == model.fit(X[:200], y[:200]).predict(X)).all()


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("wear", np.nan, "'wear', row 7"),
        ("wear", np.inf, "'wear', row 7"),
        ("load", -np.inf, "'load', row 7"),
        ("load", "n/a", "'load', row 7: 'n/a'"),
        ("load", 1e200, "'load' has values beyond"),
    ],
)
def test_a_bad_cell_is_named(column, cell, message):
    X, y = table()
    frame = X.assign(wear=y).astype({column: object})
    frame.loc[7, column] = cell
    with pytest.raises(ef.InputError, match=message):
        brief("memetic").fit(frame.drop(columns="wear"), frame["wear"])


def test_limits_are_refused_at_once():
    with pytest.raises(ef.InputError, match="1,001 levels"):
        brief("memetic").fit(pd.DataFrame({"id": map("n{}".format, range(1001))}), np.arange(1001))
    with pytest.raises(ef.InputError, match="10001 columns"):
        brief("memetic").fit(np.zeros((2, 10_001)), [0, 1])


@pytest.mark.parametrize("name", ["additive", "memetic", "anfis", "subtractive", "evolved-tsk"])
def test_a_small_table_that_is_repeated_is_learnt(name):
    X = pd.DataFrame({"kind": list("abcd") * 75})
    assert brief(name).fit(X, y := np.tile([1, 5, 2, 9], 75)).score(X, y) > 0.98


@pytest.mark.parametrize("learner", [ef.SubtractiveRegressor, ef.OnlineFalconRegressor])
@pytest.mark.parametrize("go_on", ["select", "partial_fit"])
def test_a_model_reads_rows_as_its_own_fit_did_and_not_as_a_failed_one(learner, go_on):
    rows = np.random.default_rng(0).random((250, 2))
    plain, named, y = pd.DataFrame(rows), pd.DataFrame(rows, columns=["a", "b"]), rows.sum(axis=1)
    Spelling(missing=("-200",)).note_on(plain)
    model = learner().fit(plain, y)
    with pytest.raises(ef.InputError):
        model.fit(named, y[:5])
    assert (model.predict(named) == model.predict(rows)).all()
    model.select(0) if go_on == "select" else model.partial_fit(rows, y)
    assert not hasattr(model, "feature_names_in_")
    assert model.system_.spelling.missing == ("-200",)
