"""The searches beside ex-fuzzy and each other, on the first fold: python -m benchmarks.search"""

from benchmarks.timing import SIX, first_fold, timed  # isort: skip

import time

import numpy as np
from ex_fuzzy.evolutionary_fit_regression import FitRuleBaseRegression

import evofuzzy as ef
from benchmarks.peers import fit_ex_fuzzy


def ex_fuzzy(train):
    """Its CPU seconds, and the number of models that it scored."""
    scored, predict = [], FitRuleBaseRegression._fast_predict
    FitRuleBaseRegression._fast_predict = lambda *given: scored.append(1) or predict(*given)
    seconds, _ = timed(lambda: fit_ex_fuzzy(train.X, train.y), time.process_time)
    FitRuleBaseRegression._fast_predict = predict
    return seconds, len(scored)


def fitted(train, clock=time.process_time, **settings):
    return timed(lambda: ef.HedgeRegressor(**settings).fit(train.X, train.y), clock)


def head_start(paes, memetic):
    """How many times sooner the memetic search reaches the paper search's final training error."""
    seconds, error = paes.history_[["seconds", "train_half_mse"]].iloc[-1]
    reached = memetic.history_.query(f"train_half_mse <= {error}")["seconds"]
    return seconds / reached.iloc[0] if len(reached) else 0


if __name__ == "__main__":
    for search in "paes", "memetic":
        fitted(first_fold("ele-2")[0], search=search, max_evaluations=400_000)
    for name in SIX:
        train = first_fold(name)[0]
        peer_seconds, peer_models = ex_fuzzy(train)
        papers, defaults = (
            [fitted(train, search=s, random_state=seed) for seed in range(3)]
            for s in ("paes", "memetic")
        )
        default_seconds = np.mean([seconds for seconds, _ in defaults])
        searching = np.mean([model.history_["seconds"].iloc[-1] for _, model in papers])
        rate = 300_000 / searching
        sooner = np.median([head_start(a[1], b[1]) for a, b in zip(papers, defaults, strict=True)])
        two = fitted(train, time.perf_counter, random_state=0, n_jobs=2)[0]
        print(
            f"{name:9} ex-fuzzy {peer_seconds:4.1f} s | paes {rate:,.0f} a second, "
            f"{rate * peer_seconds / peer_models:.0f}× | memetic {default_seconds:.2f} s, "
            f"{default_seconds / peer_seconds:.2f} of it, {sooner:.0f}× sooner, "
            f"{defaults[0][0] / two:.2f}× on two threads"
        )
