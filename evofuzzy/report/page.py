"""One HTML file that works offline."""

from base64 import b64encode
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup
from pydantic_core import to_json

from evofuzzy import __version__
from evofuzzy.files import write_text
from evofuzzy.fuzzy.arrays import Indices
from evofuzzy.report.wording import counted, listed, percent, rounded

PAGE = "report.html"


def write_page(path: Path, kind: str, title: str, data: Any = None, **context: Any) -> None:
    """`kind` names a template, which gets `context`, and a script, which gets `data`."""
    template = _environment().get_template(f"templates/{kind}.html")
    write_text(path, template.render(kind=kind, title=title, data=data, **context))


def thinned(n_rows: int, most: int) -> Indices:
    """At most so many rows, at random but the same each time. A stride could follow a cycle."""
    return np.sort(np.random.default_rng(0).choice(n_rows, min(n_rows, most), replace=False))


def _embedded(data: Any) -> Markup:
    """JSON that no text of a user's can end early. A number that is not finite becomes null."""
    text = to_json(data, inf_nan_mode="null", fallback=lambda array: array.tolist()).decode()
    return Markup(text.replace("<", r"\u003c"))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("evofuzzy.report", "assets"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(version=__version__, modules=_modules())
    environment.filters.update(counted=counted, listed=listed, percent=percent, rounded=rounded)
    environment.filters.update(embedded=_embedded)
    return environment


def _modules() -> dict[str, str]:
    """An import map, by which scripts import each other from within one file."""
    scripts = sorted(files("evofuzzy.report").joinpath("assets/scripts").iterdir(), key=str)
    return {
        script.name: f"data:text/javascript;base64,{b64encode(script.read_bytes()).decode()}"
        for script in scripts
    }
