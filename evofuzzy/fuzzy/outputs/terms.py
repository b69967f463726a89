"""Rules that conclude FALCON terms, one for each of several outputs (Lin and Lee 1991)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.explanation import Part
from evofuzzy.fuzzy.rulebase import Predictor, RuleBase, else_text, relative_firing
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.sets import Gaussian
from evofuzzy.fuzzy.variables import Numeric


class Terms(NamedTuple):
    """One output's terms, and the term of each rule. ELSE is a last rule, with a last term."""

    core: Array
    width: Array
    link: NDArray[np.intp]

    def activate(self, strengths: Array, log_scale: Array) -> tuple[Array, Array]:
        """From `relative_firing`: each term's sum of strengths, and its share of the output."""
        sums = (np.arange(len(self.core))[:, None] == self.link) @ strengths
        masses = self.width[:, None] * np.minimum(sums, np.exp(np.minimum(-log_scale, 700)))
        return sums, masses / masses.sum(axis=0)


def defuzzified(outputs: Sequence[Terms], log_firing: Array) -> Array:
    """`[row, output]`."""
    firing = relative_firing(log_firing, 0)
    return np.column_stack([terms.core @ terms.activate(*firing)[1] for terms in outputs])


@dataclass(frozen=True, slots=True)
class TermOutput:
    """A term's degree is the sum of its rules' firing, up to 1.

    An output is the mean of its terms' cores, weighted by degree × width.
    """

    measure: ClassVar[str] = "half_mse"
    variables: tuple[Numeric, ...]
    else_values: tuple[float, ...]
    kind: Literal["terms"] = "terms"

    def __post_init__(self) -> None:
        if not 0 < len(self.variables) == len(self.else_values):
            raise InputError("each output needs one ELSE value")
        if not all(isinstance(term, Gaussian) for output in self.variables for term in output.sets):
            raise InputError("a FALCON output's terms are Gaussians")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def else_weight(self) -> float:
        return 0.0

    def terms(self, rules: Sequence[Rule]) -> list[Terms]:
        if any(len(rule.concluding(tuple)) != len(self.variables) for rule in rules):
            raise InputError("a rule needs one term for each output")
        outputs = []
        for place, variable in enumerate(self.variables):
            sets = variable.sets
            link = [sets.index(variable.set_of(rule.concluding(tuple)[place])) for rule in rules]
            core, width = np.array([*(s.parameters for s in sets), (self.else_values[place], 1)]).T
            outputs.append(Terms(core, width, np.array([*link, len(sets)])))
        return outputs

    def predictor(self, base: RuleBase) -> Predictor:
        outputs = self.terms(base.rules)

        def aggregate(columns: Array, log_firing: Array) -> Array:
            values = defuzzified(outputs, log_firing)
            return values[:, 0] if len(outputs) == 1 else values

        return base.by_tiles(aggregate)

    def parts(self, base: RuleBase, columns: Array, log_firing: Array) -> list[Part]:
        strengths, log_scale = relative_firing(log_firing, 0)
        parts = []
        for name, terms in zip(self.names, self.terms(base.rules), strict=True):
            sums, term_shares = terms.activate(strengths, log_scale)
            shares = (strengths * (term_shares / np.maximum(sums, 1e-300))[terms.link])[:, 0]
            parts.append(Part(name, shares, shares * terms.core[terms.link]))
        return parts

    def phrase(self, rule: Rule) -> str:
        return " AND ".join(map(Numeric.phrase, self.variables, rule.concluding(tuple)))

    def otherwise(self) -> str:
        pairs = zip(self.variables, self.else_values, strict=True)
        return else_text(" AND ".join(f"{v.name} is {v.show(value)}" for v, value in pairs), 0)

    def worded(self, rules: Sequence[Rule]) -> list[tuple[Numeric, set[str]]]:
        used = zip(*(rule.concluding(tuple) for rule in rules), strict=True)
        return [
            (variable, set(words)) for variable, words in zip(self.variables, used, strict=False)
        ]

    def vocabulary(self, rules: Sequence[Rule]) -> list[str]:
        return [
            line
            for variable, used in self.worded(rules)
            for line in (variable.name, *(f"  {text}" for text in variable.vocabulary(used)))
        ]
