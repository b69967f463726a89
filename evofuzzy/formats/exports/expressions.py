"""From a formula to text, in any language that writes arithmetic between its operands."""

from collections.abc import Callable, Mapping

from evofuzzy.fuzzy.formulas import Call, Cell, Formula, Step

ARITHMETIC = {"add": " + ", "subtract": " - ", "multiply": " * ", "divide": " / "}


def expression(
    formula: Formula,
    atom: Callable[[float | Cell | Step], str],
    function: Callable[[str, list[str]], str],
    infix: Mapping[str, str] = ARITHMETIC,
) -> str:
    """`atom` spells a number or a name, and `function` each operation that `infix` lacks."""

    def spell(part: Formula, *, is_operand: bool = False) -> str:
        if not isinstance(part, Call):
            return atom(part)
        if part.operation not in infix:
            return function(part.operation, [spell(each) for each in part.arguments])
        text = infix[part.operation].join(spell(each, is_operand=True) for each in part.arguments)
        return f"({text})" if is_operand else text

    return spell(formula)
