"""The hedge algebra: 33 ordered words whose values follow from two parameters.

The words form a binary search tree with "medium" at the root, "low" and "high" below it, and a
hedge (very or little) added at each further level. A word is stored as its rank in that order.
"""

import numpy as np
from numpy.typing import NDArray

from evofuzzy.jit import inlined, kernel

NAMES = (
    "minimal",
    "extremely low",
    "very low",
    "quite low",
    "low",
    "fairly low",
    "slightly low",
    "barely low",
    "medium",
    "barely high",
    "slightly high",
    "fairly high",
    "high",
    "quite high",
    "very high",
    "extremely high",
    "maximal",
)
"""The words of length 3 at most. They also name sets that no algebra places."""
_AROUND = "just under {}", "{}", "just over {}"
WORDS = tuple(
    said
    for rank, name in enumerate(NAMES)
    for said in ([each.format(name) for each in _AROUND] if rank % 2 else [name])
)
"""English has no fourth hedge, so a word of length 4 is called after the side that it lies on."""
N_WORDS = len(WORDS)
MINIMAL, MEDIUM, MAXIMAL = 0, 16, 32
LONGEST = 4


@inlined
def word_step(k: int) -> int:
    """The gap in rank between neighbouring words of length at most `k`."""
    return MEDIUM >> k


@inlined
def own_step(word: int) -> int:
    """The gap in rank from a word to the next ones of its own length or shorter."""
    bits = word | word_step(1)
    return bits & -bits


@inlined
def n_hedges(word: int) -> int:
    step = own_step(word)
    return (step < 8) + (step < 4) + (step < 2)


@inlined
def shorten(word: int, k: int) -> int:
    """Strip a word's outer hedges until its length is at most `k`: its ancestor in the tree."""
    step = word_step(k)
    return word if word & (step - 1) == 0 else word & -(2 * step) | step


@kernel
def place_words(theta: float, alpha: float, values: NDArray[np.floating]) -> None:
    """Write each word's value in [0, 1], given theta = fm(low) and alpha = mu(little)."""
    values[MINIMAL], values[MEDIUM], values[MAXIMAL] = 0.0, theta, 1.0
    for sign in (-1, 1):
        generator = MEDIUM + 8 * sign
        measure = theta if sign < 0 else 1 - theta
        values[generator] = theta + sign * alpha * measure
        _place_hedged(values, generator, 4, sign, measure, alpha)
        for turn in (sign, -sign):  # very, and little
            word, own = generator + 4 * turn, (1 - alpha if turn == sign else alpha) * measure
            _place_hedged(values, word, 2, turn, own, alpha)
            _place_hedged(values, word + 2 * turn, 1, turn, (1 - alpha) * own, alpha)
            _place_hedged(values, word - 2 * turn, 1, -turn, alpha * own, alpha)


@inlined
def _place_hedged(
    values: NDArray[np.floating], word: int, reach: int, sign: int, measure: float, alpha: float
) -> None:
    """Place "very word" and "little word", which lie `reach` ranks to either side of it."""
    values[word + sign * reach] = values[word] + sign * alpha * (1 - alpha) * measure
    values[word - sign * reach] = values[word] - sign * alpha * alpha * measure


@inlined
def word_value(theta: float, alpha: float, word: int) -> float:
    """One word's value, found by walking down the tree from "medium"."""
    if word in (MINIMAL, MAXIMAL):
        return word / MAXIMAL
    at, reach, sign, value = MEDIUM, MEDIUM, 0, theta
    measure = theta if word < MEDIUM else 1 - theta
    while at != word:
        turn, reach = (1 if word > at else -1), reach // 2
        if sign:
            measure *= 1 - alpha if turn == sign else alpha
        at, sign, value = at + turn * reach, turn, value + turn * alpha * measure
    return value


def words_for(count: int) -> list[str]:
    """Names for this many ordered sets, where no algebra places them."""
    if count > len(NAMES):
        return [f"level {place + 1} of {count}" for place in range(count)]
    medium = NAMES.index("medium")
    reach = medium if count > 3 else 4 * (count > 1)
    return [NAMES[medium + round(offset)] for offset in np.linspace(-reach, reach, count)]
