"""A stored experiment as tables."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from evofuzzy.experiment.store import Result, Store
from evofuzzy.files import PathLike

RUN = ["dataset", "method", "fold", "seed"]
PAIR = ["dataset", "method"]
_OF_A_RUN = ["seconds", "constant_error", "conclusion_gap"]
_SIZES = "complexity", "rules"
FIGURES = ("accuracy", "auc", "interval_coverage", "interval_width")
"""Of the test rows. They have columns where any model has them."""
PICKS = {
    "chosen": "the model that the method itself selects",
    "first": "the model with the lowest training error",
    "median": "the model in the middle of the front",
    "last": "the simplest model",
}


class Results:
    """Averages are taken only over a set and method of which every cell succeeded."""

    def __init__(self, folder: PathLike) -> None:
        self.store = Store(Path(folder))
        self.results: list[Result] = [self.store.result(cell) for cell in self.store.cells()]
        cells = [result.cell for result in self.results]
        self.measures = {cell.dataset: cell.measure for cell in cells}
        self.datasets = list(self.measures)
        self.methods = list(dict.fromkeys(cell.method for cell in cells))

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each cell."""
        rows = [
            (
                *_identity(r),
                r.failure,
                *(getattr(r.trial, name, None) for name in _OF_A_RUN),
            )
            for r in self.results
        ]
        frame = pd.DataFrame(rows, columns=[*RUN, "failure", *_OF_A_RUN])
        frame = frame.astype(dict.fromkeys(_OF_A_RUN, float))
        return frame.assign(
            complete=frame["failure"].isna().groupby([frame[c] for c in PAIR]).transform("all")
        )

    @cached_property
    def models(self) -> pd.DataFrame:
        """A row for each model of each cell that succeeded."""
        scores = [(r, score) for r in self.results for score in (r.trial.scores if r.trial else ())]
        rows = [
            (*_identity(result), s.complexity, s.rules, s.train_error, s.test_error, s.selected)
            for result, s in scores
        ]
        types = dict.fromkeys(["complexity", "rules", "train_error", "test_error"], float)
        frame = pd.DataFrame(rows, columns=[*RUN, *types, "selected"]).astype(
            {**types, "selected": bool, "fold": int, "seed": int, "dataset": str, "method": str}
        )
        figures = pd.DataFrame([score.test_figures for _, score in scores], columns=list(FIGURES))
        costs = {
            cost_column(name): np.array([score.cost(name) for _, score in scores], float)
            for name in self.objectives
        }
        return frame.join(figures.dropna(axis=1, how="all").add_prefix("test_")).assign(**costs)

    @cached_property
    def trade_offs(self) -> list[tuple[str, ...]]:
        """Each set of objectives that a method traded against error, but for complexity alone."""
        lists = (tuple(r.trial.scores[0].objectives) for r in self.results if r.trial)
        return list({frozenset(each): each for each in lists if each}.values())

    @property
    def objectives(self) -> list[str]:
        """All of those, without the two that every table has."""
        names = dict.fromkeys(name for each in self.trade_offs for name in each)
        return [name for name in names if name not in _SIZES]

    @property
    def figures(self) -> list[str]:
        """The columns that `models` has for `FIGURES`."""
        return [column for name in FIGURES if (column := f"test_{name}") in self.models]

    @cached_property
    def complete_models(self) -> pd.DataFrame:
        runs = self.runs[self.runs["complete"]]
        return self.models.merge(runs[[*RUN, *_OF_A_RUN]], on=RUN)

    @property
    def failures(self) -> pd.DataFrame:
        return self.runs.dropna(subset="failure")[[*RUN, "failure"]]

    def failure_lines(self) -> list[str]:
        return [
            f"failed: {len(cells)} cells of {method} on {dataset}: {cause}"
            for (dataset, method, cause), cells in self.failures.groupby([*PAIR, "failure"])
        ]

    def wild_lines(self) -> list[str]:
        """Where a method did not learn from all its training rows."""
        counts = pd.Series([r.trial.n_wild_rows if r.trial else 0 for r in self.results])
        return [
            f"{method} left out training rows of {dataset} as wild, in {each.astype(bool).sum()} "
            f"of {len(each)} runs and at most {each.max()} in each. Its errors count every row. "
            "To keep them, set drop_wild=False."
            for (dataset, method), each in counts.groupby([self.runs[name] for name in PAIR])
            if each.any()
        ]

    def fronts(self) -> pd.DataFrame:
        """`models`, with each error under the name of its set's measure."""
        models = self.models.astype({"complexity": "Int64", "rules": "Int64"})
        errors = {
            f"{part}_{measure}": models[f"{part}_error"].where(
                models["dataset"].map(self.measures) == measure
            )
            for measure in dict.fromkeys(self.measures.values())
            for part in ("train", "test")
        }
        costs = {name: models[cost_column(name)] for name in self.objectives}
        named = models[[*RUN, *_SIZES]].assign(**costs, **errors)
        return named.join(models[[*self.figures, "selected"]])

    def picked(self, pick: str) -> pd.DataFrame:
        """One model from each run. Test errors play no part in the choice."""
        models = self.complete_models
        if pick == "chosen":
            return models[models["selected"]]
        order = ["complexity", "train_error"] if pick == "last" else ["train_error", "complexity"]
        ordered = models.sort_values(order, kind="stable")
        runs = ordered.groupby(RUN, sort=False)
        place = runs["selected"].transform("size") // 2 if pick == "median" else 0
        return ordered[runs.cumcount() == place]

    def summary(self, pick: str) -> pd.DataFrame:
        """The mean and standard deviation over runs, for each set and method."""
        picked = self.picked(pick)
        picked = picked.assign(
            rule_length=picked["complexity"] / picked["rules"].replace(0, np.nan),
            **{name: picked[cost_column(name)] for name in self.objectives},
        )
        figures = [name for name in self.figures if "interval" not in name]
        sizes = ["rules", "complexity", "rule_length", *self.objectives]
        quantities = ["train_error", "test_error", *figures, *sizes, "seconds"]
        spread = picked.groupby(PAIR)[quantities].agg(["mean", "std"])
        spread.columns = [name if kind == "mean" else f"{name}_sd" for name, kind in spread.columns]
        failures = self.runs.groupby(PAIR, sort=False)["failure"]
        return (
            pd.DataFrame({"runs": failures.size(), "failed": failures.count()})
            .join(spread)
            .reset_index()
        )

    def by_set(self, runs: pd.DataFrame, column: str) -> pd.DataFrame:
        """Means as a row for each set and a column for each method."""
        means = runs.groupby(PAIR)[column].mean().unstack()
        return means.reindex(index=self.datasets, columns=self.methods)


def cost_column(objective: str) -> str:
    """In `Results.models`, where a run's own "conclusion_gap" is that of its chosen model."""
    return objective if objective in _SIZES else f"cost:{objective}"


def _identity(result: Result) -> tuple[str, str, int, int]:
    return result.cell.dataset, result.cell.method, result.cell.fold, result.cell.seed
