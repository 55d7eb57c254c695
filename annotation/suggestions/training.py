"""Fitting a project's model, and bringing a stored fit back."""

import time
from functools import cached_property

from django.db import transaction
from django.utils import timezone

from annotation.suggestions.models import TrainedModel, Weights
from annotation.suggestions.syllabus import Corpus, Lessons, Syllabus
from normalizers.linking import Linker, make_linker

# Once the lessons have grown or shrunk by this share, every waiting mention is ranked again.
SWEEP_SHARE = 0.2


def stored_weights(project_id: int, fingerprint: str, withheld: frozenset[int]) -> bytes | None:
    """Those of the fit that left out these folds. Fits that leave out several are never made."""
    if len(withheld) > 1:
        return None
    stored = Weights.objects.filter(
        model=project_id, model__fingerprint=fingerprint, fold=min(withheld, default=None)
    )
    data = stored.values_list("data", flat=True).first()
    return None if data is None else bytes(data)


def restored(method: str, lessons: Lessons, withheld: frozenset[int], weights: bytes | None) -> Linker:
    """Without `weights` it knows its lessons, but weighs them as an untrained model does."""
    linker = make_linker(method, lessons.vocabulary, lessons.abbreviations)
    documents = lessons.general + lessons.outside(withheld)
    return linker.restore(documents, linker.weights() if weights is None else weights)


class Superseded(Exception):
    """Another worker has replaced the model meanwhile, or a deletion has removed it."""


class Trainer:
    """A project's model. Each fit is made once, when first needed.

    Without a stored `model`, it is the model of everything that the project can teach now.
    """

    def __init__(self, corpus: Corpus, model: TrainedModel | None = None) -> None:
        self.corpus = corpus
        self._syllabus = Syllabus(**model.syllabus) if model else corpus.syllabus()
        self._ready: dict[frozenset[int], Linker] = {}
        if model is None:
            model = TrainedModel.objects.filter(project=corpus.project).first()
            if model is None or model.fingerprint != self._syllabus.fingerprint:
                model = self._retrain(model)
        self.model: TrainedModel = model

    @cached_property
    def lessons(self) -> Lessons:
        return Lessons(self.corpus, self._syllabus)

    def hold_model(self) -> None:
        """Call inside a transaction, so that nothing of an older model is stored beside a newer one."""
        same = TrainedModel.objects.filter(pk=self.model.pk, trained_at=self.model.trained_at)
        if not same.select_for_update().values_list("pk"):
            raise Superseded

    def store_fit(self, withheld: frozenset[int]) -> None:
        if len(withheld) != 1:
            return
        stored = Weights.objects.filter(model=self.model, fold=min(withheld))
        if not stored.exists():
            self._ready.clear()
            weights = self._fit(withheld)
            with transaction.atomic():
                self.hold_model()
                stored.get_or_create(model=self.model, fold=min(withheld), defaults={"data": weights})

    def linker(self, withheld: frozenset[int]) -> Linker:
        if withheld not in self._ready:
            # One linker at a time bounds the worker's memory.
            self._ready.clear()
            self.store_fit(withheld)
        if withheld not in self._ready:
            weights = stored_weights(self.model.pk, self.model.fingerprint, withheld)
            self._ready[withheld] = restored(self._syllabus.method, self.lessons, withheld, weights)
        return self._ready[withheld]

    def _fit(self, withheld: frozenset[int]) -> bytes:
        lessons = self.lessons
        linker = make_linker(self._syllabus.method, lessons.vocabulary, lessons.abbreviations)
        self._ready[withheld] = linker.fit(lessons.general + lessons.outside(withheld))
        return linker.weights()

    def _retrain(self, previous: TrainedModel | None) -> TrainedModel:
        syllabus, started = self._syllabus, time.monotonic()
        weights = self._fit(frozenset())
        version = previous.version + 1 if previous else 1
        model = TrainedModel(
            project=self.corpus.project,
            edition_id=syllabus.edition,
            version=version,
            fingerprint=syllabus.fingerprint,
            trained_at=timezone.now(),
            fit_seconds=time.monotonic() - started,
            sweep_version=version,
            sweep_size=syllabus.size,
            syllabus=vars(syllabus),
        )
        if previous and not _calls_for_sweep(previous, syllabus):
            model.sweep_version, model.sweep_size = previous.sweep_version, previous.sweep_size
        with transaction.atomic():
            model.save()
            model.weights.all().delete()
            Weights.objects.create(model=model, data=weights)
        return model


def _calls_for_sweep(previous: TrainedModel, new: Syllabus) -> bool:
    old = Syllabus(**previous.syllabus)
    return (old.method, old.edition, old.term_lists) != (new.method, new.edition, new.term_lists) or (
        abs(new.size - previous.sweep_size) >= SWEEP_SHARE * previous.sweep_size
    )
