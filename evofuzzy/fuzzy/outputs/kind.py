"""What the rest of the package may ask of a kind of conclusion."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Indices, Matrix
from evofuzzy.fuzzy.explanation import Vote
from evofuzzy.fuzzy.formulas import Formula
from evofuzzy.fuzzy.rulebase import Predictor, Predictors, RuleBase
from evofuzzy.fuzzy.rules import Line, Rule
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.fuzzy.variables import Worded

Label: TypeAlias = bool | int | float | str
Scorer: TypeAlias = Callable[[Array], Array]


class Scorers(Protocol):
    """The weight tuner's ways to combine rules. Each gives the errors of many weightings at once.

    `values` is `[rule, row]`, with a last rule for ELSE or the base. `link` is each rule's class.
    """

    def means(self, values: Array, else_weight: float) -> Scorer: ...
    def sums(self, values: Array, floor: float, ceiling: float) -> Scorer: ...
    def factors(self, logs: Array, farthest: float) -> Scorer: ...
    def evidence(self, values: Array, link: Indices, bases: Array) -> Scorer: ...
    def terms(self, outputs: Sequence[tuple[Array, Array, Indices]]) -> Scorer: ...
    def classes(self, link: Indices, count: int, by_max: bool, else_weight: float) -> Scorer: ...


@dataclass(frozen=True, slots=True)
class Fitting:
    """What effects were fitted under. It changes no prediction, and a refit keeps to it."""

    huber: bool = False
    """Whether Huber's loss stood in for the squared error."""
    monotone: tuple[tuple[str, int], ...] = ()
    """Inputs, each with 1 or -1, as the prediction or the second class may only rise or fall."""
    class_weights: tuple[float, ...] = ()
    """What the weights of each class's rows were multiplied by."""
    drop_wild: bool = False
    """Whether any rows with a wild target were to be left out."""


class Effects(NamedTuple):
    starts: list[float]
    lines: list[Line]


class Fitters(Protocol):
    """A refit's losses. Each fits new numbers into the rules' lines, and a start for each sum."""

    def sums(self, lines: Sequence[Line], floor: float, ceiling: float) -> Effects: ...
    def factors(self, lines: Sequence[Line], farthest: float) -> Effects: ...
    def evidence(self, lines: Sequence[Line], link: Indices) -> Effects:
        """`link` is the class of each line. There is a start for every class."""


class Appraisal(NamedTuple):
    """What each rule concludes, beside what its rows show."""

    columns: dict[str, Any]
    gaps: Array
    """Between the two, in a unit that compares across data sets. NaN if a rule has no rows."""


class RuleParts(NamedTuple):
    """Each rule's part in a row's prediction. A step that `formulas` has too bears its name."""

    meaning: Literal["adds", "multiplies by", "share of the firing"]
    formulas: list[Formula]


class Refittable(Protocol):
    @property
    def fitting(self) -> Fitting: ...

    def refitted(self, base: RuleBase, fitters: Fitters) -> tuple[Any, list[Line]]:
        """Itself with new starts, and each rule's new conclusion."""


class Kind(ABC):
    """No code outside a kind tests for it: whatever differs between kinds is a member here.

    `columns` is `[used input, row]`, and `log_firing` is `[rule, row]`.
    """

    __slots__ = ()
    measure: ClassVar[str] = "half_mse"

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """Of the targets."""

    @property
    def labels(self) -> tuple[Label, ...]:
        """The classes that it predicts. A number has none."""
        return ()

    @property
    def positive(self) -> int:
        """Of two classes, the place of the one to speak of."""
        return 1

    @property
    def limits(self) -> tuple[float, float]:
        """Between which it holds that its target lies."""
        return -math.inf, math.inf

    @abstractmethod
    def predictors(self, base: RuleBase) -> Predictors:
        """Making them raises `InputError` for a word or a conclusion that the model cannot have."""

    def probabilities(self, base: RuleBase) -> Predictor:
        """`[row, label]`."""
        raise InputError(f"{self.names[0]!r} is a number, and has no probabilities")

    @abstractmethod
    def rule_text(self, base: RuleBase, rule: Rule) -> str: ...

    @abstractmethod
    def lines(self, rule_texts: list[str]) -> list[str]:
        """The rules' lines, among the others that the model needs."""

    @abstractmethod
    def vocabulary(self, base: RuleBase) -> list[str]:
        """What else a reader needs, to work out a prediction."""

    def worded(self, rules: Sequence[Rule]) -> list[Worded]:
        """The targets that have sets in use."""
        return []

    @abstractmethod
    def votes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[Vote]:
        """The parts of one row's prediction."""

    @abstractmethod
    def notes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[str]:
        """What is unusual in how one row's prediction came about."""

    @abstractmethod
    def appraise(self, base: RuleBase, rows: Matrix, y: Array, weight: Array) -> Appraisal:
        """For a rule table. `y` is `[row, target]`, or the place of each row's class."""

    @abstractmethod
    def formulas(self, base: RuleBase) -> list[Formula]:
        """One for each target, or a probability for each label: the first greatest wins."""

    @abstractmethod
    def rule_parts(self, base: RuleBase) -> RuleParts:
        """For the column that a workbook or a page's form shows beside each rule."""

    @abstractmethod
    def sugeno(self, base: RuleBase) -> Sugeno:
        """A kind that is no Sugeno system raises `InputError`, to say why."""

    @abstractmethod
    def scorer(self, base: RuleBase, columns: Array, scorers: Scorers) -> Scorer:
        """The one of `scorers` that combines rules as this kind does."""

    def refittable(self) -> Refittable:
        """Itself, if its effects can be fitted again. Otherwise an `InputError` says why not."""
        raise InputError(
            "only rules whose effects add up or multiply can be refitted, and these compete for "
            "each row: fit an additive model, or leave rules out with select_rules"
        )


def gaps_between(concluded: Array, shown: Array, target: Array, weight: Array) -> Array:
    """In standard deviations of the target."""
    variance = np.average((target - np.average(target, weights=weight)) ** 2, weights=weight)
    return abs(concluded - shown) / (math.sqrt(variance) or 1.0)
