import threading

import numpy as np
import pytest
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.util.ref_dirs import get_reference_directions

from evofuzzy.errors import InputError
from evofuzzy.evolution.breeder import Breeder
from evofuzzy.evolution.generations import Generations


class Distances(Breeder):
    """From some corners. Its Pareto set lies between them."""

    def __init__(self, corners, units=1.0):
        self.corners, self.units = np.array(corners, float), units
        self.scored, self.threads = [], set()
        super().__init__(n_var=self.corners.shape[1], n_obj=len(corners))

    def objectives(self, genomes):
        self.scored.extend(genomes)
        self.threads.add(threading.get_ident())
        return np.linalg.norm(genomes[:, None] - self.corners, axis=2) * self.units

    def crossed(self, parents, seed):
        assert len(parents) % 2 == 0
        return parents

    def mutated(self, genomes, seed):
        return genomes + seed.normal(0, 0.3, genomes.shape)


def searched(algorithm, problem, size, *slices, **settings):
    seed = np.random.default_rng(0)
    first = seed.uniform(5, 9, (size, problem.n_var))
    search = Generations(algorithm, problem, first, seed, **settings)
    for evaluations in slices:
        search.advance(evaluations)
    return search.best()


@pytest.mark.parametrize(
    ("algorithm", "size"), [("nsga2", 20), ("nsga2", 21), ("spea2", 21), (NSGA2(20), 20)]
)
def test_it_spreads_over_the_pareto_set_on_an_exact_budget(algorithm, size):
    problem = Distances([[0], [2]])
    genomes, scores = searched(algorithm, problem, size, 997, 1003)
    assert len(problem.scored) == 2000
    np.testing.assert_array_equal(scores, problem.objectives(genomes))
    assert np.abs(genomes - np.linspace(0, 2, 50)).min(axis=0).max() < 0.15


@pytest.mark.parametrize("algorithm", ["nsga2", "spea2"])
def test_it_reaches_every_corner_of_four_objectives(algorithm):
    genomes, scores = searched(algorithm, Distances([[0, 0], [0, 2], [2, 0], [2, 2]]), 40, 4000)
    assert scores.min(axis=0).max() < 0.3
    assert np.abs(genomes - 1).max() < 1.5


@pytest.mark.parametrize("algorithm", ["nsga2", "spea2", NSGA2(20)])
def test_neither_slices_nor_threads_change_the_result(algorithm):
    whole, _ = searched(algorithm, Distances([[0], [2]]), 20, 205)
    parts, _ = searched(algorithm, problem := Distances([[0], [2]]), 20, 7, 33, 165, n_jobs=3)
    np.testing.assert_array_equal(whole, parts)
    assert len(problem.threads) > 1


def test_directions_spread_over_objectives_in_unlike_units():
    algorithm = MOEAD(get_reference_directions("uniform", 2, n_points=10), n_neighbors=4)
    problem = Distances([[0], [2]], units=np.array([1e6, 1]))
    genomes, scores = searched(algorithm, problem, 10, 1000)
    np.testing.assert_allclose(scores, problem.objectives(genomes))
    assert np.abs(genomes - np.linspace(0, 2, 50)).min(axis=0).max() < 0.3


def test_an_objective_without_a_value_is_refused():
    with pytest.raises(InputError, match="NaN"):
        searched("nsga2", Distances([[0], [np.nan]]), 20, 50)
