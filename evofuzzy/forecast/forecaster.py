"""A regressor on lagged values, run forward on its own predictions."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import numpy as np
import pandas as pd

from evofuzzy.errors import InputError
from evofuzzy.files import PathLike
from evofuzzy.forecast.series import Recipe
from evofuzzy.formats.model_file import VERSION, spelling_beside
from evofuzzy.formats.seals import SealedFront
from evofuzzy.formats.versioned import Versioned
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.columns import in_pandas
from evofuzzy.fuzzy.doubts import measuring
from evofuzzy.fuzzy.front import front_of_model
from evofuzzy.levels import Spelling, finder, folded_level, matching

Result = TypeVar("Result")

RUNAWAY = 1e100
"""An unstable model's forecasts grow without limit. A run ends where they pass this."""


@dataclass(frozen=True)
class _File:
    format: Literal["evofuzzy-forecaster"]
    version: int
    recipe: Recipe
    front: SealedFront | None = None
    fronts: dict[str, SealedFront] = field(default_factory=dict)
    """In place of `front`, one for each of several series."""
    spelling: Spelling = field(default_factory=Spelling)

    def __post_init__(self) -> None:
        if not (self.fronts if self.recipe.by else self.front):
            raise InputError("it holds no model")


_FORMAT = Versioned(_File, "forecaster file", VERSION)


@dataclass(frozen=True)
class Forecaster:
    """A model of a series: a regressor on its earlier values, run forward on its own forecasts.

    Make one with `Forecaster.fit` or `Forecaster.load`.

    Attributes
    ----------
    recipe : Which columns and lags predict the target, and over what period.
    model : Any fitted regressor, or a `RuleSystem`, over inputs such as `load(t-1)`. For several
        series it is a dict of them, and results are indexed by series and then by time.
    """

    recipe: Recipe
    model: Any
    spelling: Spelling = field(default_factory=Spelling)
    """That of the training file."""

    @classmethod
    def fit(
        cls,
        regressor: Any,
        readings: pd.DataFrame,
        target: str,
        *,
        series: str | None = None,
        **recipe: Any,
    ) -> Self:
        """Fit a copy of any scikit-learn regressor to forecast the column `target`.

        Parameters
        ----------
        series : The column that tells several series apart. Each gets a model of its own.
        time : The column of times. Without it or `count`, rows are taken as evenly spaced.
        count : In its place, a column of plain numbers, such as seconds from the start.
        time_format : How its dates are written, where that is ambiguous.
        period : Readings are averaged over this, such as "3h" or "month". By default their step.
        lags : How many earlier periods to use. By default 1.
        inputs : Further columns, of which only the past is known.
        known : Further columns whose future is given, such as a weather forecast.
        """
        from sklearn.base import clone  # slow to import, and forecasting does not need it

        readings = in_pandas(readings)
        settled = Recipe(target, by=series, **recipe).settled(readings)
        models = for_each_series(
            settled,
            readings,
            lambda _, part: clone(regressor).fit(*settled.table(settled.series(part))),
        )
        return cls(settled, models if settled.by else models[""])

    def simulate(self, readings: pd.DataFrame, horizon: int) -> pd.DataFrame:
        """For each period, the forecasts that were made 1, 2, ... `horizon` periods before it."""
        if self.recipe.by:
            return self._each(Forecaster.simulate, readings, horizon)
        series = self._series(readings)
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
        if self.recipe.by:
            return self._each(Forecaster.forecast, readings, horizon)
        recipe, series = self.recipe, self._series(readings)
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
        _require_readings(recipe, series, start)
        (path,) = free_run(recipe, self.model.predict, series, np.array([start]), horizon)
        return pd.Series(path, index[start:], name="prediction")

    def save(self, path: PathLike) -> None:
        """Write it as JSON, for `load`. Only rule models can be saved."""
        models = self.model if self.recipe.by else {}
        fronts = {name: front_of_model(model) for name, model in models.items()}
        front = None if fronts else front_of_model(self.model)
        stored = _File(
            "evofuzzy-forecaster", _FORMAT.version, self.recipe, front, fronts, self.spelling
        )
        _FORMAT.write(Path(path), stored)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read what `save` or `evofuzzy forecast` wrote."""
        stored = _FORMAT.read(Path(path))
        if stored.version < 2:
            spelling = spelling_beside(Path(path), "forecaster.json")
            stored = replace(stored, recipe=replace(stored.recipe, utc=True), spelling=spelling)
        models = {name: front.selected for name, front in stored.fronts.items()}
        model = stored.front.selected if stored.front else models
        return cls(stored.recipe, model, stored.spelling)

    def _series(self, readings: pd.DataFrame) -> pd.DataFrame:
        return self.recipe.series(self.named(readings), self.spelling)

    def named(self, readings: pd.DataFrame) -> pd.DataFrame:
        """With the columns spelled as in training."""
        recipe = self.recipe
        names = filter(
            None, [*recipe.columns, recipe.time, *recipe.time_parts, recipe.count, recipe.by]
        )
        frame = in_pandas(readings)
        return frame.rename(columns=matching(map(str, frame), names))

    def _each(self, method: Callable[..., Any], readings: pd.DataFrame, horizon: int | None) -> Any:
        find = finder(self.model, folded_level)

        def run(name: str, part: pd.DataFrame) -> Any:
            if (known := find(name)) is None:
                raise InputError(f"there is no model of it, only of: {', '.join(self.model)}")
            one = replace(self, recipe=replace(self.recipe, by=None), model=self.model[known])
            return method(one, part, horizon)

        return pd.concat(
            for_each_series(self.recipe, self.named(readings), run), names=[self.recipe.by]
        )


def _require_readings(recipe: Recipe, series: pd.DataFrame, start: int) -> None:
    """Every lag before the period `start`, and from there on the inputs that are known ahead."""
    if start < recipe.lags:
        raise InputError(f"a forecast needs the last {recipe.lags} periods of {recipe.target!r}")
    for name in recipe.columns:
        needed = series[name].iloc[start - recipe.lags : None if name in recipe.known else start]
        if needed.isna().any():
            raise InputError(f"the forecast needs {name!r} at {needed.isna().idxmax()}")


def for_each_series(
    recipe: Recipe, readings: pd.DataFrame, work: Callable[[str, pd.DataFrame], Result]
) -> dict[str, Result]:
    """`work` gets the name and the readings of a series. A complaint says which it is about."""
    results = {}
    for name, part in recipe.by_series(readings).items():
        try:
            results[name] = work(name, part)
        except InputError as error:
            raise InputError(f"{recipe.by} {name!r}: {error}" if recipe.by else error) from None
    return results


@measuring()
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
        if (usable := (np.abs(rows) < RUNAWAY).all(axis=1)).any():
            windows[usable, now, 0] = np.ravel(
                predict(pd.DataFrame(rows[usable], columns=list(terms)))
            )
    return np.asarray(windows[:, lags:, 0])
