"""Parts of the sentences on pages."""

import math
import shlex
from pathlib import Path

from evofuzzy.report.tables import rounded


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(share: float, digits: int = 2) -> str:
    return f"{rounded(100 * share, digits)}\N{NO-BREAK SPACE}%"


def against(error: float, baseline: float, name: str) -> str:
    """An error beside a baseline's, to follow it in a sentence."""
    theirs = f"the {rounded(baseline, 3)} of {name}"
    if rounded(error, 3) == rounded(baseline, 3):
        return f"the same as that of {name}"
    if not (0 < baseline < math.inf and error < 2 * baseline):
        return f"against {theirs}"
    return (
        f"{percent(abs(error / baseline - 1))} {'below' if error < baseline else 'above'} {theirs}"
    )


def as_argument(folder: Path) -> str:
    """As it is typed in a shell."""
    path = folder.as_posix()
    return shlex.quote(f"./{path}" if path.startswith("-") else path)
