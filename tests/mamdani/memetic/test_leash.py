import numpy as np
import pytest

import evofuzzy as ef
from tests.samples import table


def strays(system, X, y, weight):
    """Rules whose word is neither within 1.5 deviations of their rows' mean, nor the nearest."""
    cores = {each.word: each.core for each in system.output.variable.sets}
    count = 0
    for rule, firing in zip(system.rules, system.firing(X).T * weight, strict=True):
        mean = np.average(y, weights=firing)
        deviation = np.sqrt(np.average((y - mean) ** 2, weights=firing))
        nearest = min(abs(core - mean) for core in cores.values())
        count += abs(cores[rule.conclusion] - mean) > max(1.5 * deviation, nearest + 1e-6)
    return count


@pytest.mark.parametrize("n_rows", [300, 30_000])
def test_every_model_of_the_front_keeps_to_the_leash(n_rows):
    X, y = table(n_rows)
    weight = np.random.default_rng(0).uniform(0.2, 3, n_rows)
    model = ef.HedgeRegressor(max_evaluations=100_000, random_state=0).fit(X, y, weight)
    assert sum(strays(system, X, y, weight) for system in model.front_) == 0


def test_a_published_search_has_no_leash_but_its_models_get_one_as_seeds():
    X, y = table()
    free = (
        ef.HedgeRegressor(search="paes", max_evaluations=50_000, random_state=0)
        .fit(X, y)
        .front_[-1]
    )
    assert strays(free, X, y, 1) > 0
    seeded = ef.HedgeRegressor(max_evaluations=1, seed_models=[free]).fit(X, y)
    assert seeded.front_[-1].n_rules > 5
    assert sum(strays(system, X, y, 1) for system in seeded.front_) == 0


@pytest.mark.parametrize(
    "shape", [lambda y: 1.0 * (y > 4), np.exp, lambda y: np.minimum(y, 3) + 1e6]
)
def test_no_output_word_lies_outside_the_targets_range(shape):
    X, y = table()
    front = ef.HedgeRegressor(max_evaluations=20_000, random_state=0).fit(X, y := shape(y)).front_
    cores = [each.core for system in front for each in system.output.variable.sets]
    assert (min(cores), max(cores)) == (y.min(), y.max())
