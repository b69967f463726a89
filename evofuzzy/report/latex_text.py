"""Any text as LaTeX that compiles with the default fonts."""

import re
import unicodedata
from functools import cache

PREAMBLE = r"\providecommand{\unicodechar}[2]{{[}U+#1]}" + "\n"
"""A character that those fonts lack shows as its number, unless the document defines this."""

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma "
    "sigma tau upsilon phi chi psi omega"
)
_MATHS = {
    **dict(zip(map(chr, range(ord("α"), ord("ω") + 1)), _GREEK.split(), strict=True)),
    **{"Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi"},
    **{"Σ": "Sigma", "Υ": "Upsilon", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega", "µ": "mu"},  # noqa: RUF001
    **{"±": "pm", "×": "times", "÷": "div", "≤": "le", "≥": "ge", "≈": "approx", "→": "to"},
}
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"}
_SPECIAL = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"$\\{name}$" if name != "o" else name for mark, name in _MATHS.items()},
    **{mark: f"\\{name}{{}}" for mark, name in _LETTERS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",
    "*": "{*}",
    "²": "$^2$",
    "³": "$^3$",
    "°": r"$^\circ$",
    "\N{EN DASH}": "--",
    "\N{EM DASH}": "---",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_WIDTHS = {
    ".,:;'!il": 0.28,
    " -fj": 0.34,
    "()rst": 0.4,
    "0123456789acegoz/\N{EN DASH}": 0.5,
    "bdhknpquvxy": 0.56,
    "MWÆ\N{EM DASH}": 1.03,
}
"""Of Computer Modern, in ems, rounded up."""


def escaped(text: str) -> str:
    text = re.sub("-(?=-)", "-\0", unicodedata.normalize("NFC", text))  # two would make a dash
    return "".join("{}" if character == "\0" else _escaped(character) for character in text)


def width(text: str) -> float:
    """In ems, and never less than in print."""
    return sum(map(_width, text))


@cache
def _escaped(character: str) -> str:
    if character in _SPECIAL or " " <= character <= "~":
        return _SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    shown = character if character.isprintable() else ""
    return rf"\unicodechar{{{ord(character):04X}}}{{{shown}}}"


@cache
def _width(character: str) -> float:
    if _escaped(character).startswith(r"\unicodechar"):
        return 5.6
    return next((ems for characters, ems in _WIDTHS.items() if character in characters), 0.84)
