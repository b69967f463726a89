"""One IF-THEN rule."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from evofuzzy.errors import InputError

Relation: TypeAlias = Literal["is", "at least", "at most"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)


@dataclass(frozen=True, slots=True)
class Condition:
    """`variable is word`. *At least* keeps the word's rising side, and then stays at 1."""

    variable: str
    word: str
    relation: Relation = "is"

    def __post_init__(self) -> None:
        if self.relation not in RELATIONS:
            raise InputError(f"a relation is one of {', '.join(RELATIONS)}, not {self.relation!r}")


@dataclass(frozen=True, slots=True)
class Slope:
    """`coefficient × (variable - origin)`, or for a nominal `coefficient × (variable is level)`."""

    variable: str
    coefficient: float
    level: str | None = None
    origin: float = 0.0

    def __post_init__(self) -> None:
        if self.origin and self.level is not None:
            raise InputError(f"a slope on a level of {self.variable!r} has no origin")


@dataclass(frozen=True, slots=True)
class Line:
    intercept: float
    slopes: tuple[Slope, ...] = ()
    label: str | None = None
    """The class that it is evidence for, as rules spell it."""


Conclusion: TypeAlias = str | Line | tuple[str, ...]
"""A word or a class; a linear function or an effect; or a FALCON term for each output."""


@dataclass(frozen=True, slots=True)
class Rule:
    conditions: tuple[Condition, ...]
    conclusion: Conclusion
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not self.weight >= 0:
            raise InputError(f"a rule's weight cannot be {self.weight}")

    @property
    def slopes(self) -> tuple[Slope, ...]:
        return self.conclusion.slopes if isinstance(self.conclusion, Line) else ()

    @property
    def label(self) -> str:
        """The class that it speaks of, if it is a classifier's."""
        return str(self.conclusion.label if isinstance(self.conclusion, Line) else self.conclusion)

    @property
    def weight_text(self) -> str:
        return "" if self.weight == 1 else f" WITH weight {self.weight:.4g}"

    def concluding(self, kind: type) -> Any:
        """The conclusion, which must be of the kind that the system's output takes."""
        if not isinstance(self.conclusion, kind):
            raise InputError(f"this kind of model cannot conclude {self.conclusion!r}")
        return self.conclusion
