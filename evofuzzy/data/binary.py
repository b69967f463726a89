"""Workbooks and Parquet files."""

import warnings
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from evofuzzy.data.cells import is_blank, typed
from evofuzzy.data.layout import HEAD_ROWS, find_layout
from evofuzzy.data.table import Reading, Table, require_small, require_width
from evofuzzy.errors import InputError
from evofuzzy.levels import level_name


def read_workbook(path: Path, reading: Reading) -> Table:
    source = str(path)
    try:
        with zipfile.ZipFile(path) as archive:
            require_small(sum(entry.file_size for entry in archive.infolist()), source)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
            sheets = pd.read_excel(path, None, header=None, dtype=object, na_filter=False)
    except InputError:
        raise
    except Exception as error:  # the reader lets through whatever its XML and zip layers raise
        raise InputError(f"{source}: not a readable workbook ({type(error).__name__})") from None
    grid = _sheet({name: sheet for name, sheet in sheets.items() if sheet.size}, reading, source)
    grid = grid.set_axis(pd.RangeIndex(1, len(grid) + 1, name="line")).fillna("")
    grid = grid[~grid.map(lambda cell: isinstance(cell, str) and is_blank(cell)).all(axis=1)]
    head = grid.head(HEAD_ROWS + (reading.header or 0)).map(lambda cell: level_name(cell).strip())
    layout = find_layout({n: cells for n, *cells in head.itertuples(name=None)}, reading, source)
    rows = grid.loc[layout.first_line :]
    names = layout.names + [f"unnamed{place}" for place in range(len(layout.names), rows.shape[1])]
    frame = typed(rows.set_axis(names, axis=1), None, reading, source)
    return Table(source, frame, notes=layout.notes, has_header=layout.header_line is not None)


def read_parquet(path: Path, reading: Reading) -> Table:
    try:
        frame = pd.read_parquet(path)
    except (ValueError, OSError) as error:
        raise InputError(f"{path}: not a readable Parquet file ({type(error).__name__})") from None
    require_width(frame.shape[1], str(path))
    frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
    for name in frame.select_dtypes(object, exclude="string"):  # decimals, dates and lists
        frame[name] = frame[name].map(str, na_action="ignore")
    declared = frame.select_dtypes("category").columns
    return Table(
        str(path),
        typed(frame, None, replace(reading, nominal=[*reading.nominal, *declared]), str(path)),
    )


def _sheet(sheets: dict[str, pd.DataFrame], reading: Reading, source: str) -> pd.DataFrame:
    if not sheets:
        raise InputError(f"{source}: the file is empty")
    if reading.sheet is None and len(sheets) == 1:
        return next(iter(sheets.values()))
    if reading.sheet not in sheets:
        raise InputError(f"{source}: choose a sheet with --sheet: {', '.join(sheets)}")
    return sheets[reading.sheet]
