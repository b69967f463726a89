"""What an estimator needs from a search over chromosomes."""

from abc import ABC, abstractmethod

from evofuzzy.estimator.selection import front_of
from evofuzzy.evolution.budget import Budget
from evofuzzy.fuzzy.front import Front
from evofuzzy.mamdani.chromosome import Chromosome
from evofuzzy.mamdani.problem import Problem


class Searcher(ABC):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def run(self, budget: Budget) -> None: ...

    @abstractmethod
    def chromosomes(self) -> list[Chromosome]:
        """The best found so far."""

    def front(self, chromosomes: list[Chromosome]) -> Front:
        return front_of(map(self.problem.system, chromosomes), self.problem.data)
