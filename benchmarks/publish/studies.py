"""Stored studies, read as one, and what a reader must know of each set."""

from functools import cached_property

import evofuzzy as ef
from benchmarks.accuracy import geometric_mean
from benchmarks.timing import SIX
from evofuzzy.experiment.methods import BASELINES
from evofuzzy.experiment.results import RUN, Results

TUNED_ON = {
    *SIX,
    *("concrete", "friedman", "dee", "forestFires", "machineCPU", "anacalt", "tic", "california", "mv"),
    *("iris", "wine", "pima", "newthyroid", "glass", "ecoli", "bupa", "wisconsin", "australian", "segment"),
}  # fmt: skip
PEERS = {*BASELINES, "mars-plain"}
RECONSTRUCTED = {"ele-2", "elevators", "wankara"}
MARKS = (
    "† Defaults were tuned with this set in view. ‡ Its folds are reconstructed from row order, and "
    "are not KEEL's own. § KEEL's folds were not at hand, so it has five shuffled ones."
)


class Studies(Results):
    """The first has every set. The others add methods, on some of them and with the same folds."""

    def __init__(self, folder, first, *others):
        super().__init__(folder / first)
        for name in others:
            more = Results(folder / name)
            self.results += more.results
            self.methods += more.methods
        if len(self.failures):
            raise SystemExit("\n".join(self.failure_lines()))

    @cached_property
    def labels(self):
        return {dataset: _marked(dataset) for dataset in self.datasets}

    @property
    def untuned(self):
        return [name for name in self.datasets if name.removeprefix("keel:") not in TUNED_ON]

    def means(self, column="test_error", pick="chosen"):
        """A row for each set, and a column for each method."""
        return self.by_set(self.picked(pick), column)

    def errors_within(self, size):
        """As `means`, of each run's most accurate model on its training rows, among those within
        the size and no larger than the one that the method selects. Without one, of a constant."""
        models = self._up_to_the_selected
        best = models[models["complexity"] <= size].drop_duplicates(RUN)
        runs = self.runs.merge(best[[*RUN, "test_error"]], how="left")
        runs["test_error"] = runs["test_error"].fillna(runs["constant_error"])
        return self.by_set(runs, "test_error")

    @cached_property
    def _up_to_the_selected(self):
        limits = self.picked("chosen")[[*RUN, "complexity"]].rename(columns={"complexity": "limit"})
        models = self.complete_models.merge(limits).query("complexity <= limit")
        return models.sort_values("train_error", kind="stable")


def over(errors, reference):
    """Each column over the reference, as a geometric mean over the sets."""
    return geometric_mean(errors.div(reference, axis=0).loc[errors.index])


def _marked(dataset):
    name, is_shuffled = dataset.removeprefix("keel:"), not ef.load_dataset(dataset).published_folds
    return f"{name} {'†' * (name in TUNED_ON)}{'‡' * (name in RECONSTRUCTED)}{'§' * is_shuffled}".strip()
