"""Dropping or changing rules, and fitting all effects again under the model's own loss."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_softmax, xlogy

from evofuzzy.additive.edits import edited
from evofuzzy.additive.losses import EVIDENCE_SPREAD, huber_reach, require_counts
from evofuzzy.additive.newton import Curve, Design, fitted
from evofuzzy.additive.solving import EFFECT_SPREAD
from evofuzzy.additive.terms import Term, lines_with, terms_of
from evofuzzy.errors import InputError
from evofuzzy.estimator.encoding import rows_for
from evofuzzy.estimator.selection import front_of_one
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.doubts import require_usable
from evofuzzy.fuzzy.front import Front, front_of_model
from evofuzzy.fuzzy.outputs.kind import Effects, Fitting
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.rules import Line
from evofuzzy.levels import level_name


def refit(
    model: Any,
    X: Rows,
    y: Any,
    *,
    drop: Iterable[int] | int = (),
    change: Mapping[int, str] | None = None,
    sample_weight: Any = None,
) -> Front:
    """A front of one additive model, with the effects that fit these rows and its error on them.

    Rules are counted from 0. `drop` lists those to leave out. `change` gives some a new premise,
    as in `{3: "IF Age is at least old (begins at 60, fully from 90)"}`. The words, the limits, the
    loss, the monotone inputs and the classes' weights stay as they were.
    """
    given = front_of_model(model).selected
    output = given.output.refittable()
    system, numbers = edited(given, drop, change)
    require_usable(system.doubts_in(X, system.encode(X)))
    data = _with_class_weights(rows_for(system, X, y, sample_weight), output.fitting)
    fitters = _Fitters(system.base, data, output.fitting, numbers)
    refitted, lines = output.refitted(system.base, fitters)
    rules = (replace(rule, conclusion=line) for rule, line in zip(system.rules, lines, strict=True))
    return front_of_one(replace(system, rules=tuple(rules), output=refitted), data)


def _with_class_weights(data: TrainingSet, fitting: Fitting) -> TrainingSet:
    if not fitting.class_weights:
        return data
    weight = data.weight * np.array(fitting.class_weights)[data.codes]
    if not weight.any():
        raise InputError("the model gives no weight to the class of any of these rows")
    return replace(data, weight=weight / weight.sum())


class _Fitters(NamedTuple):
    """A kind of conclusion picks one. The ridge is the search's."""

    base: RuleBase
    data: TrainingSet
    fitting: Fitting
    numbers: list[int]
    """By which the user knows the rules."""

    def sums(self, lines: Sequence[Line], floor: float, ceiling: float) -> Effects:
        weight, y = self.data.weight, self.data.y.clip(floor, ceiling)

        def misses(sums: Array) -> Array:
            """A row on a limit is not missed by going past it."""
            lowest, highest = (
                np.where(y <= floor, floor, -np.inf),
                np.where(y >= ceiling, ceiling, np.inf),
            )
            return np.asarray(y - sums[0].clip(lowest, highest))

        def curve_at(sums: Array) -> Curve:
            now = misses(sums)
            reach = huber_reach(now) if self.fitting.huber else np.inf

            def deviances(sums: Array) -> Array:
                size = abs(misses(sums))
                return np.asarray(np.minimum(size, reach) * (2 * size - np.minimum(size, reach)))

            pull = now.clip(-reach, reach)
            is_past = (now == 0) & (sums[0] != y)
            bend = np.divide(pull, now, out=1.0 - is_past, where=now != 0)
            tamed = y - now + pull
            deviation = float(np.sqrt(weight @ np.square(tamed - weight @ tamed))) or 1.0
            noise = float(weight @ np.square(pull))
            return Curve(deviances, pull[None], bend[None], noise, EFFECT_SPREAD * deviation)

        return self._fit(lines, np.zeros(len(lines), np.intp), curve_at, np.median(y)[None])

    def factors(self, lines: Sequence[Line], farthest: float) -> Effects:
        require_counts(self.data)
        weight, y, mean = self.data.weight, self.data.y, self.data.mean
        spread = EFFECT_SPREAD * (float(np.sqrt(np.log1p(weight @ np.square(y / mean - 1)))) or 1.0)

        def deviances(sums: Array) -> Array:
            logs = sums[0].clip(-farthest, farthest)
            return np.asarray(2 * (np.exp(logs) - y - y * logs + xlogy(y, y)))

        def curve_at(sums: Array) -> Curve:
            means, noise = np.exp(sums), max(float(weight @ deviances(sums)), 0.0)
            return Curve(deviances, y - means, means, noise, spread)

        return self._fit(lines, np.zeros(len(lines), np.intp), curve_at, np.log([mean]))

    def evidence(self, lines: Sequence[Line], link: Indices, n_sums: int) -> Effects:
        """Two classes have one sum, which is the second's."""
        shares, classes = self.data.shares, np.asarray(self.data.classes)
        for label in classes[shares == 0]:
            raise InputError(
                f"a refit needs rows of every class, and none is {level_name(label)!r}"
            )
        first = len(classes) - n_sums
        is_of = np.arange(len(classes))[:, None] == self.data.y

        def logs(sums: Array) -> Array:
            return np.asarray(log_softmax(np.pad(sums, ((first, 0), (0, 0))), axis=0))

        def deviances(sums: Array) -> Array:
            return np.asarray(-2 * (is_of * logs(sums)).sum(axis=0))

        def curve_at(sums: Array) -> Curve:
            chances, spread = np.exp(logs(sums))[first:], EFFECT_SPREAD * EVIDENCE_SPREAD
            return Curve(deviances, is_of[first:] - chances, chances, 1.0, spread, chances)

        starts = np.diff(np.log(shares)) if first else np.log(shares)
        return self._fit(lines, link, curve_at, starts)

    def _fit(
        self,
        lines: Sequence[Line],
        link: Indices,
        curve_at: Callable[[Array], Curve],
        starts: Array,
    ) -> Effects:
        base, data, count = self.base, self.data, len(starts)
        terms, cells = list(terms_of(base, lines)), base.columns(data.X)
        firing = base.by_tiles(lambda _, logs: np.exp(logs).T)(data.X).T
        for index in np.flatnonzero(~firing.any(axis=1)):
            raise InputError(
                f"rule {self.numbers[index]} fires on none of these rows: drop it, or change it"
            )
        columns = np.ones((count + len(terms), len(data.y)))
        for column, term in zip(columns[count:], terms, strict=True):
            np.multiply(firing[term.rule], term.factors(base, cells), out=column)
        sums = np.array([*range(count), *(link[term.rule] for term in terms)])
        signs = np.array([0] * count + list(map(self._sign, terms)))
        design = Design(columns, sums, signs, data.weight, len(data.distinct[0]))
        values = fitted(design, curve_at, starts)
        return Effects(values[:count].tolist(), lines_with(lines, terms, values[count:]))

    def _sign(self, term: Term) -> int:
        monotone = dict(self.fitting.monotone)
        try:
            return term.sign(self.base, monotone)
        except InputError as why:
            raise InputError(
                f"the model is monotone in {', '.join(monotone)}, which rule "
                f"{self.numbers[term.rule]} cannot keep to: {why}"
            ) from None
