"""The local folder of KEEL sets, filled by download."""

import io
import os
import re
import tempfile
from pathlib import Path

import pooch

from evofuzzy.data.folders import KeelFiles, read_zip
from evofuzzy.data.table import Reading
from evofuzzy.errors import InputError

KEEL_URL = "https://sci2s.ugr.es/keel/dataset/data"
PUBLISHED_FOLDS = {"regression": 5, "classification": 10}


def keel_folder(name: str) -> Path:
    """The folder that holds the set's files. They are downloaded if it has none."""
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise InputError(f"{name!r} is not the name of a KEEL set")
    root = Path(os.environ.get("EVOFUZZY_DATA") or pooch.os_cache("evofuzzy")).expanduser()
    folder = root / name
    if not any(folder.glob("*.dat")):
        _install(_download(name, folder), folder)
    return folder


def _download(name: str, folder: Path) -> dict[str, bytes]:
    base = os.environ.get("EVOFUZZY_KEEL_URL", KEEL_URL).rstrip("/")
    try:
        for task, n_folds in PUBLISHED_FOLDS.items():
            if files := _fetch(f"{base}/{task}/{name}.zip"):
                files |= _fetch(f"{base}/{task}/{name}-{n_folds}-fold.zip")
                # Reading it first means that a broken set is never kept.
                KeelFiles(f"{base}/{task}", files, Reading()).dataset(name, None)
                return files
    except OSError as error:
        raise InputError(
            f"keel:{name} is not in {folder.parent}, and the download failed "
            f"({type(error).__name__}): unpack {base}/regression/{name}.zip and {name}-5-fold.zip "
            f"so that {folder / name}.dat exists, or point EVOFUZZY_DATA at a folder that has it"
        ) from None
    raise InputError(f"there is no KEEL set {name!r}, in {folder.parent} or at {base}")


def _fetch(url: str) -> dict[str, bytes]:
    """The zip's files, or none if the server does not have it."""
    content = io.BytesIO()
    try:
        pooch.HTTPDownloader(timeout=20)(url, content, None)
    except OSError as error:
        if getattr(getattr(error, "response", None), "status_code", None) == 404:
            return {}
        raise
    return read_zip(content, url)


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
            if not any(folder.glob("*.dat")):  # else another process was quicker
                raise
