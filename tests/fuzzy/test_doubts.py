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
from evofuzzy.fuzzy.doubts import measuring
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


def test_tuning_reads_a_marker_as_missing():
    system = replace(on_a_line(ef.WangMendelRegressor).system_, spelling=Spelling(("-200",)))
    x = pd.DataFrame({"x": [*np.linspace(0, 10, 20), *[-200] * 20]})
    y = np.append(2 * x["x"][:20], [13] * 20)
    raw, clean = (
        ef.tune_weights(system, rows, y, max_evaluations=300, random_state=0)
        for rows in (x, x.replace(-200, np.nan))
    )
    assert raw == clean
    with pytest.raises(ef.InputError, match="row 39: it is missing"):
        ef.tune_weights(system, x, [*y[:-1], -200])


@pytest.mark.parametrize("n_first", [10, 2000])
def test_a_stream_reads_a_marker_as_missing(n_first):
    first = pd.DataFrame({"x": np.linspace(0, 10, n_first)})
    Spelling(("-200",)).note_on(first)
    raw, clean = (
        ef.SubtractiveRegressor()
        .partial_fit(first, 2 * first["x"])
        .partial_fit(pd.DataFrame({"x": [cell, 3]}), [10, 6])
        for cell in (-200, np.nan)
    )
    assert raw.system_ == clean.system_


def test_a_column_is_refused_whoever_asks_unless_they_say_they_measure(heard):
    X, y = table(90)
    X["month"] = X["month"] + np.where(X["idle"] > 0.5, " early", " late")
    folds = list(GroupKFold(3).split(X, groups=X["month"].str[:3]))
    model = ef.SubtractiveRegressor()
    with pytest.raises(ef.InputError, match="'month', which the rules need"):
        cross_val_score(model, X, y, cv=folds, error_score="raise")
    with measuring():
        assert np.isfinite(cross_val_score(model, X, y, cv=folds)).all()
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
