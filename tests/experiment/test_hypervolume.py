import pandas as pd
import pytest

from evofuzzy.experiment.hypervolume import pooled_hypervolumes


def test_a_volume_in_three_objectives_is_that_of_its_boxes():
    models = pd.DataFrame(
        [
            ("a", 0.0, 10, 7.0),
            ("a", 1.0, 20, 3.0),
            ("b", 1.0, 10, 3.0),
            ("unmeasured", 0.0, 99, None),
        ],
        columns=["method", "test_error", "complexity", "cost:own"],
    ).assign(dataset="set", fold=1, seed=0, constant_error=4.0)
    volumes = pooled_hypervolumes(models, ["complexity", "own"]).set_index("method")["hypervolume"]
    edge = 1 - 1 / 1.1
    assert volumes.to_dict() == pytest.approx({"a": edge + edge / 2 - edge * edge / 2, "b": 0.5})
