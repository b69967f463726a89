"""The generational searches beside PAES, at the same evaluations: python -m benchmarks.generations

Processor seconds of a whole fit, fold runs included. The median of three seeds.
"""

from benchmarks.timing import first_fold, made_up, timed  # isort: skip

import time

import numpy as np
from pymoo.algorithms.moo.age import AGEMOEA
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.util.ref_dirs import get_reference_directions

import evofuzzy as ef


def seconds(X, y, clock=time.process_time, seeds=3, **settings):
    ef.HedgeRegressor(**settings | {"max_evaluations": 200}).fit(X, y)
    models = (ef.HedgeRegressor(**settings, random_state=seed) for seed in range(seeds))
    return np.median([timed(lambda m=model: m.fit(X, y), clock)[0] for model in models])


if __name__ == "__main__":
    tables = {"made up": made_up(300, 8)}
    tables |= {name: ((fold := first_fold(name)[0]).X, fold.y) for name in ("autoMPG6", "ele-2")}
    for name, table in tables.items():
        paes, nsga2, spea2 = (seconds(*table, search=each) for each in ("paes", "nsga2", "spea2"))
        print(
            f"{name:9} {len(table[1]):4} rows | paes {paes:.2f} s | nsga2 {nsga2:.2f} s, "
            f"{nsga2 / paes:.1f}× | spea2 {spea2:.2f} s, {spea2 / paes:.1f}×",
            flush=True,
        )
    directions = get_reference_directions("uniform", 2, n_points=64)
    for algorithm in NSGA2(64), NSGA3(directions), SMSEMOA(64), AGEMOEA(64), MOEAD(directions):
        model = ef.HedgeRegressor(search=algorithm, max_evaluations=5_000, random_state=0)
        took = model.fit(*tables["ele-2"]).history_["seconds"].diff()[5:].sum()
        made = model.history_["evaluations"].diff()[5:].sum()
        print(f"pymoo's {type(algorithm).__name__:8} {took / made * 1e6:.0f} µs a model")
    large = made_up(50_000)
    one, two = (
        seconds(*large, time.perf_counter, 1, search="nsga2", max_evaluations=20_000, n_jobs=n)
        for n in (1, 2)
    )
    print(f"50,000 rows: nsga2 {one:.1f} s, and {one / two:.2f}× as fast on two threads")
