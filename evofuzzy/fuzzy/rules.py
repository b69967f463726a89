"""One IF-THEN rule."""

from dataclasses import dataclass

from evofuzzy.errors import InputError


@dataclass(frozen=True, slots=True)
class Condition:
    """`variable is word`."""

    variable: str
    word: str


@dataclass(frozen=True, slots=True)
class Rule:
    """The system's output says what kind of thing the conclusion is."""

    conditions: tuple[Condition, ...]
    conclusion: str
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not self.weight >= 0:
            raise InputError(f"a rule's weight cannot be {self.weight}")
