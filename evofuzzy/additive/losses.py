"""The losses of additive rules: what their sums mean, and what a miss costs."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax, xlogy

from evofuzzy.additive.deviance import FARTHEST_LOG, HUBER, POISSON, SOFTMAX
from evofuzzy.errors import InputError
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.measures import LEAST_PROBABILITY
from evofuzzy.fuzzy.outputs import (
    AdditiveOutput,
    EvidenceOutput,
    Fitting,
    MultiplyingOutput,
    Output,
)
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.problem import Targets
from evofuzzy.hedge.sample import LEAST_ROWS, Sample
from evofuzzy.levels import level_name

CROWDED_END = 0.02
"""The target is clamped at an end on which this share of the rows sits."""
WILD_REACHES = 4
"""Past its reach a row pulls the same wherever it lies. So one that lies farther than this many is
brought in, or its loss would drown that of all others."""
EVIDENCE_SPREAD = 6.0
"""What the evidence is taken to vary by, where a number has its standard deviation."""
MAX_CLASSES = 100

Floats = NDArray[Any]


class Loss(ABC):
    """Sums, means and labels are `[..., target, row]`, on the axis of `targets`."""

    curve_kind: ClassVar[int | None]
    """As in `deviance.py`, if it is no parabola."""
    least_error: ClassVar[float] = 1e-5
    """What the kernels cannot tell from none."""
    noise: ClassVar[float] = 0.0
    """A row's deviance where that is known beforehand."""
    is_the_error: ClassVar[bool] = True
    """Whether it is what a front reports as the error."""
    reach = math.inf
    """The miss past which it is straight."""
    ends = -math.inf, math.inf
    """Where the sums are clamped."""
    targets: Targets
    unit = 1.0
    """Of an effect."""

    def __init__(self, data: TrainingSet) -> None:
        self._data = data

    @abstractmethod
    def means(self, sums: Floats) -> Floats:
        """What the sums predict."""

    @abstractmethod
    def deviances(self, means: Floats, labels: Floats) -> Floats:
        """`[..., row]`."""

    @abstractmethod
    def variance(self, labels: Floats, weight: Array) -> float:
        """About that of the sums."""

    def saturated(self, labels: Floats) -> Floats:
        """What the kernels' sum exceeds each row's deviance by."""
        return np.zeros(labels.shape[1])

    @property
    @abstractmethod
    def constant_sums(self) -> Array:
        """The sums of a model without rules."""

    @abstractmethod
    def output(self, bases: Array, fitting: Fitting) -> Output: ...

    def class_of(self, target: int) -> str | None:
        """That which an effect on this target speaks of."""
        return None

    def errors(self, means: Floats, sample: Sample) -> Array:
        """Each model's, as a front reports it: for a number the half MSE, in its own units."""
        return sample.squared_error(means[:, 0]) * (self.targets.unit**2 / 2)

    def of_predictions(self, predictions: Floats, sample: Sample) -> Array:
        """Each model's loss: half its mean deviance."""
        labels = sample.by_row(sample.columns[-len(self.targets.labels) :])
        return sample.mean(self.deviances(predictions, labels)) / 2

    def of_system(self, system: RuleSystem) -> float:
        """The same on the training rows, for a number."""
        (labels, origin, unit), data = self.targets, self._data
        means = (system.predict_encoded(data.X)[None] - origin) / unit
        return float(self.deviances(means, (labels - origin) / unit) @ data.weight) / 2


class SquaredError(Loss):
    curve_kind: ClassVar[int | None] = None
    least_error = 1e-11

    def __init__(self, data: TrainingSet, clamp: bool, labels: Array | None = None) -> None:
        super().__init__(data)
        labels, target = data.y if labels is None else labels, data.output
        origin = target.low + float(data.weight @ (labels - target.low))
        self.unit = float(np.sqrt(data.weight @ np.square(labels - origin))) or 1.0
        self.targets = Targets(labels[None], origin, self.unit)
        self._variable = replace(target, low=float(labels.min()), high=float(labels.max()))
        crowd = max(CROWDED_END * len(labels), LEAST_ROWS) if clamp else math.inf
        ends = self._variable.low, self._variable.high
        self._limits = [end if (data.y == end).sum() >= crowd else None for end in ends]
        floor, ceiling = (
            side * math.inf if limit is None else float(np.float32((limit - origin) / self.unit))
            for side, limit in zip((-1, 1), self._limits, strict=True)
        )
        self.ends = floor, ceiling

    def means(self, sums: Floats) -> Floats:
        return sums.clip(*self.ends, out=sums)

    def deviances(self, means: Floats, labels: Floats) -> Floats:
        miss = abs(labels - means)[..., 0, :]
        pull = np.minimum(miss, self.reach)
        return np.asarray(pull * (2 * miss - pull))

    def variance(self, labels: Floats, weight: Array) -> float:
        return float(weight @ np.square(labels[0] - weight @ labels[0]))

    @property
    def constant_sums(self) -> Array:
        return np.zeros(1)

    def output(self, bases: Array, fitting: Fitting) -> Output:
        base, (floor, ceiling) = self.targets.origin + self.unit * float(bases[0]), self._limits
        return AdditiveOutput(self._variable, base, floor, ceiling, fitting)


