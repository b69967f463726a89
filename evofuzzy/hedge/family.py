"""What the annealing plan needs from a family of rules."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.estimator.selection import Misses
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.hedge.elite import Elite, Slots
from evofuzzy.hedge.problem import Problem
from evofuzzy.hedge.sample import Draw, Sample, lay_out
from evofuzzy.lanes import Blocks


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


class Family(ABC):
    temper: ClassVar[Temper]
    anneal: Callable[..., None]
    """The family's `annealing_loop`, as a kernel."""

    def __init__(self, problem: Problem, archive_size: int) -> None:
        self.problem, self.archive_size = problem, archive_size

    @abstractmethod
    def totals(self, sample: Sample, seed: np.random.Generator) -> tuple[Any, Blocks, Blocks]:
        """What `anneal` keeps of a model between moves; and within that, firings and residuals."""

    @abstractmethod
    def predict(self, elite: Elite, slots: Slots, sample: Sample) -> Blocks:
        """`[model, block]`, on the target's axis."""

    @abstractmethod
    def system(self, chromosome: Chromosome) -> RuleSystem: ...

    def lay_out(self, draw: Draw) -> Sample:
        """Rows for a chain to learn from."""
        return lay_out(draw)

    @cached_property
    def all_rows(self) -> Sample:
        return lay_out(self.problem.draw)

    def predictions(self, elite: Elite, slots: Slots, sample: Sample) -> NDArray[np.float32]:
        """`[model, row]`."""
        blocks = self.predict(elite, slots, sample)
        return blocks.reshape(len(slots), sample.is_real.size)[:, : sample.n_rows]

    def misses(self, elite: Elite, rows: Indices) -> Misses | None:
        """Of the constant and of each member, on some of the draw's rows. Classes have none."""
        problem, data, axis = self.problem, self.problem.data, self.problem.axes[-1]
        if data.classes is not None:
            return None
        scaled = self.predictions(elite, elite.slots, lay_out(problem.draw.take(rows)))
        predictions = axis.origin + axis.unit * scaled.astype(float)
        constant, trained = np.full(len(rows), data.mean), problem.rows[rows]
        return Misses(trained, data.y[trained] - np.vstack([constant, predictions]))

    def errors(self, elite: Elite, slots: Slots, sample: Sample) -> Array:
        """Each model's half MSE, in the target's units."""
        misses = (self.predict(elite, slots, sample) - sample.columns[-1]) * sample.root_weight
        squares: Array = np.square(misses).sum(axis=(1, 2)).astype(float)
        return squares * self.problem.half_mse(1.0)
