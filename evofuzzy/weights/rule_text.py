"""Reading IF-THEN rules in the form that the package prints."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.outputs import ClassOutput
from evofuzzy.fuzzy.rules import RELATIONS, Condition, Rule
from evofuzzy.fuzzy.variables import Variable

_RULE = re.compile(r"IF (?P<premise>.*) THEN (?P<conclusion>.*)", re.IGNORECASE)
_ELSE = re.compile(r"ELSE (?P<conclusion>.*?)(?: if no rule fires)?", re.IGNORECASE)
_WEIGHT = re.compile(r" WITH weight (\S+)$", re.IGNORECASE)
_NEAR = re.compile(r" \(≈ [^()]*\)")


def parse_rules(
    text: str, inputs: Sequence[Variable], output: ClassOutput
) -> tuple[tuple[Rule, ...], ClassOutput]:
    """One rule a line. `#` starts a comment line, and a printed vocabulary is skipped."""
    rules, vocabulary = [], {variable.name: variable for variable in inputs}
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
                premise = _premise(found["premise"], vocabulary)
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


def _premise(text: str, vocabulary: dict[str, Variable]) -> tuple[Condition, ...]:
    """Names and levels may contain "and" or "is", so the longest that is known is taken."""
    conditions, rest = [], "" if text.lower() == "anything" else text
    while rest:
        name, rest = _take(rest, list(vocabulary), r" is ", "input", "the inputs")
        condition, rest = _condition(rest, vocabulary[name])
        conditions.append(condition)
    return tuple(conditions)


def _condition(text: str, variable: Variable) -> tuple[Condition, str]:
    """A word or a level that itself begins with "at least" is taken as it stands."""
    among = variable.words, r" AND (?=.)|$", "word", f"the words for {variable.name}"
    try:
        word, rest = _take(text, *among)
        return Condition(variable.name, word), rest
    except InputError:
        relation = next((r for r in RELATIONS[1:] if text.lower().startswith(f"{r} ")), None)
        if relation is None:
            raise
    word, rest = _take(text[len(relation) + 1 :], *among)
    variable.meaning(word, relation)  # a nominal input refuses it
    return Condition(variable.name, word, relation), rest


def _take(text: str, known: Sequence[str], ending: str, kind: str, allowed: str) -> tuple[str, str]:
    for option in sorted(known, key=len, reverse=True):
        spelled = " ".join(option.split())
        if text.startswith(spelled) and (
            end := re.match(ending, text[len(spelled) :], re.IGNORECASE)
        ):
            return option, text[len(spelled) + end.end() :]
    unknown = re.split(ending, text, maxsplit=1, flags=re.IGNORECASE)[0]
    raise InputError(f"unknown {kind} {unknown!r}; {allowed} are: {', '.join(known)}")


def _class(text: str, output: ClassOutput) -> str:
    """The target's name is not checked, since `y` may have none."""
    said = text.removeprefix(f"{output.name} is ")
    said = text.partition(" is ")[2] or text if said == text else said
    return _take(said, output.words, "$", "class", "the classes")[0]
