"""One IF-THEN rule."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from evofuzzy.errors import InputError


@dataclass(frozen=True, slots=True)
class Condition:
    """`variable is word`."""

    variable: str
    word: str


@dataclass(frozen=True, slots=True)
class Slope:
    """`coefficient × variable`, or for a nominal `coefficient × (variable is level)`."""

    variable: str
    coefficient: float
    level: str | None = None


@dataclass(frozen=True, slots=True)
class Line:
    intercept: float
    slopes: tuple[Slope, ...] = ()


Conclusion: TypeAlias = str | Line | tuple[str, ...]
"""A word or a class; a linear function; or a FALCON term for each output."""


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

    def concluding(self, kind: type) -> Any:
        """The conclusion, which must be of the kind that the system's output takes."""
        if not isinstance(self.conclusion, kind):
            raise InputError(f"this kind of model cannot conclude {self.conclusion!r}")
        return self.conclusion
