"""The model that every learner produces."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from html import escape
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.assessment import COVERAGE, Assessment
from evofuzzy.fuzzy.columns import Rows, as_frame, checked_weights, column_of, encode, in_order
from evofuzzy.fuzzy.doubts import Doubt, by_row, doubts_in, is_measuring, require_usable, warn
from evofuzzy.fuzzy.explanation import Explanation, remarks
from evofuzzy.fuzzy.importance import in_proportion, swap_shares
from evofuzzy.fuzzy.inspectable import Inspectable
from evofuzzy.fuzzy.intervals import Intervals
from evofuzzy.fuzzy.outputs import Output
from evofuzzy.fuzzy.plain_rows import plain_row_reader
from evofuzzy.fuzzy.premises import Conjunction
from evofuzzy.fuzzy.rulebase import Predictor, Predictors, RowPredictor, RuleBase
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable, Worded
from evofuzzy.levels import PLAIN, Spelling


@dataclass(frozen=True, repr=False)
class RuleSystem(Inspectable):
    """A fitted model: IF-THEN rules over named inputs, in the user's own units. It is immutable.

    An estimator has one as `system_`, and a loaded front as `selected`. `print` shows all that a
    prediction is worked out from.

    Methods take rows as `X`. A table needs only the columns that the rules use, and is matched by
    name. An array needs a column for each of `inputs`, in order. One row may be a list or a dict.
    Those named `..._encoded` take the result of `encode`, and give no warning of doubtful rows.

    Attributes
    ----------
    inputs : Each column of training, with its range and its words.
    rules : Their conditions and conclusions.
    output : The target, and how rules combine to a prediction of it.
    conjunction : What AND is: the "product" or the "min" of memberships.
    """

    inputs: tuple[Variable, ...]
    rules: tuple[Rule, ...]
    output: Output
    conjunction: Conjunction = "product"
    spelling: Spelling = field(default=PLAIN, compare=False)
    """How the training table was read. New rows are read the same way."""
    intervals: Intervals | None = field(default=None, compare=False)
    """Measured for just these rules. A changed copy of the system loses them."""

    def __post_init__(self) -> None:
        self._predictors  # noqa: B018 - making them checks every word
        self._keep_only_own_intervals()

    @property
    def n_rules(self) -> int:
        """The number of rules, without any ELSE rule or base value."""
        return len(self.rules)

    @cached_property
    def complexity(self) -> int:
        """The number of conditions in all rules, plus the slopes of their conclusions."""
        return sum(len(rule.conditions) + len(rule.slopes) for rule in self.rules)

    @cached_property
    def base(self) -> RuleBase:
        """The inputs and the rules, as the `output` takes them."""
        return RuleBase(self.inputs, self.rules, self.conjunction)

    @property
    def used_inputs(self) -> tuple[Variable, ...]:
        """The inputs that the rules speak of. New rows need no others."""
        return tuple(self.inputs[position] for position in self.base.used)

    def with_spelling(self, spelling: Spelling) -> Self:
        """A copy that reads new rows as a table of this spelling was read."""
        return self._twin(spelling=spelling)

    def with_intervals(self, intervals: Intervals | None) -> Self:
        """A copy with these intervals, or with none."""
        return self._twin(intervals=intervals)

    def _twin(self, **changes: Any) -> Self:
        """Its rules are not checked and compiled again, which for a whole front takes a while."""
        twin, kept = object.__new__(type(self)), ("base", "_predictors", *self.__match_args__)
        vars(twin).update({name: getattr(self, name) for name in kept}, **changes)
        twin._keep_only_own_intervals()
        return twin

    def _keep_only_own_intervals(self) -> None:
        given, parts = self.intervals, (self.inputs, self.rules, self.output, self.conjunction)
        if given and not (len(given.by_rule) == self.n_rules and given.is_of(parts)):
            vars(self)["intervals"] = None

    def worded(self) -> list[Worded]:
        """Each variable that has sets in use, outputs last, with those sets."""
        return [*self._worded_inputs().values(), *self.output.worded(self.rules)]

    def predict(self, X: Rows) -> NDArray[Any]:
        """A number or a class for each row; for several targets, `[row, target]`.

        The first doubtful row that it meets gives a `DoubtWarning`: see `doubts`.
        """
        # One row of plain numbers takes a short cut, which gives NaN where it cannot answer.
        if self._is_numeric and (row := self._plain_row(X)) is not None:
            if self._predict_row is not None and (value := self._predict_row(row)) == value:
                result = np.empty(1)
                result[0] = value
                return result
            X = row
        if (watchful := self._predictors.watchful) is None:
            return self.predict_encoded(self.encode_checked(X))
        results, are_ordinary = watchful(rows := self.encode(X))
        if not are_ordinary:
            self._warn_or_refuse(X, rows)
        return results

    def predict_proba(self, X: Rows) -> Matrix:
        """The probability of each class for each row, in the order of `classes_`."""
        return self.predict_proba_encoded(self.encode_checked(X))

    def predict_interval(self, X: Rows, coverage: float = COVERAGE) -> Matrix:
        """A lower and an upper bound for each row, which hold that share of new rows' targets."""
        return self.predict_interval_encoded(self.encode_checked(X), coverage)

    def predict_interval_encoded(self, rows: Matrix, coverage: float = COVERAGE) -> Matrix:
        if self.output.labels:
            raise InputError(f"{self.output.names[0]!r} holds classes, which have no intervals")
        if self.intervals is None:
            raise InputError(
                "this model has no held-out errors to make intervals from: its method holds no "
                "rows out, a more accurate model of its size has them, it was changed, or an "
                "earlier release saved it. Fit an additive model"
            )
        bounds = np.empty((len(rows), 2))
        for tile in self.base.premises.tiles(len(rows)):
            predictions, firing = self.predict_encoded(rows[tile]), self.firing_encoded(rows[tile])
            bounds[tile] = self.intervals.around(predictions, firing, coverage)
        return np.clip(bounds, *self.output.limits, out=bounds)

    def encode_checked(self, X: Rows) -> Matrix:
        """`encode` for a user's prediction: it warns of doubtful rows, once for each system, and
        refuses a needed column in which nothing is usable."""
        if not self.base.are_ordinary(rows := self.encode(X)):
            self._warn_or_refuse(X, rows)
        return rows

    def doubts(self, X: Rows) -> NDArray[Any]:
        """For each row, text that names its filled cells, unseen levels and far-out values."""
        return by_row(self.doubts_in(X, rows := self.encode(X)), len(rows))

    def doubts_in(self, X: Rows, rows: Matrix) -> list[Doubt]:
        """By column and cause. `rows` is the result of `encode`."""
        return doubts_in(self.base, rows, lambda name: column_of(self._frame(X), name))

    @cached_property
    def predict_encoded(self) -> Predictor:
        """Predict from the result of `encode`, to encode once for many systems."""
        return self._predictors.rows

    @cached_property
    def predict_proba_encoded(self) -> Predictor:
        return self.output.probabilities(self.base)

    @property
    def answer_encoded(self) -> Predictor:
        """What it is judged on: its predictions, or for classes its probabilities."""
        return self.predict_proba_encoded if self.output.labels else self.predict_encoded

    def assess(self, X: Rows, y: Any, sample_weight: Any = None) -> Assessment:
        """How well it predicts these rows, and how many of them its intervals hold."""
        return self.assess_encoded(self.encode(X), y, sample_weight)

    def assess_encoded(self, rows: Matrix, y: Any, sample_weight: Any = None) -> Assessment:
        assessment = self.assess_answers(rows, y, sample_weight)
        if self.intervals and self.intervals.greatest_coverage >= COVERAGE:
            return replace(assessment, bounds=self.predict_interval_encoded(rows))
        return assessment

    def assess_answers(self, rows: Matrix, y: Any, sample_weight: Any = None) -> Assessment:
        """Of encoded rows, without the intervals, which take far longer."""
        answers, labels = self.answer_encoded(rows), self.output.labels
        targets = in_order(y, self.output.names)
        return Assessment.of(targets, answers, labels, sample_weight, spelling=self.spelling)

    def score(self, X: Rows, y: Any, sample_weight: Any = None) -> float:
        """As in scikit-learn: R², or for classes the accuracy."""
        figures = self.assess_answers(self.encode_checked(X), y, sample_weight).figures
        return figures["accuracy" if self.output.labels else "r2"]

    def importances(self, X: Rows, sample_weight: Any = None) -> pd.Series:
        """Each input's share of how far answers move when one input is taken from another row."""
        if not len(rows := self.encode(X)):
            raise InputError("importances are measured on rows, and X has none")
        drawn = rows[in_proportion(checked_weights(sample_weight, len(rows)))]
        shares = swap_shares(self.answer_encoded, drawn, self.base.used)
        return pd.Series(shares, list(self.base.position), name="importance")

    def firing(self, X: Rows) -> Matrix:
        """How strongly each rule fires, its weight included, as `[row, rule]`."""
        return self.firing_encoded(self.encode(X))

    def firing_encoded(self, rows: Matrix) -> Matrix:
        return self.base.by_tiles(lambda _, logs: np.exp(logs).T)(rows)

    def coverage(self, X: Rows) -> float:
        """The share of rows that fire at least one rule."""
        covered = self.base.by_tiles(lambda _, logs: (logs > -np.inf).any(axis=0))
        return float(covered(self.encode(X)).mean())

    def explain(self, row: Rows) -> Explanation:
        """The rules that one row fires, and the part of each in the prediction."""
        cells = self.encode(row)
        if len(cells) != 1:
            raise InputError(f"explain takes one row, not {len(cells)}")
        prediction, columns = self.predict_encoded(cells).tolist()[0], self.base.columns(cells)
        logs = self.base.premises.log_firing(columns)
        votes = tuple(self.output.votes(self.base, columns, logs))
        notes = (
            *remarks(self.used_inputs, cells[0, self.base.used]),
            *self.output.notes(self.base, columns, logs),
        )
        return Explanation(self.output.names, prediction, votes, notes)

    def encode(self, X: Rows) -> Matrix:
        """The rows as numbers, with a column for each input: NaN if missing, a level by place."""
        if type(X) is np.ndarray and X.dtype == np.float64 and self._is_numeric:
            rows = X[None] if X.ndim == 1 else X
            if rows.shape[1:] == (len(self.inputs),):
                return self.spelling.masked(rows)
        return encode(self._frame(X), self.inputs, self.base.used, self.spelling)

    def rule_texts(self, most: int | None = None) -> list[str]:
        """A line for each rule, or for the first `most`."""
        return [self.output.rule_text(self.base, rule) for rule in self.rules[:most]]

    def lines(self, most: int | None = None) -> list[str]:
        """The model as people read it: up to `most` rules, and any base value, ELSE or limits."""
        texts = self.rule_texts(most)
        hidden = self.n_rules - len(texts)
        return self.output.lines([*texts, f"… and {hidden:,} more"] if hidden else texts)

    def __str__(self) -> str:
        lines = [f"AND is the {'minimum' if self.conjunction == 'min' else 'product'}"]
        worded = self._worded_inputs()
        for variable in self.used_inputs:
            lines.append(f"{variable.name} (if missing: {variable.show(variable.encoded_fill)})")
            lines += worded[variable.name].vocabulary() if variable.name in worded else []
        vocabulary = (f"  {line}" for line in lines + self.output.vocabulary(self.base))
        return "\n".join([*self.lines(), "", "Vocabulary", *vocabulary])

    def __repr__(self) -> str:
        size = f"{self.n_rules} rules, complexity {self.complexity}"
        return f"<RuleSystem for {', '.join(self.output.names)}: {size}>"

    def _repr_html_(self) -> str:
        rules, vocabulary = map(escape, str(self).split("\n\nVocabulary\n", 1))
        items = "".join(f"<li>{line}</li>" for line in rules.splitlines())
        details = f"<details><summary>Vocabulary</summary><pre>{vocabulary}</pre></details>"
        return f'<div class="tex2jax_ignore mathjax_ignore"><ul>{items}</ul>{details}</div>'

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, each.name) for each in fields(self))

    def _frame(self, X: Rows) -> Any:
        return as_frame(X, self.inputs, self.output.names)

    def _warn_or_refuse(self, X: Rows, rows: Matrix) -> None:
        has_warned = "_has_warned" in vars(self)
        # One ordinary row shows that every column has a usable cell.
        is_usable = len(rows) == 1 or any(map(self.base.are_ordinary, rows[:8, None]))
        if (has_warned and is_usable) or is_measuring():
            return
        require_usable(doubts := self.doubts_in(X, rows))
        if not has_warned:
            warn(doubts)
            vars(self)["_has_warned"] = True
            vars(self).pop("_predict_row", None)  # from now on, it may answer for doubtful rows

    def _worded_inputs(self) -> dict[str, Worded]:
        said = self.base.words_used
        numeric = (each for each in self.used_inputs if isinstance(each, Numeric))
        return {each.name: each.worded(said[each.name]) for each in numeric if said[each.name]}

    @cached_property
    def _plain_row(self) -> Callable[[Rows], NDArray[np.float64] | None]:
        return plain_row_reader(list(self.base.position))

    @cached_property
    def _predictors(self) -> Predictors:
        return self.output.predictors(self.base)

    @cached_property
    def _predict_row(self) -> RowPredictor | None:
        if (make := self._predictors.for_one_row) is None:
            return None
        predict, markers = make("_has_warned" not in vars(self)), set(self.spelling.markers)
        if not markers:
            return predict
        return lambda row: predict(row) if markers.isdisjoint(row.tolist()) else np.nan

    @cached_property
    def _is_numeric(self) -> bool:
        return not any(isinstance(variable, Nominal) for variable in self.used_inputs)
