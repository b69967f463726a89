"""The tables of an experiment, and the tests that compare its methods over all sets."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evofuzzy.experiment.hypervolume import (
    POOLED_SCALING,
    REFERENCE_COMPLEXITY,
    SCALING,
    hypervolumes,
    pooled_hypervolumes,
)
from evofuzzy.experiment.results import PICKS, Results, cost_column
from evofuzzy.experiment.statistics import LEVEL, Comparison, compare
from evofuzzy.fuzzy.measures import MEASURES
from evofuzzy.report.rule_tables import GAP
from evofuzzy.report.tables import Best, ResultTable
from evofuzzy.report.wording import listed, rounded

_IN_PRINT = {
    "test_error": "Test error",
    "train_error": "Training error",
    "complexity": "Complexity",
    "rules": "Rules",
}
_FIGURES: dict[str, tuple[str, Best | None]] = {
    "test_accuracy": ("Test accuracy", "highest"),
    "test_auc": ("Test AUC", "highest"),
    "test_interval_coverage": ("Share of test rows within their 90 % interval", None),
    "test_interval_width": ("Width of the 90 % intervals", None),
}


class Rank(NamedTuple):
    """`first` and `last` span the mean ranks that Holm's test does not tell apart from this one."""

    method: str
    rank: float
    first: float
    last: float


@dataclass(frozen=True)
class Contest:
    """The methods, compared by one quantity over all sets."""

    means: ResultTable
    comparison: Comparison
    differences: str
    """What Wilcoxon's test weighs."""
    remarks: tuple[str, ...] = ()

    @property
    def notes(self) -> list[str]:
        notes = list(self.comparison.notes)
        if self.comparison.friedman:
            (statistic, p_value), n_sets = self.comparison.friedman, len(self.means.numbers)
            notes.append(
                f"Friedman, {n_sets} sets: χ² = {statistic:.2f}, p = {rounded(p_value, 2)}."
            )
        return notes

    @property
    def ranks(self) -> list[Rank]:
        ranks, holm = self.comparison.ranks, self.comparison.holm
        alike = {
            name: ranks[[name] if holm is None else holm[name] >= LEVEL] for name in ranks.index
        }
        return [Rank(name, ranks[name], each.min(), each.max()) for name, each in alike.items()]

    @property
    def pairs(self) -> ResultTable | None:
        if self.comparison.pairs is None:
            return None
        caption = (
            "Sets won and lost. Wilcoxon's signed-rank test is two-sided and uncorrected, and "
            f"weighs differences in {self.differences}."
        )
        if self.comparison.holm is not None:
            caption += " Holm's p-value is for the gap in mean rank, corrected for all pairs."
        return ResultTable(f"{self.means.name}-pairs", "Pairs", caption, self.comparison.pairs)

    @property
    def tables(self) -> list[ResultTable]:
        ranks = self.comparison.ranks.rename_axis("method").reset_index(name="mean_rank")
        caption = "The mean over sets; 1 is best."
        ranked = ResultTable(f"{self.means.name}-ranks", "Ranks", caption, ranks)
        return [self.means, ranked, *filter(None, [self.pairs])]


def by_error(results: Results) -> Contest:
    errors = results.by_set(results.picked("chosen"), "test_error")
    table = _table_by_set("test-error", "Test error", "The mean over the chosen models.", errors)
    return Contest(table, compare(np.log(errors + _floors(results))), "the logarithm of the error")


def by_hypervolume(results: Results) -> Contest:
    volumes = results.by_set(hypervolumes(results.complete_models), "hypervolume")
    table = _table_by_set("hypervolume", "Test hypervolume", SCALING, volumes, "highest")
    pairs = results.complete_models.groupby(["method", "dataset"], sort=False)
    simplest = pairs["complexity"].min()
    too_large = simplest[simplest >= REFERENCE_COMPLEXITY].reset_index()
    remarks = tuple(
        f"{method} scores 0 for its size, whatever its error, on {listed(list(sets))}: "
        f"it has no model with a complexity under {REFERENCE_COMPLEXITY}."
        for method, sets in too_large.groupby("method", sort=False)["dataset"]
    )
    return Contest(table, compare(-volumes), "hypervolume", remarks)


