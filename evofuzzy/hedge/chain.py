"""One chain of annealing, as a search that a budget can run."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution.chance import new_random
from evofuzzy.hedge.annealing import Course
from evofuzzy.hedge.chromosome import NO_RULES, Chromosome, empty_population
from evofuzzy.hedge.elite import empty_elite
from evofuzzy.hedge.family import Family
from evofuzzy.hedge.moves import MOVES, NUDGE, REGRAIN, Scene
from evofuzzy.hedge.sample import Sample

PLAINNESS = 15.0
"""In archives, a cost of 1 in hedges and slopes counts as much as the error of this many rows."""
_FIRST_WORTH = 0.3
"""A first guess at price × complexity."""
_CELLS_A_SLICE = 5e9
_AT_REST = Course(1.0, 1.0, 0.5, 1.0, 1.0, 0.0)
"""For a chain that only scores models, and makes no move."""


class Chain:
    """Its archive keeps the best model that it meets at each complexity."""

    def __init__(self, family: Family, sample: Sample, seed: np.random.Generator) -> None:
        space = family.problem.space
        self.elite = empty_elite(space, family.archive_size)
        cells = space.max_rules * (sample.n_rows + 100 * space.max_rules) + 100 * len(space.knots)
        self.longest_slice = max(2, int(_CELLS_A_SLICE / cells))
        self._family, self._price = family, np.zeros(1)
        self._course = _AT_REST
        self._totals, firing, residuals = family.totals(sample, seed)
        models = empty_population(space, 2)
        self._scene = Scene(
            model=models.copy_of(0),
            draft=models.copy_of(1),
            donors=NO_RULES,
            sample=sample,
            space=space,
            firing=firing,
            residuals=residuals,
            moves=np.arange(len(MOVES)),
            random=new_random(seed),
        )

    def set_out(self, start: Chromosome, course: Course, donors: NDArray[Any] = NO_RULES) -> None:
        """Begin anew from a model. The archive stays."""
        temper, n_rows = self._family.temper, self._scene.sample.n_rows
        plainness = min(PLAINNESS / n_rows, temper.most_plainness / course.shed_to)
        course = course._replace(steering=temper.steering, plainness=plainness)
        weights = np.array([temper.move_weights[name] for name in MOVES])
        if course.complexity < temper.small_complexity:
            weights[NUDGE] *= temper.small_complexity / course.complexity
            course = course._replace(first_heat=min(course.first_heat, 1.0))
        self._load(start)
        self._course, self._price[0] = Course(*map(float, course)), _FIRST_WORTH / course.complexity
        moves = np.arange(len(MOVES)).repeat(weights)
        if not self._scene.space.layered:
            moves = np.append(moves, REGRAIN)
        self._scene = self._scene._replace(donors=donors, moves=moves)

    def enter(self, chromosomes: Iterable[Chromosome]) -> None:
        """Give each model its conclusions on this chain's rows, and offer it to the archive."""
        for chromosome in chromosomes:
            self._load(chromosome)
            self.advance(0, 0.0, 0.0)

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        state = self._course, self._price, self._scene, self._totals, self.elite
        self._family.anneal(evaluations, start, stop, *state)

    def lowest_error(self) -> float:
        """The most accurate model's error on the real rows, whichever rows the chain fits."""
        family, rows = self._family, self._family.all_rows
        errors = family.errors(family.predictions(self.elite, self.elite.slots[-1:], rows), rows)
        return float(errors.min(initial=math.inf))

    def _load(self, chromosome: Chromosome) -> None:
        for part, given in zip(self._scene.model, chromosome, strict=True):
            part[:] = given
