"""Numbers and lists, as tables and sentences show them."""

import math


def rounded(value: float, digits: int = 4) -> str:
    """A number to about so many digits, with an exponent only where it would be long without."""
    if value == 0 or not 1e-4 <= abs(value) < 1e7:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def amount(value: float) -> str:
    """To three digits at least, as `numbers.js` shows it in the table beside the sentence."""
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e13 else rounded(value, 3)


def percent(share: float, digits: int = 2) -> str:
    return f"{rounded(100 * share, digits)}\N{NO-BREAK SPACE}%"


def against(error: float, baseline: float, name: str) -> str:
    """What an error is beside a baseline's, to follow "That is"."""
    if amount(error) == amount(baseline):
        return f"the same as that of {name}"
    side = f"{'below' if error < baseline else 'above'} the {amount(baseline)} of {name}"
    is_near = baseline / 100 < error < 10 * baseline  # or a share would read "100 %" or "3,000 %"
    return f"{percent(abs(error / baseline - 1))} {side}" if is_near else f"far {side}"
