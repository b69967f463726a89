"""Accuracy ratios from a stored experiment on the six sets: python -m benchmarks.accuracy DIR

A ratio is the geometric mean, over the sets, of mean test half MSE divided by Cubist's.
"""

import sys

import numpy as np
import pandas as pd

from evofuzzy.experiment.results import RUN, Results


def geometric_mean(values):
    return np.exp(np.log(values).mean(skipna=False))


def ratios(results):
    """For each pick from the fronts. The experiment must include the method `cubist`."""
    models = results.complete_models
    small = models[models["complexity"] <= 15].sort_values("train_error").groupby(RUN).head(1)
    picks = {pick.upper(): results.picked(pick) for pick in ("first", "median", "last")}
    picks = {"chosen": results.picked("chosen"), **picks, "within 15 conditions": small}
    errors = {name: results.by_set(runs, "test_error") for name, runs in picks.items()}
    cubist = errors["chosen"]["cubist"]
    table = {name: geometric_mean(each.div(cubist, axis=0)) for name, each in errors.items()}
    return pd.DataFrame(table).drop("cubist")


if __name__ == "__main__":
    print(ratios(Results(sys.argv[1])).round(3).to_string())
