"""The model that every learner produces."""

import struct
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, cached_property
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.columns import Rows, as_frame, encode
from evofuzzy.fuzzy.explanation import Explanation, remarks, votes_of
from evofuzzy.fuzzy.outputs import Output, WordOutput
from evofuzzy.fuzzy.premises import Conjunction
from evofuzzy.fuzzy.rulebase import Predictor, RuleBase
from evofuzzy.fuzzy.rules import Condition, Rule
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable

_FLOAT = np.dtype(np.float64)


@dataclass(frozen=True, repr=False)
class RuleSystem:
    """Rules over named inputs, in the user's own units. It is immutable.

    A table needs only the columns that the rules use, and is matched by name. An array needs a
    column for each of `inputs`, in order.
    """

    inputs: tuple[Variable, ...]
    rules: tuple[Rule, ...]
    output: Output
    conjunction: Conjunction = "product"

    def __post_init__(self) -> None:
        self.predict_encoded  # noqa: B018 - making it checks every word

    @property
    def n_rules(self) -> int:
        """The ELSE rule is not counted."""
        return len(self.rules)

    @cached_property
    def complexity(self) -> int:
        """The number of conditions in all rules, plus the slopes of linear conclusions."""
        return sum(len(rule.conditions) + len(rule.slopes) for rule in self.rules)

    @cached_property
    def base(self) -> RuleBase:
        return RuleBase(self.inputs, self.rules, self.conjunction)

    @property
    def used_inputs(self) -> tuple[Variable, ...]:
        return tuple(self.inputs[position] for position in self.base.used)

    def worded(self) -> list[tuple[Numeric, set[str]]]:
        """Each variable that has sets in use, outputs last, with the words that are used."""
        inputs = [
            (v, self.base.words_used[v.name]) for v in self.used_inputs if isinstance(v, Numeric)
        ]
        return [each for each in inputs if each[1]] + self.output.worded(self.rules)

    def predict(self, X: Rows) -> NDArray[Any]:
        """One row of plain numbers takes a short cut: a control loop makes many such calls."""
        if (row := self._plain_row(X)) is not None:
            if self._predict_row is not None and (value := self._predict_row(row)) == value:
                result = np.empty(1)
                result[0] = value
                return result
            X = row
        return self.predict_encoded(self.encode(X))

    @cached_property
    def predict_encoded(self) -> Predictor:
        """Predict from the result of `encode`, to encode once for many systems."""
        return self.output.predictor(self.base)

    def firing(self, X: Rows) -> Matrix:
        """How strongly each rule fires, its weight included, as `[row, rule]`."""
        return self.base.by_tiles(lambda _, logs: np.exp(logs).T)(self.encode(X))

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
        firing = [*np.exp(logs[:, 0]).tolist(), self.output.else_weight]
        votes = votes_of(self.output.parts(self.base, columns, logs), self._text_at, firing)
        notes = list(remarks(self.used_inputs, cells[0, self.base.used]))
        if not (logs > -np.inf).any():
            notes.append("no rule fires, so only the ELSE rule covers this row")
        return Explanation(self.output.names, prediction, votes, tuple(notes))

    def encode(self, X: Rows) -> Matrix:
        if type(X) is np.ndarray and X.dtype == np.float64 and self._is_numeric:
            rows = X[None] if X.ndim == 1 else X
            if rows.shape[1:] == (len(self.inputs),):
                return rows
        return encode(as_frame(X, self.inputs), self.inputs, self.base.used)

    def rule_texts(self, most: int | None = None) -> list[str]:
        return [self._rule_text(rule) for rule in self.rules[:most]]

    def __str__(self) -> str:
        lines = [f"AND is the {'minimum' if self.conjunction == 'min' else 'product'}"]
        for variable in self.used_inputs:
            lines.append(f"{variable.name} (if missing: {variable.show(variable.encoded_fill)})")
            lines += (
                f"  {line}" for line in variable.vocabulary(self.base.words_used[variable.name])
            )
        vocabulary = (f"  {line}" for line in lines + self.output.vocabulary(self.rules))
        return "\n".join(
            [*self.rule_texts(), self.output.otherwise(), "", "Vocabulary", *vocabulary]
        )

    def __repr__(self) -> str:
        size = f"{self.n_rules} rules, complexity {self.complexity}"
        return f"<RuleSystem for {', '.join(self.output.names)}: {size}>"

    def _repr_html_(self) -> str:
        rules, vocabulary = map(escape, str(self).split("\n\nVocabulary\n", 1))
        items = "".join(f"<li>{line}</li>" for line in rules.splitlines())
        details = f"<details><summary>Vocabulary</summary><pre>{vocabulary}</pre></details>"
        return f'<div class="tex2jax_ignore mathjax_ignore"><ol>{items}</ol>{details}</div>'

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def _text_at(self, index: int) -> str:
        """The ELSE rule comes last."""
        is_else = index == self.n_rules
        return self.output.otherwise() if is_else else self._rule_text(self.rules[index])

    def _rule_text(self, rule: Rule) -> str:
        premise = " AND ".join(map(self._phrase, rule.conditions))
        weight = "" if rule.weight == 1 else f" WITH weight {rule.weight:.4g}"
        return f"IF {premise or 'anything'} THEN {self.output.phrase(rule)}{weight}"

    @cached_property
    def _phrase(self) -> Callable[[Condition], str]:
        variable = self.base.variable
        return cache(lambda condition: variable(condition.variable).phrase(condition.word))

    def _plain_row(self, X: Rows) -> NDArray[np.float64] | None:
        kind, width = type(X), len(self.inputs)
        if kind is np.ndarray:
            is_row = X.size == width == X.shape[-1] if X.ndim else False
            row = (X if X.ndim == 1 else X.ravel()) if is_row and X.dtype is _FLOAT else None
        elif kind is dict or kind is list:
            try:
                row = np.frombuffer(
                    self._pack(*(map(X.get, self.base.position) if kind is dict else X))
                )
            except struct.error:
                row = None
        else:
            row = None
        return row if row is not None and self._is_numeric else None

    @cached_property
    def _pack(self) -> Callable[..., bytes]:
        """It takes exactly one number for each input."""
        return struct.Struct(f"{len(self.inputs)}d").pack

    @cached_property
    def _predict_row(self) -> Callable[[NDArray[np.float64]], float] | None:
        return self.output.row_predictor(self.base) if isinstance(self.output, WordOutput) else None

    @cached_property
    def _is_numeric(self) -> bool:
        return not any(isinstance(variable, Nominal) for variable in self.used_inputs)
