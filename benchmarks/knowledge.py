"""What monotone inputs cost, and what Huber's loss saves: python -m benchmarks.knowledge"""

from benchmarks.timing import SIX  # isort: skip

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import evofuzzy as ef
from benchmarks.accuracy import geometric_mean

TRUE_OF_CONCRETE = {"Cement": 1, "Age": 1, "Water": -1}
WILD_SHARE = 0.02


def made_wild(y, seed):
    """Off by 5 to 20 standard deviations, either way."""
    random = np.random.default_rng(seed)
    rows = random.permutation(len(y))[: round(WILD_SHARE * len(y))]
    slips = np.zeros(len(y))
    slips[rows] = random.uniform(5, 20, len(rows)) * random.choice([-1, 1], len(rows))
    return y + y.std() * slips


def error(name, seeds=3, wild=False, **settings):
    errors = []
    for seed in range(seeds):
        for number, (train, test) in enumerate(ef.load_dataset(f"keel:{name}").folds()):
            y = made_wild(train.y, [seed, number]) if wild else train.y
            front = ef.AdditiveRegressor(random_state=seed, **settings).fit(train.X, y).front_
            errors.append(front.errors(test.X, test.y)[front.selected_index])
    return np.mean(errors)


def wild_over_clean(name):
    ratios = error(name, wild=True, loss="huber"), error(name, seeds=1, wild=True)
    return np.divide(ratios, error(name))


if __name__ == "__main__":
    jobs = (delayed(error)("concrete", monotonic_cst=each) for each in (TRUE_OF_CONCRETE, None))
    print(f"concrete, monotone over free: {np.divide(*Parallel(-1)(jobs)):.3f}")
    names = [*SIX, "concrete"]
    rows = Parallel(-1)(map(delayed(wild_over_clean), names))
    table = pd.DataFrame(rows, names, ["huber", "squared error, one seed"])
    table.loc["geometric mean"] = geometric_mean(table)
    print(
        "Test error with wild training targets, over a clean default fit's",
        table.round(3),
        sep="\n",
    )
