"""Additive rules for classes, beside baselines: python -m benchmarks.classes [SEEDS]"""

from benchmarks.timing import timed  # isort: skip

import sys
import time
import warnings

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.model_selection import StratifiedKFold

import evofuzzy as ef
from benchmarks.accuracy import geometric_mean
from evofuzzy.experiment.methods import METHODS
from evofuzzy.experiment.trials import try_method

TEN = "iris wine pima newthyroid glass ecoli bupa wisconsin australian segment"
NAMES = "additive", "weighted-rules", "linear", "boosting"


def measured(name, method, seeds):
    data = ef.load_dataset(f"keel:{name}")
    with warnings.catch_warnings(action="ignore"):  # two of ecoli's classes have two rows
        folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(data.X, data.y))
    learner = METHODS[method].for_data(data, method)
    scores = [
        try_method(learner, seed, *map(data.take, fold))[0].selected
        for seed in range(seeds if method == "additive" else 1)
        for fold in folds
    ]
    figures = [(s.test_figures["accuracy"], s.test_error, s.complexity or np.nan) for s in scores]
    return method, name, *np.mean(figures, axis=0)


def over_the_regressor(name):
    """The least of three fits each. The regressor gets the classes as 0 and 1."""
    data = ef.load_dataset(f"keel:{name}")
    codes = pd.factorize(data.y)[0]
    fits = ef.AdditiveClassifier(random_state=0).fit, ef.AdditiveRegressor(random_state=0).fit
    seconds = [
        [timed(lambda fit=fit: fit(data.X, codes), time.process_time)[0] for fit in fits]
        for _ in range(3)
    ]
    return np.divide(*np.min(seconds, axis=0))


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 3
    jobs = (
        delayed(measured)(name, method, seeds) for method in NAMES for name in TEN.split()[::-1]
    )
    table = pd.DataFrame(
        Parallel(-1)(jobs), columns=["method", "set", "accuracy", "log loss", "complexity"]
    ).set_index(["method", "set"])
    print(table.loc["additive"].round(3).to_string())
    means = table.groupby("method", sort=False).mean()
    means["log loss"] = geometric_mean(table["log loss"].unstack("method"))
    print(means.round(4).to_string())
    for name in "pima", "bupa", "wisconsin", "australian":
        print(f"{name}: {over_the_regressor(name):.2f}× the regressor's time")
