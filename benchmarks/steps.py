"""One learner through the Python API, for `sweep`: python -m benchmarks.steps METHOD FILE"""

from benchmarks.timing import timed  # isort: skip

import json
import sys
from pathlib import Path

import evofuzzy as ef
from evofuzzy.experiment.methods import LEARNERS
from evofuzzy.experiment.trials import warm_up
from evofuzzy.plot.models import all_sets
from evofuzzy.plot.style import save_figure

if __name__ == "__main__":
    method, path = LEARNERS[sys.argv[1]], Path(sys.argv[2])
    data, model = ef.load_dataset(path), method.build(0)
    steps = [
        lambda: warm_up(method),
        lambda: model.fit(data.X, data.y),
        lambda: model.predict(data.X),
        lambda: (ef.save(model, saved := path.with_suffix(".json")), ef.load(saved)),
        lambda: save_figure(all_sets(model.system_), path.with_suffix(".png")),
    ]
    print(json.dumps([timed(step)[0] for step in steps]))
