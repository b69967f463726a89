import numpy as np
import pandas as pd
import pytest

from evofuzzy.experiment.hypervolume import hypervolumes
from evofuzzy.experiment.statistics import compare
from tests import naive

# Demšar (2006), JMLR 7, Table 6: AUC in thousandths. The paper ranks the tie in row 13 as here.
AUC = pd.DataFrame(
    {
        "C4.5": [763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957],
        "m": [768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978],
        "cf": [771, 590, 968, 654, 886, 916, 609, 563, 866, 1000, 965, 614, 975.1, 946],
        "m+cf": [798, 569, 967, 657, 898, 931, 685, 625, 875, 1000, 962, 669, 975, 970],
    }
)


def test_the_published_example():
    result = compare(-AUC)
    assert result.ranks.round(3).to_dict() == {"m+cf": 1.964, "m": 2.0, "cf": 2.893, "C4.5": 3.143}
    ties = 1 - (3 * 6 + 60) / (14 * 4 * 15)  # the paper's 9.28 has no correction for ties
    assert result.friedman[0] * ties == pytest.approx(9.28, abs=0.01)
    # The paper's smallest p-value is 0.016, and here it is one of six pairs.
    assert result.holm.at["C4.5", "m+cf"] == pytest.approx(6 * 0.016, abs=0.003)
    pair = result.pairs.set_index(["method", "against"]).loc["m", "C4.5"]
    assert (pair["wins"], pair["losses"]) == (10, 2)
    assert pair["wilcoxon_p"] == pytest.approx(0.011, abs=0.003)  # T = 12 on 14 sets


def test_too_few_sets_get_no_p_value():
    result = compare(-AUC[:5])
    assert (result.friedman, result.holm, result.pairs) == (None, None, None)
    assert "at least 6 sets" in result.notes[0]


def test_a_method_with_a_gap_is_left_out_and_named():
    result = compare(-AUC.assign(cf=AUC["cf"].mask(AUC.index == 3)))
    assert "cf" not in result.ranks
    assert "cf" in result.notes[0]


def test_hypervolume_matches_its_twin():
    random = np.random.default_rng(0)
    models = pd.DataFrame(
        {"dataset": "d", "method": "m", "fold": 1, "seed": random.integers(3, size=60)}
    ).assign(
        complexity=random.integers(200, size=60),
        test_error=random.uniform(0, 9, 60),
        constant_error=8.0,
    )
    for _, run in hypervolumes(models).iterrows():
        own = models[models["seed"] == run["seed"]]
        points = zip(own["complexity"] / 150, np.sqrt(own["test_error"] / 8), strict=True)
        assert run["hypervolume"] == pytest.approx(naive.hypervolume(points))
