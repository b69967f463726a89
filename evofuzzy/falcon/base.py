"""What the two networks share: several outputs, and the off-line pass that ends a fit."""

from typing import Any

from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.progress import progress_bar
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.falcon.merging import merged
from evofuzzy.falcon.network import FalconNetwork, trained

MOST_ROWS = 10_000
MAX_RULES = 2_000


class FalconBase(FrontRegressor):
    max_epochs: int
    verbose: bool

    def _merged_and_trained(self, network: FalconNetwork, data: TrainingSet) -> FalconNetwork:
        epochs = settings.whole("max_epochs", self.max_epochs, 0)
        batch = Batch.of(data).head(MOST_ROWS)
        with progress_bar("Training", visible=self.verbose) as report:
            return trained(merged(network, batch), data, batch, epochs, report)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
