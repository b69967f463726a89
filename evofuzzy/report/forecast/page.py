"""The page of a forecast. It shows one series at a time."""

from typing import Any

import numpy as np

from evofuzzy.forecast.series import Recipe
from evofuzzy.formats.readable import readable
from evofuzzy.fuzzy.measures import as_rmse
from evofuzzy.report.calculator import calculator, schema
from evofuzzy.report.forecast.stored import BASELINES, StoredForecast, StoredSeries
from evofuzzy.report.page import PAGE, write_page
from evofuzzy.report.wording import against, amount

MOST_PERIODS, MOST_ON_A_PAGE = 1_000, 100_000
"""Drawn of one series, and of all. They are the last of the test period."""


def write_forecast_page(stored: StoredForecast) -> None:
    recipe, most = stored.recipe, min(MOST_PERIODS, MOST_ON_A_PAGE // len(stored.series))
    content = {
        "target": recipe.target,
        "by": recipe.by,
        "series": [_series(each, recipe, most) for each in stored.series],
    }
    title = f"Forecasts of {recipe.target}"
    write_page(stored.folder / PAGE, "forecast", title, content, recipe=recipe)


def _series(series: StoredSeries, recipe: Recipe, most: int) -> dict[str, Any]:
    comparison, sweep = series.comparison, series.sweep
    errors = as_rmse(comparison["test_free_run_half_mse"])
    own = errors[comparison["chosen"]].iloc[0]
    baselines = {name: errors[comparison["model"] == name].iloc[0] for name in BASELINES}
    *_, time, actual, forecast = (
        cells for _, cells in series.paths.iloc[-most:, : -len(BASELINES)].items()
    )
    return {
        "name": series.name,
        "answer": _answer(recipe, series.horizon, own, baselines),
        "horizon": series.horizon,
        "lasting": series.horizon and recipe.lasting(series.horizon),
        "errors": {"own": own, **baselines},
        "periods": len(series.paths),
        "path": {
            "times": time.astype(str).str.removesuffix(":00").tolist(),
            "actual": actual.tolist(),
            "forecast": forecast.tolist(),
        },
        "comparison": {
            "models": comparison["model"].tolist(),
            "rules": comparison["rules"].tolist(),
            "chosen": int(comparison["chosen"].argmax()),
            "checking": as_rmse(comparison["checking_half_mse"]).tolist(),
            "oneStep": as_rmse(comparison["test_one_step_half_mse"]).tolist(),
            "freeRun": errors.tolist(),
        },
        "sweep": {
            "radii": sweep["radius"].tolist(),
            "errors": as_rmse(sweep["checking_half_mse"]).tolist(),
            "tuned": sweep["candidate"].tolist(),
        },
        "schema": schema(series.system),
        "model": {**readable(series.system), "calculator": calculator(series.system)},
    }


def _answer(
    recipe: Recipe, horizon: int | None, error: float, baselines: dict[str, float]
) -> list[str]:
    ahead = f", {'up to ' * (horizon > 1)}{recipe.lasting(horizon)} ahead," if horizon else ""
    lead = f"On the unseen last fifth of the time, forecasts of {recipe.target}{ahead}"
    if not np.isfinite(error):
        return [f"{lead} run away without limit.", "Do not use this model."]
    beside = ", and ".join(against(error, baselines[key], name) for key, name in BASELINES.items())
    return [f"{lead} have a typical error of {amount(error)}.", f"That is {beside}."]
