"""The default on large data, beside gradient boosting: python -m benchmarks.scaling"""

from benchmarks.timing import made_up, timed  # isort: skip

import resource

from sklearn.ensemble import HistGradientBoostingRegressor

import evofuzzy as ef

if __name__ == "__main__":
    ef.AdditiveRegressor(max_evaluations=1_000).fit(*made_up(100))
    for n_rows, n_inputs in (
        (1_000, 20),
        (10_000, 20),
        (10_000, 200),
        (100_000, 20),
        (1_000_000, 20),
    ):
        X, y = made_up(n_rows, n_inputs)
        seconds, model = timed(lambda X=X, y=y: ef.AdditiveRegressor(random_state=0).fit(X, y))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{n_rows:>9,} × {n_inputs:3}: {seconds:5.1f} s, peak {peak:.0f} MB, R² {model.score(X, y):.3f}"
        )
    boosting, model = timed(lambda: HistGradientBoostingRegressor(random_state=0).fit(X, y))
    print(
        f"boosting: {boosting:.1f} s, R² {model.score(X, y):.3f}; ours takes {seconds / boosting:.1f}×"
    )
