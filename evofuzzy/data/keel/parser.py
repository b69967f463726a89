"""KEEL's `.dat` and Weka's `.arff`: a header that declares each column, then rows."""

import re
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa

from evofuzzy.data.cells import adjusted, bare_numbers, distinct
from evofuzzy.data.grid import Text, split_rows
from evofuzzy.data.table import ROW_WEIGHT, Reading, Table, mistake, require_width
from evofuzzy.errors import InputError
from evofuzzy.levels import Spelling

_MISSING_IN_KEEL = ["?", "<null>"]

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_KEYWORD = re.compile(r"@([a-z]+)\s*(.*)", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    rf"""(?P<name>{_QUOTED}|[^{{]*?[^\s{{])
        (?: \s*\{{(?P<levels>.*)\}} | \s+(?:real|integer|numeric)\s*(?:\[[^\]]*\])?
          | \s+(?P<text>string|date)\b.* ) (?:\s*\{{[\d.]+\}})?""",
    re.IGNORECASE | re.VERBOSE,
)
_COMMENT = re.compile(rf"((?<!\w)(?:{_QUOTED}))|(?<![^\s,'\"}}])%.*")
_WEIGHT = re.compile(r"[\s,]*\{\s*(\d+\.?\d*(?:[eE][+-]?\d+)?|\.\d+)\s*\}\s*$")
_CELL = re.compile(rf"{_QUOTED}|[^,\s][^,\t]*")
_SPACED_CELL = re.compile(rf"{_QUOTED}|[^,\s]+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass
class _Header:
    levels: dict[str, list[str] | None] = field(default_factory=dict)
    """For each column its levels; none if it takes any text; or None if it is numeric."""
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()


def is_keel(text: Text) -> bool:
    first = next(filter(None, map(_uncommented, islice(text.lines(), 10_000))), "")
    return first.lower().startswith(("@relation", "@attribute"))


def parse_keel(text: Text, reading: Reading, source: str) -> Table:
    header, lines = _Header(), enumerate(map(_uncommented, text.lines()), 1)
    for number, line in lines:
        if line.lower() == "@data":
            break
        try:
            _declare(line, header)
        except InputError as error:
            raise mistake(source, number, str(error)) from None
    else:
        cause = "ends before its @data line" if text.content[:].strip() else "is empty"
        raise InputError(f"{source}: the file {cause}")
    if not header.levels or not any(line for _, line in lines):
        raise InputError(f"{source}: it has no {'rows' if header.levels else '@attribute lines'}")
    require_width(len(header.levels), source)
    text, weights = _bare_rows(text, number, source)
    frame = _parse_rows(text, number + 1, header, reading, source)
    if weights:
        frame.insert(0, ROW_WEIGHT, pd.Series(weights).reindex(frame.index, fill_value=1.0))
    spelling = Spelling(tuple(reading.missing), ".")
    return Table(
        source, frame, header.inputs, header.outputs, declares_types=True, spelling=spelling
    )


def _declare(line: str, header: _Header) -> None:
    keyword, rest = found.groups() if (found := _KEYWORD.fullmatch(line)) else ("", "")
    match keyword.lower() if line else "relation":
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
    name = _unquoted(found["name"])
    if name in header.levels:
        raise InputError(f"column {name!r} is declared twice")
    is_numeric = not (found["levels"] or found["text"])
    header.levels[name] = None if is_numeric else _items(found["levels"] or "")


def _declared(names: str, header: _Header) -> tuple[str, ...]:
    names += ","  # a lone name may hold spaces
    for name in _items(names):
        if name not in header.levels:
            raise InputError(f"no @attribute line declares {name!r}")
    return tuple(_items(names))


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(map(_unquoted, _cells(text))))


def _cells(text: str) -> list[str]:
    """To Weka, any run of commas, tabs and spaces separates. KEEL's levels may hold spaces."""
    has_marks = re.search(r"[,\t]", re.sub(_QUOTED, "", text))
    return (_CELL if has_marks else _SPACED_CELL).findall(text)


def _uncommented(line: str) -> str:
    return (_COMMENT.sub(r"\1", line) if "%" in line else line).strip()


def _unquoted(cell: str) -> str:
    if not re.fullmatch(_QUOTED, cell := cell.strip()):
        return cell
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), cell[1:-1]).strip()


def _bare_rows(text: Text, n_header_lines: int, source: str) -> tuple[Text, dict[int, float]]:
    """Without comments and weights; and the weights, by line."""
    start = found.end() if (found := re.search(rb"(?i)@data", text.content)) else 0
    if not (text.has(b"%", start) or text.has(b"{", start)):
        return text, {}
    lines, weights = list(map(_uncommented, text.lines())), {}
    for number, line in enumerate(lines[n_header_lines:], n_header_lines + 1):
        if line.startswith("{"):
            raise mistake(source, number, "sparse rows are not supported: save it with every value")
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            lines[number - 1], weights[number] = line[: weight.start()], float(weight[1])
    return Text("\n".join(lines).encode()), weights


def _parse_rows(
    text: Text, first_line: int, header: _Header, reading: Reading, source: str
) -> pd.DataFrame:
    width = len(header.levels)
    cells, lines, ragged = split_rows(text, first_line, width, _cells, source, quote_char=False)
    for place, count in ragged.items():
        if count:
            raise mistake(
                source, lines[place], f"{count} values, where the header declares {width}"
            )
    if all(column.null_count for column in cells.columns):
        is_row = np.any([column.is_valid().to_numpy() for column in cells.columns], axis=0)
        cells, lines = cells.filter(is_row), lines[is_row]
    if not len(lines):
        raise InputError(f"{source}: it has no rows")
    reading = reading.for_columns(header.levels)
    missing, columns = [*_MISSING_IN_KEEL, *reading.missing], {}
    for (name, levels), column in zip(header.levels.items(), cells.columns, strict=True):
        values = _typed(column.fill_null(""), name, levels, missing, lines, source)
        columns[name] = values if levels is not None else adjusted(values, reading)
    return pd.DataFrame(columns, copy=False)


def _typed(
    cells: pa.ChunkedArray,
    name: str,
    levels: list[str] | None,
    missing: list[str],
    lines: pd.Index,
    source: str,
) -> pd.Series:
    numbers = bare_numbers(cells, ".", missing) if levels is None else None
    if numbers is not None and not np.isinf(numbers).any():
        return pd.Series(numbers, lines, name=name, copy=False)
    codes, texts = distinct(cells, missing)
    texts = pd.Series([*map(_unquoted, texts), None], dtype=object)
    texts = texts.mask(texts.isin(set(missing) - set(levels or ())))
    if levels is None:
        values, expected = pd.to_numeric(texts, errors="coerce").astype(float), "a finite number"
        valid = np.isfinite(values)
    else:
        levels, expected = levels or sorted(set(texts.dropna())), "one of its declared levels"
        valid = texts.isin(levels)
        values = texts.where(valid).astype(pd.CategoricalDtype(levels))
    for code in np.flatnonzero(texts.notna() & ~valid)[:1]:
        cause = f"{texts[code][:40]!r} in column {name!r} is not {expected}"
        raise mistake(source, lines[(codes == code).argmax()], cause)
    return pd.Series(values.array[codes], lines, values.dtype, name)
