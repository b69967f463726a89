"""The annealing plan, in three stages.

1. Fold runs each learn without a part of the rows, which then tell what each complexity is worth.
2. A committee of their models labels the rows, and probes between them.
3. In rounds, chains learn from those labels, each at one complexity, and share what they find.

A stage is `WIDTH` short chains side by side, which are the same on any number of threads.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from evofuzzy.estimator.held_out import FoldErrors, HeldOut, Misses
from evofuzzy.estimator.intervals import MOST_CALIBRATION_ROWS, has_intervals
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
from evofuzzy.hedge.family import Family, Predictions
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
        super().__init__(family, family.learning_sample(kept), seed)
        self._held = held
        course = Course(
            complexity=_greatest_complexity(family),
            shed_to=1,
            cooling_share=family.temper.cooling_share,
            first_heat=family.temper.first_heat,
            last_heat=FOLD_LAST_HEAT,
            least_price=1 / kept.n_rows,
        )
        self.set_out(blank(family.problem.space), course)

    def held_out_errors(self) -> FoldErrors:
        family, criterion = self._family, self._family.criterion
        held = lay_out(draw := family.problem.draw.take(self._held))
        constant = family.constant_predictions().repeat(held.n_rows, axis=1)[None]
        predictions = np.vstack([constant, family.predictions(self.elite, self.elite.slots, held)])
        return FoldErrors(
            complexities=np.append(0, self.elite.archive.members["cost"]),
            errors=family.errors(predictions, held),
            weight=draw.weight.sum(),
            misses=self._misses(predictions) if has_intervals(family.problem.data) else None,
            losses=criterion.of_predictions(predictions, held) if criterion else None,
        )

    def _misses(self, predictions: Predictions) -> Misses:
        problem, some = self._family.problem, slice(MOST_CALIBRATION_ROWS // WIDTH)
        axis, rows = problem.axes[-1], problem.rows[self._held[some]]
        predicted = axis.origin + axis.unit * predictions[:, 0, some].astype(float)
        return Misses(rows, problem.data.y[rows] - predicted)


class Annealing(Searcher):
    def __init__(
        self, family: Family, starts: Sequence[Chromosome], seed: np.random.Generator
    ) -> None:
        self._family, self._draw, self._seed = family, family.problem.draw, seed
        self._temper = family.temper
        self.loss = family.criterion.of_system if family.criterion else None
        self._given = self._on_all_rows(starts) if starts else None
        self._fold_runs: list[_FoldRun] = []
        self._chains: list[Chain] = []
        self._finished = False

    def run(self, budget: Budget) -> None:
        self._run_folds(budget)
        sizes = np.arange(1, _greatest_complexity(self._family) + 1)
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
            self._family.check_empty_front()
        return found

    def system(self, chromosome: Chromosome) -> RuleSystem:
        return self._family.system(chromosome)

    def held_out(self, budget: Budget) -> HeldOut:
        return self._held_out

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
        size_factor = self._temper.size_factor if self._has_committee else 1.0
        return HeldOut.of(runs, self._family.problem.data, size_factor)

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
        """Most chains work at the complexity `focus`. The rest take turns at a ladder's rungs."""
        family, sample = self._family, self._family.learning_sample(draw)
        self._chains = [Chain(family, sample, self._seed) for _ in range(WIDTH)]
        folds = [run.elite for run in self._fold_runs]
        affordable = (1 - FOLD_SHARE) * budget.expected_evaluations() / WIDTH / LEAST_ROUND_MOVES
        n_rounds = int(np.clip(affordable, 2, N_ROUNDS))
        on_ladder, empty = self._temper.ladder_chains, blank(family.problem.space)
        ladder = np.geomspace(_greatest_complexity(family), 1, n_rounds * on_ladder)
        sources = folds.copy()  # the archive that each chain takes its first model from
        if self._given:
            sources[::2] = [self._given] * (WIDTH // 2)
        for number in range(n_rounds):
            goals = [*ladder[number::n_rounds], *[focus] * (WIDTH - on_ladder)]
            donating = [*folds, *(chain.elite for chain in self._chains)]
            donors = np.concatenate([elite.rules_within(focus) for elite in donating])
            for chain, source, goal in zip(self._chains, sources, goals, strict=True):
                start = source.within(goal) if source.archive.size[0] else empty
                chain.set_out(start, self._round_course(goal, draw.n_rows), donors)
            budget.spend([(chain, (1 - FOLD_SHARE) / n_rounds / WIDTH) for chain in self._chains])
            sources = [self._merged(self._chains)] * WIDTH

    def _round_course(self, goal: float, n_rows: int) -> Course:
        return Course(
            complexity=goal,
            shed_to=ROUND_SHED * goal,
            cooling_share=ROUND_COOLING,
            first_heat=ROUND_HEAT * self._temper.first_heat,
            last_heat=ROUND_LAST_HEAT,
            least_price=0.5 / n_rows,
        )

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


def _greatest_complexity(family: Family) -> float:
    """That is looked for. The limits allow more."""
    space = family.problem.space
    return space.max_rules * min(family.temper.rule_length, space.max_conditions)
