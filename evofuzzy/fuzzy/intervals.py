"""How far from its prediction a row's target may lie."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.formulas import Formula, Step, call
from evofuzzy.fuzzy.measured import Measured

COVERAGES = 0.25, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999


@dataclass(frozen=True)
class Intervals(Measured):
    """A row's interval runs from `below` under its prediction to `above` over it, both times the
    row's spread and times the reach of the coverage.

    The logarithm of the spread is Σ firing × `by_rule`, plus the line through `knots` and
    `by_knot` at the prediction, which is level beyond them.
    """

    below: float
    above: float
    reaches: tuple[float, ...]
    """For as many of `COVERAGES` as there were held-out rows to measure."""
    by_rule: tuple[float, ...]
    knots: tuple[float, ...]
    by_knot: tuple[float, ...]

    def __post_init__(self) -> None:
        rising = (0, *self.reaches), self.knots, (0, self.below), (0, self.above)
        if any(low > high for numbers in rising for low, high in pairwise(numbers)):
            raise InputError("an interval's sizes cannot be negative; its reaches and knots rise")
        if not (
            0 < len(self.reaches) <= len(COVERAGES) and len(self.knots) == len(self.by_knot) > 0
        ):
            raise InputError(
                f"intervals need 1 to {len(COVERAGES)} reaches, and a number for each knot"
            )

    @property
    def greatest_coverage(self) -> float:
        return COVERAGES[len(self.reaches) - 1]

    def reach(self, coverage: float) -> float:
        """Between the stored ones, errors are taken to have an exponential tail."""
        if not isinstance(coverage, Real) or not 0 < coverage < 1:
            raise InputError(f"coverage is a share between 0 and 1, such as 0.9, not {coverage!r}")
        if coverage > self.greatest_coverage:
            raise InputError(
                f"this model had too few held-out rows for a coverage of {coverage:g}: "
                f"the most is {self.greatest_coverage:g}"
            )
        rarities = -np.log1p(-np.array([coverage, 0, *COVERAGES[: len(self.reaches)]]))
        return float(np.interp(rarities[0], rarities[1:], [0, *self.reaches]))

    def spreads(self, predictions: Array, firing: Array) -> Array:
        """`firing` is `[row, rule]`."""
        logs = firing @ np.array(self.by_rule) + np.interp(predictions, self.knots, self.by_knot)
        return np.asarray(np.exp(logs))

    def around(self, predictions: Array, firing: Array, coverage: float) -> Array:
        """`[row, lower or upper]`."""
        sides = self.reach(coverage) * np.array([-self.below, self.above])
        return np.asarray(predictions[:, None] + self.spreads(predictions, firing)[:, None] * sides)

    def formulas(
        self, prediction: Formula, firing: Sequence[Formula], coverage: float
    ) -> list[Formula]:
        """`around`, as formulas."""
        terms = [call("multiply", *pair) for pair in zip(firing, self.by_rule, strict=True)]
        for (start, stop), rise in zip(pairwise(self.knots), np.diff(self.by_knot), strict=True):
            terms.append(call("multiply", float(rise), _ramp(prediction, start, stop)))
        spread = Step("spread", call("exp", call("add", self.by_knot[0], *terms)))
        sides = (self.reach(coverage) * side for side in (-self.below, self.above))
        return [call("add", prediction, call("multiply", side, spread)) for side in sides]


def _ramp(value: Formula, start: float, stop: float) -> Formula:
    """0 up to `start`, and 1 from `stop`."""
    if start == stop:
        return call("equals", call("max", value, stop), value)
    return call("trapezoid", value, start, stop, stop, np.inf)
