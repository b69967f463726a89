"""The plan: short scouts first, then long chains and a ladder of complexities from their best."""

import math
from collections.abc import Sequence

import numpy as np

from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.mamdani.chromosome import Chromosome, empty_population, place_all_cores
from evofuzzy.mamdani.elite import Elite, empty_elite
from evofuzzy.mamdani.memetic.chain import Chain, Goal
from evofuzzy.mamdani.memetic.probes import with_probes
from evofuzzy.mamdani.problem import Draw, Problem, too_few_rules
from evofuzzy.mamdani.sample import TILE_ROWS, Sample
from evofuzzy.mamdani.scoring import enter, new_scorer

MAX_ROWS = 16 * TILE_ROWS
"""Thirty rules learn next to nothing from more."""

SCOUT_WORD_LENGTHS = (1, 1, 1, 2, 1, 1, 1, 3)
"""One scout for each. Broad sets nearly always win, and k seldom changes once rules rely on it."""
LEAST_SCOUT_MOVES = 30_000
LEAST_COMMITTEE = 4
SCOUTS_SHARE, LADDER_SHARE = 0.24, 0.28
N_LEADERS = 2
RUNG_RATIO = 1.4

# Prices of a condition, in units of 1 / (independent rows).
SCOUT_PRICE, LEADER_PRICE, RUNG_PRICE = 1.0, 2.0, 0.3


class Memetic:
    def __init__(
        self,
        problem: Problem,
        archive_size: int,
        starts: Sequence[Chromosome],
        seed: np.random.Generator,
    ) -> None:
        self._problem, self._archive_size = problem, archive_size
        self._starts, self._seed = starts, seed
        self._chains: list[Chain] = []
        self._judge = problem.sample
        self._unit_price = 1 / min(problem.data.n_independent, MAX_ROWS)

    def run(self, budget: Budget) -> None:
        scouts = self._chains = self._scouts(budget)
        budget.spend([(scout, SCOUTS_SHARE / len(scouts)) for scout in scouts])
        pool = self._merged(self._found())
        if not len(pool.archive.members):
            raise too_few_rules(self._problem.space)
        draw = self._steadied(scouts)
        judge = (
            self._problem.sample if draw is self._problem.draw else self._problem.sample_of(draw)
        )
        leaders = [
            (leader, (1 - SCOUTS_SHARE - LADDER_SHARE) / N_LEADERS)
            for leader in self._leaders(scouts, judge)
        ]
        ladder = self._ladder(pool, self._at_most(2 * TILE_ROWS, draw, judge))
        successors = [chain for chain, _ in leaders + ladder]
        self._chains = scouts + successors
        budget.spend(leaders + ladder)
        if draw is not self._problem.draw:  # the scouts fit the real rows too closely
            self._chains, self._judge = successors, judge

    def chromosomes(self) -> list[Chromosome]:
        return [*self._merged(self._found()).chromosomes(), *self._starts]

    def _scouts(self, budget: Budget) -> list[Chain]:
        """As many as the budget can feed. Half of them may begin at given chromosomes."""
        moves = min(budget.max_evaluations, budget.max_time * 1e6) * SCOUTS_SHARE
        count = max(1, int(min(moves / LEAST_SCOUT_MOVES, len(SCOUT_WORD_LENGTHS))))
        starts = [self._blank(k) for k in SCOUT_WORD_LENGTHS[:count]]
        starts[::2] = [*self._starts[::-1], *starts[::2]][: len(starts[::2])]
        goal = Goal(SCOUT_PRICE * self._unit_price, math.inf, 1)
        draw, sample = self._problem.draw, self._problem.sample
        return [
            self._chain(self._at_most(TILE_ROWS, draw, sample), start, goal) for start in starts
        ]

    def _steadied(self, scouts: Sequence[Chain]) -> Draw:
        draw = self._problem.draw
        scouts = [scout for scout in scouts if len(scout.elite.archive.members)]
        if len(scouts) < LEAST_COMMITTEE or len(draw.weight) > TILE_ROWS:
            return draw
        best = [scout.elite.best(SCOUT_PRICE * self._unit_price)[1] for scout in scouts]
        return with_probes(draw, [self._problem.system(each) for each in best], self._seed)

    def _leaders(self, scouts: Sequence[Chain], sample: Sample) -> list[Chain]:
        """The long chains, which go on from the best scouts."""
        price = LEADER_PRICE * self._unit_price
        groups = [*(scout.elite.chromosomes() for scout in scouts), self._starts]
        ranked = sorted(
            (self._merged(group).best(price) for group in groups if group), key=lambda each: each[0]
        )
        goal = Goal(price, math.inf, 1.5 * self._problem.space.max_rules)
        return [self._chain(sample, ranked[i % len(ranked)][1], goal) for i in range(N_LEADERS)]

    def _ladder(self, pool: Elite, sample: Sample) -> list[tuple[Chain, float]]:
        """A chain for each of a few complexities, which sheds conditions down to the next."""
        space = self._problem.space
        top = min(2 * space.max_rules, space.max_rules * space.max_conditions)
        rungs = sorted({max(round(top / RUNG_RATIO**step), space.min_rules) for step in range(25)})
        shares = LADDER_SHARE * np.sqrt(rungs) / np.sqrt(rungs).sum()
        goals = [
            Goal(RUNG_PRICE * self._unit_price, rung, below)
            for rung, below in zip(rungs, [1, *rungs], strict=False)
        ]
        chains = [self._chain(sample, pool.within(goal.complexity), goal) for goal in goals]
        return list(zip(chains, shares.tolist(), strict=True))[::-1]

    def _chain(self, sample: Sample, start: Chromosome, goal: Goal) -> Chain:
        return Chain(self._problem, sample, start, goal, self._archive_size, self._seed)

    def _at_most(self, n_rows: int, draw: Draw, whole: Sample) -> Sample:
        if len(draw.weight) <= n_rows:
            return whole
        return self._problem.sample_of(draw.part(n_rows, self._seed))

    def _blank(self, k: int) -> Chromosome:
        """No rules, and even partitions. The output has all the words that it may."""
        space = self._problem.space
        blank = empty_population(space, 1).copy_of(0)
        blank.partitions["theta"] = blank.partitions["alpha"] = 0.5
        blank.partitions["k"] = [*[min(k, space.max_k)] * (len(space.knots) - 1), space.max_k]
        place_all_cores(blank.partitions, space.knots)
        return blank

    def _found(self) -> list[Chromosome]:
        return [
            *self._starts,
            *(each for chain in self._chains for each in chain.elite.chromosomes()),
        ]

    def _merged(self, chromosomes: Sequence[Chromosome]) -> Elite:
        """Chains score on different rows, so all their models are scored again on the same."""
        problem, random = self._problem, new_random(self._seed)
        elite = empty_elite(problem.space, self._archive_size)
        scorer = new_scorer(self._judge, problem.space, problem.else_weight)
        for chromosome in chromosomes:
            enter(chromosome, elite, scorer, random)
        return elite
