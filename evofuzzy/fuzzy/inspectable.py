"""What scikit-learn's inspection tools ask of a model. scikit-learn is imported only then."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.outputs import Output


class Inspectable:
    output: Output

    @property
    def classes_(self) -> NDArray[Any]:
        """The classes, in the order of the columns of `predict_proba`."""
        if not self.output.labels:
            raise AttributeError("a model of numbers has no classes_")
        return np.array(self.output.labels)

    def fit(self, *_: Any, **__: Any) -> NoReturn:
        """The tools know a model by this method, and never call it."""
        raise InputError("a RuleSystem is finished, and cannot be fitted: fit an estimator")

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        classifies = bool(self.output.labels)
        return Tags(
            "classifier" if classifies else "regressor",
            TargetTags(required=True, multi_output=len(self.output.names) > 1),
            classifier_tags=ClassifierTags() if classifies else None,
            regressor_tags=None if classifies else RegressorTags(),
            input_tags=InputTags(allow_nan=True, string=True),
        )
