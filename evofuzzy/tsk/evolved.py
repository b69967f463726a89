"""A front of TSK models: NSGA-II chooses inputs and cluster radii, and gradients finish the job."""

import math
from itertools import islice
from typing import Any, Self

import numpy as np

from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.progress import progress_bar
from evofuzzy.estimator.selection import N_RUNS, RUN_SHARE, searched_front
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.evolution.breeder import Genomes
from evofuzzy.evolution.vectors import Vectors
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.outputs import LinearOutput
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.tsk.clustering import UnitCube
from evofuzzy.tsk.network import Regression, everywhere
from evofuzzy.tsk.optimisers import levenberg_marquardt
from evofuzzy.tsk.starts import affordable, spread_rules

POPULATION = 24
SEARCH_ROWS, CLUSTER_ROWS = 2000, 400
MOST_INPUTS = 24
"""In one model: the first that its mask names."""
WIDEST_FACTOR = 2.0
"""A radius gene spans the default radius divided and multiplied by this."""
MOST_TUNED = 10


class EvolvedTSKRegressor(FrontRegressor):
    """A front of TSK models, whose inputs, cluster radii and rule count NSGA-II chooses.

    Genomes compete on complexity and leave-one-out error. Shorter runs without a fifth of the rows
    then select a model.

    Parameters
    ----------
    max_rules : In one model.
    max_evaluations : Genomes decoded and validated.
    max_epochs : Levenberg-Marquardt steps for each model of the last front.
    n_jobs : Threads that score a generation; -1 for all cores. The result does not depend on it.
    random_state : The same number gives the same front.
    verbose : Show a progress bar.
    """

    def __init__(
        self,
        *,
        max_rules: int = 10,
        max_evaluations: int = 360,
        max_epochs: int = 30,
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.max_rules = max_rules
        self.max_evaluations = max_evaluations
        self.max_epochs = max_epochs
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Learn `front_`, and select `system_` from it."""
        most = settings.whole("max_rules", self.max_rules, 1)
        epochs = settings.whole("max_epochs", self.max_epochs, 0)
        evaluations = settings.whole("max_evaluations", self.max_evaluations, 1)
        n_jobs = settings.threads(self.n_jobs)
        seed, data = settings.generator(self.random_state), self._training_set(X, y, sample_weight)
        done = 0.0

        def search(rows: TrainingSet, share: float) -> list[RuleSystem]:
            nonlocal done
            decoder = _Decoder(rows, most)
            found = Vectors(decoder.score, decoder.is_bit).front(
                decoder.first_generation(seed), math.ceil(evaluations * share), seed, n_jobs
            )
            tuned = [
                decoder.tune(each, math.ceil(epochs * share)) for each in decoder.finalists(found)
            ]
            done += share
            report(done / (1 + N_RUNS * RUN_SHARE))
            return tuned

        constant = RuleSystem(data.inputs, (), LinearOutput(data.output, data.mean))
        with progress_bar("Searching", visible=self.verbose) as report:
            self._adopt(searched_front(search, data, seed, constant), data)
        return self


class _Decoder:
    """Genes: a bit for each input, a radius for each input and the target, and the rule count."""

    def __init__(self, data: TrainingSet, most_rules: int) -> None:
        self._data, self._most_rules, self._batch = data, most_rules, Batch.of(data)
        self._sample, self._n_inputs = self._batch.head(SEARCH_ROWS), len(data.inputs)
        self.is_bit = np.arange(2 * self._n_inputs + 2) < self._n_inputs

    def first_generation(self, seed: np.random.Generator) -> Genomes:
        """Ever more of the inputs that best foretell the target alone, and all rule counts."""
        count = self._n_inputs
        alone = [
            Regression(self._data, self._sample, [column]).fit(everywhere()).left_out_error
            for column in range(count)
        ]
        rank = np.argsort(np.argsort(alone))
        sizes = np.linspace(1, 1.5 * min(count, MOST_INPUTS), POPULATION)
        masks = rank < np.minimum(sizes, MOST_INPUTS)[::-1, None]
        rule_counts = np.resize([1, 0.7, 0.4, 0], (POPULATION, 1))
        return np.hstack([masks, seed.uniform(0.3, 0.7, (POPULATION, count + 1)), rule_counts])

    def score(self, genomes: Genomes) -> Genomes:
        scores = []
        for genome in genomes:
            regression, premises = self._decode(genome, self._sample)
            slopes = len(premises.members) * (regression.features.size - 1)
            scores.append((regression.fit(premises).left_out_error, slopes + len(premises.column)))
        return np.array(scores)

    def finalists(self, ranked: Genomes) -> list[Genomes]:
        """The front thinned out, with the most room for its accurate end, and a full model."""
        places = np.unique(np.geomspace(1, len(ranked), MOST_TUNED).round().astype(int) - 1)
        # Tuning gains most where there are most rules, which the untuned error cannot show.
        full = np.where(self.is_bit, ranked[0], 0.5)
        full[-1] = 1
        return [*ranked[places], full]

    def tune(self, genome: Genomes, epochs: int) -> RuleSystem:
        regression, start = self._decode(genome, self._batch)
        sample = regression.sample_for(start)
        training = levenberg_marquardt(regression, start, sample, loosen=False)
        *_, network = islice(training, epochs + 1)
        if sample is not regression.batch:
            network = regression.fit(network.premises).network
        return regression.system(network)

    def _decode(self, genome: Genomes, batch: Batch) -> tuple[Regression, Premises]:
        among = np.flatnonzero(genome[: self._n_inputs])[:MOST_INPUTS].tolist()
        regression, cube = Regression(self._data, batch, among), UnitCube(self._data, among)
        count = affordable(regression, 1 + round(genome[-1] * (self._most_rules - 1)))
        factors = WIDEST_FACTOR ** (2 * genome[self._n_inputs : -1][[*cube.columns, -1]] - 1)
        if count == 1:
            return regression, everywhere()
        return regression, spread_rules(cube, self._batch.head(CLUSTER_ROWS), factors, count)
