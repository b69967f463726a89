"""Rows that a model knows nothing about, and frames of other libraries."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.model_selection import GroupKFold, cross_val_score

import evofuzzy as ef
from evofuzzy.errors import DoubtWarning
from evofuzzy.levels import Spelling
from tests.samples import boiler, table

# Sets of the first kind run in a kernel, and those of the second do not.
LEARNERS = [ef.WangMendelRegressor, ef.SubtractiveRegressor]


@pytest.fixture
def heard():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught


def on_a_line(learner):
    x = np.linspace(0, 10, 50)
    return learner().fit(pd.DataFrame({"x": x}), 2 * x)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("cell", [15.1, -5.1, np.nan])
@pytest.mark.parametrize(
    "rows",
    [
        lambda x: [x],
        lambda x: {"x": x},
        lambda x: np.array([[5.0]] * 5000 + [[x]]),
        lambda x: pd.DataFrame({"x": [x, 5]}),
    ],
)
def test_a_model_warns_once_at_the_users_line(heard, learner, cell, rows):
    system = on_a_line(learner).system_
    for ordinary in -4.9, 14.9:
        system.predict(rows(ordinary))
    assert not heard
    first, *later = (system.predict(rows(cell)) for _ in range(3))
    assert [(each.category, each.filename) for each in heard] == [(DoubtWarning, __file__)]
    assert all(each == pytest.approx(first) for each in later)


def test_only_columns_that_rules_use_are_doubted():
    rows = {"outside": [0, 99, 0], "day": ["work", "rest", "strike"], "unused": [50, None, 0]}
    far = "outside: far outside the training range"
    assert boiler().doubts(rows).tolist() == ["", far, "day: unseen level 'strike'"]


def test_a_column_is_still_refused_after_a_warning():
    system = boiler()
    system.predict({"outside": None, "day": "work"})
    with pytest.raises(ef.InputError, match="no usable cell"):
        system.predict({"outside": [None, None], "day": ["work", "rest"]})


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_marker_within_the_range_is_missing_by_every_route(learner):
    system = replace(on_a_line(learner).system_, spelling=Spelling(("0.1",)))
    single = pd.DataFrame({"x": np.float32([0.1])})
    for rows in [0.1], np.array([[0.1], [3]]), {"x": "0.10"}, single:
        assert system.predict(rows)[0] == pytest.approx(10, abs=1)


def test_cross_validation_and_free_runs_neither_warn_nor_refuse(heard):
    X, y = table(90)
    X["month"] = X["month"] + np.where(X["idle"] > 0.5, " early", " late")
    folds = GroupKFold(3).split(X, groups=X["month"].str[:3])
    model, scoring = ef.SubtractiveRegressor(), "neg_mean_squared_error"
    assert np.isfinite(cross_val_score(model, X, y, cv=folds, scoring=scoring)).all()
    readings = pd.DataFrame({"level": np.arange(40.0)})
    assert ef.Forecaster.fit(model, readings, "level").forecast(readings, 60).max() > 80
    assert not heard


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, pa.RecordBatch.from_pandas])
def test_any_data_frame_is_matched_by_name(convert):
    X, y = table(80)
    expected = ef.SubtractiveRegressor().fit(X, y)
    model = ef.SubtractiveRegressor().fit(convert(X), pl.from_pandas(y))
    assert str(model.system_) == str(expected.system_)
    backwards = convert(X[X.columns[::-1]])
    for predict in model.predict, model.system_.predict:
        assert predict(backwards) == pytest.approx(expected.predict(X))
