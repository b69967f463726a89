"""The procedure of Kakalou and Kosvyra (2014): sweep the cluster radius, tune the best, compare."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from evofuzzy.errors import InputError
from evofuzzy.forecast.forecaster import RUNAWAY, Forecaster, free_run
from evofuzzy.forecast.periods import DAY, period_of
from evofuzzy.forecast.series import Recipe
from evofuzzy.fuzzy.measures import half_mse
from evofuzzy.tsk.anfis import ANFISRegressor
from evofuzzy.tsk.subtractive import SubtractiveRegressor

RADII = np.arange(10, 91, 5) / 100
SHARES = {"training": (0.0, 0.6), "checking": (0.6, 0.8), "test": (0.8, 1.0)}
MOST_RULES, MOST_CANDIDATES = 10, 4
LEAST_ROWS = 5
MOST_STARTS = 5_000

Predict = Callable[[pd.DataFrame], Any]


@dataclass(frozen=True)
class Study:
    forecaster: Forecaster
    horizon: int
    sweep: pd.DataFrame
    """For each radius: rules, the free-run error on checking rows, and whether it is tuned."""
    comparison: pd.DataFrame
    paths: pd.DataFrame
    """Over the test period: the actual values, and each model's forecasts a horizon at a time."""


def run_study(readings: pd.DataFrame, recipe: Recipe, horizon: int | None = None) -> Study:
    """Models are fitted on the first 60 % of the time and chosen on the next 20 %."""
    recipe = recipe.settled(readings)
    timeline = _Timeline(recipe, recipe.series(readings), horizon)
    training, checking = timeline.table("training"), timeline.table("checking")
    swept = [SubtractiveRegressor(radius=radius).fit(*training) for radius in RADII]
    sweep = pd.DataFrame({"radius": RADII, "rules": [model.system_.n_rules for model in swept]})
    sweep["checking_half_mse"] = [timeline.error(model.predict, "checking") for model in swept]
    sweep["candidate"] = sweep.index.isin(local_minima(sweep["checking_half_mse"], sweep["rules"]))
    models: dict[str, Any] = {}
    for place in sweep.index[sweep["candidate"]]:
        name, anfis = f"radius {RADII[place]:.2f}", ANFISRegressor(init=swept[place].system_)
        models[name] = swept[place]
        models[f"{name}, ANFIS"] = anfis.fit(*training, checking=checking)
    last = f"{recipe.target}(t-1)"
    baselines = {
        "persistence": lambda X: X[last],
        "linear": LinearRegression().fit(*training).predict,
    }
    predictors = {name: model.predict for name, model in models.items()} | baselines
    comparison = pd.DataFrame(
        {"model": name, **timeline.scores(each)} for name, each in predictors.items()
    )
    comparison.insert(
        1, "rules", comparison["model"].map({n: m.system_.n_rules for n, m in models.items()})
    )
    chosen = comparison["model"][comparison["checking_half_mse"][: len(models)].idxmin()]
    paths = {name: timeline.path(predictors[name]) for name in (chosen, *baselines)}
    actual = timeline.series[recipe.target].iloc[timeline.rows("test")]
    return Study(
        Forecaster(recipe, models[chosen]),
        timeline.horizon,
        sweep,
        comparison.assign(chosen=comparison["model"] == chosen),
        pd.DataFrame({"actual": actual, **paths}),
    )


def local_minima(errors: pd.Series, rules: pd.Series) -> pd.Index:
    """The best few among models of few rules. Of a level stretch, its widest radius stands."""
    errors = errors.astype(float).where(rules <= max(MOST_RULES, rules.min()), np.inf)
    lowest = (errors <= errors.shift(1, fill_value=np.inf)) & (
        errors < errors.shift(-1, fill_value=np.inf)
    )
    return errors[lowest].nsmallest(MOST_CANDIDATES).index if lowest.any() else errors.index[-1:]


def area_error(actual: pd.Series, predicted: pd.Series) -> float:
    """The gap between the areas under two curves, over the actual area. Errors may cancel in it."""
    both = np.where(np.isfinite(actual + predicted), [actual, predicted], np.nan)
    under_actual, under_predicted = np.nansum((both[:, 1:] + both[:, :-1]) / 2, axis=1)
    return float((under_predicted - under_actual) / abs(under_actual)) if under_actual else np.nan


class _Timeline:
    """A series, cut into the parts of `SHARES`, and the errors of free runs on those."""

    def __init__(self, recipe: Recipe, series: pd.DataFrame, horizon: int | None) -> None:
        self.recipe, self.series = recipe, series
        a_day = round(DAY / period_of(recipe.period).length) if recipe.period else 1
        longest = max(len(self.rows("checking")) // 2, 1)
        self.horizon = min(max(a_day, 1), longest) if horizon is None else horizon
        for part in SHARES:
            if len(self.table(part)[1]) < LEAST_ROWS:
                raise InputError(
                    f"the {part} part has under {LEAST_ROWS} periods with all their lags"
                )
        if not 1 <= self.horizon <= longest:
            raise InputError(f"for this series the horizon must be from 1 to {longest} periods")

    def rows(self, part: str) -> Any:
        return np.arange(*(int(share * len(self.series)) for share in SHARES[part]))

    def table(self, part: str) -> tuple[pd.DataFrame, pd.Series]:
        rows = self.rows(part)
        start, stop = rows.min(initial=len(self.series)), rows.max(initial=-1) + 1
        return self.recipe.table(self.series.iloc[max(start - self.recipe.lags, 0) : stop])

    def error(self, predict: Predict, part: str, horizon: int | None = None) -> float:
        """Over every step of the runs from every period of the part."""
        rows, horizon = self.rows(part), horizon or self.horizon
        starts, seen = rows[:: 1 + len(rows) // MOST_STARTS], self.series.iloc[: rows[-1] + 1]
        target = np.pad(seen[self.recipe.target].to_numpy(), (0, horizon), constant_values=np.nan)
        actual = target[starts[:, None] + np.arange(horizon)]
        # A model of zeros shows which steps have their inputs, so all models count the same ones.
        possible = free_run(self.recipe, lambda X: np.zeros(len(X)), seen, starts, horizon)
        counted = np.isfinite(actual + possible)
        forecasts = free_run(self.recipe, predict, seen, starts, horizon)[counted]
        return (
            half_mse(actual[counted], forecasts) if (np.abs(forecasts) < RUNAWAY).all() else np.inf
        )

    def path(self, predict: Predict) -> pd.Series:
        rows = self.rows("test")
        runs = free_run(self.recipe, predict, self.series, rows[:: self.horizon], self.horizon)
        return pd.Series(runs.ravel()[: len(rows)], self.series.index[rows])

    def scores(self, predict: Predict) -> dict[str, float]:
        actual = self.series[self.recipe.target].iloc[self.rows("test")]
        return {
            "checking_half_mse": self.error(predict, "checking"),
            "test_one_step_half_mse": self.error(predict, "test", 1),
            "test_free_run_half_mse": self.error(predict, "test"),
            "test_area_error": area_error(actual, self.path(predict)),
        }
