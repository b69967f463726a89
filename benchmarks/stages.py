"""What each part of the annealing plan is worth: python -m benchmarks.stages [additive|memetic]

Each line is the six sets' ratio, over five folds, with one part switched off.
"""

from benchmarks.timing import SIX, timed  # isort: skip

import sys
import time
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import evofuzzy as ef
from benchmarks.accuracy import geometric_mean, published
from evofuzzy.additive.family import Additive
from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.hedge import chain, committee, plan
from evofuzzy.mamdani.memetic.family import Memetic


def without_move(name):
    return [patch.dict(family.temper.move_weights, {name: 0}) for family in (Additive, Memetic)]


VARIANTS = {
    "everything": lambda: [],
    "no committee": lambda: [patch.object(plan, "lessons", lambda _, draw, *others: draw)],
    "no probes": lambda: [patch.object(committee, "PROBES_A_ROW", 0)],
    "two rounds": lambda: [patch.object(plan, "N_ROUNDS", 2)],
    "no ladder": lambda: [
        patch.object(family, "temper", family.temper._replace(ladder_chains=0))
        for family in (Additive, Memetic)
    ],
    "no plainness in archives": lambda: [patch.object(chain, "PLAINNESS", 0)],
    "no borrowing": lambda: without_move("borrow"),
    "no nudges": lambda: without_move("nudge"),
}


def errors(model, train, test):
    seconds, front = timed(lambda: model.fit(train.X, train.y).front_, time.process_time)
    found, sizes = front.errors(test.X, test.y), [system.complexity for system in front]
    within = [np.append(np.nan, found)[np.searchsorted(sizes, most, "right")] for most in (15, 8)]
    return found[front.selected_index], *within, seconds


def measure(method, variant):
    def mean_over_folds(name):
        folds = enumerate(ef.load_dataset(name).folds())
        return np.mean(
            [errors(LEARNERS[method].build(seed), *fold) for seed, fold in folds], axis=0
        )

    with ExitStack() as patches:
        for each in VARIANTS[variant]():
            patches.enter_context(each)
        table = np.array([mean_over_folds(f"keel:{name}") for name in SIX])
        diabetes = mean_over_folds("example:diabetes")[0]
    table[:, :3] /= published("cubist")[[f"keel:{name}" for name in SIX]].to_numpy()[:, None]
    return *geometric_mean(pd.DataFrame(table)), diabetes


if __name__ == "__main__":
    method = sys.argv[1] if sys.argv[1:] else "additive"
    rows = Parallel(-1)(delayed(measure)(method, variant) for variant in VARIANTS)
    columns = "chosen", "within 15", "within 8", "CPU s", "example:diabetes"
    print(pd.DataFrame(rows, list(VARIANTS), columns).round(3).to_string())
