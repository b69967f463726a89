"""The default's time beside a forest and the memetic search: python -m benchmarks.additive"""

from benchmarks.timing import SIX, best_time, first_fold, made_up, timed  # isort: skip

import time

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

import evofuzzy as ef
from benchmarks.accuracy import geometric_mean, published

BRIEF = 16_000


def seconds(model, rows, clock=time.process_time, repeats=3):
    return min(timed(lambda: model.fit(rows.X, rows.y), clock)[0] for _ in range(repeats))


def on_two_threads(rows, repeats):
    one, two = (
        seconds(ef.AdditiveRegressor(n_jobs=n, random_state=0), rows, time.perf_counter, repeats)
        for n in (1, 2)
    )
    return one / two


def measured(name):
    train, brief = first_fold(name)[0], []
    for seed in range(3):
        for rows, test in ef.load_dataset(f"keel:{name}").folds():
            model = ef.AdditiveRegressor(max_evaluations=BRIEF, random_state=seed)
            brief.append(
                (
                    seconds(model, rows, repeats=1),
                    model.front_.errors(test.X, test.y)[model.front_.selected_index],
                )
            )
    brief_seconds, brief_error = np.median(brief, axis=0)[0], np.mean(brief, axis=0)[1]
    return {
        "forest s": seconds(RandomForestRegressor(random_state=0), train),
        "default s": seconds(ef.AdditiveRegressor(random_state=0), train),
        "memetic s": seconds(ef.HedgeRegressor(random_state=0), train, repeats=1),
        "brief s": brief_seconds,
        "brief ratio": brief_error / published("cubist")[f"keel:{name}"],
        "two threads": on_two_threads(train, 3),
    }


if __name__ == "__main__":
    X, y = made_up(1_000, 8)
    models = {
        kind.__name__: kind(random_state=0).fit(X, y)
        for kind in (ef.AdditiveRegressor, ef.HedgeRegressor)
    }
    table = pd.DataFrame({name: measured(name) for name in SIX}).T
    print(
        pd.concat([table, geometric_mean(table).to_frame("geometric mean").T]).round(3).to_string()
    )
    print(f"california on two threads: {on_two_threads(first_fold('california')[0], 2):.2f}×")
    rows = made_up(1_000_000, 8)[0]
    for name, model in models.items():
        system, row = model.select(max_complexity=60).system_, rows[0]
        batch, one = (best_time(lambda X=X, system=system: system.predict(X)) for X in (rows, row))
        print(
            f"{name}, {system.n_rules} rules, complexity {system.complexity}: {1 / batch:.0f}M rows a second; one row {one * 1e6:.2f} µs"
        )
