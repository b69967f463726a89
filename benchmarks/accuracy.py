"""Accuracy ratios from a stored experiment: python -m benchmarks.accuracy DIR

A ratio is the geometric mean, over the six sets, of mean test half MSE divided by Cubist's. The
baselines' errors are those of results/, on the same folds.
"""

from benchmarks.timing import SIX  # isort: skip

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import evofuzzy as ef
from evofuzzy.experiment.results import RUN, Results

PUBLISHED = Path(__file__).parents[1] / "results/regression.csv"
THE_SIX = [f"keel:{name}" for name in SIX]


def geometric_mean(values):
    return np.exp(np.log(values).mean(skipna=False))


def published(method):
    """Its mean test error on each set."""
    chosen = pd.read_csv(PUBLISHED, index_col="dataset").query("pick == 'chosen'")
    return chosen.loc[chosen["method"] == method, "test_error"]


def over(baseline, results, runs):
    errors = results.by_set(runs, "test_error")
    return errors.div(published(baseline)[errors.index], axis=0)


def ratios(results):
    """For each pick from the fronts."""
    ordered = results.complete_models.sort_values("train_error")
    picks = {"chosen": results.picked("chosen"), "FIRST": results.picked("first")}
    for most in 15, 8:
        picks[f"within {most}"] = ordered[ordered["complexity"] <= most].groupby(RUN).head(1)
    return pd.DataFrame(
        {
            name: geometric_mean(over("cubist", results, runs).loc[THE_SIX])
            for name, runs in picks.items()
        }
    )


def stray_share(system, rows):
    """Of word rules that conclude a value outside the central 95 % of their rows, by firing."""
    concluded = ef.rule_table(system, rows.X, rows.y)["concludes"]
    ends = [
        np.quantile(rows.y, [0.025, 0.975], weights=firing, method="inverted_cdf")
        for firing in system.firing(rows.X).T
    ]
    return [not low <= value <= high for value, (low, high) in zip(concluded, ends, strict=True)]


def strays(results, method):
    found = []
    for name in results.datasets:
        folds = [train for train, _ in ef.load_dataset(name).folds()]
        for cell in results.store.cells():
            if (cell.dataset, cell.method) == (name, method):
                found += stray_share(results.store.front(cell).selected, folds[cell.fold - 1])
    return np.mean(found)


if __name__ == "__main__":
    results = Results(sys.argv[1])
    print(ratios(results).round(3).to_string())
    chosen = results.picked("chosen")
    for method in results.methods if len(results.datasets) > len(SIX) else ():
        table = pd.DataFrame(
            {name: over(name, results, chosen)[method] for name in ("boosting", "linear")}
        )
        table = table.assign(
            **{name: results.by_set(chosen, name)[method] for name in ("complexity", "seconds")}
        )
        summary = {
            "geometric mean": geometric_mean(table[["boosting", "linear"]]),
            "median": table.median(),
        }
        print(
            f"\n{method}, over the baselines' errors",
            pd.concat([table, pd.DataFrame(summary).T]).round(3),
            sep="\n",
        )
        if method == "memetic":
            print(f"rules outside the central 95 % of their rows: {strays(results, method):.1%}")
