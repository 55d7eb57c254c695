"""Cross-validating every method on a project's answers, in steps that can stop and carry on."""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

import orjson
from django.utils import timezone

from annotation.adjudication.models import Status
from annotation.common.errors import Refusal
from annotation.corpus.models import Project
from annotation.labelling.models import Assignment, State
from annotation.suggestions.models import Report
from annotation.suggestions.syllabus import FOLDS, Corpus, Lessons, Syllabus, answered
from normalizers.documents import Document
from normalizers.evaluation import ErrorKind, accepted_codes, error_kind, score
from normalizers.folds import balanced_folds, fold_of
from normalizers.linking import METHODS, Candidate, Prediction, make_linker

TOP = 10
MAX_SCORED = 10_000
EXAMPLES_PER_KIND = 8
# The learning curve's points, in quarters of the training documents. The methods' table uses them all.
ALL = 4
CURVE = (0, 1, 2, ALL)

# Answer keys by mention id.
Answers = dict[int, str]


def _references(project: Project) -> list[tuple[str, str, Answers]]:
    """The kind, name and answers of each annotator, of the agreed set and of gold."""
    locked = Assignment.objects.locked().filter(round__project=project, state=State.ANSWERED)
    # A later round's answer replaces an earlier one's.
    rows = locked.order_by("round").values_list("annotator__username", "annotator__name", "mention", "answer")
    people: dict[tuple[str, str], Answers] = defaultdict(dict)
    for username, name, mention_id, answer in rows:
        people[username, name][mention_id] = answer
    gold = project.standings.gold().values_list("mention", "answers")
    return [
        *(("annotator", name or username, answers) for (username, name), answers in sorted(people.items())),
        ("agreed", "", dict(gold.filter(status=Status.AGREED))),
        ("gold", "", dict(gold)),
    ]


def _plan(corpus: Corpus) -> dict[str, Any]:
    started = timezone.now()
    Report.objects.get_or_create(project=corpus.project)
    syllabus = corpus.syllabus()
    scored = {pk for _, _, answers in _references(corpus.project) for pk in answers}
    weighed = [
        replace(d, mentions=[corpus.mentions[pk] for pk in corpus.mention_ids[d.id] if pk in scored])
        for d in corpus.documents
    ]
    folds = {d.id: fold for d, fold in zip(weighed, balanced_folds(weighed, FOLDS), strict=True)}
    random.Random(0).shuffle(weighed)
    sample, size = [], 0
    for document in weighed:
        if document.mentions and size < MAX_SCORED:
            sample.append(document.id)
            size += len(document.mentions)
    if not sample:
        raise Refusal("There is nothing to evaluate until a document has been submitted or gold imported.")
    return {
        "started": started.isoformat(),
        "syllabus": vars(replace(syllabus, folds=folds)),
        "sample": sample,
        "is_sample": size < sum(len(document.mentions) for document in weighed),
        # By run and fold: each mention's id and ranked codes, and the number of gold mentions learned from.
        "ranked": {},
    }


