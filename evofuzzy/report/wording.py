"""Parts of the sentences on pages."""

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
    """What an error is beside a baseline's, to follow "That is"."""
    if rounded(error, 3) == rounded(baseline, 3):
        return f"the same as that of {name}"
    side = f"{'below' if error < baseline else 'above'} the {rounded(baseline, 3)} of {name}"
    is_near = baseline / 100 < error < 10 * baseline  # or a share would read "100 %" or "3,000 %"
    return f"{percent(abs(error / baseline - 1))} {side}" if is_near else f"far {side}"


def as_argument(folder: Path) -> str:
    """As it is typed in a shell."""
    path = folder.as_posix()
    return shlex.quote(f"./{path}" if path.startswith("-") else path)
