"""The model that every learner produces."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.columns import Rows, as_frame, encode
from evofuzzy.fuzzy.explanation import Explanation, remarks
from evofuzzy.fuzzy.inference import Matrix, Program, assemble, firing_strengths
from evofuzzy.fuzzy.outputs import Output
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable


@dataclass(frozen=True, repr=False)
class RuleSystem:
    """Rules over named inputs, in the user's own units. It is immutable.

    A table needs only the columns that the rules use, and is matched by name. An array needs a
    column for each of `inputs`, in order.
    """

    inputs: tuple[Variable, ...]
    rules: tuple[Rule, ...]
    output: Output

    def __post_init__(self) -> None:
        if len(self._by_name) < len(self.inputs):
            raise InputError("two inputs have the same name")
        if unknown := self._words_used.keys() - self._by_name.keys():
            raise InputError(f"a rule speaks of {min(unknown)!r}, which is not an input")
        self._program  # noqa: B018 - assembling it checks every word

    @property
    def n_rules(self) -> int:
        """The ELSE rule is not counted."""
        return len(self.rules)

    @property
    def complexity(self) -> int:
        """The number of conditions in all rules."""
        return sum(len(rule.conditions) for rule in self.rules)

    @property
    def used_inputs(self) -> tuple[Variable, ...]:
        return tuple(self.inputs[position] for position in self._used)

    def worded(self) -> list[tuple[Numeric, set[str]]]:
        """Each variable that has sets in use, the output last, with the words that are used."""
        inputs = [(v, self._words_used[v.name]) for v in self.used_inputs if isinstance(v, Numeric)]
        return inputs + self.output.worded(self.rules)

    def predict(self, X: Rows) -> NDArray[Any]:
        return self.predict_encoded(self.encode(X))

    def predict_encoded(self, rows: Matrix) -> NDArray[Any]:
        """Predict from the result of `encode`, to encode once for many systems."""
        predictions = self.output.aggregate(self._program, rows)
        return self._refuse_infinity(rows) if predictions is None else predictions

    def firing(self, X: Rows) -> Matrix:
        """How strongly each rule fires, its weight included, as `[row, rule]`."""
        return self.firing_encoded(self.encode(X))

    def firing_encoded(self, rows: Matrix) -> Matrix:
        strengths = np.empty((self.n_rules, len(rows)))
        if not firing_strengths(rows, *self._program, self._program.workspace(), strengths):
            self._refuse_infinity(rows)
        return strengths.T

    def coverage(self, X: Rows) -> float:
        """The share of rows that fire at least one rule."""
        return float(self.firing(X).any(axis=1).mean())

    def explain(self, row: Rows) -> Explanation:
        """The rules that one row fires, and the part of each in the prediction."""
        cells = self.encode(row)
        if len(cells) != 1:
            raise InputError(f"explain takes one row, not {len(cells)}")
        firing = self.firing_encoded(cells)[0]
        votes = self.output.votes(self.rules, self.rule_texts(), firing)
        notes = list(remarks(self.used_inputs, cells[0, list(self._used)]))
        if not firing.any():
            notes.append("no rule fires, so only the ELSE rule covers this row")
        return Explanation(
            self.output.name,
            self.predict_encoded(cells).tolist()[0],
            tuple(sorted(votes, key=lambda vote: -vote.share)),
            tuple(notes),
        )

    def encode(self, X: Rows) -> Matrix:
        if type(X) is np.ndarray and X.dtype == np.float64 and self._is_numeric:
            rows = X[None] if X.ndim == 1 else X
            if rows.shape[1:] == (len(self.inputs),):
                return rows
        return encode(as_frame(X, self.inputs), self.inputs, self._used)

    def rule_texts(self, most: int | None = None) -> list[str]:
        return [self._rule_text(rule) for rule in self.rules[:most]]

    def __str__(self) -> str:
        lines = [*self.rule_texts(), self.output.otherwise(), "", "Vocabulary"]
        for variable in self.used_inputs:
            lines.append(f"  {variable.name} (if missing: {variable.show(variable.encoded_fill)})")
            lines += (
                f"    {line}" for line in variable.vocabulary(self._words_used[variable.name])
            )
        lines.append(f"  {self.output.name}")
        lines += (f"    {line}" for line in self.output.vocabulary(self.rules))
        return "\n".join(lines)

    def __repr__(self) -> str:
        size = f"{self.n_rules} rules, complexity {self.complexity}"
        return f"<RuleSystem for {self.output.name!r}: {size}>"

    def _rule_text(self, rule: Rule) -> str:
        premise = " AND ".join(
            self._by_name[condition.variable].phrase(condition.word)
            for condition in rule.conditions
        )
        weight = "" if rule.weight == 1 else f" WITH weight {rule.weight:.4g}"
        return f"IF {premise or 'anything'} THEN {self.output.phrase(rule)}{weight}"

    def _refuse_infinity(self, rows: Matrix) -> NoReturn:
        row, slot = np.argwhere(np.isinf(rows[:, list(self._used)]))[0]
        name = self.used_inputs[slot].name
        raise InputError(f"column {name!r}, row {row}: 'inf' is not a finite number")

    @cached_property
    def _by_name(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.inputs}

    @cached_property
    def _words_used(self) -> dict[str, set[str]]:
        words = defaultdict(set)
        for rule in self.rules:
            for condition in rule.conditions:
                words[condition.variable].add(condition.word)
        return dict(words)

    @cached_property
    def _used(self) -> tuple[int, ...]:
        return tuple(i for i, each in enumerate(self.inputs) if each.name in self._words_used)

    @cached_property
    def _is_numeric(self) -> bool:
        return not any(isinstance(variable, Nominal) for variable in self.used_inputs)

    @cached_property
    def _program(self) -> Program:
        values = [self.output.value_of(rule) for rule in self.rules]
        return assemble(self.inputs, self._used, self.rules, values)
