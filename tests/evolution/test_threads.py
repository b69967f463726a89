from types import SimpleNamespace

import numpy as np
import pytest

from evofuzzy.evolution import threads


@pytest.mark.parametrize(("cost_of_a_share", "least", "most"), [(1, 90, 99), (100, 1, 10)])
def test_a_generation_is_shared_only_while_that_is_quicker(
    monkeypatch, cost_of_a_share, least, most
):
    sizes, spent = [], []
    monkeypatch.setattr(threads, "time", SimpleNamespace(perf_counter=lambda: sum(spent)))

    def score(genomes):
        sizes.append(len(genomes))
        spent.append(10 if len(genomes) == 8 else cost_of_a_share)
        return 2 * genomes

    threaded = threads.Threaded(score, 2)
    for _ in range(100):
        assert threaded(np.arange(8)).tolist() == list(range(0, 16, 2))
    assert least <= sizes.count(4) / 2 <= most
