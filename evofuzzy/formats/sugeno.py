"""A model as a Sugeno system: MATLAB's `.fis`, and fuzzylite's `.fll`."""

from typing import Any, NamedTuple

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.formats.templating import identifiers, render
from evofuzzy.fuzzy.outputs import LinearOutput, WordOutput
from evofuzzy.fuzzy.rules import Line, Rule
from evofuzzy.fuzzy.sets import Bell, FuzzySet, Gaussian, Trapezoid
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Variable

FAR = 1e9
"""Neither format has shoulders, so one is a trapezoid that ends this many ranges away."""
_ALWAYS = Trapezoid("whatever", None, 0, 0, None)
_FLL_SHAPES = {"trimf": "Triangle", "trapmf": "Trapezoid", "gaussmf": "Gaussian", "gbellmf": "Bell"}


class _Term(NamedTuple):
    name: str
    shape: str
    numbers: list[float]


class _Input(NamedTuple):
    name: str
    low: float
    high: float
    terms: list[_Term]


class _Rule(NamedTuple):
    terms: dict[int, int]
    """The term of each input that it speaks of."""
    weight: float


def to_fis(system: RuleSystem, name: str) -> str:
    parts = _parts(system, name, ".fis")
    greatest = max(1.0, *(rule.weight for rule in parts["rules"]))
    return render("model.fis", scale=1 / greatest, **parts)


def to_fll(system: RuleSystem, name: str) -> str:
    """fuzzylite drops firings under 1e-6. Scaling all weights up changes nothing else."""
    parts = _parts(system, name, ".fll")
    for each in parts["inputs"]:
        each.terms[:] = [_for_fuzzylite(term) for term in each.terms]
    return render("model.fll", scale=2.0**600, **parts)


def _parts(system: RuleSystem, name: str, suffix: str) -> dict[str, Any]:
    output = _expressible(system, suffix)
    *names, output_name = identifiers(
        [*(each.name for each in system.inputs), output.variable.name]
    )
    inputs = [_input(variable, safe) for variable, safe in zip(system.inputs, names, strict=True)]
    always = {0: len(inputs[0].terms) - 1}
    rules = [_Rule(_terms(rule, system, suffix) or always, rule.weight) for rule in system.rules]
    lines = [_coefficients(rule, system) for rule in system.rules]
    can_miss = not all(isinstance(s, Gaussian | Bell) for v, _ in system.worded() for s in v.sets)
    if output.else_weight or can_miss or not rules:
        rules.append(_Rule(always, output.else_weight or 1e-280))
        lines.append([output.else_value])
    return {
        "name": identifiers([name])[0],
        "inputs": inputs,
        "output": _Input(output_name, *_range(output.variable), []),
        "rules": rules,
        "lines": lines,
        "by_min": system.conjunction == "min",
        "otherwise": output.else_value,
    }


def _expressible(system: RuleSystem, suffix: str) -> WordOutput | LinearOutput:
    if not isinstance(system.output, WordOutput | LinearOutput):
        why = (
            "has no classes"
            if system.output.kind == "classes"
            else "cannot cap a FALCON term's degree at 1"
        )
        raise InputError(f"{suffix} {why}, so it cannot hold this model: export .c or .py")
    if isinstance(system.output, LinearOutput) and system.output.rivals(system.rules):
        raise InputError(f"{suffix} would add up rules that share a line: export .c or .py")
    if nominal := [s.variable for rule in system.rules for s in rule.slopes if s.level is not None]:
        raise InputError(
            f"a {suffix} conclusion cannot test the level of {nominal[0]!r}: export .c or .py"
        )
    return system.output


def _input(variable: Variable, name: str) -> _Input:
    """All its words, and last one that always holds. Levels are numbered from 0, in order."""
    low, high = _range(variable)
    sets = [*map(variable.set_of, variable.words), _ALWAYS]
    names = identifiers(each.word for each in sets)
    terms = [_term(each, safe, low, high) for each, safe in zip(sets, names, strict=True)]
    return _Input(name, low, high, terms)


def _range(variable: Variable) -> tuple[float, float]:
    """A range wider on each side, since Octave refuses a row outside it."""
    low, high = (
        (0, len(variable.levels) - 1)
        if isinstance(variable, Nominal)
        else (variable.low, variable.high)
    )
    margin = (high - low) or max(abs(low), 1)
    return float(low - margin), float(high + margin)


def _term(fuzzy_set: FuzzySet, name: str, low: float, high: float) -> _Term:
    if isinstance(fuzzy_set, Gaussian):
        return _Term(name, "gaussmf", [fuzzy_set.sigma, fuzzy_set.core])
    if isinstance(fuzzy_set, Bell):
        return _Term(name, "gbellmf", [fuzzy_set.width, fuzzy_set.slope, fuzzy_set.core])
    (left, start, stop, right), far = fuzzy_set.parameters, FAR * (high - low)
    if left == -np.inf:
        left, start = low - 2 * far, low - far
    if right == np.inf:
        stop, right = high + far, high + 2 * far
    return (
        _Term(name, "trimf", [left, start, right])
        if start == stop
        else _Term(name, "trapmf", [left, start, stop, right])
    )


def _for_fuzzylite(term: _Term) -> _Term:
    """It takes the core first."""
    numbers = [term.numbers[-1], *term.numbers[:-1]] if term.shape.startswith("g") else term.numbers
    return _Term(term.name, _FLL_SHAPES[term.shape], numbers)


def _terms(rule: Rule, system: RuleSystem, suffix: str) -> dict[int, int]:
    base = system.base
    terms = {
        base.position[c.variable]: base.variable(c.variable).words.index(c.word)
        for c in rule.conditions
    }
    if len(terms) < len(rule.conditions):
        raise InputError(
            f"a {suffix} rule cannot have two conditions on one input: export .c or .py"
        )
    return terms


def _coefficients(rule: Rule, system: RuleSystem) -> list[float]:
    """A constant; or a slope for each input, and then the intercept."""
    if isinstance(system.output, WordOutput):
        return system.output.cores([rule])
    slopes = [0.0] * len(system.inputs) if rule.slopes else []
    for slope in rule.slopes:
        slopes[system.base.position[slope.variable]] += slope.coefficient
    return [*slopes, rule.concluding(Line).intercept]
