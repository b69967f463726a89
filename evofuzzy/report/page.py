"""One HTML file that works offline."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from evofuzzy import __version__
from evofuzzy.files import write_text
from evofuzzy.report.tables import ResultTable


@dataclass(frozen=True)
class Picture:
    path: Path
    caption: str

    @property
    def source(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.path.read_bytes()).decode()}"


@dataclass(frozen=True)
class Section:
    title: str
    notes: Sequence[str] = ()
    tables: Sequence[ResultTable] = ()
    pictures: Sequence[Picture] = ()
    fronts: Sequence[dict[str, Any]] = ()
    """From `explorable`. One section of a page may have them."""
    alarming: bool = False
    folded: bool = False


def write_page(path: Path, title: str, sections: Sequence[Section]) -> None:
    loader = jinja2.PackageLoader("evofuzzy.report", "assets")
    template = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True).get_template(
        "page.html"
    )
    write_text(path, template.render(title=title, sections=sections, version=__version__))
