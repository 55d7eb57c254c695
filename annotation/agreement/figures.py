"""The results, as plain values. docs/agreement.md defines each."""

from dataclasses import asdict, dataclass, field
from typing import Any

from normalizers.errors import translatable

COEFFICIENTS = ("kappa", "fleiss", "alpha", "alpha_masi", "alpha_hierarchy")
MEASURES = ("accuracy", *COEFFICIENTS)

NO_OVERLAP = translatable("no overlap: no mention has two answers")
ONE_ANSWER_ONLY = translatable("undefined: every answer is the same, so chance agreement is 1")
MORE_THAN_TWO = translatable("more than two annotators: see α, and κ for each pair")

BANDS = (
    (0.2, translatable("slight")),
    (0.4, translatable("fair")),
    (0.6, translatable("moderate")),
    (0.8, translatable("substantial")),
)

Interval = tuple[float, float]


def band(coefficient: float) -> str:
    """Landis and Koch's name for it."""
    # So that a κ of exactly 0.4 does not change band by its last binary digit.
    value = round(coefficient, 9)
    if value < 0:
        return translatable("poor")
    return next((name for top, name in BANDS if value <= top), translatable("almost perfect"))


@dataclass(frozen=True)
class Agreement:
    """A coefficient that is undefined is None, and `reason` says why."""

    n: int
    # What was resampled: documents, with each group counted as one.
    documents: int = 0
    accuracy: float | None = None
    kappa: float | None = None
    fleiss: float | None = None
    alpha: float | None = None
    alpha_masi: float | None = None
    alpha_hierarchy: float | None = None
    reason: str = ""
    intervals: dict[str, Interval | None] = field(default_factory=dict)

    @property
    def leading(self) -> str:
        """The coefficient to quote: Cohen's κ, or α for more than two annotators."""
        return "alpha" if self.reason == MORE_THAN_TWO else "kappa"

    @property
    def bands(self) -> dict[str, str | None]:
        return {
            name: None if (value := getattr(self, name)) is None else band(value) for name in COEFFICIENTS
        }

    def as_json(self) -> dict[str, Any]:
        intervals = {name: self.intervals.get(name) for name in MEASURES}
        return {**asdict(self), "intervals": intervals, "bands": self.bands}


@dataclass(frozen=True)
class Breakdown:
    overall: Agreement
    by_source: dict[str, Agreement]
    # By the two user ids.
    by_pair: dict[tuple[int, int], Agreement]


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: Interval | None
    # The mentions or answers that it rests on.
    n: int


@dataclass(frozen=True)
class Comparison:
    aided: Estimate
    unaided: Estimate
    # Aided less unaided.
    difference: Estimate


FINDINGS = {
    "off": translatable("Suggestions were off for this whole round, so there is nothing to compare."),
    "no_comparison": translatable(
        "This round does not have mentions both with and without suggestions, so there is nothing to compare."
    ),
    "too_few": translatable(
        "There are too few to tell: each group needs 30 mentions with two answers, from 10 documents."
    ),
    "higher": translatable(
        "Annotators agreed more often with suggestions than without, so suggestions probably inflate κ. "
        "Report the figures without suggestions too."
    ),
    "lower": translatable("Annotators agreed less often with suggestions than without."),
    "unclear": translatable(
        "No effect of suggestions on agreement was detected. "
        "An effect as large as the ends of the difference's interval is still possible."
    ),
}


@dataclass(frozen=True)
class Audit:
    # A key of `FINDINGS`.
    finding: str
    # Of "accuracy", "kappa" or "alpha", "seconds" and "model_match".
    comparisons: dict[str, Comparison] = field(default_factory=dict)

    @property
    def sentence(self) -> str:
        return FINDINGS[self.finding]


@dataclass(frozen=True)
class Stretch:
    """Mentions that were finished one after another."""

    # How many were finished by its end.
    mentions: int
    accuracy: float
    accuracy_so_far: float


@dataclass(frozen=True)
class Timing:
    """Of the answers that have an active time."""

    n: int
    median_seconds: float
    mean_seconds: float
    # How many answers took under each of `SECONDS_STEPS`, and lastly how many took longer.
    histogram: list[int]


SECONDS_STEPS = (2, 4, 8, 15, 30, 60)


@dataclass(frozen=True)
class Analysis:
    all_mentions: Breakdown
    # None if the round repeats no mention.
    without_repeated: Breakdown | None
    audit: Audit
    course: list[Stretch]
    timing: Timing | None
    # By user id.
    timing_by_annotator: dict[int, Timing]
