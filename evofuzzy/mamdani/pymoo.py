"""The hedge chromosome as a pymoo problem with its operators, for any pymoo algorithm to search.

A genome is a row of bytes. Each operator, and the evaluation, is one compiled call a generation.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymoo.core.sampling import Sampling

from evofuzzy.errors import InputError
from evofuzzy.estimator.selection import front_of
from evofuzzy.evolution.breeder import Breeder, OwnCrossover, OwnMutation
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import (
    Chromosome,
    Population,
    empty_population,
)
from evofuzzy.hedge.problem import too_few_rules
from evofuzzy.mamdani.composition import Workshop
from evofuzzy.mamdani.genomes import (
    Genomes,
    cross_all,
    genome_layout,
    mend_all,
    mutate_all,
    randomise_all,
    repair_all,
    score_all,
)
from evofuzzy.mamdani.paes import HedgePaes
from evofuzzy.mamdani.problem import COMPLEXITY_ALONE, PAPER_ARCHIVE, PAPER_EVALUATIONS, WordProblem
from evofuzzy.mamdani.searches import PAES, Composed

HedgeCrossover, HedgeMutation = OwnCrossover, OwnMutation

_UNUSED = object()
"""For a step that draws no random number. None would be a seed."""


class HedgeProblem(Breeder):
    """Minimise half MSE and the objectives of a `HedgeRegressor(...).problem(X, y)`.

    `search` gives the operators. For objectives of whole genomes, pass `n_obj` and override
    `objectives`. Genomes are checked and repaired as they come in, unless `sealed` promises that
    only this problem's own methods make them.
    """

    def __init__(
        self,
        problem: WordProblem,
        n_obj: int | None = None,
        search: Composed | None = None,
        sealed: bool = False,
    ) -> None:
        self.problem, self._search, self._sealed = problem, search or Composed(), sealed
        self._idle: list[Workshop] = []
        n_obj = n_obj or 1 + len(problem.objectives)
        self._genome, self._spans = genome_layout(problem.space)
        super().__init__(n_var=self._genome.itemsize, n_obj=n_obj, vtype=np.uint8)

    def objectives(self, genomes: Genomes) -> NDArray[np.float64]:
        """A row for each genome: half MSE, and then the problem's objectives."""
        scores = np.empty((len(genomes), 1 + len(self.problem.objectives)))
        with self._workshop() as shop:
            score_all(self._repaired(genomes), self._spans, shop.context, shop.bench, scores)
        return scores

    def systems(self, genomes: Genomes) -> list[RuleSystem]:
        """The model that each genome stands for."""
        return [self.problem.system(chromosome) for chromosome in self.chromosomes(genomes)]

    def front(self, genomes: Genomes) -> Front:
        """The genomes' systems that are non-dominated in all objectives.

        Your search cannot be run again from here, so fold runs of PAES give the held-out errors.
        """
        plain = replace(self.problem, objectives=COMPLEXITY_ALONE)
        stand_in = HedgePaes(PAES(), plain, PAPER_ARCHIVE, [], np.random.default_rng(0))
        held_out = stand_in.held_out(Budget(PAPER_EVALUATIONS))
        constant = self.problem.constant_system() if self.problem.space.min_rules == 1 else None
        return front_of(
            self.systems(genomes), self.problem.data, held_out, constant, self.costs(genomes)
        )

    def costs(self, genomes: Genomes) -> list[dict[str, float]]:
        """The objectives after the error, by name. One that a subclass makes has a number."""
        given, own = self.objectives(genomes).T, HedgeProblem.objectives(self, genomes).T
        names = {place: f"objective_{place + 1}" for place in range(1, len(given))}
        for place, name in zip(names, self.problem.objectives, strict=False):
            if np.array_equal(given[place], own[place]):
                names[place] = name
        return [dict(zip(names.values(), row, strict=True)) for row in given[1:].T.tolist()]

    def chromosomes(self, genomes: Genomes) -> list[Chromosome]:
        population = self.unpack(self._repaired(genomes))[0]
        return [population.copy_of(slot) for slot in range(len(population.rules))]

    def unpack(self, genomes: Genomes) -> tuple[Population, NDArray[np.bool_]]:
        """Copies of the chromosomes, and whether the rules of each were just crossed."""
        records = self._mended(genomes).reshape(-1).view(self._genome)
        parts = (records[name].copy() for name in Population._fields)
        return Population(*parts), records["rules_crossed"].copy()

    def pack(self, population: Population, rules_crossed: Any = False) -> Genomes:
        """The reverse of `unpack`."""
        records = np.zeros(len(population.rules), self._genome)
        for name, part in {**population._asdict(), "rules_crossed": rules_crossed}.items():
            records[name] = part
        return records.view(np.uint8).reshape(-1, self.n_var)

    def founders(self, count: int, starts: Sequence[Chromosome], random_state: Any) -> Genomes:
        """Random partitions with rules made from training rows, after any given chromosomes."""
        population = empty_population(self.problem.space, count)
        with self._workshop(random_state) as shop:
            valid = randomise_all(population, shop.context)
        if not valid:
            raise too_few_rules(self.problem.space)
        for slot, start in enumerate(starts[-count:]):
            for part, given in zip(population, start, strict=True):
                part[slot] = given
        return self.pack(population)

    def crossed(self, parents: Genomes, random_state: Any) -> Genomes:
        """The first half mates with the second."""
        children = self._mended(parents).copy()
        with self._workshop(random_state) as shop:
            cross_all(children, self._spans, shop.context, shop.bench)
        return children

    def mutated(self, genomes: Genomes, random_state: Any) -> Genomes:
        """Mutation, then repair."""
        children = self._mended(genomes).copy()
        with self._workshop(random_state) as shop:
            valid = mutate_all(children, self._spans, shop.context, shop.bench)
        if not valid:
            raise too_few_rules(self.problem.space)
        return children

    def __getstate__(self) -> dict[str, Any]:
        """A workshop holds addresses in this process."""
        return {**super().__getstate__(), "_idle": []}

    def _mended(self, genomes: Genomes) -> Genomes:
        """With genes within their limits, and all that follows from those worked out again."""
        if self._sealed:
            return np.ascontiguousarray(genomes, np.uint8).reshape(-1, self.n_var)
        rows = np.array(genomes, np.uint8, order="C").reshape(-1, self.n_var)
        with self._workshop() as shop:
            mend_all(rows, self._spans, shop.context, shop.bench)
        return rows

    def _repaired(self, genomes: Genomes) -> Genomes:
        rows, space = self._mended(genomes), self.problem.space
        if not (self._sealed or repair_all(rows, self._spans, space)):
            raise InputError(
                f"an operator left under {space.min_rules} different rules in a genome: "
                "HedgeMutation after it would replace such a child"
            )
        return rows

    @contextmanager
    def _workshop(self, random_state: Any = _UNUSED) -> Iterator[Workshop]:
        """It holds scratch space, which threads cannot share."""
        try:
            shop = self._idle.pop()
        except IndexError:  # other threads have them all
            shop = Workshop(self.problem, self._search, new_random(np.random.default_rng(0)))
        if random_state is not _UNUSED:
            shop.context.random[:] = new_random(np.random.default_rng(random_state))
        with shop.explaining():
            yield shop
        self._idle.append(shop)


class HedgeSampling(Sampling):  # type: ignore[misc]
    """A `HedgeProblem`'s first generation: any `starts`, and then random chromosomes."""

    def __init__(self, starts: Sequence[Chromosome] = ()) -> None:
        super().__init__()
        self.starts = starts

    def _do(
        self, problem: HedgeProblem, n_samples: int, *_: Any, random_state: Any = None, **__: Any
    ) -> Genomes:
        return problem.founders(n_samples, self.starts, random_state)
