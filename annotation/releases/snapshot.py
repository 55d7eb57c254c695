"""Everything that goes into a release, read at one moment and without the write lock."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.utils import timezone

from annotation.agreement.report import report_on
from annotation.corpus.models import Project
from annotation.disagreements.analysis import analyse, named, ratings_shown
from annotation.disagreements.kinds import conflicts_in
from annotation.disagreements.surfaces import surfaces_in
from annotation.exports.dataset import Dataset, load_dataset, one_moment
from annotation.exports.subsets import Subset
from annotation.guidelines.reading import Guideline, guideline_for
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment, Round, State
from annotation.rewriting.pairs import Pair, approved_pairs
from annotation.suggestions.evaluating import Evaluation
from annotation.suggestions.report import stored_report

# Takes the steps done and their number.
Progress = Callable[[int, int], object]
# How many of a round's repeated pairs, and of its repeated surface forms, the card lists.
MOST_LISTED = 20


class RepeatedForm(NamedTuple):
    text: str
    # The concepts' names in the two answers that differ most often; none for NIL.
    first: list[str]
    second: list[str]
    with_this_pair: int
    disputed: int
    compared: int


@dataclass(frozen=True)
class RoundFigures:
    round: Round
    mentions: int
    unaided: int
    agreement: dict[str, Any]
    disagreements: dict[str, Any]
    forms: list[RepeatedForm]


# Each round's figures, under the name that the card gives it.
Rounds = Sequence[tuple[str, RoundFigures]]


@dataclass(frozen=True)
class Snapshot:
    project: Project
    taken_at: datetime
    dataset: Dataset
    guideline: Guideline
    rounds: list[RoundFigures]
    # None while no answer has been submitted.
    evaluation: dict[str, Any] | None
    # The document of each mention that an example was taken from.
    example_documents: set[str]
    # The ids of the documents in which each surface form is or was a mention.
    surface_forms: dict[str, set[str]]
    # The approved sentences of a rewriting project.
    pairs: list[Pair]


def take_snapshot(project: Project, subset: Subset, progress: Progress) -> Snapshot:
    # Beforehand, because progress and the result cannot be written from inside the snapshot.
    if _needs_evaluation(project):
        _evaluate(project, progress).store()
    with one_moment():
        taken_at = timezone.now()
        dataset = load_dataset(project, subset)
        sight = Sight(project, None)
        guideline = guideline_for(sight)
        rounds = [_figures(round, sight) for round in project.rounds.all()]
        # True again if someone submitted while the evaluation ran.
        outdated = _needs_evaluation(project)
        evaluation = _evaluate(project, lambda *_: None).content() if outdated else stored_report(project)
        shown = [e.source_mention for rule in guideline.rules for e in rule.examples if e.source_mention]
        quoted = set(project.mentions.filter(pk__in=shown).values_list("document__name", flat=True))
        surface_forms: dict[str, set[str]] = {}
        for text, name in project.mentions.values_list("text", "document__name"):
            surface_forms.setdefault(text, set()).add(name)
        pairs = approved_pairs(project)
    return Snapshot(project, taken_at, dataset, guideline, rounds, evaluation, quoted, surface_forms, pairs)


def _figures(round: Round, sight: Sight) -> RoundFigures:
    analysis, catalogue = analyse(round, sight), sight.project.catalogue
    surfaces = {surface.sample_id: surface for surface in surfaces_in(ratings_shown(round, sight)).values()}
    forms = []
    for form in analysis.surfaces[:MOST_LISTED]:
        disputed = surfaces[form.mention_id].disputed
        pairs = Counter(pair for m in disputed for pair in conflicts_in(m.answers, catalogue.hierarchy))
        pair = max(sorted(pairs), key=pairs.__getitem__)
        first, second = named(pair.first, catalogue).names, named(pair.second, catalogue).names
        forms.append(RepeatedForm(form.text, first, second, pairs[pair], form.count, form.compared))
    agreement = report_on(round, sight).as_json()
    unaided = round.entries.filter(unaided=True).count()
    return RoundFigures(round, round.entries.count(), unaided, agreement, analysis.as_json(), forms)


def _needs_evaluation(project: Project) -> bool:
    report = stored_report(project)
    answers = Assignment.objects.locked().filter(
        round__project=project, state=State.ANSWERED, mention__retired_at=None
    )
    return (report is None or report["outdated"]) and (project.standings.gold().exists() or answers.exists())


def _evaluate(project: Project, progress: Progress) -> Evaluation:
    evaluation = Evaluation(project)
    for done, total in evaluation.predict():
        progress(done, total)
    return evaluation
