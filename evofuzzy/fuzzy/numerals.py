"""Numbers as people read them."""

import math


def numeral(value: float, resolution: float) -> str:
    """Round `value` so that it is off by no more than half of `resolution`."""
    if not 0 < resolution < math.inf:
        return f"{value:.6g}"
    return f"{round(value, -math.floor(math.log10(resolution))) + 0.0:.15g}"
