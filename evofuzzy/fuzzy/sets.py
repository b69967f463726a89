"""Named fuzzy sets on a numeric axis, in the user's units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.numerals import numeral


@dataclass(frozen=True, slots=True)
class Triangle:
    """1 at `core`, falling to 0 at `left` and `right`. A side without an end stays at 1."""

    word: str
    left: float | None
    core: float
    right: float | None
    shape: Literal["triangle"] = "triangle"

    def __post_init__(self) -> None:
        if not all(width > 0 for width in self._widths):
            raise InputError(f"the set {self.word!r} needs left < core < right")

    def membership(self, x: ArrayLike) -> NDArray[np.float64]:
        corners = [(self.left, 0.0), (self.core, 1.0), (self.right, 0.0)]
        at, degree = np.array([corner for corner in corners if corner[0] is not None]).T
        return np.asarray(np.interp(np.asarray(x, dtype=float), at, degree))

    def outline(self, low: float, high: float) -> NDArray[np.float64]:
        """Points from `low` to `high` through which to draw the set."""
        corners = [point for point in (self.left, self.core, self.right) if point is not None]
        return np.unique(np.clip([low, *corners, high], low, high))

    def label(self) -> str:
        return f"{self.word} (≈ {numeral(self.core, min(self._widths) / 10)})"

    def describe(self) -> str:
        left, core, right = (
            "" if point is None else numeral(point, min(self._widths) / 1000)
            for point in (self.left, self.core, self.right)
        )
        rising = f"0 at {left}, 1 at {core}" if left else f"1 up to {core}"
        return f"{rising}, 0 at {right}" if right else f"{rising} and above"

    @property
    def _widths(self) -> tuple[float, float]:
        return (
            np.inf if self.left is None else self.core - self.left,
            np.inf if self.right is None else self.right - self.core,
        )


FuzzySet: TypeAlias = Triangle


def partition(words: Sequence[str], cores: Sequence[float]) -> tuple[Triangle, ...]:
    """Triangles that each end at their neighbours' cores, so that memberships sum to 1."""
    ends = [None, *cores, None]
    return tuple(Triangle(word, ends[i], cores[i], ends[i + 2]) for i, word in enumerate(words))
