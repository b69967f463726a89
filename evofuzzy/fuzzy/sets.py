"""Named fuzzy sets on a numeric axis, in the user's units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Discriminator

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.numerals import numeral
from evofuzzy.fuzzy.rules import Relation
from evofuzzy.fuzzy.shapes import BELL, GAUSSIAN, TRAPEZOID, Shape, one_sided


class _Set:
    __slots__ = ()

    @property
    def family(self) -> Shape:
        raise NotImplementedError

    @property
    def parameters(self) -> tuple[float, ...]:
        """The arguments of the family's functions."""
        raise NotImplementedError

    def describe(self) -> str:
        """Its shape in numbers, for the vocabulary."""
        raise NotImplementedError

    def landmarks(self) -> str:
        """Where it begins, fully holds and ends, for the text of a rule."""
        if self.family is not TRAPEZOID:
            return self.describe()
        left, start, stop, right = _numerals(
            self.parameters, _narrower_side(*self.parameters) / 100
        )
        if left and right:
            top = f"at {start}" if start == stop else f"from {start} to {stop}"
            return f"begins at {left}, fully {top}, ends at {right}"
        if left:
            return f"begins at {left}, fully from {start}"
        return f"fully up to {stop}, ends at {right}" if right else "always"

    def membership(self, x: ArrayLike) -> Array:
        values = np.asarray(x, float)
        logs = self.family.log_membership(values.reshape(-1), *self.parameters)
        return np.exp(logs).reshape(values.shape)

    def outline(self, low: float, high: float) -> Array:
        """Points from `low` to `high` through which to draw the set."""
        if self.family is TRAPEZOID:
            return np.unique(np.clip([low, *self.parameters, high], low, high))
        core, width = self.parameters[:2]
        near = core + width * np.linspace(-3.5, 3.5, 57)
        return np.unique(np.clip([*near, *np.linspace(low, high, 15)], low, high))


@dataclass(frozen=True, slots=True)
class Triangle(_Set):
    """1 at `core`, falling to 0 at `left` and `right`. A side without an end stays at 1."""

    family: ClassVar[Shape] = TRAPEZOID
    word: str
    left: float | None
    core: float
    right: float | None
    shape: Literal["triangle"] = "triangle"

    def __post_init__(self) -> None:
        _require(self.reach > 0, self.word, "left < core < right")

    @property
    def parameters(self) -> tuple[float, ...]:
        return _corners(self.left, self.core, self.core, self.right)

    @property
    def reach(self) -> float:
        """About how far from its core the set matters."""
        return _narrower_side(*self.parameters)

    def with_parameters(self, left: float, start: float, stop: float, right: float) -> Self:
        return type(self)(self.word, _end(left), start, _end(right))

    def describe(self) -> str:
        return _describe_corners(self.parameters, self.reach)


@dataclass(frozen=True, slots=True)
class Trapezoid(_Set):
    """As a triangle, but 1 all the way from `start` to `stop`."""

    family: ClassVar[Shape] = TRAPEZOID
    word: str
    left: float | None
    start: float
    stop: float
    right: float | None
    shape: Literal["trapezoid"] = "trapezoid"

    def __post_init__(self) -> None:
        ordered = self.start <= self.stop and _narrower_side(*self.parameters) > 0
        _require(ordered, self.word, "left < start <= stop < right")

    @property
    def core(self) -> float:
        return (self.start + self.stop) / 2

    @property
    def parameters(self) -> tuple[float, ...]:
        return _corners(self.left, self.start, self.stop, self.right)

    @property
    def reach(self) -> float:
        return _narrower_side(*self.parameters) + (self.stop - self.start) / 2

    def with_parameters(self, left: float, start: float, stop: float, right: float) -> Self:
        return type(self)(self.word, _end(left), start, stop, _end(right))

    def describe(self) -> str:
        return _describe_corners(self.parameters, self.reach)