def by_trade_off(results: Results, objectives: tuple[str, ...]) -> Contest:
    """Among the methods whose models have a value in each of these objectives."""
    volumes = pooled_hypervolumes(results.complete_models, objectives)
    means = results.by_set(volumes, "hypervolume").dropna(axis=1, how="all")
    title = f"Test hypervolume in {listed(['error', *objectives])}".replace("_", " ")
    name = "-".join(["hypervolume", *objectives])
    table = _table_by_set(name, title, f"{title}. {POOLED_SCALING}", means, "highest")
    return Contest(table, compare(-means), "hypervolume")


def objective_tables(results: Results) -> list[ResultTable]:
    tables = []
    for name in results.objectives:
        title = name.replace("_", " ").strip().capitalize()
        means = results.by_set(results.picked("chosen"), cost_column(name))
        caption = f"{title}: the mean over the chosen models. A constant may have no value."
        tables.append(
            _table_by_set(f"objective-{name}", title, caption, means.dropna(axis=1, how="all"))
        )
    return tables


def gap_table(results: Results) -> ResultTable | None:
    gaps = results.by_set(results.picked("chosen"), "conclusion_gap").dropna(axis=1, how="all")
    caption = f"The mean over the chosen models, on their training rows. {GAP}"
    return None if gaps.empty else _table_by_set("conclusion-gap", "Conclusion gap", caption, gaps)


def figure_tables(results: Results) -> list[ResultTable]:
    """Of the other figures that test rows give, for the sets and methods that have them."""
    tables = []
    for column in results.figures:
        title, best = _FIGURES[column]
        means = results.by_set(results.picked("chosen"), column)
        means = means.dropna(how="all").dropna(axis=1, how="all")
        caption = f"{title}: the mean over the chosen models."
        tables.append(_table_by_set(column.replace("_", "-"), title, caption, means, best))
    return tables


def failure_table(results: Results) -> ResultTable | None:
    caption = "Their sets and methods are in no average, figure or test."
    table = ResultTable("failures", "Cells without a result", caption, results.failures)
    return table if len(table.numbers) else None


def summary_table(results: Results, pick: str) -> ResultTable:
    measures = " or ".join(MEASURES[each] for each in dict.fromkeys(results.measures.values()))
    caption = (
        f"Of each run, {PICKS[pick]}: mean ± standard deviation over folds and seeds. Errors are "
        f"{measures}. Where a run failed there is no average."
    )
    summary = results.summary(pick)
    summary = summary if summary["failed"].any() else summary.drop(columns="failed")
    title = "Chosen models" if pick == "chosen" else pick.upper()
    in_print = tuple(
        ResultTable(
            pick,
            title,
            f"{title}: {label.lower()}. {caption}",
            _across(results.by_set(summary, quantity)),
            verbatim_header=True,
            spreads=_across(results.by_set(summary, f"{quantity}_sd")),
            best="lowest",
        )
        for quantity, label in _IN_PRINT.items()
    )
    return ResultTable(pick, title, caption, summary, in_print=in_print)


def _floors(results: Results) -> Any:
    """An error for classes can be 0, and its logarithm should not then outweigh every other set."""
    return np.array(
        [[1e-300 if each == "half_mse" else 1e-3] for each in results.measures.values()]
    )


def _table_by_set(
    name: str, title: str, caption: str, means: pd.DataFrame, best: Best | None = "lowest"
) -> ResultTable:
    return ResultTable(name, title, caption, _across(means), verbatim_header=True, best=best)


def _across(by_set: pd.DataFrame) -> pd.DataFrame:
    return by_set.rename_axis(index="dataset", columns=None).reset_index()
