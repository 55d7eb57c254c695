import numpy as np

from annotation.agreement.coefficients import Answers, agreement


def overall(mentions, annotators):
    """The nominal figures, from each mention's answers by annotator."""
    people, values = {}, {}
    rows = sorted(
        (mention, people.setdefault(person, len(people)), values.setdefault(answer, len(values)), 0)
        for mention, answers in enumerate(mentions)
        for person, answer in answers.items()
    )
    return agreement(Answers(*np.array(rows, dtype=int).reshape(-1, 4).T), two=annotators <= 2)
