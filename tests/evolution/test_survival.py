from types import SimpleNamespace

import numpy as np
import pytest
from pymoo.algorithms.moo.nsga2 import binary_tournament
from pymoo.algorithms.moo.spea2 import SPEA2Survival, spea_binary_tournament
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.operators.survival.rank_and_crowding import RankAndCrowding

from evofuzzy.evolution.generations import tournament_winners
from evofuzzy.evolution.survival import SURVIVALS, by_rank_and_crowding, by_strength


def pools(n_objectives):
    """From one front to many, in unlike units, with copies and with ties in one objective."""
    seed = np.random.default_rng(n_objectives)
    for depth in 0, 0.02, 0.2, 2:
        for n_distinct in 60, 35, 12:
            points = seed.dirichlet(np.ones(n_objectives), 60) + depth * seed.random((60, 1))
            points = points[np.arange(60) % n_distinct] * 1000.0 ** np.arange(n_objectives)
            yield points, seed
            yield np.column_stack([points[:, 0].round(1), points[:, 1:]]), seed


def surviving(survival, scores, count, seed):
    everyone = Population.new(F=scores, place=np.arange(len(scores)))
    return everyone, survival.do(Problem(), everyone, n_survive=count, random_state=seed)


@pytest.mark.parametrize("n_objectives", [2, 3, 5])
def test_nsga2_keeps_pymoos_survivors_in_the_order_of_the_crowded_comparison(n_objectives):
    for scores, seed in pools(n_objectives):
        everyone, theirs = surviving(RankAndCrowding(), scores, 30, seed)

        def standing(members):
            return [(each.get("rank"), -round(each.get("crowding"), 9)) for each in members]

        ours = by_rank_and_crowding(scores, 30, seed)
        assert len(set(ours)) == 30
        assert standing(everyone[ours]) == sorted(standing(theirs))


@pytest.mark.parametrize("n_objectives", [2, 3, 5])
def test_spea2_keeps_pymoos_survivors_in_the_order_of_their_fitness(n_objectives):
    truncated = 0
    for scores, seed in pools(n_objectives):
        front = scores[[not ((scores <= s).all(1) & (scores < s).any(1)).any() for s in scores]]
        extent = np.where(np.ptp(front, axis=0) > 0, np.ptp(front, axis=0), 1)
        everyone, theirs = surviving(SPEA2Survival(), scores / extent, 30, seed)
        ours = by_strength(scores, 30, seed)
        assert everyone[ours].get("SPEA_F") == pytest.approx(np.sort(theirs.get("SPEA_F")))
        if len(front) > 30:
            truncated += 1
            assert sorted(ours) == sorted(theirs.get("place"))
    assert truncated >= 5


@pytest.mark.parametrize(
    ("name", "survival", "tournament"),
    [
        ("nsga2", RankAndCrowding, binary_tournament),
        ("spea2", SPEA2Survival, spea_binary_tournament),
    ],
)
def test_the_earlier_survivor_wins_pymoos_tournament(name, survival, tournament):
    seed = np.random.default_rng(0)
    scores = np.vstack([np.eye(2), seed.random((78, 2)) + 0.01])  # a front of extent 1
    everyone, _ = surviving(survival(), scores, 40, seed)
    ranked = everyone[SURVIVALS[name](scores, 40, seed)]
    pairs = seed.integers(40, size=(500, 2))
    key = ranked.get("crowding" if name == "nsga2" else "SPEA_F")
    pairs = pairs[key[pairs[:, 0]] != key[pairs[:, 1]]]  # no coin toss
    algorithm = SimpleNamespace(tournament_type="comp_by_rank_and_crowding", random_state=seed)
    winners = tournament(ranked, pairs, algorithm, random_state=seed).ravel()
    assert len(pairs) > 300
    np.testing.assert_array_equal(pairs.min(axis=1), winners)


def test_both_ends_of_a_front_win_alike_and_most_often():
    seed, along = np.random.default_rng(0), np.linspace(0, 1, 24)
    scores = np.column_stack([along, 1 - along])
    parents = [
        by_rank_and_crowding(scores, 24, seed)[tournament_winners(24, seed)] for _ in range(500)
    ]
    wins = np.bincount(np.ravel(parents)) / 500
    # Of its two games, an end loses only half of those against the other end.
    assert wins[[0, -1]] == pytest.approx(2 * (1 - 0.5 / 23), abs=0.03)
