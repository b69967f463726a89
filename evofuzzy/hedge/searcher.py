"""What an estimator needs from a search over chromosomes."""

from abc import ABC, abstractmethod

from evofuzzy.estimator.held_out import HeldOut
from evofuzzy.estimator.selection import SystemLoss
from evofuzzy.evolution.budget import Budget
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import Chromosome, complexity


class Searcher(ABC):
    effort = 1.0
    """How many budgets `run` and `held_out` take together."""
    loss: SystemLoss | None = None
    """What to select by, if not the error."""

    @abstractmethod
    def run(self, budget: Budget) -> None: ...

    @abstractmethod
    def chromosomes(self) -> list[Chromosome]:
        """The best found so far."""

    @abstractmethod
    def system(self, chromosome: Chromosome) -> RuleSystem: ...

    @abstractmethod
    def held_out(self, budget: Budget) -> HeldOut | None:
        """What models of each complexity come to on unseen rows. `budget` was that of `run`."""

    def costs(self, chromosome: Chromosome) -> dict[str, float]:
        """What the search trades against error, by name."""
        return {"complexity": complexity(chromosome)}
