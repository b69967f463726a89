"""A regressor on lagged values, run forward on its own predictions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from evofuzzy.errors import InputError
from evofuzzy.files import PathLike
from evofuzzy.forecast.series import Recipe
from evofuzzy.forecast.times import timestamps, usual_step
from evofuzzy.formats.versioned import Versioned
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.columns import column_of
from evofuzzy.fuzzy.front import Front, front_of_model


@dataclass(frozen=True)
class _File:
    format: Literal["evofuzzy-forecaster"]
    version: int
    recipe: Recipe
    front: Front


_FORMAT = Versioned(_File, "forecaster file", 1)


@dataclass(frozen=True)
class Forecaster:
    """`model` is any fitted regressor, or a `RuleSystem`, over the inputs of `recipe.table`."""

    recipe: Recipe
    model: Any

    @classmethod
    def fit(cls, regressor: Any, readings: pd.DataFrame, target: str, **recipe: Any) -> Self:
        """The keywords are those of `Recipe`. The regressor is cloned."""
        from sklearn.base import clone  # slow to import, and forecasting does not need it

        settled = with_period(Recipe(target, **recipe), readings)
        return cls(settled, clone(regressor).fit(*settled.table(settled.series(readings))))

    def simulate(self, readings: pd.DataFrame, horizon: int) -> pd.DataFrame:
        """For each period, the forecasts that were made 1, 2, ... `horizon` periods before it."""
        series = self.recipe.series(readings)
        paths = free_run(self.recipe, self.model.predict, series, np.arange(len(series)), horizon)
        return pd.DataFrame(
            {
                step: pd.Series(path, series.index).shift(step - 1)
                for step, path in enumerate(paths.T, 1)
            }
        )

    def forecast(self, readings: pd.DataFrame, horizon: int | None = None) -> pd.Series:
        """The periods after the last target reading.

        Inputs that are known ahead go in further rows whose target is empty. By default it runs to
        the last such row, or for one period.
        """
        recipe, series = self.recipe, self.recipe.series(readings)
        seen = np.flatnonzero(series[recipe.target].notna())
        start = int(seen[-1]) + 1 if len(seen) else 0
        horizon = max(len(series) - start, 1) if horizon is None else horizon
        if not 1 <= horizon <= 100_000:
            raise InputError(f"the horizon must be from 1 to 100,000 periods, not {horizon}")
        index = pd.RangeIndex(start + horizon, name="row")
        if recipe.time is not None:
            index = pd.date_range(
                series.index[0], periods=len(index), freq=series.index.freq, name=recipe.time
            )
        series = series.reindex(index)
        if start < recipe.lags:
            raise InputError(
                f"a forecast needs the last {recipe.lags} periods of {recipe.target!r}"
            )
        for name in recipe.columns:
            needed = series[name].iloc[
                start - recipe.lags : None if name in recipe.known else start
            ]
            if needed.isna().any():
                raise InputError(f"the forecast needs {name!r} at {needed.isna().idxmax()}")
        (path,) = free_run(recipe, self.model.predict, series, np.array([start]), horizon)
        return pd.Series(path, index[start:], name="prediction")

    def save(self, path: PathLike) -> None:
        """Only rule models can be saved."""
        _FORMAT.write(
            Path(path),
            _File("evofuzzy-forecaster", _FORMAT.version, self.recipe, front_of_model(self.model)),
        )

    @classmethod
    def load(cls, path: PathLike) -> Self:
        stored = _FORMAT.read(Path(path))
        return cls(stored.recipe, stored.front.selected)


def with_period(recipe: Recipe, readings: pd.DataFrame) -> Recipe:
    """Fix the period, so that later readings are averaged as these are."""
    if recipe.time is None or recipe.period is not None:
        return recipe
    return replace(
        recipe, period=str(usual_step(timestamps(column_of(readings, recipe.time)))), averaged=False
    )


def free_run(
    recipe: Recipe,
    predict: Callable[[pd.DataFrame], Any],
    series: pd.DataFrame,
    starts: Any,
    horizon: int,
) -> Array:
    """`[start, step]`: the forecast for period `start + step`, or NaN where an input is missing.

    From `start` on, it sees only the inputs that are known ahead. The target is its own forecast,
    and each other input stays at its last reading.
    """
    lags, terms = recipe.lags, recipe.terms
    padded = np.pad(series.to_numpy(float), [(lags, horizon), (0, 0)], constant_values=np.nan)
    windows = padded[starts[:, None] + np.arange(lags + horizon)]
    unknown = slice(1 + len(recipe.inputs))
    windows[:, lags:, unknown] = windows[:, lags - 1 : lags, unknown]
    windows[:, lags:, 0] = np.nan
    place, lag = np.array(list(terms.values())).T
    for now in range(lags, lags + horizon):
        rows = windows[:, now - lag, place]
        if (usable := (np.abs(rows) < 1e100).all(axis=1)).any():  # an unstable model runs away
            windows[usable, now, 0] = np.ravel(
                predict(pd.DataFrame(rows[usable], columns=list(terms)))
            )
    return np.asarray(windows[:, lags:, 0])
