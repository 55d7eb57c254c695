"""Moving documents between the library's plain data and the database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction

from annotation.common.db import batches, insert_rows
from annotation.common.errors import Refusal
from annotation.corpus.models import Document, Mention, Project
from normalizers import documents as plain

# A document's name, start and end.
Span = tuple[str, int, int]


@dataclass(frozen=True)
class Added:
    documents: int
    mentions: int
    # The ids of the new documents that came with none.
    without_mentions: list[int]


@transaction.atomic
def add_documents(
    *, project: Project, documents: Sequence[plain.Document], files: Sequence[str] = ()
) -> Added:
    """Store the documents and mentions that the project lacks. A known id must come with its known text.

    `files` names each document's file, for messages.
    """
    project.lock()
    new_documents = new_mentions = 0
    without_mentions = []
    for batch in batches(documents):
        last_id = Document.objects.order_by("id").values_list("id", flat=True).last() or 0
        stored = project.documents.filter(name__in=[document.id for document in batch])
        known = dict(stored.values_list("name", "text"))
        for document in batch:
            if known.get(document.id, document.text) != document.text:
                raise Refusal(
                    "The project already has a document {document}, with different text.",
                    document=document.id,
                    file=files[documents.index(document)] if files else "",
                    line=document.line,
                )
        fresh = [(d.id, d.source, d.group, d.title, d.text) for d in batch if d.id not in known]
        insert_rows(Document, ["name", "source", "group", "title", "text"], fresh, project=project)
        # A range is quicker to ask for than thousands of names.
        found = stored if known else Document.objects.filter(project=project, id__gt=last_id)
        ids = dict(found.values_list("name", "id"))
        # Retired spans count as known: importing a file again must not undo an edit.
        known_spans = set(
            Mention.objects.filter(document__in=[ids[name] for name in known]).values_list(
                "document", "start", "end"
            )
        )
        mentions = [
            (ids[d.id], m.start, m.end, m.text, m.certainty)
            for d in batch
            for m in d.mentions
            if (ids[d.id], m.start, m.end) not in known_spans
        ]
        insert_rows(Mention, ["document", "start", "end", "text", "certainty"], mentions, project=project)
        new_documents += len(fresh)
        new_mentions += len(mentions)
        without_mentions += [ids[d.id] for d in batch if d.id not in known and not d.mentions]
    return Added(new_documents, new_mentions, without_mentions)


def mention_ids(project: Project, document_names: Iterable[str]) -> dict[Span, int]:
    """The current mentions of the named documents, by span."""
    return {
        (name, start, end): mention_id
        for names in batches(document_names)
        for name, start, end, mention_id in Mention.objects.current()
        .filter(document__project=project, document__name__in=names)
        .values_list("document__name", "start", "end", "id")
    }


def plain_documents(project: Project) -> tuple[list[plain.Document], dict[int, plain.Mention]]:
    """The whole corpus without answers, and its mentions by id so that a caller can fill answers in."""
    rows = project.documents.order_by("id").values_list("id", "name", "text", "source", "group", "title")
    documents = {row[0]: plain.Document(*row[1:]) for row in rows}
    mentions = {}
    spans = Mention.objects.current().filter(project=project).order_by("document", "start", "end")
    for mention_id, document_id, start, end, text, certainty in spans.values_list(
        "id", "document", "start", "end", "text", "certainty"
    ):
        # An import may land between the two queries.
        if document_id in documents:
            mentions[mention_id] = plain.Mention(start, end, text, certainty=certainty)
            documents[document_id].mentions.append(mentions[mention_id])
    return list(documents.values()), mentions
