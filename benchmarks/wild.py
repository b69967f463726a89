"""How often `drop_wild` leaves out a real row, and how often a slip: python -m benchmarks.wild"""

import benchmarks.timing  # noqa: F401

# isort: split
import warnings

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import evofuzzy as ef

SIZES, N_TABLES = (30, 100, 1000), 100
SLIPS = [10], [100], [10, 10, 10]
LONG_TAILS = {
    "Student's t, 1": lambda pattern, random: pattern + random.standard_t(1, len(pattern)),
    "Student's t, 2": lambda pattern, random: pattern + random.standard_t(2, len(pattern)),
    "Student's t, 4": lambda pattern, random: pattern + random.standard_t(4, len(pattern)),
    "growing noise": lambda pattern, random: random.normal(0, np.exp(pattern)),
    "log-normal": lambda pattern, random: random.lognormal(pattern / 2),
    "Pareto, 1.5": lambda pattern, random: pattern / 10 + random.pareto(1.5, len(pattern)),
    "growth": lambda pattern, random: random.lognormal(1.2 * pattern, 0.1),
    "claims": lambda pattern, random: (
        random.lognormal(pattern) * (random.random(len(pattern)) < 0.3)
    ),
}
CLEAN = {
    "normal": lambda pattern, random: random.normal(50 + 8 * pattern, 5),
    "tiers": lambda pattern, random: random.normal(np.where(pattern > 1, 20, 10), 0.1),
    "skewed": lambda pattern, random: random.lognormal(0.4 * pattern, 0.25),
}


def share_with_wild_rows(make, n_rows, factors):
    """The first targets are multiplied by the factors, and must then all be found."""
    random, found = np.random.default_rng(n_rows), 0
    for _ in range(N_TABLES):
        X = random.normal(size=(n_rows, 4))
        y = make(X[:, 0] + X[:, 1].clip(0), random)
        y[: len(factors)] *= factors
        with warnings.catch_warnings(action="ignore", category=ef.WildTargetWarning):
            wild = ef.AdditiveRegressor(max_evaluations=1, random_state=0).fit(X, y).wild_rows_
        found += set(range(len(factors))) <= set(wild) if factors else len(wild) > 0
    return found / N_TABLES


if __name__ == "__main__":
    cases = {name: (make, []) for name, make in (LONG_TAILS | CLEAN).items()}
    cases |= {f"{name}, slips × {k}": (make, k) for name, make in CLEAN.items() for k in SLIPS}
    runs = (delayed(share_with_wild_rows)(make, n, k) for make, k in cases.values() for n in SIZES)
    shares = np.reshape(Parallel(-1)(runs), (len(cases), len(SIZES)))
    print(pd.DataFrame(shares, list(cases), SIZES).to_string())
