"""What each mention is linked to, for the purpose of rewriting: its gold, or else its only locked answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.adjudication.evidence import load_evidence
from annotation.adjudication.models import Status
from annotation.common.db import batches
from annotation.corpus.models import Mention, Project
from annotation.vocabularies.catalogue import Catalogue
from normalizers.documents import answer_from_key


class Linkage(models.TextChoices):
    LINKED = "linked", _("Linked")
    NIL = "nil", _("NIL")
    DISPUTED = "disputed", _("Disputed")
    UNLINKED = "unlinked", _("Not linked yet")


@dataclass(frozen=True)
class LayPhrase:
    """A mention, by its offsets in the document."""

    id: int
    start: int
    end: int
    text: str
    linkage: Linkage
    codes: tuple[str, ...]
    # For each concept its name, then the names that may stand in for it.
    terms: tuple[tuple[str, ...], ...]


def lay_phrases(project: Project, document_ids: Sequence[int]) -> dict[int, list[LayPhrase]]:
    """Each document's, in order."""
    rows = list(
        Mention.objects.current()
        .filter(document__in=document_ids)
        .order_by("start", "end")
        .values_list("id", "document", "start", "end", "text", "standing__status", "standing__answers")
    )
    singles = _single_answers(project, [row[0] for row in rows if row[5] == Status.SINGLE])
    catalogue = project.catalogue
    found = defaultdict(list)
    for pk, document_id, start, end, text, status, gold in rows:
        given = singles.get(pk, [])
        codes: tuple[str, ...] = ()
        terms: tuple[tuple[str, ...], ...] = ()
        if status == Status.DISPUTED or len(given) > 1:
            linkage = Linkage.DISPUTED
        elif keys := gold.split("\n") if gold else given:
            codes, *alternatives = map(answer_from_key, keys)
            terms = _terms(catalogue, codes, alternatives)
            linkage = Linkage.LINKED if codes else Linkage.NIL
        else:
            linkage = Linkage.UNLINKED
        found[document_id].append(LayPhrase(pk, start, end, text, linkage, codes, terms))
    return found


def _single_answers(project: Project, mention_ids: list[int]) -> dict[int, list[str]]:
    """A mention has several if rounds of one annotator each answered it differently."""
    return {
        pk: list({round.votes[0].answer for round in evidence.rounds if round.status == Status.SINGLE})
        for batch in batches(mention_ids)
        for pk, evidence in load_evidence(project, batch).items()
    }


def _terms(
    catalogue: Catalogue, preferred: Sequence[str], alternatives: Sequence[Sequence[str]]
) -> tuple[tuple[str, ...], ...]:
    def acceptable(code: str) -> list[str]:
        # An alternative that holds the concept too offers nothing in its place.
        return [
            code,
            *(c for other in alternatives if code not in other for c in other if c not in preferred),
        ]

    return tuple(tuple(dict.fromkeys(map(catalogue.name, acceptable(code)))) for code in preferred)
