"""Who wins on one set of an experiment, and by how much."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from evofuzzy.report.wording import counted, listed, percent


class Place(NamedTuple):
    """Of a method's chosen models: means over its runs. A black box has no complexity."""

    method: str
    error: float
    spread: float
    complexity: float
    seconds: float
    runs: int
    runs_lost: int
    """Those in which the first method had the lower error, on the same fold and seed."""

    @property
    def size(self) -> str:
        return "black box" if np.isnan(self.complexity) else f"{self.complexity:,.0f}"


@dataclass(frozen=True)
class Standings:
    dataset: str
    measure: str
    places: list[Place]
    """By test error. A method of which a run failed has none."""

    @classmethod
    def of(cls, dataset: str, measure: str, chosen: pd.DataFrame) -> "Standings":
        """`chosen` is `Results.picked("chosen")`."""
        own = chosen[chosen["dataset"] == dataset]
        if own.empty:
            return cls(dataset, measure, [])
        errors = own.pivot(index=["fold", "seed"], columns="method", values="test_error")
        means = own.groupby("method", sort=False)[["test_error", "complexity", "seconds"]].mean()
        means = means.sort_values("test_error", kind="stable")
        spreads, lost = errors.std(), errors.gt(errors[means.index[0]], axis=0).sum()
        places = [
            Place(name, error, spreads[name], complexity, seconds, len(errors), int(lost[name]))
            for name, error, complexity, seconds in means.itertuples()
        ]
        return cls(dataset, measure, places)

    @property
    def winners(self) -> list[str]:
        """More than one, if they tie."""
        lowest = min((place.error for place in self.places), default=0.0)
        return [p.method for p in self.places if np.isclose(p.error, lowest, rtol=1e-12, atol=0)]

    @property
    def runner_up(self) -> Place | None:
        return next(iter(self.places[len(self.winners) :]), None)

    @property
    def margin(self) -> float:
        """The share of the runner-up's error that a winner saves."""
        return 1 - self.places[0].error / self.runner_up.error if self.runner_up else np.nan

    @property
    def answer(self) -> str:
        if not self.places:
            return "No method has a result from every run."
        if len(self.places) == 1:
            return f"Only {self.places[0].method} has a result from every run."
        wins = f"{listed(self.winners)} {'wins' if len(self.winners) == 1 else 'tie'}"
        if not (second := self.runner_up):
            return f"{wins}."
        return (
            f"{wins}, with a test {self.measure} {percent(self.margin)} below that of "
            f"{second.method}, and lower in {second.runs_lost} of {counted(second.runs, 'run')}."
        )
