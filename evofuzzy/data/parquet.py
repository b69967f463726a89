"""Parquet files."""

from pathlib import Path

import pandas as pd

from evofuzzy.data.cells import table_of
from evofuzzy.data.table import Reading, Table, require_width
from evofuzzy.errors import InputError


def read_parquet(path: Path, reading: Reading) -> Table:
    try:
        frame = pd.read_parquet(path)
    except (ValueError, OSError) as error:
        raise InputError(f"{path}: not a readable Parquet file ({type(error).__name__})") from None
    require_width(frame.shape[1], str(path))
    frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
    return table_of(frame, reading, str(path))
