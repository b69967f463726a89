"""Formulas as Excel spells them. NUMBERVALUE, of 2013, is the newest function."""

from collections.abc import Callable, Sequence

from evofuzzy.formats.exports.expressions import ARITHMETIC, expression
from evofuzzy.fuzzy.formulas import Cell, Formula, Step

MOST_NESTED = 40
"""Excel allows 64 levels of functions."""
_INFIX = {operation: sign.strip() for operation, sign in ARITHMETIC.items()}


def spell(formula: Formula, cell_of: Callable[[Step | Cell], str]) -> str:
    """An elementary formula. `cell_of` gives the address of a step or an input."""

    def atom(part: float | Cell | Step) -> str:
        return cell_of(part) if isinstance(part, Step | Cell) else number(part)

    return expression(formula, atom, _function, _INFIX)


def _function(operation: str, arguments: list[str]) -> str:
    if operation == "equals":
        return "IF({}={},1,0)".format(*arguments)
    if operation == "if_below":
        return "IF({}<{},{},{})".format(*arguments)
    return f"{operation.upper()}({','.join(arguments)})"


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
