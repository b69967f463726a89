"""Test R² of each selected model on pure noise: python -m benchmarks.noise [METHOD ...]

A model that fits no noise has about 0. Each learner runs at its default budget, and at a tenth.
"""

import sys

import benchmarks.timing  # noqa: F401

# isort: split
import numpy as np
from joblib import Parallel, delayed

from evofuzzy.experiment.methods import LEARNERS

SELECTING = (
    "additive",
    "memetic",
    "ha-paes",
    "ha-nsga2",
    "ha-spea2",
    "mpaes-c",
    "mpaes-i",
    "evolved-tsk",
)
SHAPES = (150, 5), (150, 50), (300, 20), (1000, 5), (1000, 50)


def scores(method, n_rows, n_inputs, seed):
    rows = np.random.default_rng([n_rows, n_inputs, seed]).normal(
        size=(n_rows + 5000, n_inputs + 1)
    )
    seen, unseen = np.split(rows, [n_rows])
    model = LEARNERS[method].build(seed)
    for _ in "default", "a tenth":
        yield model.fit(seen[:, 1:], seen[:, 0]).score(unseen[:, 1:], unseen[:, 0])
        model.set_params(
            max_evaluations=(model.max_evaluations or model.history_["evaluations"].max()) // 10
        )


if __name__ == "__main__":
    for method in sys.argv[1:] or SELECTING:
        runs = (
            delayed(lambda *a: list(scores(*a)))(method, *shape, seed)
            for shape in SHAPES
            for seed in range(3)
        )
        found = np.reshape(Parallel(-1)(runs), (len(SHAPES), 3, 2))
        means, worst = found.mean(axis=(0, 1)), found.mean(axis=1).min(axis=0)
        print(
            f"{method}: mean {means[0]:.3f}, worst shape {worst[0]:.3f}; at a tenth {means[1]:.3f}, {worst[1]:.3f}",
            flush=True,
        )
