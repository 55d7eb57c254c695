"""Agreement on any handful of mentions, for callers that hold plain answers rather than a whole round."""

from collections.abc import Hashable, Iterable, Mapping

from annotation.agreement.figures import Agreement

__all__ = ["Agreement", "overall"]


def overall(mentions: Iterable[Mapping[str, Hashable]], annotators: int) -> Agreement:
    """The nominal figures without intervals, from each mention's answers by annotator."""
    import numpy as np

    from annotation.agreement.coefficients import Answers, agreement

    people: dict[str, int] = {}
    values: dict[Hashable, int] = {}
    rows = sorted(
        (mention, people.setdefault(person, len(people)), values.setdefault(answer, len(values)), 0)
        for mention, answers in enumerate(mentions)
        for person, answer in answers.items()
    )
    return agreement(Answers(*np.array(rows, dtype=int).reshape(-1, 4).T), two=annotators <= 2)
