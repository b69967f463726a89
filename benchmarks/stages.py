"""What each part of the annealing plan is worth: python -m benchmarks.stages [additive|memetic]

Each line is how much the test error rises with one part switched off.
"""

from benchmarks.timing import SIX, timed  # isort: skip

import sys
import time
from contextlib import ExitStack
from itertools import islice, product
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import evofuzzy as ef
from evofuzzy.additive.family import Additive
from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.hedge import chain, committee, plan
from evofuzzy.mamdani.memetic.family import Memetic

N_SEEDS = 3
LARGE = "keel:california", "keel:compactiv", "keel:abalone"
GROUPS = {f"keel:{name}": "the six" for name in SIX} | dict.fromkeys(LARGE, "large")
GROUPS |= dict.fromkeys(["example:diabetes", "keel:dee"], "noisy")
COLUMNS = "selected", "within 15", "within 8", "CPU s"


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


def measure(method, variant, seed):
    """The errors of each set, as a mean over folds. Of a large set only the first is used."""

    def of_set(name):
        folds = islice(enumerate(ef.load_dataset(name).folds()), 1 if name in LARGE else None)
        build = LEARNERS[method].build
        return np.mean([errors(build(5 * seed + at), *fold) for at, fold in folds], axis=0)

    with ExitStack() as patches:
        for each in VARIANTS[variant]():
            patches.enter_context(each)
        return pd.DataFrame(map(of_set, GROUPS), list(GROUPS), COLUMNS)


if __name__ == "__main__":
    method = sys.argv[1] if sys.argv[1:] else "additive"
    runs = list(product(VARIANTS, range(N_SEEDS)))
    found = Parallel(-1)(delayed(measure)(method, *run) for run in runs)
    logs = np.log(pd.concat(found, keys=runs, names=["variant", "seed", "set"]))
    changes = 100 * (logs - logs.loc["everything"]).drop("everything", level="variant")
    groups = changes.rename(GROUPS, level="set").groupby(["set", "variant"])
    print(
        "100 × the change in log(error)",
        groups.agg(lambda each: each.mean(skipna=False)).round(1),
        sep="\n",
    )
    print("Its standard error", groups.sem().round(1), sep="\n")
