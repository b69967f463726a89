"""Reading IF-THEN rules in the form that the package prints."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.outputs import ClassOutput
from evofuzzy.fuzzy.premise_text import known_conditions, take
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.variables import Variable

_RULE = re.compile(r"IF (?P<premise>.*) THEN (?P<conclusion>.*)", re.IGNORECASE)
_ELSE = re.compile(r"ELSE (?P<conclusion>.*?)(?: if no rule fires)?", re.IGNORECASE)
_WEIGHT = re.compile(r" WITH weight (\S+)$", re.IGNORECASE)
_NEAR = re.compile(r" \(≈ [^()]*\)")


def parse_rules(
    text: str, inputs: Sequence[Variable], output: ClassOutput
) -> tuple[tuple[Rule, ...], ClassOutput]:
    """One rule a line. `#` starts a comment line, and a printed vocabulary is skipped."""
    rules = []
    for number, raw in enumerate(text.splitlines(), 1):
        line = _NEAR.sub("", " ".join(raw.split())).removeprefix("\ufeff")
        if line == "Vocabulary":
            break
        if not line or line.startswith("#"):
            continue
        try:
            weight, line = _weight(line), _WEIGHT.sub("", line)
            if found := _RULE.fullmatch(line):
                conclusion = _class(found["conclusion"], output)
                premise = known_conditions(found["premise"], inputs)
                rules.append(Rule(premise, conclusion, 1.0 if weight is None else weight))
            elif found := _ELSE.fullmatch(line):
                output = replace(
                    output,
                    else_class=_class(found["conclusion"], output),
                    else_weight=weight or 0.0,
                )
            else:
                raise InputError("expected IF input is word AND ... THEN target is class")
        except InputError as error:
            raise InputError(f"rule text, line {number}: {error}") from None
    if not rules:
        raise InputError("the rule text has no rule")
    return tuple(rules), output


def _weight(line: str) -> float | None:
    if not (found := _WEIGHT.search(line)):
        return None
    if not re.fullmatch(r"\d*\.?\d+(e-?\d+)?", found[1]) or float(found[1]) > 1:
        raise InputError(f"the weight {found[1]!r} is not a number from 0 to 1")
    return float(found[1])


def _class(text: str, output: ClassOutput) -> str:
    """The target's name is not checked, since `y` may have none."""
    said = text.removeprefix(f"{output.name} is ")
    said = text.partition(" is ")[2] or text if said == text else said
    return take(said, output.words, "$", "class", "the classes")[0]
