"""Searches as users compose them: an algorithm, its operators and their rates."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeAlias

import joblib
from sklearn.base import BaseEstimator

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.evolution.survival import SURVIVALS
from evofuzzy.mamdani.variation import Rates

Step: TypeAlias = str | Callable[..., Any]
"""One of ours by its name, or a user's function."""

_PAPER = Rates()


class HoldsAlgorithm(BaseEstimator):  # type: ignore[misc]
    """Several of pymoo's algorithms hold local functions, which `pickle` alone would refuse."""

    _algorithm_setting: ClassVar[str]

    def __getstate__(self) -> dict[str, Any]:
        state, name = super().__getstate__(), self._algorithm_setting
        portable = joblib.wrap_non_picklable_objects(state[name], keep_wrapper=False)
        return {**state, name: pickle.dumps(portable)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        name = self._algorithm_setting
        super().__setstate__({**state, name: pickle.loads(state[name])})


@dataclass(kw_only=True, repr=False, eq=False)
class Composed(BaseEstimator):  # type: ignore[misc]
    """It holds settings as an estimator does, so that `clone` and `set_params` reach them."""

    crossover: Any = "paper"
    mutation: Any = "paper"
    cross_shapes: float = _PAPER.cross_shapes
    cross_lengths: float = _PAPER.cross_lengths
    cross_rules: float = _PAPER.cross_rules
    mutate_shapes: float = _PAPER.mutate_shapes
    mutate_lengths: float = _PAPER.mutate_lengths
    mutate_rules: float = _PAPER.mutate_rules

    def checked(self) -> Self:
        self.rates(), self.steps("crossover"), self.steps("mutation"), self.thinning()
        return self

    def rates(self) -> Rates:
        return Rates(*(settings.number(name, getattr(self, name), 0, 1) for name in Rates._fields))

    def steps(self, name: str) -> list[Step]:
        """Of "crossover" or "mutation", in the order in which a child goes through them."""
        given = getattr(self, name)
        listed = given if isinstance(given, list | tuple) else [given]
        return [_step(name, each, "paper") for each in listed]

    def thinning(self) -> Step:
        """How a full archive drops a member, if the algorithm has one."""
        return "grid"


@dataclass(kw_only=True, repr=False, eq=False)
class PAES(Composed):
    """HA-(2+2)M-PAES, for `HedgeRegressor(search=...)`. See docs/extending.md.

    Parameters
    ----------
    crossover : "paper", a function `(a, b, random)`, or a list of those to apply in turn.
    mutation : "paper", a function `(genes, random)`, or a list of those to apply in turn.
    cross_shapes, cross_lengths, cross_rules : The probability with which the paper's crossover
        cuts theta and alpha, the word lengths k, and the rules.
    mutate_shapes, mutate_lengths, mutate_rules : The same for the paper's mutation. Rules that
        were not crossed are always mutated.
    archive : "grid", or a function `(scores, random)` that picks the row to leave a full archive.
    """

    archive: Any = "grid"

    def thinning(self) -> Step:
        return _step("archive", self.archive, "grid")


@dataclass(repr=False, eq=False)
class Genetic(Composed, HoldsAlgorithm):
    """A generational search, for `HedgeRegressor(search=...)`.

    Parameters
    ----------
    algorithm : "nsga2", "spea2" or an algorithm of pymoo's.

    The operators and their rates are as in `PAES`.
    """

    algorithm: Any = "nsga2"
    _algorithm_setting = "algorithm"

    def checked(self) -> Self:
        if isinstance(self.algorithm, str):
            settings.one_of("algorithm", self.algorithm, SURVIVALS)
        else:
            from evofuzzy.evolution.pymoo import checked  # slow to import

            checked(self.algorithm)
        return super().checked()


def _step(name: str, given: Any, ours: str) -> Step:
    if not (given == ours if isinstance(given, str) else callable(given)):
        raise InputError(f"{name} takes {ours!r} and functions, not {given!r}")
    return given  # type: ignore[no-any-return]
