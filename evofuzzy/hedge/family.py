"""What the annealing plan needs from a family of rules."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evofuzzy.estimator.held_out import Misses
from evofuzzy.estimator.selection import SystemLoss
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.hedge.elite import Elite, Slots
from evofuzzy.hedge.problem import Problem
from evofuzzy.hedge.sample import Draw, Sample, lay_out
from evofuzzy.lanes import Blocks

Predictions: TypeAlias = NDArray[Any]
"""`[model, target, row]`, on the targets' axis."""


class Temper(NamedTuple):
    """How a family anneals best."""

    move_weights: Mapping[str, int]
    first_heat: float
    cooling_share: float
    """Of a fold run. For the rest it sheds conditions."""
    steering: float
    """As in `Course`."""
    rule_length: float
    """The mean in the largest model that is looked for."""
    fold_rows: int
    round_rows: int
    """The most that a chain learns from, in each stage."""
    ladder_chains: int
    """In a round. The others work at the complexity that is likely to be selected."""
    small: float
    """Under this complexity, where words lie matters most: a chain nudges more, and is cooler."""
    most_plainness: float
    """Over the complexity. A large model has none to spare for plain words."""
    bearing: float = 1.0
    """A model that a committee taught overfits later than a fold run's, by this factor of size."""


class Family(ABC):
    temper: ClassVar[Temper]
    anneal: Callable[..., None]
    """The family's `annealing_loop`, as a kernel."""
    loss: SystemLoss | None = None

    def __init__(self, problem: Problem, archive_size: int) -> None:
        self.problem, self.archive_size = problem, archive_size

    @abstractmethod
    def totals(self, sample: Sample, seed: np.random.Generator) -> tuple[Any, Blocks, Blocks]:
        """What `anneal` keeps of a model between moves; and within that, firings and residuals."""

    @abstractmethod
    def predictions(self, elite: Elite, slots: Slots, sample: Sample) -> Predictions: ...

    @abstractmethod
    def system(self, chromosome: Chromosome) -> RuleSystem: ...

    def lay_out(self, draw: Draw) -> Sample:
        """Rows for a chain to learn from."""
        return lay_out(draw)

    @cached_property
    def all_rows(self) -> Sample:
        return lay_out(self.problem.draw)

    @property
    def constant(self) -> Predictions:
        """`[target, 1]`: those of a model without rules. The target's axis begins at its mean."""
        return np.zeros((1, 1), np.float32)

    def errors(self, predictions: Predictions, sample: Sample) -> Array:
        """Each model's, as a front reports it: here the half MSE, in the target's units."""
        squares = np.square(predictions[:, 0] - sample.by_row(sample.actual), dtype=float)
        return sample.mean(squares) * self.problem.half_mse(1.0)

    def losses(self, predictions: Predictions, sample: Sample) -> Array:
        """Each model's `loss`."""
        return self.errors(predictions, sample)

    def misses(self, predictions: Predictions, rows: Indices) -> Misses | None:
        """On some of the draw's rows. Classes have none."""
        data, axis, trained = self.problem.data, self.problem.axes[-1], self.problem.rows[rows]
        if data.classes is not None:
            return None
        predicted = axis.origin + axis.unit * predictions[:, 0].astype(float)
        return Misses(trained, data.y[trained] - predicted)
