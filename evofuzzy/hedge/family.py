"""What the annealing plan needs from a family of rules."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.hedge.elite import Elite, Slots
from evofuzzy.hedge.problem import Problem, too_few_rules
from evofuzzy.hedge.sample import Draw, Sample, lay_out
from evofuzzy.lanes import Blocks

Predictions: TypeAlias = NDArray[Any]
"""`[model, target, row]`, on the targets' axis."""


class Temper(NamedTuple):
    """The settings under which a family anneals best."""

    move_weights: Mapping[str, int]
    """How often each of `MOVES` is drawn."""
    first_heat: float
    cooling_share: float
    steering: float
    """These three are a fold run's, as in `Course`."""
    rule_length: float
    """The mean in the largest model that is looked for."""
    fold_rows: int
    round_rows: int
    """The most that a chain learns from, in each stage."""
    ladder_chains: int
    """A round's chains that fill in the front. The others work near the model to be selected."""
    small_complexity: float
    """Under this, where words lie matters most: a chain nudges more, and is cooler."""
    most_plainness: float
    """It caps plainness × complexity: a large model has no error to spare for plain words."""
    size_factor: float = 1.0
    """A model that a committee taught overfits later than a fold run's, by this factor of size."""


class Criterion(Protocol):
    """What a search makes small and selects by, where that is not the error."""

    def of_predictions(self, predictions: Predictions, sample: Sample) -> Array: ...

    def of_system(self, system: RuleSystem) -> float:
        """On the training rows."""


class Family(ABC):
    temper: Temper
    anneal: Callable[..., None]
    """The family's `annealing_loop`, as a kernel."""
    criterion: Criterion | None = None

    def __init__(self, problem: Problem, archive_size: int) -> None:
        self.problem, self.archive_size = problem, archive_size

    @abstractmethod
    def totals(self, sample: Sample, seed: np.random.Generator) -> tuple[Any, Blocks, Blocks]:
        """What `anneal` keeps of a model between moves; and within that, firings and residuals."""

    @abstractmethod
    def learning_sample(self, draw: Draw) -> Sample:
        """Rows, laid out for a chain to learn from."""

    @abstractmethod
    def predictions(self, elite: Elite, slots: Slots, sample: Sample) -> Predictions: ...

    @abstractmethod
    def constant_predictions(self) -> Predictions:
        """`[target, 1]`: those of a model without rules."""

    @abstractmethod
    def errors(self, predictions: Predictions, sample: Sample) -> Array:
        """Each model's, as a front reports it."""

    @abstractmethod
    def system(self, chromosome: Chromosome) -> RuleSystem: ...

    @cached_property
    def all_rows(self) -> Sample:
        return lay_out(self.problem.draw)

    def check_empty_front(self) -> None:
        """The search found no model. Say why, if the settings rule out the constant too."""
        space = self.problem.space
        if space.min_rules > max(len(space.premises), 1):
            raise too_few_rules(space)
