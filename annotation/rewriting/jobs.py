from django.urls import reverse

from annotation.corpus.access import project_named
from annotation.corpus.models import Document
from annotation.jobs.registry import Outcome, Run, job_kind
from annotation.rewriting.drafting import DRAFT
from annotation.rewriting.links import Linkage
from annotation.rewriting.models import DraftKind, DraftModel, ModelDraft, State
from annotation.rewriting.sheets import Sentence, each_sheet
from annotation.rewriting.training_record import fingerprint, trained_on
from annotation.suggestions.scheduling import pause, someone_waits
from normalizers.errors import InputError, Note, translatable


def _lacks_draft(sentence: Sentence) -> bool:
    is_settled = all(phrase.linkage in (Linkage.LINKED, Linkage.NIL) for phrase in sentence.phrases)
    return is_settled and sentence.state != State.LEFT_OUT and DraftKind.MODEL not in sentence.drafts


@job_kind(DRAFT, title=translatable("Draft rewrites"), background=True)
def draft(run: Run) -> Outcome:
    project = project_named(run.job.project)
    url = reverse("rewriting", args=[project.slug])
    model = DraftModel.objects.filter(project=project).first()
    if model is None:
        return Outcome(url=url)
    learnt = trained_on(model.name)
    lacking = [
        (sheet.document, sentence)
        for sheet in each_sheet(project, project.documents.all())
        for sentence in sheet.sentences
        if _lacks_draft(sentence)
    ]
    wanted = [
        (document, sentence) for document, sentence in lacking if fingerprint(sentence.text) not in learnt
    ]
    # Writers wait for these; the others only feed the report.
    wanted.sort(key=lambda item: item[1].state != State.UNWRITTEN)
    # Someone who has just named a model hears at once whether it loads.
    notes = _generate(run, model, wanted) if wanted or run.job.created_by_id else []
    if skipped := len(lacking) - len(wanted):
        notes.append(
            Note("Sentences skipped because the model was trained on them: {count}.", {"count": skipped})
        )
    return Outcome(notes, url)


def _generate(run: Run, model: DraftModel, wanted: list[tuple[Document, Sentence]]) -> list[Note]:
    from normalizers.rewriting.generation import Rewriter

    rewriter = Rewriter(model.name, allow_download=model.allow_download)
    still_chosen = DraftModel.objects.filter(pk=model.pk, name=model.name)
    still_chosen.update(allow_download=False)
    made = 0
    refusals = []
    for done, (document, sentence) in enumerate(wanted):
        if not still_chosen.exists():
            break
        if made and someone_waits(run.job):
            pause(run.job)
            break
        run.progress(done, len(wanted), translatable("Sentences"))
        try:
            text = rewriter.rewrite(sentence.text, sentence.constraints).text
        except InputError as error:
            refusals.append(error.note)
            continue
        ModelDraft.objects.update_or_create(
            document=document,
            start=sentence.start,
            end=sentence.end,
            defaults={"constraints": sentence.constraints, "model": model.name, "text": text},
        )
        made += 1
    notes = [Note("New drafts: {count}.", {"count": made})]
    if refusals:
        notes += [Note("Sentences that the model refused: {count}.", {"count": len(refusals)}), refusals[0]]
    return notes
