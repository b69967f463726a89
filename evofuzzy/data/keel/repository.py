"""The local folder of KEEL sets, filled by download."""

import io
import os
import re
import tempfile
from contextlib import suppress
from itertools import product
from pathlib import Path

import pooch

from evofuzzy.data.keel.folders import KeelFiles, read_folder, read_zip
from evofuzzy.data.table import Reading
from evofuzzy.errors import InputError
from evofuzzy.files import write_bytes

KEEL_URL = "https://sci2s.ugr.es/keel/dataset/data"
PUBLISHED_FOLDS = {"regression": 5, "classification": 10}
_AWAITED = "folds-awaited.txt"
"""It names a partition that could not be downloaded, to be asked for again."""


def keel_folder(name: str) -> Path:
    """The folder that holds the set's files. They are downloaded if it has none."""
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise InputError(f"{name!r} is not the name of a KEEL set")
    root = Path(os.environ.get("EVOFUZZY_DATA") or pooch.os_cache("evofuzzy")).expanduser()
    alike = (each for each in root.glob("*") if each.name.lower() == name.lower())
    folder = root / name if (root / name).exists() else next(alike, root / name)
    if not _has_data(folder):
        _install(_download(name, folder), folder)
    elif (folder / _AWAITED).exists():
        _add_folds(folder)
    return folder


def _base() -> str:
    return os.environ.get("EVOFUZZY_KEEL_URL", KEEL_URL).rstrip("/")


def _download(name: str, folder: Path) -> dict[str, bytes]:
    base, faults = _base(), []
    spellings = dict.fromkeys([name, name.lower(), name.upper()])
    for spelling, (task, n_folds) in product(spellings, PUBLISHED_FOLDS.items()):
        try:
            files = _fetch(f"{base}/{task}/{spelling}.zip")
        except InputError:
            faults.append("the answer was no zip file")
        except OSError as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            if status != 404:
                faults.append(f"status {status}" if status else type(error).__name__)
            if status is None:  # no other guess will reach the server either
                break
        else:
            # Reading it first means that a broken set is never kept.
            KeelFiles(f"{base}/{task}", files, Reading()).whole()
            partition = f"{task}/{spelling}-{n_folds}-fold.zip"
            return files | (_folds(partition, files) or {_AWAITED: partition.encode()})
    if not faults:
        raise InputError(f"there is no KEEL set {name!r}, in {folder.parent} or at {base}")
    raise InputError(
        f"keel:{name} is not in {folder.parent}, and the download failed "
        f"({faults[0]}): unpack {base}/regression/{name}.zip and {name}-5-fold.zip "
        f"so that {folder / name}.dat exists, or point EVOFUZZY_DATA at a folder that has it"
    )


def _folds(partition: str, whole: dict[str, bytes]) -> dict[str, bytes]:
    """The files of the folds, or none unless they are sound. A server has many ways to refuse."""
    with suppress(InputError, OSError):
        files = _fetch(f"{_base()}/{partition}")
        if KeelFiles(partition, whole | files, Reading()).folds:
            return files
    return {}


def _add_folds(folder: Path) -> None:
    with suppress(OSError):  # the folder may be read-only, or another process quicker
        if files := _folds((folder / _AWAITED).read_text(), read_folder(folder)):
            for name, content in files.items():
                write_bytes(folder / name, content)
            (folder / _AWAITED).unlink()


def _fetch(url: str) -> dict[str, bytes]:
    content = io.BytesIO()
    pooch.HTTPDownloader(timeout=20)(url, content, None)
    return read_zip(content, url)


def _has_data(folder: Path) -> bool:
    return any(path.suffix.lower() == ".dat" for path in folder.glob("*"))


def _install(files: dict[str, bytes], folder: Path) -> None:
    """All files appear at once: half a set would silently change the folds."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".draft") as scratch:
        draft = Path(scratch, folder.name)
        draft.mkdir()
        for name, content in files.items():
            (draft / name).write_bytes(content)
        try:
            draft.replace(folder)
        except OSError:
            if not _has_data(folder):  # else another process was quicker
                raise
