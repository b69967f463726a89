"""What fitting a method on some rows and testing it on others comes to."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Score:
    """One model. A black box has no complexity and no rules."""

    complexity: int | None
    rules: int | None
    train_error: float
    test_error: float
    selected: bool = True
    test_figures: dict[str, float] = field(default_factory=dict)
    """Those of its `Assessment` that the test rows define. Format version 1 has none."""
    inputs_used: int | None = None
    objectives: dict[str, float | None] = field(default_factory=dict)
    """Those of its search but the error, unless that had complexity alone."""

    def cost(self, objective: str) -> float | None:
        """Some objectives are known of any rules, whatever their search traded against error."""
        if self.objectives.get(objective) is not None:
            return self.objectives[objective]
        length = (self.complexity or 0) / self.rules if self.rules else None
        known = {"complexity": self.complexity, "rules": self.rules, "mean_rule_length": length}
        return {**known, "inputs_used": self.inputs_used}.get(objective)


@dataclass(frozen=True)
class Trial:
    scores: tuple[Score, ...]
    constant_error: float
    """The test error of the best constant prediction for the training rows."""
    seconds: float
    history: tuple[tuple[int, float, float], ...] = ()
    """Evaluations, seconds, and the lowest training error so far."""
    conclusion_gap: float | None = None
    """Of the selected model on its training rows, if it has rules."""
    n_wild_rows: int = 0
    """The training rows that the fit left out for their targets. Every error still counts them."""

    @property
    def selected(self) -> Score:
        return next(score for score in self.scores if score.selected)
