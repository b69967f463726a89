"""A forecasting study, read back from its folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from evofuzzy.errors import InputError
from evofuzzy.forecast.forecaster import Forecaster
from evofuzzy.forecast.series import Recipe
from evofuzzy.fuzzy.front import front_of_model
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.report.records import FORECAST
from evofuzzy.report.tables import ResultTable

BASELINES = {"persistence": "repeating the last reading", "linear": "a linear model"}
_ERRORS = "checking_half_mse", "test_one_step_half_mse", "test_free_run_half_mse"
_NEEDED: dict[str, dict[str, type]] = {
    "comparison.csv": {"model": str, "chosen": bool, **dict.fromkeys(["rules", *_ERRORS], float)},
    "sweep.csv": {"radius": float, "checking_half_mse": float, "candidate": bool},
    "test.csv": dict.fromkeys(["actual", *BASELINES], float),
}


class StoredSeries(NamedTuple):
    name: str
    system: RuleSystem
    comparison: pd.DataFrame
    sweep: pd.DataFrame
    paths: pd.DataFrame
    """Its last columns are the time, the actual value, the forecast, and the two baselines'."""

    @property
    def horizon(self) -> int | None:
        """Version 0.1 did not store it."""
        return int(self.comparison["horizon"].iloc[0]) if "horizon" in self.comparison else None


@dataclass(frozen=True)
class StoredForecast:
    folder: Path
    recipe: Recipe
    series: list[StoredSeries]

    @classmethod
    def read(cls, folder: Path) -> Self:
        forecaster = Forecaster.load(folder / FORECAST)
        systems, by = systems_of(forecaster), forecaster.recipe.by
        tables = [_parts(folder / name, by, len(systems)) for name in _NEEDED]
        for comparison in tables[0]:
            if comparison["chosen"].sum() != 1 or not set(BASELINES) <= set(comparison["model"]):
                raise _damaged(folder / "comparison.csv")
        series = map(StoredSeries, systems, systems.values(), *tables)
        return cls(folder, forecaster.recipe, list(series))

    @property
    def table(self) -> ResultTable:
        horizons = sorted({each.horizon for each in self.series if each.horizon})
        lasts = f"A free run lasts {' or '.join(map(str, horizons))} periods. " if horizons else ""
        numbers = pd.concat(each.comparison for each in self.series).reset_index(drop=True)
        numbers = numbers.drop(columns="horizon", errors="ignore")
        numbers = numbers.rename(columns=lambda name: name.removesuffix("_half_mse"))
        return ResultTable(
            "comparison",
            "Forecasts",
            f"Half MSE. {lasts}The model is chosen on checking rows.",
            numbers.assign(chosen=np.where(numbers["chosen"], "yes", "")),
        )


def systems_of(forecaster: Forecaster) -> dict[str, RuleSystem]:
    """By the name of the series. A lone series has none."""
    models = forecaster.model if forecaster.recipe.by else {"": forecaster.model}
    return {name: front_of_model(model).selected for name, model in models.items()}


def rules_text(forecaster: Forecaster) -> str:
    by = forecaster.recipe.by
    systems = systems_of(forecaster).items()
    return "\n".join(
        f"{by} {name}\n{system}\n" if by else f"{system}\n" for name, system in systems
    )


def _parts(path: Path, by: str | None, count: int) -> list[pd.DataFrame]:
    """A table of several series names them in its first column, in the forecaster's order."""
    try:
        table = pd.read_csv(path, dtype=_NEEDED[path.name], converters={0: str} if by else None)
    except ValueError:
        raise _damaged(path) from None
    parts = [part for _, part in table.groupby(table.columns[0], sort=False)] if by else [table]
    if table.empty or len(parts) != count or not set(_NEEDED[path.name]) <= set(table):
        raise _damaged(path)
    return parts


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is not as evofuzzy forecast wrote it: run that again")
