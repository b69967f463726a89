import math
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evofuzzy.evolution import budget as budgets
from evofuzzy.evolution.budget import Budget


class Counting:
    longest_slice = 500

    def __init__(self):
        self.slices = []

    def advance(self, evaluations, start, stop):
        self.slices.append((evaluations, start, stop))

    def lowest_error(self):
        return 1 / len(self.slices)


@given(st.integers(1, 20_000), st.integers(1, 3))
def test_shares_add_up_to_the_exact_budget(limit, n_jobs):
    budget, searches = Budget(limit, n_jobs=n_jobs), [Counting() for _ in range(8)]
    budget.spend([(searches[0], 0.3)])
    budget.spend([(search, 0.1) for search in searches[1:]])
    sizes = [size for search in searches for size, _, _ in search.slices]
    assert sum(sizes) == budget.history[-1].evaluations == limit
    assert max(sizes) <= 500
    assert searches[0].slices[-1][2] == 1


def test_a_time_limit_stops_the_search(monkeypatch):
    ticks = count(1)
    monkeypatch.setattr(budgets.time, "perf_counter", lambda: next(ticks) / 100)
    budget = Budget(math.inf, max_time=2.0)
    budget.spend([(Counting(), 1.0)])
    assert budget.history[-1].seconds == pytest.approx(2, abs=0.05)
