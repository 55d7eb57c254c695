import orjson
from django.db import transaction

from annotation.common.db import batches, insert_rows
from annotation.corpus.access import project_named
from annotation.corpus.documents import plain_documents
from annotation.jobs.registry import Outcome, Run, job_kind
from annotation.suggestions.models import Suggestion
from annotation.suggestions.stored import CANDIDATES_SHOWN
from normalizers.errors import Note, translatable

DOCUMENTS_PER_WRITE = 100


@job_kind("suggestions.refresh", title=translatable("Compute suggestions"), background=True)
def refresh(run: Run) -> Outcome:
    from normalizers.linking import DEFAULT_METHOD, make_linker

    project = project_named(run.job.project)
    documents, mentions = plain_documents(project)
    ids = {id(mention): mention_id for mention_id, mention in mentions.items()}
    stored = Suggestion.objects.filter(mention__project=project, edition=project.edition_id)
    ready = set(stored.values_list("mention", flat=True))
    waiting = [d for d in documents if any(ids[id(mention)] not in ready for mention in d.mentions)]
    linker = make_linker(DEFAULT_METHOD, project.catalogue.vocabulary)
    count = 0
    for number, batch in enumerate(batches(waiting, DOCUMENTS_PER_WRITE)):
        run.progress(number * DOCUMENTS_PER_WRITE, len(waiting))
        rows = [
            (
                ids[id(mention)],
                orjson.dumps(
                    [{"code": c.code, "score": round(c.score, 4)} for c in ranked.candidates]
                ).decode(),
            )
            for document, rankings in zip(batch, linker.predict(batch, CANDIDATES_SHOWN), strict=True)
            for mention, ranked in zip(document.mentions, rankings, strict=True)
        ]
        with transaction.atomic():
            for ids_batch in batches(mention_id for mention_id, _ in rows):
                Suggestion.objects.filter(mention__in=ids_batch).delete()
            insert_rows(Suggestion, ["mention", "candidates"], rows, edition_id=project.edition_id)
        count += len(rows)
    return Outcome([Note("Suggestions for {count:,} mentions.", {"count": count})])
