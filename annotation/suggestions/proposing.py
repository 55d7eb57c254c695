"""Proposing mentions in documents that came without any."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.db import transaction

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.adjudication.gold import fill_in_gold
from annotation.common.db import batches, insert_rows
from annotation.corpus.documents import plain_documents
from annotation.corpus.models import Mention, Project, TermList
from annotation.corpus.terms import term_lists_of, terms_in
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.labelling.models import NilReason
from annotation.suggestions.models import Proposal
from annotation.suggestions.scheduling import request_suggestions
from normalizers.documents import Document
from normalizers.errors import Note
from normalizers.folds import is_term

PROPOSE = "mentions.propose"
DOCUMENTS_PER_WRITE = 200
# More marked documents than this cost time and add little.
MOST_LESSONS = 1000


def request_mentions(project: Project, document_ids: Iterable[int], user: User | None) -> Job:
    return enqueue(PROPOSE, args={"documents": list(document_ids)}, project=project.slug, user=user)


def propose_mentions(*, project: Project, document_ids: Iterable[int], actor: User | None) -> list[Note]:
    document_ids = list(document_ids)
    for _ in propose_in_steps(project, document_ids, actor):
        pass
    return [summary(document_ids)]


def summary(document_ids: list[int]) -> Note:
    count = sum(Mention.objects.current().filter(document__in=ids).count() for ids in batches(document_ids))
    return Note("Proposed {count:,} mentions. Check them before you open a round.", {"count": count})


def propose_in_steps(project: Project, document_ids: list[int], actor: User | None) -> Iterator[int]:
    """Yields the number of documents done. One that has or ever had mentions is left alone."""
    from normalizers.spotting.spotter import Spotter

    vocabulary = project.catalogue.vocabulary
    dictionaries = (
        term_lists_of(project).filter(kind=TermList.Kind.DICTIONARY).values_list("checksum", flat=True)
    )
    spotter = Spotter(vocabulary, (text for text, answer in terms_in(dictionaries, vocabulary) if answer))
    spotter.fit(_lessons(project))
    done = 0
    for ids in batches(document_ids, DOCUMENTS_PER_WRITE):
        bare = project.documents.filter(pk__in=ids, mentions=None, proposal=None)
        texts = dict(bare.values_list("id", "text"))
        found = dict(zip(texts, spotter.find(list(texts.values())), strict=True))
        with transaction.atomic():
            project.lock()
            # Someone may have marked a document meanwhile.
            still_bare = [pk for pk in bare.values_list("id", flat=True) if pk in found]
            rows = [(pk, m.start, m.end, m.text) for pk in still_bare for m in found[pk]]
            insert_rows(Mention, ["document", "start", "end", "text"], rows, project=project)
            insert_rows(Proposal, ["document"], ((pk,) for pk in still_bare))
            if rows:
                audit("mentions.proposed", actor=actor, project=project.slug, mentions=len(rows))
                request_suggestions(project)
        done += len(ids)
        yield done


def _lessons(project: Project) -> list[Document]:
    """Documents whose spans people chose: they came marked, or have been labelled to gold since."""
    documents, mentions = plain_documents(project)
    fill_in_gold(project, mentions)
    proposed = set(project.documents.exclude(proposal=None).values_list("name", flat=True))
    trusted = [
        replace(document, mentions=[m for m in document.mentions if m.nil_reason != NilReason.NOT_CONDITION])
        for document in documents
        if document.mentions
        and not is_term(document)
        and (document.id not in proposed or any(m.concepts is not None for m in document.mentions))
    ]
    return trusted[-MOST_LESSONS:]
