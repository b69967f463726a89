"""KEEL's `.dat` and Weka's `.arff`: a header that declares each column, then rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from evofuzzy.data.cells import adjusted
from evofuzzy.data.table import LINE, Reading, Table, mistake, require_width, with_plain_ends
from evofuzzy.errors import InputError

MISSING = ["?", "<null>"]

DECLARED = re.compile(r"\s*+(?:%[^\r\n]*+\s*+)*+@(?:relation|attribute)", re.IGNORECASE)
_KEYWORD = re.compile(r"@([a-z]+)\s*(.*)", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    r"""(?P<name>'[^']+'|"[^"]+"|[^{]*?[^\s{])
        (?: \s*\{(?P<levels>.*)\} | \s+(?:real|integer|numeric)\s*(?:\[[^\]]*\])?
          | \s+(?P<text>string|date)\b.* )""",
    re.IGNORECASE | re.VERBOSE,
)
_CELL = re.compile(r"""\s*('[^']*'|"[^"]*"|[^,]*?)\s*,""")
_SEPARATOR = "\x1f"
_ORDINARY = bytes(set(range(256)) - set(b",\n'\"%{\x1f"))


@dataclass
class _Header:
    levels: dict[str, list[str] | None] = field(default_factory=dict)
    """For each column its levels; none if it takes any text; or None if it is numeric."""
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()


def parse_keel(text: str, reading: Reading, source: str) -> Table:
    header = _Header()
    for number, line, end in _filled_lines(text := with_plain_ends(text)):
        if line.lower() == "@data":
            missing = [*MISSING, *reading.missing]
            frame = _parse_rows(text[end:].rstrip(), number + 1, header, missing, source)
            return Table(source, adjusted(frame, reading), header.inputs, header.outputs)
        try:
            _declare(line, header)
        except InputError as error:
            raise mistake(source, number, str(error)) from None
    cause = "ends before its @data line" if text.strip() else "is empty"
    raise InputError(f"{source}: the file {cause}")


def _declare(line: str, header: _Header) -> None:
    keyword, rest = found.groups() if (found := _KEYWORD.fullmatch(line)) else ("", "")
    match keyword.lower():
        case "relation":
            pass
        case "attribute":
            _declare_attribute(rest, header)
        case "input" | "inputs":
            header.inputs = _declared(rest, header)
        case "output" | "outputs":
            header.outputs = _declared(rest, header)
        case _:
            raise InputError(f"expected @attribute, @inputs, @outputs or @data, not {line[:40]!r}")


def _declare_attribute(declaration: str, header: _Header) -> None:
    if not (found := _ATTRIBUTE.fullmatch(declaration)):
        raise InputError(f"expected a name, then real, integer or {{levels}}: {declaration[:60]!r}")
    name = found["name"].strip("'\"")
    if name in header.levels:
        raise InputError(f"column {name!r} is declared twice")
    header.levels[name] = (
        _items(found["levels"] or "") if found["levels"] or found["text"] else None
    )


def _declared(names: str, header: _Header) -> tuple[str, ...]:
    for name in _items(names):
        if name not in header.levels:
            raise InputError(f"no @attribute line declares {name!r}")
    return tuple(_items(names))


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(cell.strip("'\"") for cell in _CELL.findall(f"{text},") if cell))


def _filled_lines(text: str, first: int = 1) -> Iterator[tuple[int, str, int]]:
    """The number, the text and the end of each line that is neither empty nor a comment."""
    for number, found in enumerate(LINE.finditer(text), first):
        if (line := found[0].strip()) and line[0] != "%":
            yield number, line, found.end()


def _parse_rows(
    body: str, first: int, header: _Header, missing: list[str], source: str
) -> pd.DataFrame:
    width = len(header.levels)
    require_width(width, source)
    numbers: Sequence[int]
    if _is_plain(content := body.encode(), width):
        numbers, separator = range(first, first + content.count(b"\n") + 1), ","
    else:
        lines = {number: line for number, line, _ in _filled_lines(body, first)}
        if not lines or not width:
            raise InputError(f"{source}: the file has no {'rows' if width else '@attribute lines'}")
        rows = (_separated(line, width, number, source) for number, line in lines.items())
        content, numbers, separator = "\n".join(rows).encode(), list(lines), _SEPARATOR
    frame = pd.read_csv(
        io.BytesIO(content),
        sep=separator,
        names=list(header.levels),
        dtype={name: str for name, levels in header.levels.items() if levels is not None},
        na_values=MISSING,
        keep_default_na=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        quoting=csv.QUOTE_NONE,
        low_memory=False,
    ).set_axis(pd.Index(numbers, name="line"))
    return pd.DataFrame(
        {
            name: _typed(frame[name], levels, missing, source)
            for name, levels in header.levels.items()
        }
    )


def _is_plain(body: bytes, width: int) -> bool:
    """Whether every line is `width` bare cells, so that none needs a closer look."""
    marks = body.translate(None, _ORDINARY) + b"\n"
    return width > 1 and marks == (b"," * (width - 1) + b"\n") * marks.count(b"\n")


def _separated(line: str, width: int, number: int, source: str) -> str:
    """With a separator that no cell holds, since a quoted one may hold commas."""
    if line[0] == "{":
        raise mistake(source, number, "sparse rows are not supported: save it with every value")
    cells = _CELL.findall(f"{line},") if "'" in line or '"' in line else line.split(",")
    if len(cells) != width or _SEPARATOR in line:
        raise mistake(source, number, f"{len(cells)} values, where the header declares {width}")
    return _SEPARATOR.join(cells)


def _typed(
    cells: pd.Series, levels: list[str] | None, missing: list[str], source: str
) -> pd.Series:
    if levels is not None or cells.dtype.kind not in "fiu":
        codes, distinct = pd.factorize(cells)
        tidy = pd.Series([*distinct, None], dtype="string").str.strip(" \xa0\t'\"")
        cells = tidy.mask(tidy.isin(missing)).take(codes).set_axis(cells.index).rename(cells.name)
    if levels is None:
        values = pd.to_numeric(cells, errors="coerce").astype(float)
        valid, expected = np.isfinite(values), "a finite number"
    else:
        levels = levels or sorted(cells.dropna().unique())
        valid, expected = cells.isin(levels), "one of its declared levels"
        values = cells.where(valid).astype(object).astype(pd.CategoricalDtype(levels))
    if len(wrong := cells[cells.notna() & ~valid]):
        cause = f"{str(wrong.iloc[0])[:40]!r} in column {cells.name!r} is not {expected}"
        raise mistake(source, wrong.index[0], cause)
    return values
