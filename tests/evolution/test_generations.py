from types import SimpleNamespace

import numpy as np
import pytest
from pymoo.algorithms.moo.nsga2 import binary_tournament
from pymoo.algorithms.moo.spea2 import SPEA2Survival, spea_binary_tournament
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.operators.survival.rank_and_crowding import RankAndCrowding

from evofuzzy.evolution.generations import Generations, dominates_or_is_lonelier, is_fitter


class Schaffer(Problem):
    """Its Pareto set is x from 0 to 2."""

    scored = 0

    def objectives(self, genomes):
        self.scored += len(genomes)
        return np.column_stack([genomes**2, (genomes - 2) ** 2])

    def children(self, parents, seed):
        assert len(parents) % 2 == 0
        return parents + seed.normal(0, 0.3, len(parents))


@pytest.mark.parametrize(
    ("survival", "ours", "theirs", "key"),
    [
        (RankAndCrowding, dominates_or_is_lonelier, binary_tournament, "crowding"),
        (SPEA2Survival, is_fitter, spea_binary_tournament, "SPEA_F"),
    ],
)
def test_tournaments_have_the_winners_of_pymoos_own(survival, ours, theirs, key):
    seed = np.random.default_rng(0)
    ranked = survival().do(Problem(), Population.new(F=seed.random((80, 2))), n_survive=40)
    pairs = seed.integers(40, size=(500, 2))
    a, b = pairs[ranked.get(key)[pairs[:, 0]] != ranked.get(key)[pairs[:, 1]]].T  # no coin toss
    algorithm = SimpleNamespace(tournament_type="comp_by_dom_and_crowding", random_state=seed)
    expected = theirs(ranked, np.column_stack([a, b]), algorithm, random_state=seed).ravel()
    assert len(a) > 300
    np.testing.assert_array_equal(np.where(ours(ranked, ranked.get("F"), a, b), a, b), expected)


@pytest.mark.parametrize("algorithm", ["nsga2", "spea2"])
@pytest.mark.parametrize("size", [20, 21])
def test_it_spreads_over_the_pareto_set_on_an_exact_budget(algorithm, size):
    problem, seed = Schaffer(), np.random.default_rng(0)
    search = Generations(algorithm, problem, seed.uniform(5, 9, size), seed, 100)
    search.advance(1000, 0, 0.5)
    search.advance(1003, 0.5, 1)
    assert problem.scored == 2003
    np.testing.assert_allclose(np.sort(search.genomes), np.linspace(0, 2, size), atol=0.2)
