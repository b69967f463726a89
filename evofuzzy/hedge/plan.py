"""The annealing plan, in three stages.

1. Fold runs each learn without a part of the rows, which then tell what each complexity is worth.
2. A committee of their models labels the rows, and probes between them.
3. In rounds, chains learn from those labels, each at one complexity, and share what they find.

A stage is `WIDTH` short chains side by side, which are the same on any number of threads.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.estimator.held_out import FoldErrors, HeldOut
from evofuzzy.estimator.intervals import MOST_ROWS
from evofuzzy.estimator.selection import held_rows
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.fuzzy.arrays import Indices
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.annealing import Course
from evofuzzy.hedge.chain import Chain
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.hedge.committee import lessons
from evofuzzy.hedge.elite import Elite, empty_elite, merge
from evofuzzy.hedge.family import Family
from evofuzzy.hedge.problem import too_few_rules
from evofuzzy.hedge.sample import TILE_ROWS, Draw, lay_out
from evofuzzy.hedge.searcher import Searcher
from evofuzzy.hedge.starts import blank

ARCHIVE_SIZE = 256
WIDTH = 16
FOLD_SHARE = 0.45
"""Of the budget."""
HEADROOM = 1.6
"""Most chains work this far above the fold runs' best complexity, and shed down toward it."""
N_ROUNDS, LEAST_ROUND_MOVES = 8, 1_000
"""A small budget gets fewer rounds, so that a chain has this many moves in each."""
FOLD_LAST_HEAT, ROUND_LAST_HEAT = 0.3, 0.1
"""Fold runs stay warm: a committee gains from members that differ."""
ROUND_HEAT, ROUND_COOLING, ROUND_SHED = 0.2, 0.7, 0.75
"""Shares: of a fold run's first heat, of the moves, and of the complexity."""


