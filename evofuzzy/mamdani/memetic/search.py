"""The plan: short scouts first, then long chains and a ladder of complexities from their best."""

import math
from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from evofuzzy.estimator.selection import front_of, without_silent_rules
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.fuzzy.front import Front
from evofuzzy.mamdani.chromosome import Chromosome, empty_population, place_all_cores
from evofuzzy.mamdani.elite import Elite, empty_elite
from evofuzzy.mamdani.memetic.chain import Chain, Goal
from evofuzzy.mamdani.memetic.probes import with_probes
from evofuzzy.mamdani.memetic.validation import N_FOLDS, split, trusted_complexity
from evofuzzy.mamdani.problem import Draw, Problem, too_few_rules
from evofuzzy.mamdani.sample import TILE_ROWS, Sample
from evofuzzy.mamdani.scoring import enter, new_scorer
from evofuzzy.mamdani.searcher import Searcher

MOST_ROWS = 16 * TILE_ROWS
"""Thirty rules learn next to nothing from more."""
LADDER_ROWS = 2 * TILE_ROWS

SCOUTS_SHARE, LEADERS_SHARE, LADDER_SHARE = 0.24, 0.48, 0.28
SCOUT_WORD_LENGTHS = (1, 1, 1, 2, 1, 1, 1, 3)
"""One for each fold. Broad sets nearly always win, and k seldom changes once rules rely on it."""
LEAST_SCOUT_MOVES = 10_000
MOVES_A_SECOND = 1e6
N_LEADERS = 2
RUNG_RATIO = 1.4

# Prices of a condition, in units of 1 / (independent rows).
SCOUT_PRICE, LEADER_PRICE, RUNG_PRICE = 1.0, 2.0, 0.3


