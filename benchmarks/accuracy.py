"""Accuracy ratios from a stored experiment: python -m benchmarks.accuracy DIR

A ratio is the geometric mean, over six sets, of mean test half MSE divided by Cubist's.
"""

import sys

import numpy as np
import pandas as pd

from evofuzzy.experiment.hypervolume import hypervolumes
from evofuzzy.experiment.results import RUN, Results

# Cubist 1.2.2 with at most 10 rules, on the same folds. The "cubist" method repeats these.
CUBIST = pd.Series(
    {
        "ele-2": 3427,
        "wankara": 0.868,
        "wizmir": 0.675,
        "autoMPG6": 4.99,
        "stock": 0.507,
        "treasury": 0.0229,
    }
).add_prefix("keel:")


def geometric_mean(values):
    return np.exp(np.log(values).mean(skipna=False))


def six_sets(results):
    models = results.complete_models
    small = models[models["complexity"] <= 15].sort_values("train_error").groupby(RUN).head(1)
    picks = {pick: results.picked(pick) for pick in ("chosen", "first", "median", "last")}
    table = {}
    for name, runs in {**picks, "within 15": small}.items():
        errors = results.by_set(runs, "test_error").reindex(CUBIST.index)
        table[name] = geometric_mean(errors.div(CUBIST, axis=0))
    first = picks["first"][picks["first"]["dataset"].isin(CUBIST.index)]
    sizes = first.assign(length=first["complexity"] / first["rules"]).groupby("method")
    return pd.DataFrame(table).join(sizes[["rules", "length"]].mean().add_prefix("FIRST "))


def all_sets(results, method):
    errors = results.by_set(results.picked("chosen"), "test_error")
    volumes = results.by_set(hypervolumes(results.complete_models), "hypervolume")
    table = errors.drop(columns=method).rdiv(errors[method], axis=0).add_prefix("÷ ")
    table.loc["geometric mean"] = geometric_mean(table)
    rival = "ha-paes" if method != "ha-paes" and "ha-paes" in errors else results.methods[1]
    return table.assign(**{f"hypervolume over {rival}": volumes[method] - volumes[rival]})


if __name__ == "__main__":
    stored = Results(sys.argv[1])
    print(six_sets(stored).round(3).to_string(), end="\n\n")
    print(f"Test error of {stored.methods[0]}'s chosen model")
    print(all_sets(stored, stored.methods[0]).round(3).to_string())