class _FoldRun(Chain):
    """It cools at the greatest complexity, and sheds all conditions but one."""

    def __init__(
        self, family: Family, kept: Draw, held: Indices, seed: np.random.Generator
    ) -> None:
        super().__init__(family, family.lay_out(kept), seed)
        self._held, temper = held, family.temper
        heats = temper.first_heat, FOLD_LAST_HEAT
        course = Course(_top(family), 1, temper.cooling_share, *heats, 1 / kept.n_rows)
        self.set_out(blank(family.problem.space), course)

    def held_out_errors(self) -> FoldErrors:
        family, some = self._family, slice(MOST_ROWS // WIDTH)
        held = lay_out(draw := family.problem.draw.take(self._held))
        constant = np.broadcast_to(family.constant, (1, len(family.constant), held.n_rows))
        predictions = np.vstack([constant, family.predictions(self.elite, self.elite.slots, held)])
        return FoldErrors(
            np.append(0, self.elite.archive.members["cost"]),
            family.errors(predictions, held),
            draw.weight.sum(),
            family.misses(predictions[..., some], self._held[some]),
            family.losses(predictions, held) if family.loss else None,
        )


class Annealing(Searcher):
    def __init__(
        self, family: Family, starts: Sequence[Chromosome], seed: np.random.Generator
    ) -> None:
        self._family, self._draw, self._seed = family, family.problem.draw, seed
        self._temper, self.loss = family.temper, family.loss
        self._given = self._on_all_rows(starts) if starts else None
        self._fold_runs: list[_FoldRun] = []
        self._chains: list[Chain] = []
        self._finished = False

    def run(self, budget: Budget) -> None:
        self._run_folds(budget)
        sizes = np.arange(1, _top(self._family) + 1)
        best = sizes[self._held_out.losses(sizes).argmin()]
        self._run_rounds(self._ask_committee(best), min(HEADROOM * best, sizes[-1]), budget)
        self._finished = True

    def chromosomes(self) -> list[Chromosome]:
        found = self._merged(self._chains).chromosomes()
        if not self._finished:  # a share of each fold run's models, to be quick
            for place, run in enumerate(self._fold_runs):
                found += run.elite.chromosomes()[:: 1 + place]
        if not self._finished or self._draw.n_rows > self._temper.round_rows:
            found = self._on_all_rows(found).chromosomes()
        found += self._given.chromosomes() if self._given else []
        if self._finished and not found:
            self._refuse_the_constant()
        return found

    def system(self, chromosome: Chromosome) -> RuleSystem:
        return self._family.system(chromosome)

    def held_out(self, budget: Budget) -> HeldOut:
        return self._held_out

    def _refuse_the_constant(self) -> None:
        space = self._family.problem.space
        if space.min_rules > max(len(space.premises), 1):
            raise too_few_rules(space)
        if len(space.premises):
            raise InputError(
                "the rows give a premise in `rules` an effect that goes against `monotonic_cst`: "
                "leave out one of the two"
            )

    def _run_folds(self, budget: Budget) -> None:
        """They begin from nothing, since any given model may have seen their held-out rows."""
        draw, seed = self._draw, self._seed
        classes = None if self._family.problem.data.classes is None else draw.actual
        for held in held_rows(draw.n_rows, WIDTH, seed, classes):
            kept = draw.take(seed.permutation(np.flatnonzero(~held))[: self._temper.fold_rows])
            unseen = np.flatnonzero(held)[:TILE_ROWS]
            self._fold_runs.append(_FoldRun(self._family, kept, unseen, seed))
        budget.spend([(run, FOLD_SHARE / WIDTH) for run in self._fold_runs])

    @cached_property
    def _held_out(self) -> HeldOut:
        runs = [run.held_out_errors() for run in self._fold_runs]
        data = self._family.problem.data
        bearing = self._temper.bearing if self._has_committee else 1.0
        return HeldOut(runs, data.n_independent, data.classes is not None, bearing)

    @property
    def _has_committee(self) -> bool:
        """One is of use only if its members saw about all rows."""
        is_whole = all(len(run.elite.slots) for run in self._fold_runs)
        return is_whole and self._draw.n_rows <= self._temper.fold_rows

    def _ask_committee(self, complexity: float) -> Draw:
        if not self._has_committee:
            return self._draw.head(self._temper.round_rows)
        members = [run.elite for run in self._fold_runs]
        constant, error = self._held_out.losses([0, complexity])
        return lessons(self._family, self._draw, members, complexity, error / constant, self._seed)

    def _run_rounds(self, draw: Draw, focus: float, budget: Budget) -> None:
        family, sample = self._family, self._family.lay_out(draw)
        self._chains = [Chain(family, sample, self._seed) for _ in range(WIDTH)]
        folds = [run.elite for run in self._fold_runs]
        affordable = (1 - FOLD_SHARE) * budget.expected_evaluations() / WIDTH / LEAST_ROUND_MOVES
        n_rounds = int(np.clip(affordable, 2, N_ROUNDS))
        on_ladder, empty = self._temper.ladder_chains, blank(family.problem.space)
        ladder = np.geomspace(_top(family), 1, n_rounds * on_ladder)
        sources, heats = folds.copy(), (ROUND_HEAT * family.temper.first_heat, ROUND_LAST_HEAT)
        if self._given:
            sources[::2] = [self._given] * (WIDTH // 2)
        for number in range(n_rounds):
            goals = [*ladder[number::n_rounds], *[focus] * (WIDTH - on_ladder)]
            donating = [*folds, *(chain.elite for chain in self._chains)]
            donors = np.concatenate([elite.rules_within(focus) for elite in donating])
            for chain, source, goal in zip(self._chains, sources, goals, strict=True):
                course = Course(goal, ROUND_SHED * goal, ROUND_COOLING, *heats, 0.5 / draw.n_rows)
                start = source.within(goal) if source.archive.size[0] else empty
                chain.set_out(start, course, donors)
            budget.spend([(chain, (1 - FOLD_SHARE) / n_rounds / WIDTH) for chain in self._chains])
            sources = [self._merged(self._chains)] * WIDTH

    def _on_all_rows(self, chromosomes: Sequence[Chromosome]) -> Elite:
        judge = Chain(self._family, self._family.all_rows, self._seed)
        judge.enter(chromosomes)
        return judge.elite

    def _merged(self, chains: Sequence[Chain]) -> Elite:
        pool = empty_elite(self._family.problem.space, self._family.archive_size)
        random = new_random(self._seed)
        for chain in chains:
            merge(chain.elite, pool, random)
        return pool


def _top(family: Family) -> float:
    """The greatest complexity that is looked for."""
    space = family.problem.space
    return space.max_rules * min(family.temper.rule_length, space.max_conditions)
