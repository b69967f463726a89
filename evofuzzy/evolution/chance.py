"""Random numbers for kernels: SplitMix64 (Steele, Lea and Flood 2014) on an explicit state."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from evofuzzy.jit import inlined

Random: TypeAlias = NDArray[np.uint64]


def new_random(seed: np.random.Generator) -> Random:
    """The state is the first element. The rest keeps two threads' states off one cache line."""
    return seed.bit_generator.random_raw(16)


@inlined
def uniform(random: Random) -> float:
    """A random number in [0, 1)."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = random[0]
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11))) * 2.0**-53


@inlined
def chance(random: Random, probability: float) -> bool:
    """True with this probability."""
    return uniform(random) < probability


@inlined
def below(random: Random, stop: int) -> int:
    """A random whole number from 0 to `stop - 1`."""
    return int(uniform(random) * stop)


@inlined
def between(random: Random, lowest: int, highest: int) -> int:
    """Both ends included."""
    return lowest + below(random, highest - lowest + 1)


@inlined
def either_way(random: Random) -> int:
    """1 or -1."""
    return 2 * below(random, 2) - 1
