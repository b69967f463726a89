"""Intervals of 90 % beside split-conformal boosting's: python -m benchmarks.intervals [SEEDS [SET ...]]

Each figure is a mean over five folds and the seeds. Boosting learns from three quarters of the
training rows, and the rest give the quantile of its absolute errors.
"""

import sys

import benchmarks.timing  # noqa: F401

# isort: split
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

import evofuzzy as ef
from benchmarks.accuracy import geometric_mean

COVERAGE = 0.9
OVER_500_ROWS = (
    *("abalone", "ailerons", "anacalt", "california", "compactiv", "concrete", "ele-2"),
    *("elevators", "forestFires", "friedman", "house", "mv", "plastic", "quake", "stock", "tic"),
    *("treasury", "wankara", "wizmir"),
)


def ours(train, test, seed):
    system = ef.AdditiveRegressor(random_state=seed).fit(train.X, train.y).system_
    return system.predict_interval_encoded(system.encode(test.X), COVERAGE).T


def boosting(train, test, seed):
    rows = np.random.default_rng(seed).permutation(len(train))
    held, kept = map(train.take, np.split(rows, [len(train) // 4]))
    model = HistGradientBoostingRegressor(random_state=seed).fit(kept.X, kept.y)
    errors = np.sort(abs(model.predict(held.X) - held.y))
    reach = errors[min(int(np.ceil(COVERAGE * (len(held) + 1))), len(held)) - 1]
    return model.predict(test.X) + np.array([[-reach], [reach]])


def measured(method, name, n_seeds):
    runs = []
    for train, test in ef.load_dataset(f"keel:{name}").folds():
        for seed in range(n_seeds):
            lower, upper = method(train, test, seed)
            runs.append((100 * test.y.between(lower, upper).mean(), np.mean(upper - lower)))
    return np.mean(runs, axis=0)


if __name__ == "__main__":
    n_seeds, names = int(sys.argv[1]) if sys.argv[1:] else 3, sys.argv[2:] or OVER_500_ROWS
    table = pd.DataFrame(
        [[*measured(ours, name, n_seeds), *measured(boosting, name, n_seeds)] for name in names],
        index=names,
        columns=["covered %", "width", "boosting's covered %", "boosting's width"],
    )
    table["ratio"] = table["width"] / table["boosting's width"]
    print(table.to_string(float_format="{:.3g}".format))
    outside = table.index[~table["covered %"].between(87, 93)]
    print(f"outside 87 to 93 %: {', '.join(outside) or 'none'}")
    print(f"geometric mean of the ratio of widths: {geometric_mean(table['ratio']):.2f}")
