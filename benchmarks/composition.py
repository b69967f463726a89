"""PAES with users' functions, on the first fold of ele-2: python -m benchmarks.composition

With the folder of another checkout as its argument, it also times that one's built-in PAES.
"""

from benchmarks.timing import first_fold, python  # isort: skip

import sys
import time

import numpy as np

import evofuzzy as ef
from evofuzzy.genes import below, normal

SEEDS = range(5)
_ELSEWHERE = """
import time, numpy as np, evofuzzy as ef
time.perf_counter = time.process_time
train = next(ef.load_dataset("keel:ele-2").folds())[0]
fits = [ef.HedgeRegressor(search="paes", random_state=s).fit(train.X, train.y) for s in range(5)]
print(np.median([300_000 / each.history_["seconds"].iloc[-1] for each in fits]))
"""


def creep(genes, random):
    variable = below(random, len(genes.theta))
    genes.theta[variable] += 0.02 * normal(random)


@ef.compiled
def compiled_creep(genes, random):
    variable = below(random, len(genes.theta))
    genes.theta[variable] += 0.02 * normal(random)


def models_a_second(train, **settings):
    """The median over seeds, in the search itself."""
    fits = [ef.HedgeRegressor(random_state=s, **settings).fit(train.X, train.y) for s in SEEDS]
    return np.median([np.divide(*each.history_.iloc[-1, :2]) for each in fits])


if __name__ == "__main__":
    time.perf_counter = time.process_time  # so that history_ holds processor time
    train = first_fold("ele-2")[0]
    built_in = models_a_second(train, search="paes")
    print(f"{'built-in':24}{built_in:9,.0f} a second")
    searches = {
        "compiled mutation": {"search": ef.PAES(mutation=["paper", compiled_creep])},
        "Python mutation": {"search": ef.PAES(mutation=["paper", creep])},
        "third objective": {"search": "paes", "objectives": ["complexity", "inputs_used"]},
    }
    for name, settings in searches.items():
        rate = models_a_second(train, **settings)
        print(f"{name:24}{rate:9,.0f} a second, {rate / built_in:.0%} of the built-in")
    for folder in sys.argv[1:]:
        rate = float(python("-P", "-c", _ELSEWHERE, PYTHONPATH=folder).printed)
        print(
            f"{'the other checkout':24}{rate:9,.0f} a second, {rate / built_in:.0%} of the built-in"
        )
