"""(2+2)M-PAES: two parents from the archive make two children, which the archive may admit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evofuzzy.evolution.archive import draw
from evofuzzy.evolution.chance import Random, new_random
from evofuzzy.fuzzy.firing import RuleTable
from evofuzzy.jit import kernel
from evofuzzy.lanes import Blocks
from evofuzzy.mamdani.chromosome import (
    Chromosome,
    Population,
    Space,
    complexity,
    copy_chromosome,
    decode,
    empty_population,
    member,
    table_for,
)
from evofuzzy.mamdani.elite import Elite, empty_elite, offer
from evofuzzy.mamdani.evaluator import empty_totals, mean_squared_error
from evofuzzy.mamdani.operators import Rates, cross, mutate, randomise
from evofuzzy.mamdani.problem import Problem, too_few_rules
from evofuzzy.mamdani.repair import repair
from evofuzzy.mamdani.sample import Sample

MOST_FAILURES = 10_000
_CONDITION_ROWS_A_SLICE = 4e9


class Workspace(NamedTuple):
    children: Population
    table: RuleTable
    totals: Blocks
    else_weight: float


class Paes:
    def __init__(
        self,
        problem: Problem,
        archive_size: int,
        starts: Sequence[Chromosome],
        seed: np.random.Generator,
    ) -> None:
        sample, space = problem.sample, problem.space
        self._problem, self._random = problem, new_random(seed)
        self._elite = empty_elite(space, archive_size)
        self._workspace = Workspace(
            empty_population(space, 2),
            table_for(space.max_rules, space),
            empty_totals(),
            problem.else_weight,
        )
        work = space.max_rules * space.max_conditions * (sample.n_rows + 1000) + 1000 * len(
            space.knots
        )
        self.longest_slice = max(2, int(_CONDITION_ROWS_A_SLICE / work))
        for start in starts:
            _score(start, self._elite, sample, space, self._workspace, self._random)

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        sample, space = self._problem.sample, self._problem.space
        if not _evolve(
            evaluations, self._elite, sample, space, Rates(), self._workspace, self._random
        ):
            raise too_few_rules(space)

    def lowest_error(self) -> float:
        return self._problem.half_mse(self._elite.archive.members["error"][-1])

    def chromosomes(self) -> list[Chromosome]:
        return self._elite.chromosomes()


@kernel
def _evolve(
    evaluations: int,
    elite: Elite,
    sample: Sample,
    space: Space,
    rates: Rates,
    workspace: Workspace,
    random: Random,
) -> bool:
    """Score this many valid children. Returns False if it cannot make one."""
    a, b = member(workspace.children, 0), member(workspace.children, 1)
    failures = 0
    while evaluations > 0 and failures < MOST_FAILURES:
        if elite.archive.size[0] == 0:
            randomise(a, sample, space, random)
            randomise(b, sample, space, random)
        else:
            copy_chromosome(member(elite.population, draw(elite.archive, random)), a)
            copy_chromosome(member(elite.population, draw(elite.archive, random)), b)
            rules_crossed = cross(a, b, space, rates, random)
            mutate(a, rules_crossed, sample, space, rates, random)
            mutate(b, rules_crossed, sample, space, rates, random)
        for slot in range(min(2, evaluations)):
            scored = _score(
                member(workspace.children, slot), elite, sample, space, workspace, random
            )
            evaluations -= scored
            failures = 0 if scored else failures + 1
    return evaluations == 0


@kernel
def _score(
    child: Chromosome,
    elite: Elite,
    sample: Sample,
    space: Space,
    workspace: Workspace,
    random: Random,
) -> bool:
    """Repair, evaluate and offer a child. One that is left with too few rules is not evaluated."""
    if not repair(child, space):
        return False
    decode(child, space, workspace.table)
    error = mean_squared_error(
        sample, workspace.table, child.n_rules[0], workspace.else_weight, workspace.totals
    )
    offer(elite, child, complexity(child), error, random)
    return True
