"""Running a pymoo algorithm on an exact budget."""

from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.spea2 import SPEA2, SPEA2Survival
from pymoo.core.termination import NoTermination


def named_algorithm(name: str, **options: Any) -> Any:
    if name == "spea2":  # its default survival is shared between runs, and keeps state
        return SPEA2(survival=SPEA2Survival(normalize=True), **options)
    return NSGA2(**options)


class Generations:
    """A `Search` whose first objective is the error. The last generation is cut to the budget."""

    def __init__(self, algorithm: Any, problem: Any, seed: int, longest_slice: int) -> None:
        self.algorithm = algorithm.setup(problem, termination=NoTermination(), seed=seed)
        self.longest_slice = longest_slice
        self._credit = 0

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        algorithm = self.algorithm
        self._credit += evaluations
        while self._credit >= algorithm.pop_size or (self._credit and stop == 1):
            children = algorithm.ask()[: self._credit]
            algorithm.evaluator.eval(algorithm.problem, children)
            with np.errstate(invalid="ignore"):  # SPEA2 divides by a range of 0 if all tie
                algorithm.tell(children)
            self._credit -= len(children)

    def lowest_error(self) -> float:
        population = self.algorithm.pop
        return float("inf") if population is None else float(population.get("F")[:, 0].min())