@dataclass(frozen=True, slots=True)
class Gaussian(_Set):
    """exp(-(x - core)² / 2 sigma²)."""

    family: ClassVar[Shape] = GAUSSIAN
    word: str
    core: float
    sigma: float
    shape: Literal["gaussian"] = "gaussian"

    def __post_init__(self) -> None:
        _require(self.sigma > 0, self.word, "sigma > 0")

    @property
    def parameters(self) -> tuple[float, ...]:
        return self.core, self.sigma

    @property
    def reach(self) -> float:
        return 2 * self.sigma

    def with_parameters(self, core: float, sigma: float) -> Self:
        return type(self)(self.word, core, sigma)

    def describe(self) -> str:
        return f"Gaussian at {numeral(self.core, self.sigma / 1e4)}, σ {self.sigma:.5g}"


@dataclass(frozen=True, slots=True)
class Bell(_Set):
    """1 / (1 + |(x - core) / width| ^ (2 slope))."""

    family: ClassVar[Shape] = BELL
    word: str
    core: float
    width: float
    slope: float
    shape: Literal["bell"] = "bell"

    def __post_init__(self) -> None:
        _require(self.width > 0 and self.slope > 0, self.word, "width > 0 and slope > 0")

    @property
    def parameters(self) -> tuple[float, ...]:
        return self.core, self.width, self.slope

    @property
    def reach(self) -> float:
        return 2 * self.width

    def with_parameters(self, core: float, width: float, slope: float) -> Self:
        return type(self)(self.word, core, width, slope)

    def describe(self) -> str:
        core = numeral(self.core, self.width / 1e4)
        return f"bell at {core}, half-width {self.width:.5g}, slope {self.slope:.5g}"


FuzzySet: TypeAlias = Annotated[Triangle | Trapezoid | Gaussian | Bell, Discriminator("shape")]


@dataclass(frozen=True, slots=True)
class OneSided(_Set):
    """*At least* or *at most* a smooth set. It is derived, and never stored."""

    word: str
    plain: Gaussian | Bell
    relation: Relation

    @property
    def family(self) -> Shape:
        return one_sided(self.plain.family, self.relation)

    @property
    def parameters(self) -> tuple[float, ...]:
        return self.plain.parameters

    @property
    def core(self) -> float:
        return self.plain.core

    @property
    def reach(self) -> float:
        return self.plain.reach

    def describe(self) -> str:
        side = "above" if self.relation == "at least" else "below"
        return f"{self.plain.describe()}, but 1 {side} its core"


Meaning: TypeAlias = Triangle | Trapezoid | Gaussian | Bell | OneSided
"""The set that a condition stands for."""


def related(plain: FuzzySet, relation: Relation) -> Meaning:
    """The set under a relation, which becomes part of its word."""
    if relation == "is":
        return plain
    word = f"{relation} {plain.word}"
    if isinstance(plain, Gaussian | Bell):
        return OneSided(word, plain, relation)
    _, start, stop, _ = plain.parameters
    if relation == "at least":
        return Triangle(word, plain.left, start, None)
    return Triangle(word, None, stop, plain.right)


def partition(words: Sequence[str], cores: Sequence[float]) -> tuple[Triangle, ...]:
    """Triangles that each end at their neighbours' cores, so that memberships sum to 1."""
    ends = [None, *cores, None]
    return tuple(Triangle(word, ends[i], cores[i], ends[i + 2]) for i, word in enumerate(words))


def _corners(
    left: float | None, start: float, stop: float, right: float | None
) -> tuple[float, ...]:
    return -math.inf if left is None else left, start, stop, math.inf if right is None else right


def _end(point: float) -> float | None:
    return None if math.isinf(point) else point


def _narrower_side(left: float, start: float, stop: float, right: float) -> float:
    return min(start - left, right - stop)


def _numerals(corners: Sequence[float], resolution: float) -> list[str]:
    return ["" if math.isinf(corner) else numeral(corner, resolution) for corner in corners]


def _describe_corners(corners: Sequence[float], reach: float) -> str:
    left, start, stop, right = _numerals(corners, reach / 1000)
    top = f"at {start}" if start == stop else f"from {start} to {stop}"
    if left and right:
        return f"0 at {left}, 1 {top}, 0 at {right}"
    if left or right:
        return f"0 at {left}, 1 at {start} and above" if left else f"1 up to {stop}, 0 at {right}"
    return "1 everywhere"


def _require(holds: bool, word: str, condition: str) -> None:
    if not holds:
        raise InputError(f"the set {word!r} needs {condition}")
