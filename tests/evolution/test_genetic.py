import numpy as np
import pytest

from evofuzzy.evolution.genetic import Genetics
from tests import naive


def recording(score, length, seed=0):
    seen = []
    bits = np.ones(length, bool)
    return Genetics(lambda g: seen.append(g) or score(g), bits, np.random.default_rng(seed)), seen


@pytest.mark.parametrize("algorithm", ["elitist", "simple"])
def test_crossover_joins_what_different_parents_have(algorithm):
    genetics, seen = recording(lambda g: -g.sum(axis=1), 200)
    halves = np.repeat(np.eye(2), 100, axis=1)
    genetics.minimise(np.tile(halves, (30, 1)), 120, algorithm)
    assert seen[1].sum(axis=1).max() > 107  # mutation alone flips about two bits


@pytest.mark.parametrize("algorithm", ["elitist", "simple"])
def test_selection_and_mutation_reach_the_optimum_on_an_exact_budget(algorithm):
    genetics, seen = recording(lambda g: -g.sum(axis=1), 20)
    assert genetics.minimise(np.zeros((30, 20)), 2_999, algorithm).sum() == 20
    assert sum(map(len, seen)) == 2_999


def test_a_trade_off_finds_the_whole_front():
    worth = np.arange(1.0, 9)

    def score(genomes):
        return np.column_stack([genomes.sum(axis=1), (1 - genomes) @ worth])

    found = recording(score, 8)[0].trade_off(np.zeros((30, 8)), 3_000)
    everything = (np.arange(256)[:, None] >> np.arange(8)) & 1
    assert sorted(map(tuple, score(np.array(found)))) == naive.non_dominated(
        [*map(tuple, score(everything))]
    )
