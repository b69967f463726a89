import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from evofuzzy.evolution.single_objective import ALGORITHMS, minimise


def most_ones(first, evaluations, algorithm):
    seen = []

    def score(genomes):
        seen.append(genomes)
        return -genomes.sum(axis=1)

    seed = np.random.default_rng(0)
    return minimise(score, first, evaluations, seed, binary=True, algorithm=algorithm), seen


def nearest(algorithm, seed=0, n_jobs=1, meanwhile=lambda: None):
    def score(genomes):
        meanwhile()
        return np.abs(genomes - [0, 0.3, 0.8, 1]).sum(axis=1)

    first, seed = np.full((20, 4), 0.5), np.random.default_rng(seed)
    return minimise(score, first, 1500, seed, algorithm=algorithm, n_jobs=n_jobs).tolist()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_crossover_joins_what_different_parents_have(algorithm):
    _, seen = most_ones(np.tile(np.repeat(np.eye(2), 100, axis=1), (30, 1)), 120, algorithm)
    assert seen[1].sum(axis=1).max() > 107  # mutation alone flips about two bits


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_better_genomes_have_more_children(algorithm):
    _, seen = most_ones(np.repeat([np.ones(50), np.zeros(50)], 200, axis=0), 800, algorithm)
    assert seen[1].mean() > 0.65


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("length", [1, 20])
def test_bits_reach_the_optimum_on_an_exact_budget(algorithm, length):
    best, seen = most_ones(np.zeros((30, length)), 2_999, algorithm)
    assert best.sum() == length
    assert sum(map(len, seen)) == 2_999


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_numbers_reach_the_optimum_and_the_very_bounds(algorithm):
    best = nearest(algorithm)
    assert best == pytest.approx([0, 0.3, 0.8, 1], abs=0.01)
    assert (best[0], best[-1]) == (0, 1)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_deap_has_a_generator_of_its_own_in_every_thread(algorithm):
    state = random.getstate()
    alone = [nearest(algorithm, seed) for seed in range(3)]
    assert random.getstate() == state
    assert alone[0] != alone[1]
    with ThreadPoolExecutor(3) as pool:
        together = pool.map(lambda seed: nearest(algorithm, seed, 2, random.random), range(3))
    assert list(together) == alone
