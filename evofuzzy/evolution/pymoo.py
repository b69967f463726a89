"""Any genetic algorithm of pymoo's, as an `Algorithm` of the generational loop."""

import copy
import math
import warnings
from typing import Any

import numpy as np
from pymoo.algorithms.base.genetic import GeneticAlgorithm
from pymoo.core.algorithm import Algorithm
from pymoo.core.duplicate import DefaultDuplicateElimination, DuplicateElimination
from pymoo.core.individual import Individual
from pymoo.core.mating import Mating
from pymoo.core.population import Population
from pymoo.termination.max_eval import MaximumFunctionCallTermination

from evofuzzy.errors import InputError
from evofuzzy.evolution.breeder import Breeder, Genomes, OwnCrossover, OwnMutation
from evofuzzy.evolution.survival import Scores


def checked(algorithm: Any) -> Any:
    """The algorithm, if it can breed genomes that are not vectors of numbers."""
    name = type(algorithm).__name__
    if isinstance(algorithm, type) and issubclass(algorithm, Algorithm):
        raise InputError(f"search takes an object, not a class: write {algorithm.__name__}(...)")
    if not isinstance(algorithm, Algorithm):
        raise InputError(f"search must be a search's name or an algorithm, not {algorithm!r}")
    if not isinstance(algorithm, GeneticAlgorithm) or not isinstance(algorithm.mating, Mating):
        raise InputError(
            f"{name} moves through vectors of numbers, which rule bases are not: choose an "
            "algorithm with crossover and mutation, such as NSGA3, SMSEMOA or MOEAD"
        )
    if any(each.__module__.startswith("pymoo.algorithms.soo") for each in type(algorithm).mro()):
        raise InputError(f"{name} has one objective, and a front needs several")
    if algorithm.problem is not None:
        raise InputError(f"this {name} is already set up for another problem: pass a new one")
    if not algorithm.pop_size or algorithm.pop_size < 2:
        raise InputError(f"{name} needs a pop_size of at least 2, not {algorithm.pop_size!r}")
    return algorithm


class PymooAlgorithm:
    """Runs a copy of a `checked` algorithm, with our seed and budget.

    pymoo's stock operators are for numbers, so the breeder's replace them. A user's own stay.
    """

    def __init__(
        self,
        algorithm: Any,
        breeder: Breeder,
        first: Genomes,
        seed: np.random.Generator,
        evaluations: float,
    ) -> None:
        self._name = type(algorithm).__name__
        self._algorithm = algorithm = copy.deepcopy(algorithm)
        _require_dimensions(algorithm, breeder.n_obj)
        _fit_operators(algorithm, first)
        planned = max(evaluations, 2 * algorithm.pop_size)
        termination = MaximumFunctionCallTermination(planned)
        algorithm.setup(breeder, termination=termination, seed=int(seed.integers(2**63)))
        if getattr(algorithm.termination, "n_max_gen", 0) == math.inf:
            raise InputError(f"{self._name} paces itself by its budget: give max_evaluations")
        self._units, self._told = np.ones(breeder.n_obj), 0

    def ask(self) -> Genomes:
        self._asked = self._algorithm.ask()
        if self._algorithm.termination.force_termination and self._asked is None:
            raise InputError(f"{self._name} found no new child: set eliminate_duplicates=False")
        if self._asked is None or self._algorithm.evaluator.n_eval != self._told:
            raise InputError(f"{self._name} scores models itself, which no budget would count")
        is_one = isinstance(self._asked, Individual)
        self._children = Population.create(self._asked) if is_one else self._asked
        return np.array([child.X for child in self._children])

    def tell(self, scores: Scores) -> None:
        if not self._told and _weighs_objectives(self._algorithm):
            self._units = np.where(np.ptp(scores, axis=0) > 0, np.ptp(scores, axis=0), 1)
        for child, own in zip(self._children, scores / self._units, strict=True):
            child.F = own
            child.evaluated.update("FGH")
        self._told += len(scores)
        self._algorithm.evaluator.n_eval += len(scores)
        # pymoo's normalisation switches off all warnings, and divides by a range of 0 on a tie.
        with warnings.catch_warnings(), np.errstate(divide="ignore", invalid="ignore"):
            self._algorithm.tell(infills=self._asked)

    def best(self, scores: Scores) -> tuple[Genomes, Scores]:
        """Not every algorithm can take a part of a generation, so that is added as it is."""
        algorithm = self._algorithm
        groups = (algorithm.pop, algorithm.opt, algorithm.archive) if self._told else ()
        kept = dict.fromkeys(each for group in groups if group is not None for each in group)
        genomes = np.array([each.X for each in (*kept, *self._children)])
        scores = np.vstack([*(each.F * self._units for each in kept), scores])
        return genomes[: len(scores)], scores


class _SameBytes(DuplicateElimination):  # type: ignore[misc]
    """pymoo's default measures the distance of every pair of genomes."""

    def _do(self, pop: Population, other: Population | None, is_duplicate: Any) -> Any:
        seen = set() if other is None else {each.X.tobytes() for each in other}
        for place, each in enumerate(pop):
            is_duplicate[place] = (genes := each.X.tobytes()) in seen
            seen.add(genes)
        return is_duplicate


def _fit_operators(algorithm: Any, first: Genomes) -> None:
    mating, initialization = algorithm.mating, algorithm.initialization
    if _is_stock(initialization.sampling):
        initialization.sampling = first
    if _is_stock(mating.crossover):
        mating.crossover = OwnCrossover()
    if _is_stock(mating.mutation):
        mating.mutation = OwnMutation()
    for step in mating, initialization:
        if type(step.eliminate_duplicates) is DefaultDuplicateElimination:
            step.eliminate_duplicates = _SameBytes()


def _is_stock(operator: Any) -> bool:
    return operator is None or type(operator).__module__.startswith("pymoo.operators")


def _require_dimensions(algorithm: Any, n_objectives: int) -> None:
    for name, points in _given_points(algorithm).items():
        if (width := np.shape(points)[-1]) != n_objectives:
            raise InputError(
                f"the {name} of {type(algorithm).__name__} have {width} columns, "
                f"and the search has {n_objectives} objectives"
            )


def _given_points(algorithm: Any) -> dict[str, Any]:
    return {
        name: points
        for owner in (algorithm.survival, algorithm)
        for name in ("ref_dirs", "ref_points")
        if (points := getattr(owner, name, None)) is not None
    }


def _weighs_objectives(algorithm: Any) -> bool:
    """Directions only mean something among objectives of like size, and MOEA/D, for one, does not
    scale them. Reference points, though, are in the user's units."""
    return set(_given_points(algorithm)) == {"ref_dirs"}
