"""From the name of some data to its rows."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from evofuzzy.data.grid import Text
from evofuzzy.data.keel.parser import is_keel, parse_keel
from evofuzzy.data.sheets.delimited import parse_delimited
from evofuzzy.data.table import Reading, Table
from evofuzzy.errors import InputError
from evofuzzy.files import PathLike

# Modules that a prediction from a text file does not need are imported late, for a quick start.
if TYPE_CHECKING:
    from evofuzzy.data.dataset import Dataset
    from evofuzzy.data.keel.folders import KeelFiles


def load_dataset(source: PathLike, *, target: str | None = None, **options: Any) -> "Dataset":
    """Read a table as inputs `X` and a target `y`. `describe()` tells what was made of it.

    Options are needed only where the file leaves doubt, and an `InputError` then names the one.

    Parameters
    ----------
    source : A text table, a workbook, a Parquet, KEEL or ARFF file; a folder or zip of KEEL folds;
        `keel:NAME`, which is downloaded once; or `example:` diabetes, friedman, iris or wine.
    target : A column's name, or its position as text. By default the file's own, or the last.
    sheet : That of a workbook.
    header : The line of the column names, or 0 if there are none.
    delimiter, decimal : What separates cells, and the decimal mark.
    missing : More spellings of an empty cell.
    nominal, numeric : Columns to take as levels, or as numbers, whatever they look like.
    drop : Columns to leave out.
    time_format : How dates are written, such as "%d/%m/%Y", for a split by time.
    weight : The column that says how much each row counts.
    """
    from evofuzzy.data.dataset import Dataset

    reading = Reading(**options)
    opened = _open(str(source), reading)
    if not isinstance(opened, Table):
        return opened.dataset(_name(str(source)), target)
    return Dataset.from_table(_name(str(source)), opened, target, reading)


def load_table(source: PathLike, **options: Any) -> Table:
    """Every row and column of a source, whether or not it has a target.

    The option `fallback` takes the `spelling` of an earlier table or data set.
    """
    opened = _open(str(source), Reading(**options))
    return opened if isinstance(opened, Table) else opened.whole()


def _name(source: str) -> str:
    path = Path(source).resolve()
    if source.startswith(("keel:", "example:")):
        return source
    return path.name if path.is_dir() else path.stem


def _open(source: str, reading: Reading) -> "Table | KeelFiles":
    if source.startswith("example:"):
        from evofuzzy.data.examples import example

        return example(source.removeprefix("example:"), reading)
    if source.startswith("keel:"):
        from evofuzzy.data.keel.repository import keel_folder

        source = str(keel_folder(source.removeprefix("keel:")))
    path = Path(source)
    if not path.exists():
        raise InputError(f"{source}: no such file; give a path, keel:NAME or example:NAME")
    if path.is_dir() or path.suffix.lower() == ".zip":
        from evofuzzy.data.keel.folders import KeelFiles, read_folder, read_zip

        files = read_folder(path) if path.is_dir() else read_zip(path, source)
        return KeelFiles(source, files, reading)
    match path.suffix.lower():
        case ".xlsx" | ".xlsm" | ".xlsb" | ".xls" | ".ods":
            from evofuzzy.data.sheets.workbooks import read_workbook

            return read_workbook(path, reading)
        case ".parquet" | ".pq":
            from evofuzzy.data.parquet import read_parquet

            return read_parquet(path, reading)
    text = Text.read(path, source)
    return (parse_keel if is_keel(text) else parse_delimited)(text, reading, source)
