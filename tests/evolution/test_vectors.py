import numpy as np

from evofuzzy.evolution.vectors import Vectors
from tests import naive


def test_a_trade_off_finds_the_whole_front():
    worth = np.arange(1.0, 9)

    def score(genomes):
        return np.column_stack([genomes.sum(axis=1), (1 - genomes) @ worth])

    found = Vectors(score, np.ones(8, bool)).front(
        np.zeros((30, 8)), 3_000, np.random.default_rng(0)
    )
    everything = (np.arange(256)[:, None] >> np.arange(8)) & 1
    assert list(map(tuple, score(found))) == naive.non_dominated([*map(tuple, score(everything))])
