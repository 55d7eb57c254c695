"""Linking new documents in the web process, with a project's stored model."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property

from django.db.models import Max

from annotation.common.caches import text_cache
from annotation.corpus.models import Project
from annotation.corpus.terms import term_lists_of
from annotation.suggestions.models import TrainedModel
from annotation.suggestions.syllabus import Corpus, Lessons, Syllabus
from annotation.suggestions.training import restored, stored_weights
from annotation.vocabularies.catalogue import Catalogue
from normalizers import linking
from normalizers.documents import Document
from normalizers.linking import Linker, Prediction

PROJECTS_KEPT = 2
# The fit on everything, and one that leaves out a fold.
FITS_KEPT = 2


class _Served:
    """One state of a project's model. It loads at first use, and takes one request at a time."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._turn = threading.Lock()
        self._linkers: dict[frozenset[int], Linker] = {}

    @cached_property
    def _model(self) -> tuple[Lessons, str, str]:
        """Its lessons, method and fingerprint."""
        project = self._project
        stored = TrainedModel.objects.filter(project=project, edition=project.edition_id)
        if fields := stored.values_list("syllabus", flat=True).first():
            syllabus = Syllabus(**fields)
        else:
            term_lists = list(term_lists_of(project).values_list("checksum", flat=True))
            syllabus = Syllabus(linking.DEFAULT_METHOD, project.edition_id, term_lists, [], [], {})
        return Lessons(Corpus(project), syllabus), syllabus.method, syllabus.fingerprint

    def _linker(self, withheld: frozenset[int]) -> Linker:
        linker = self._linkers.pop(withheld, None)
        if linker is None:
            if len(self._linkers) >= FITS_KEPT:
                del self._linkers[next(iter(self._linkers))]
            lessons, method, fingerprint = self._model
            linker = restored(
                method, lessons, withheld, stored_weights(self._project.pk, fingerprint, withheld)
            )
        # Last is most recently used.
        self._linkers[withheld] = linker
        return linker

    def predict(self, documents: Sequence[Document], top: int) -> list[list[Prediction]]:
        predictions: dict[int, list[Prediction]] = {}
        with self._turn:
            lessons, _, _ = self._model
            groups: dict[frozenset[int], dict[int, Document]] = defaultdict(dict)
            for position, document in enumerate(documents):
                groups[lessons.withheld_from(document)][position] = document
            for withheld, group in groups.items():
                predicted = self._linker(withheld).predict(list(group.values()), top, explain=True)
                predictions.update(zip(group, predicted, strict=True))
        return [predictions[position] for position in range(len(documents))]


_finding = threading.Lock()


@text_cache(maxsize=PROJECTS_KEPT)
def _slot(project_id: int, catalogue: Catalogue) -> dict[object, _Served]:
    """Holds the project's newest state only, so that a retrained model frees the one before it."""
    return {}


def link(
    project: Project, documents: Sequence[Document], top: int
) -> tuple[list[list[Prediction]], datetime | None]:
    """The predictions, and when the model was trained. Until then it knows only the dictionaries."""
    stored = TrainedModel.objects.filter(project=project, edition=project.edition_id)
    trained_at = stored.values_list("trained_at", flat=True).first()
    state = (
        trained_at or tuple(term_lists_of(project).values_list("checksum", flat=True)),
        # A new document may tie its text to a group that has gold.
        project.documents.aggregate(last=Max("id"))["last"],
        project.deletions,
    )
    catalogue = project.catalogue
    with _finding:
        slot = _slot(project.pk, catalogue)
        if state not in slot:
            slot.clear()
            slot[state] = _Served(project)
        served = slot[state]
    return served.predict(documents, top), trained_at
