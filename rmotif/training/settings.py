"""What can be chosen about training."""

from dataclasses import dataclass, field

from rmotif.rules.settings import RuleSettings


@dataclass(frozen=True)
class TrainingSettings:
    include_fragments: bool = False
    include_unreviewed: bool = False
    # Where AAindex's spanning tree is cut; None leaves the substitution groups as observed.
    property_correlation: float | None = 0.96
    # The least confidence of a call. F1 is best when this is about half of the F1 that can be reached.
    threshold: float = 0.35
    rules: RuleSettings = field(default_factory=RuleSettings)
