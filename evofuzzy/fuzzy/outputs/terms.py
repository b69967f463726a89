"""Rules that conclude FALCON terms, one for each of several outputs (Lin and Lee 1991)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.formulas import Formula, Step, call, weighted_mean
from evofuzzy.fuzzy.outputs.competing import Competing, Part
from evofuzzy.fuzzy.outputs.kind import Appraisal, Scorer, Scorers, gaps_between
from evofuzzy.fuzzy.rulebase import Predictors, RuleBase, relative_firing
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.sets import Gaussian
from evofuzzy.fuzzy.variables import Numeric, Worded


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
class TermOutput(Competing):
    """A term's degree is the sum of its rules' firing, up to 1.

    An output is the mean of its terms' cores, weighted by degree × width.
    """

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

    def predictors(self, base: RuleBase) -> Predictors:
        outputs = self.terms(base.rules)

        def aggregate(columns: Array, log_firing: Array) -> Array:
            values = defuzzified(outputs, log_firing)
            return values[:, 0] if len(outputs) == 1 else values

        return base.predictors(aggregate)

    def worded(self, rules: Sequence[Rule]) -> list[Worded]:
        used = zip(*(rule.concluding(tuple) for rule in rules), strict=True)
        return [
            variable.worded({(word, "is") for word in words})
            for variable, words in zip(self.variables, used, strict=False)
        ]

    def vocabulary(self, base: RuleBase) -> list[str]:
        worded = self.worded(base.rules)
        return [line for each in worded for line in (each.variable.name, *each.vocabulary())]

    def appraise(self, base: RuleBase, rows: Matrix, y: Array, weight: Array) -> Appraisal:
        targets = y.T
        means = base.rule_means(rows, weight, lambda tile, *_: list(targets[:, tile]))
        cores = [terms.core[terms.link[:-1]] for terms in self.terms(base.rules)]
        table: dict[str, Array] = {}
        for name, said, mean in zip(self.names, cores, means, strict=True):
            keys = f"concludes_{name}", f"mean_{name}"
            keys = keys if len(cores) > 1 else ("concludes", "mean_target")
            table |= dict(zip(keys, (said, mean), strict=True))
        gaps = [gaps_between(*own, weight) for own in zip(cores, means, targets, strict=True)]
        return Appraisal(table, np.mean(gaps, axis=0))

    def formulas(self, base: RuleBase) -> list[Formula]:
        firing, greatest = self._relative_firing(base)
        one = call("exp", call("min", call("subtract", 0.0, greatest), 700.0))
        cap = Step("cap", one, "A degree of 1, on the scale of the firing strengths")
        outputs = []
        for number, (cores, widths, link) in enumerate(self.terms(base.rules), 1):
            masses = []
            for term, width in enumerate(widths.tolist()):
                degree = call("add", *(firing[rule] for rule in np.flatnonzero(link == term)))
                mass = call("multiply", call("min", degree, cap), width)
                masses.append(Step(f"mass_{number}_{term + 1}", mass))
            outputs.append(weighted_mean(cores.tolist(), masses))
        return outputs

    def sugeno(self, base: RuleBase) -> NoReturn:
        raise InputError("a Sugeno system cannot cap a FALCON term's degree at 1")

    def scorer(self, base: RuleBase, columns: Array, scorers: Scorers) -> Scorer:
        return scorers.terms(self.terms(base.rules))

    def _parts(self, base: RuleBase, columns: Array, log_firing: Array) -> list[Part]:
        strengths, log_scale = relative_firing(log_firing, 0)
        parts = []
        for name, terms in zip(self.names, self.terms(base.rules), strict=True):
            sums, term_shares = terms.activate(strengths, log_scale)
            shares = (strengths * (term_shares / np.maximum(sums, 1e-300))[terms.link])[:, 0]
            parts.append(Part(name, shares, shares * terms.core[terms.link]))
        return parts

    @property
    def _else(self) -> tuple[str, float]:
        pairs = zip(self.variables, self.else_values, strict=True)
        return " AND ".join(f"{v.name} is {v.show(value)}" for v, value in pairs), 0.0

    def _phrase(self, rule: Rule) -> str:
        return " AND ".join(map(Numeric.phrase, self.variables, rule.concluding(tuple)))
