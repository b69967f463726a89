"""Dropping or changing rules, and fitting all effects again under the model's own loss."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_softmax, softmax

from evofuzzy.additive.edits import edited
from evofuzzy.additive.losses import Huber, LogLoss, Poisson, SquaredError
from evofuzzy.additive.newton import Design, Expansion, fitted
from evofuzzy.additive.terms import Term, columns_of, firing_of, lines_with, terms_of
from evofuzzy.additive.wild import without_wild
from evofuzzy.errors import InputError
from evofuzzy.estimator.encoding import rows_for
from evofuzzy.estimator.selection import front_of_one
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.doubts import require_usable
from evofuzzy.fuzzy.front import Front, front_of_model
from evofuzzy.fuzzy.measures import LEAST_PROBABILITY
from evofuzzy.fuzzy.outputs.kind import Effects, Fitting
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.rules import Line
from evofuzzy.fuzzy.system import RuleSystem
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
    fitting = given.output.refittable().fitting
    system, numbers = edited(given, drop, change)
    require_usable(system.doubts_in(X, system.encode(X)))
    data = _with_class_weights(rows_for(system, X, y, sample_weight), fitting)
    if fitting.drop_wild:
        wild, weight = without_wild(data, sample_weight, lambda _: system.base)
        data = rows_for(system, X, y, weight) if len(wild) else data
    for index in np.flatnonzero(~firing_of(system.base, data.X).any(axis=1)):
        raise InputError(
            f"rule {numbers[index]} fires on none of these rows: drop it, or change it"
        )
    if data.classes is not None:
        _require_each_class(system, data)
    return front_of_one(with_fitted_effects(system, data, numbers), data)


def with_fitted_effects(
    system: RuleSystem, data: TrainingSet, numbers: Sequence[int] = ()
) -> RuleSystem:
    """`numbers` are those by which the user knows the rules, if not their places."""
    output, numbers = system.output.refittable(), numbers or range(system.n_rules)
    fitters = _Fitters(system.base, data, output.fitting, numbers)
    refitted, lines = output.refitted(system.base, fitters)
    rules = (replace(rule, conclusion=line) for rule, line in zip(system.rules, lines, strict=True))
    return replace(system, rules=tuple(rules), output=refitted)


def _require_each_class(system: RuleSystem, data: TrainingSet) -> None:
    """But for one that the model hardly expects, such as a class that a file only declares."""
    expected = system.answer_encoded(data.X).sum(axis=0)
    for label in np.asarray(data.classes)[(data.shares == 0) & (expected >= 1)]:
        raise InputError(f"a refit needs rows of every class, and none is {level_name(label)!r}")


def _with_class_weights(data: TrainingSet, fitting: Fitting) -> TrainingSet:
    if not fitting.class_weights:
        return data
    weight = data.weight * np.array(fitting.class_weights)[data.codes]
    if not weight.any():
        raise InputError("the model gives no weight to the class of any of these rows")
    return replace(data, weight=weight / weight.sum())


class _Fitters(NamedTuple):
    """A kind of conclusion picks one. The search's losses set Huber's reach and the ridge."""

    base: RuleBase
    data: TrainingSet
    fitting: Fitting
    numbers: Sequence[int]

    def sums(self, lines: Sequence[Line], floor: float, ceiling: float) -> Effects:
        data = replace(self.data, y=(y := self.data.y.clip(floor, ceiling)))
        # A row on a limit is not missed by going past it.
        ends = np.where(y <= floor, floor, -np.inf), np.where(y >= ceiling, ceiling, np.inf)
        plain = SquaredError(data, clamp=False)

        def expand_at(sums: Array) -> Expansion:
            means = sums.clip(*ends)
            loss = Huber(data, False, means[0]) if self.fitting.huber else plain
            unit, misses = loss.unit, y - means

            def deviances(sums: Array) -> Array:
                return np.asarray(loss.deviances(sums.clip(*ends) / unit, y / unit) * unit**2)

            pull = misses.clip(-loss.reach * unit, loss.reach * unit)
            bend = np.divide(pull, misses, out=1.0 * (means == sums), where=misses != 0)
            noise = data.weight @ loss.deviances(means / unit, loss.targets.labels / unit)
            return Expansion(deviances, pull, bend, float(noise) * unit**2, unit**2)

        return self._fit(lines, np.zeros(len(lines), np.intp), expand_at, np.median(y)[None])

    def factors(self, lines: Sequence[Line], farthest: float) -> Effects:
        loss, weight, y = Poisson(self.data), self.data.weight, self.data.y[None]
        variance = loss.variance(y / self.data.mean, weight) or 1.0

        def deviances(sums: Array) -> Array:
            return loss.deviances(np.exp(sums.clip(-farthest, farthest)), y)

        def expand_at(sums: Array) -> Expansion:
            means, noise = np.exp(sums), max(float(weight @ deviances(sums)), 0.0)
            return Expansion(deviances, y - means, means, noise, variance)

        return self._fit(lines, np.zeros(len(lines), np.intp), expand_at, np.log([self.data.mean]))

    def evidence(self, lines: Sequence[Line], link: Indices) -> Effects:
        shares = np.maximum(self.data.shares, LEAST_PROBABILITY)
        loss, is_of = LogLoss(self.data), np.arange(len(shares))[:, None] == self.data.y
        variance = loss.variance(is_of, self.data.weight)

        def deviances(sums: Array) -> Array:
            return np.asarray(-2 * (is_of * log_softmax(sums, axis=0)).sum(axis=0))

        def expand_at(sums: Array) -> Expansion:
            chances = softmax(sums, axis=0)
            return Expansion(deviances, is_of - chances, chances, loss.noise, variance, chances)

        return self._fit(lines, link, expand_at, np.log(shares))

    def _fit(
        self,
        lines: Sequence[Line],
        link: Indices,
        expand_at: Callable[[Array], Expansion],
        starts: Array,
    ) -> Effects:
        base, data, count = self.base, self.data, len(starts)
        terms = list(terms_of(base, lines, data.X))
        columns = columns_of(base, terms, data.X, count)
        sums = np.array([*range(count), *(link[term.rule] for term in terms)])
        signs = np.array([0] * count + list(map(self._sign, terms)))
        signs[sums < count - 1] *= -1  # of two classes, the second is the monotone one
        design = Design(columns, sums, signs, data.weight, len(data.distinct[0]) * data.evenness)
        values = fitted(design, expand_at, starts)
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