class Evaluation:
    def __init__(self, project: Project, checkpoint: bytes | None = None) -> None:
        self._corpus = Corpus(project)
        state = orjson.loads(zlib.decompress(checkpoint)) if checkpoint else None
        self._state = (
            state if state and state["syllabus"]["edition"] == project.edition_id else _plan(self._corpus)
        )
        self._syllabus = Syllabus(**self._state["syllabus"])
        self._held_out: dict[int, list[Document]] = defaultdict(list)
        sample = set(self._state["sample"])
        for document in self._corpus.documents:
            if document.id in sample:
                self._held_out[self._syllabus.folds[document.id]].append(document)

    def checkpoint(self) -> bytes:
        return zlib.compress(orjson.dumps(self._state), 1)

    def predict(self) -> Iterator[tuple[int, int]]:
        """Yields the steps done and their number, after each."""
        corpus, ranked = self._corpus, self._state["ranked"]
        lessons = Lessons(corpus, self._syllabus)
        total = (len(METHODS) + len(CURVE) - 1) * len(self._held_out)
        for method in METHODS:
            shares = CURVE if method == self._syllabus.method else (ALL,)
            steps = [
                (q, fold) for q in shares for fold in self._held_out if f"{method} {q} {fold}" not in ranked
            ]
            if not steps:
                continue
            linker, fitted_on = make_linker(method, lessons.vocabulary, lessons.abbreviations), None
            for quarters, fold in steps:
                taught = [d for d in lessons.outside([fold]) if fold_of(d, ALL) < quarters]
                if taught != fitted_on:
                    linker.fit(lessons.general + taught)
                    fitted_on = taught
                documents = self._held_out[fold]
                rows = [
                    (pk, [candidate.code for candidate in prediction.candidates])
                    for document, predictions in zip(documents, linker.predict(documents, TOP), strict=True)
                    for pk, prediction in zip(corpus.mention_ids[document.id], predictions, strict=True)
                ]
                size = sum(mention.concepts is not None for d in taught for mention in d.mentions)
                ranked[f"{method} {quarters} {fold}"] = {"rows": rows, "size": size}
                yield len(ranked), total

    def store(self) -> None:
        started = datetime.fromisoformat(self._state["started"])
        content = self.content()
        Report.objects.filter(project=self._corpus.project).update(computed_at=started, content=content)

    def content(self) -> dict[str, Any]:
        """Score the predictions. `report.stored_report` describes the content."""
        project, default = self._corpus.project, self._syllabus.method
        references = _references(project)
        gold = references[-1][2]
        predictions = {method: self._predictions(method, ALL) for method in METHODS}
        document_of = self._corpus.document_of
        sources = sorted({document_of[pk].source for pk in predictions[default]})
        return {
            "default_method": default,
            "methods": list(METHODS),
            "folds": len(self._held_out),
            "top": TOP,
            "is_sample": self._state["is_sample"],
            "tables": [
                {"source": source, "rows": [self._row(*each, predictions, source) for each in references]}
                for source in [None, *(sources if len(sources) > 1 else ())]
            ],
            "curve": [self._point(quarters, gold) for quarters in CURVE],
            "errors": self._errors(gold, predictions[default]),
        }

    def _steps(self, method: str, quarters: int) -> list[dict[str, Any]]:
        return [self._state["ranked"][f"{method} {quarters} {fold}"] for fold in self._held_out]

    def _predictions(self, method: str, quarters: int) -> dict[int, Prediction]:
        return {
            pk: Prediction([Candidate(code, 0.0) for code in codes])
            for step in self._steps(method, quarters)
            for pk, codes in step["rows"]
            if pk in self._corpus.mentions
        }

    def _scores(self, answers: Answers, predictions: dict[int, Prediction]) -> dict[str, Any]:
        ids = [pk for pk in predictions if pk in answers]
        mentions = [answered(self._corpus.mentions[pk], answers[pk]) for pk in ids]
        vocabulary = self._corpus.project.catalogue.vocabulary
        return score(mentions, [predictions[pk] for pk in ids], vocabulary)._asdict()

    def _row(
        self,
        kind: str,
        name: str,
        answers: Answers,
        predictions: dict[str, dict[int, Prediction]],
        source: str | None,
    ) -> dict[str, Any]:
        if source is not None:
            document_of = self._corpus.document_of
            answers = {
                pk: keys
                for pk, keys in answers.items()
                if pk in document_of and document_of[pk].source == source
            }
        scores = [{"method": method, **self._scores(answers, found)} for method, found in predictions.items()]
        return {"against": kind, "name": name, "scores": scores}

    def _point(self, quarters: int, gold: Answers) -> dict[str, Any]:
        sizes = [step["size"] for step in self._steps(self._syllabus.method, quarters)]
        scores = self._scores(gold, self._predictions(self._syllabus.method, quarters))
        return {"trained_on": round(sum(sizes) / len(sizes)), **scores}

    def _errors(self, gold: Answers, predictions: dict[int, Prediction]) -> list[dict[str, Any]]:
        catalogue = self._corpus.project.catalogue
        # Alike errors are one example, so that a frequent one does not crowd out the rest.
        found: dict[ErrorKind, dict[tuple[str, ...], dict[str, Any]]] = {kind: {} for kind in ErrorKind}
        for pk in sorted(predictions.keys() & gold.keys()):
            mention = answered(self._corpus.mentions[pk], gold[pk])
            accepted = sorted(accepted_codes(mention, catalogue.vocabulary))
            top = next((candidate.code for candidate in predictions[pk].candidates), None)
            if accepted and (kind := error_kind(catalogue.hierarchy, top, accepted)):
                example = {"mention": pk, "predicted": top, "accepted": accepted, "count": 0}
                found[kind].setdefault((mention.text, top or "", *accepted), example)["count"] += 1
        return [
            {
                "kind": kind.value,
                "count": sum(example["count"] for example in examples.values()),
                "examples": sorted(examples.values(), key=lambda e: -e["count"])[:EXAMPLES_PER_KIND],
            }
            for kind, examples in found.items()
        ]
