"""Formulas as Excel spells them. NUMBERVALUE, of 2013, is the newest function."""

from collections.abc import Callable, Sequence

from evofuzzy.fuzzy.formulas import Call, Cell, Formula, Step

MOST_NESTED = 40
"""Excel allows 64 levels of functions."""
_INFIX = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}


def spell(formula: Formula, cell_of: Callable[[Step | Cell], str]) -> str:
    """An elementary formula."""

    def operand(part: Formula) -> str:
        is_infix = isinstance(part, Call) and part.operation in _INFIX
        return f"({spell(part, cell_of)})" if is_infix else spell(part, cell_of)

    if isinstance(formula, Step | Cell):
        return cell_of(formula)
    if not isinstance(formula, Call):
        return number(formula)
    if formula.operation in _INFIX:
        return _INFIX[formula.operation].join(map(operand, formula.arguments))
    arguments = [spell(each, cell_of) for each in formula.arguments]
    if formula.operation == "equals":
        return "IF({}={},1,0)".format(*arguments)
    if formula.operation == "if_below":
        return "IF({}<{},{},{})".format(*arguments)
    return f"{formula.operation.upper()}({','.join(arguments)})"


def number(value: float) -> str:
    return repr(float(value)).removesuffix(".0").upper()


def replaced(text: str, pairs: Sequence[tuple[str, str]]) -> str:
    for old, new in pairs:
        text = f"SUBSTITUTE({text},{_literal(old)},{_literal(new)})"
    return text


def as_text(cell: str) -> str:
    """#N/A is an empty cell, and TRUE is True in any language."""
    return f'IF(ISNA({cell}),"",IF(ISLOGICAL({cell}),IF({cell},"True","False"),{cell}&""))'


def looked_up(text: str, keys: str, values: str) -> str:
    """0 if no key is the text. Unlike MATCH, it knows case and no wildcards."""
    return f'SUMPRODUCT(EXACT({keys}&"",{text}&"")*{values})'


def is_made_of(text: str, characters: str) -> str:
    each = ",".join(map(_literal, characters))
    return f'SUMPRODUCT(LEN({text})-LEN(SUBSTITUTE({text},{{{each}}},"")))=LEN({text})'


def number_in(text: str, decimal_mark: str) -> str:
    """Whatever the reader's own locale."""
    return f'_xlfn.NUMBERVALUE({text},"{decimal_mark}"," ")'


def _literal(text: str) -> str:
    if len(text) == 1 and text < " ":
        return f"CHAR({ord(text)})"
    return '"' + text.replace('"', '""') + '"'