class Huber(SquaredError):
    """Its reach follows from the misses of some earlier predictions."""

    curve_kind, is_the_error = HUBER, False

    def __init__(self, data: TrainingSet, clamp: bool, predictions: Array) -> None:
        reach = huber_reach(data.y - predictions)
        farthest = WILD_REACHES * reach
        super().__init__(data, clamp, data.y.clip(predictions - farthest, predictions + farthest))
        self.reach = reach / self.unit

    def output(self, bases: Array, fitting: Fitting) -> Output:
        return super().output(bases, replace(fitting, huber=True))


def huber_reach(misses: Array) -> float:
    """About 2.5 standard deviations of normal misses, if under a tenth of them are wild."""
    sizes = abs(misses[misses != 0])
    return 1.5 * float(np.quantile(sizes, 0.9, method="lower")) if len(sizes) else 1.0


class Poisson(Loss):
    curve_kind, is_the_error = POISSON, False

    def __init__(self, data: TrainingSet) -> None:
        super().__init__(data)
        name, low = data.output.name, data.output.low
        if low < 0:
            raise InputError(
                f"the poisson loss needs a target of at least 0, and {name!r} goes down to {low:g}"
            )
        if not data.output.high:
            raise InputError(f"the poisson loss needs a target above 0 in some row: {name!r} is 0")
        if max(math.log(data.output.high), -math.log(data.mean)) > FARTHEST_LOG:
            raise InputError(f"{name!r} is too large or too small for the poisson loss: rescale it")
        self.targets = Targets(data.y[None], 0.0, data.mean)

    def means(self, sums: Floats) -> Floats:
        return np.asarray(np.exp(sums.clip(-FARTHEST_LOG, FARTHEST_LOG)))

    def deviances(self, means: Floats, labels: Floats) -> Floats:
        excess = 2 * (means - xlogy(labels, means))[..., 0, :] - self.saturated(labels)
        return np.asarray(excess.clip(0))  # in a close fit, rounding takes it below

    def saturated(self, labels: Floats) -> Floats:
        return np.asarray(2 * (labels - xlogy(labels, labels))[0])

    def variance(self, labels: Floats, weight: Array) -> float:
        """That of the logarithm, if the labels were log-normal."""
        return float(np.log1p(weight @ np.square(labels[0] - 1.0)))

    @property
    def constant_sums(self) -> Array:
        return np.zeros(1)

    def output(self, bases: Array, fitting: Fitting) -> Output:
        base = float(bases[0]) + math.log(self.targets.unit)
        return MultiplyingOutput(self._data.output, base, fitting)


class LogLoss(Loss):
    """Of two classes only the second has a target and a sum. Labels may be probabilities.

    The rules then speak of the rarer one, so an effect's unit is -1 if that is the first.
    """

    curve_kind, noise = SOFTMAX, 1.0

    def __init__(self, data: TrainingSet) -> None:
        super().__init__(data)
        assert data.classes is not None
        self._name, self._classes = data.output.name, tuple(data.classes.tolist())
        if (count := len(self._classes)) > MAX_CLASSES:
            raise InputError(
                f"{self._name!r} has {count:,} classes, and additive rules take {MAX_CLASSES}: "
                "group the classes, or use weighted rules"
            )
        self._binary = count == 2
        self._positive = _rarer(data) if self._binary else 1
        self.unit = 1.0 if self._positive else -1.0
        self._logs = np.log(np.maximum(data.shares, LEAST_PROBABILITY))
        summed = np.arange(1 if self._binary else 0, count)
        self.targets = Targets(summed[:, None] == data.y, 0.0, 1.0)

    def means(self, sums: Floats) -> Floats:
        return np.asarray(expit(sums) if self._binary else softmax(sums, axis=-2))

    def deviances(self, means: Floats, labels: Floats) -> Floats:
        logs = np.log(np.maximum(self._of_all_classes(means), LEAST_PROBABILITY))
        return np.asarray(-2 * (self._of_all_classes(labels) * logs).sum(axis=-2))

    def saturated(self, labels: Floats) -> Floats:
        return np.asarray(-2 * xlogy(shares := self._of_all_classes(labels), shares).sum(axis=0))

    def variance(self, labels: Floats, weight: Array) -> float:
        return EVIDENCE_SPREAD**2

    @property
    def constant_sums(self) -> Array:
        return np.diff(self._logs) if self._binary else self._logs

    def output(self, bases: Array, fitting: Fitting) -> Output:
        starts = (0.0, float(bases[0])) if self._binary else tuple(bases.tolist())
        return EvidenceOutput(self._name, self._classes, starts, fitting, self._positive)

    def errors(self, means: Floats, sample: Sample) -> Array:
        return self.of_predictions(means, sample)

    def class_of(self, target: int) -> str | None:
        return level_name(self._classes[self._positive if self._binary else target])

    def _of_all_classes(self, shares: Floats) -> Floats:
        return np.concatenate([(1 - shares).clip(0), shares], axis=-2) if self._binary else shares


def _rarer(data: TrainingSet) -> Literal[0, 1]:
    """Of two classes, before they were given weights. In a tie it is the second."""
    first, second = data.shares * (data.class_weights[::-1] or 1.0)
    return 0 if first < second and not math.isclose(first, second) else 1