class Memetic(Searcher):
    def __init__(
        self,
        problem: Problem,
        archive_size: int,
        starts: Sequence[Chromosome],
        seed: np.random.Generator,
    ) -> None:
        super().__init__(problem)
        self._archive_size, self._trusted_complexity = archive_size, math.inf
        self._starts, self._seed = starts, seed
        self._unit_price = 1 / min(problem.data.n_independent, MOST_ROWS)
        self._chains: list[Chain] = []
        self._sample = problem.sample

    def run(self, budget: Budget) -> None:
        draw = self._scout(budget)
        pool = self._merged(self._found())
        if not len(pool.archive.members):
            raise too_few_rules(self.problem.space)
        probed = draw is not self.problem.draw
        sample = self.problem.sample_of(draw) if probed else self._sample
        plan = self._leaders(sample) + self._ladder(pool, self._at_most(LADDER_ROWS, draw, sample))
        successors = [chain for chain, _ in plan]
        self._chains += successors
        budget.spend(plan)
        if probed:  # the scouts fit the real rows too closely to stay
            self._chains, self._sample = successors, sample

    def chromosomes(self) -> list[Chromosome]:
        return [*self._merged(self._found()).chromosomes(), *self._starts]

    def front(self, chromosomes: list[Chromosome]) -> Front:
        data, fewest = self.problem.data, self.problem.space.min_rules
        systems = [without_silent_rules(self.problem.system(one), data) for one in chromosomes]
        systems = [system for system in systems if system.n_rules >= fewest]
        return front_of(systems or [self.problem.constant_system()], data, self._trusted_complexity)

    def _scout(self, budget: Budget) -> Draw:
        """Run a scout on each fold, or just one if rows or moves are few.

        Returns the rows for the chains that follow.
        """
        problem, draw = self.problem, self.problem.draw
        goal = Goal(SCOUT_PRICE * self._unit_price, math.inf, 1)
        starts = [self._blank(k) for k in SCOUT_WORD_LENGTHS]
        best_given = self._merged(self._starts).chromosomes()[::-1] if self._starts else []
        for fold, given in zip(range(0, N_FOLDS, 2), best_given, strict=False):
            starts[fold] = given
        moves = SCOUTS_SHARE * min(budget.max_evaluations, budget.max_time * MOVES_A_SECOND)
        if moves < N_FOLDS * LEAST_SCOUT_MOVES or len(draw.weight) < 2 * N_FOLDS:
            self._chains = [
                self._chain(self._at_most(TILE_ROWS, draw, self._sample), starts[0], goal)
            ]
            budget.spend([(self._chains[0], SCOUTS_SHARE)])
            return draw
        folds = [split(draw, fold, self._seed) for fold in range(N_FOLDS)]
        self._chains = [
            self._chain(problem.sample_of(kept), start, goal)
            for (kept, _), start in zip(folds, starts, strict=True)
        ]
        budget.spend([(scout, SCOUTS_SHARE / N_FOLDS) for scout in self._chains])
        elites = [scout.elite for scout in self._chains]
        if not all(len(elite.archive.members) for elite in elites):
            return draw
        self._trusted_complexity = trusted_complexity(problem, elites, [held for _, held in folds])
        if len(draw.weight) > TILE_ROWS:
            return draw
        committee = [problem.system(elite.best(goal.price)[1]) for elite in elites]
        return with_probes(draw, committee, self._seed)

    def _leaders(self, sample: Sample) -> list[tuple[Chain, float]]:
        """The long chains, which go on from the best scouts."""
        goal = Goal(LEADER_PRICE * self._unit_price, math.inf, 1.5 * self.problem.space.max_rules)
        groups = [*(scout.elite.chromosomes() for scout in self._chains), self._starts]
        ranked = sorted((self._merged(g).best(goal.price) for g in groups if g), key=itemgetter(0))
        return [
            (self._chain(sample, ranked[rank % len(ranked)][1], goal), LEADERS_SHARE / N_LEADERS)
            for rank in range(N_LEADERS)
        ]

    def _ladder(self, pool: Elite, sample: Sample) -> list[tuple[Chain, float]]:
        """A chain for each of a few complexities, which sheds conditions down to the next."""
        space = self.problem.space
        top = space.max_rules * min(2, space.max_conditions)
        rungs = sorted({max(round(top / RUNG_RATIO**step), space.min_rules) for step in range(25)})
        shares = LADDER_SHARE * np.sqrt(rungs) / np.sqrt(rungs).sum()
        price = RUNG_PRICE * self._unit_price
        return [
            (self._chain(sample, pool.within(rung), Goal(price, rung, lower)), share)
            for rung, lower, share in zip(rungs, [1, *rungs], shares.tolist(), strict=False)
        ][::-1]

    def _chain(self, sample: Sample, start: Chromosome, goal: Goal) -> Chain:
        return Chain(self.problem, sample, start, goal, self._archive_size, self._seed)

    def _at_most(self, n_rows: int, draw: Draw, whole: Sample) -> Sample:
        if len(draw.weight) <= n_rows:
            return whole
        return self.problem.sample_of(draw.part(n_rows, self._seed))

    def _blank(self, k: int) -> Chromosome:
        """No rules, and even partitions. The output has all the words that it may."""
        space = self.problem.space
        blank = empty_population(space, 1).copy_of(0)
        blank.partitions["theta"] = blank.partitions["alpha"] = 0.5
        blank.partitions["k"] = min(k, space.max_k)
        blank.partitions["k"][-1] = space.max_k
        place_all_cores(blank.partitions, space.knots)
        return blank

    def _found(self) -> list[Chromosome]:
        return [
            *self._starts,
            *(one for chain in self._chains for one in chain.elite.chromosomes()),
        ]

    def _merged(self, chromosomes: Sequence[Chromosome]) -> Elite:
        """Chains score on different rows, so all their models are scored again on the same."""
        problem, random = self.problem, new_random(self._seed)
        elite = empty_elite(problem.space, self._archive_size)
        scorer = new_scorer(self._sample, problem.space, problem.else_weight)
        for chromosome in chromosomes:
            enter(chromosome, elite, scorer, random)
        return elite
