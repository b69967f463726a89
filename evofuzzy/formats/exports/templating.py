"""What the exports share: templates, and names that are harmless in any language."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import jinja2

# fuzzylite reads these in a rule as its own words, and silently gives wrong values.
_RESERVED = re.compile(
    "if|then|is|and|or|with|not|any|very|somewhat|seldom|extremely|f?abs|a?(cos|sin|tan)h?|atan2|"
    "ceil|floor|round|eq|neq|[gl][et]|exp|fmod|log(10|1p)?|max|min|pow|sqrt|x|nan|inf",
    re.IGNORECASE,
)


def render(template: str, **values: Any) -> str:
    loader = jinja2.PackageLoader("evofuzzy.formats.exports", "templates")
    options: dict[str, Any] = {
        "trim_blocks": True,
        "lstrip_blocks": True,
        "keep_trailing_newline": True,
    }
    environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, **options)
    environment.filters["comment"] = comment
    return environment.get_template(f"{template}.jinja").render(**values)


def identifiers(names: Iterable[str]) -> list[str]:
    """Distinct names of ASCII letters, digits and underscores."""
    taken: dict[str, None] = {}
    for name in names:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        safe = re.sub(r"[^A-Za-z0-9]+", "_", plain).strip("_")[:50]
        safe = safe if safe[:1].isalpha() and not _RESERVED.fullmatch(safe) else f"v_{safe}"
        while safe in taken:
            safe += "_"
        taken[safe] = None
    return list(taken)


def comment(text: Any) -> str:
    """One line of ASCII that can neither end a comment, nor start one, nor join the next line."""
    escaped = ascii(str(text).replace("≈", "~").replace("×", "*"))[1:-1].replace("\\", "%")
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)|(?<=coding)(?=[:=])", " ", escaped)
