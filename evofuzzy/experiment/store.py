"""An experiment's folder: `plan.json` lists the cells, and `cells/` has a zip for each."""

import io
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from evofuzzy.errors import InputError
from evofuzzy.experiment.lock import locked
from evofuzzy.experiment.plan import Cell
from evofuzzy.experiment.scores import Trial
from evofuzzy.files import write_bytes
from evofuzzy.formats.model_file import from_json, to_json
from evofuzzy.formats.readable import compressed
from evofuzzy.formats.versioned import Versioned
from evofuzzy.fuzzy.front import Front

PRODUCTS = ("plan.json", "fronts.csv", "report.html", "report-sets", "tables", "figures")
_READABLE = "readable.json.gz"


@dataclass(frozen=True)
class Result:
    """A trial, or why there is none."""

    cell: Cell
    trial: Trial | None
    failure: str | None = None
    estimator: str = ""
    settings: dict[str, str] | None = None
    data_hash: str = ""
    versions: dict[str, str] | None = None


@dataclass(frozen=True)
class _Plan:
    format: Literal["evofuzzy-experiment"]
    version: int
    cells: tuple[Cell, ...]


_PLAN, _RESULT = Versioned(_Plan, "plan", 1), TypeAdapter(Result)


def pack(result: Result, front: Front | None = None) -> bytes:
    """A cell's zip. A worker makes it, and hands it to the process that holds the folder."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("result.json", _RESULT.dump_json(result))
        if front is not None:
            archive.writestr("model.json", to_json(front))
            archive.writestr(_READABLE, compressed(front), zipfile.ZIP_STORED)
    return content.getvalue()


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._plan = folder / "plan.json"

    def cells(self) -> tuple[Cell, ...]:
        if not self._plan.is_file():
            raise InputError(f"{self.folder}: no experiment is stored here (it has no plan.json)")
        return _PLAN.read(self._plan).cells

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out of a folder that is empty or holds an experiment."""
        if (products := self._products()) and not self._plan.exists():
            raise InputError(f"{products[0]} is not from an experiment: choose another --out")
        with locked(self.folder):
            yield

    def begin(self, cells: Sequence[Cell]) -> Path | None:
        """Store the plan. Results that it would not contain move to a folder, which is returned."""
        earlier = self.cells() if self._plan.exists() else None
        aside = None
        if earlier and not set(earlier) <= set(cells):
            aside = next(p for n in count(1) if not (p := self.folder / f"earlier-{n}").exists())
            aside.mkdir()
            for cell in earlier:
                if self.path(cell).exists():
                    (aside / "cells").mkdir(exist_ok=True)
                    shutil.copy(self.path(cell), aside / "cells")
            for path in reversed(self._products()):
                path.rename(aside / path.name)
        if earlier != tuple(cells):
            _PLAN.write(self._plan, _Plan("evofuzzy-experiment", _PLAN.version, tuple(cells)))
        return aside

    def write(self, cell: Cell, packed: bytes) -> None:
        write_bytes(self.path(cell), packed)

    def result(self, cell: Cell) -> Result:
        """A cell that is missing or damaged counts as not yet run."""
        if not self.path(cell).exists():
            return Result(cell, None, "not run yet")
        content = self.path(cell).read_bytes()
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                # Reading a member checks its sum.
                members = {name: archive.read(name) for name in archive.namelist()}
            return _RESULT.validate_json(members["result.json"])
        except Exception:  # damage to a zip's headers can raise almost anything
            return Result(cell, None, "its file is damaged: run the experiment again")

    def front(self, cell: Cell) -> Front | None:
        """A cell's models, if its method gives a front."""
        with zipfile.ZipFile(self.path(cell)) as archive:
            stored = "model.json" in archive.namelist()
            return from_json(archive.read("model.json")) if stored else None

    def readable(self, cell: Cell) -> bytes | None:
        """`compressed` of a cell's front. Its worker wrote that, since a report could not load
        every model of a large study in good time. Cells of version 0.1 lack it."""
        with zipfile.ZipFile(self.path(cell)) as archive:
            if _READABLE in archive.namelist():
                return archive.read(_READABLE)
        return compressed(front) if (front := self.front(cell)) else None

    def path(self, cell: Cell) -> Path:
        return self.folder / "cells" / f"{Path(cell.key).name}.zip"

    def _products(self) -> list[Path]:
        return [self.folder / name for name in PRODUCTS if (self.folder / name).exists()]
