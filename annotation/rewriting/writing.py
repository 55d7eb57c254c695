"""Saving and reviewing rewrites, and merging and splitting sentences."""

from django.db import transaction

from annotation.accounts.audit import audit
from annotation.common.errors import Forbidden, Refusal
from annotation.corpus.models import Document, Member
from annotation.labelling.blindness import Sight
from annotation.rewriting.drafting import request_drafts_soon
from annotation.rewriting.models import Action, Layout, Revision, State
from annotation.rewriting.sheets import Sentence, Sheet, require_rewriting, sheets_of
from normalizers.errors import InputError
from normalizers.folding import Span


def open_sheet(member: Member, document: Document) -> Sheet:
    """Constraints and rewrites give answers away, so this counts as seeing them."""
    require_rewriting(member.project)
    sight = Sight(member.project, member.user)
    # A rewrite may still tell of a mention that has been retired.
    mention_ids = list(document.mentions.values_list("id", flat=True))
    if sight.is_blind and sight.hidden_mentions.filter(mention__document=document).exists():
        sight.require_everything()
    sight.record_seen(mention_ids)
    return sheets_of(member.project, [document])[0]


@transaction.atomic
def revise(
    *,
    member: Member,
    document: Document,
    start: int,
    end: int,
    action: str,
    version: str | None = None,
    text: str = "",
    comment: str = "",
    started_from: str = "",
) -> Revision:
    """Write, leave out, approve or return a sentence. `version` is the one that the sender saw."""
    is_review = action in (Action.APPROVED, Action.RETURNED)
    if is_review and not member.adjudicates:
        raise Forbidden("Your role in this project does not allow this.")
    member.project.lock()
    sheet = open_sheet(member, document)
    sentence = sheet.sentence(start, end)
    text, comment = text.strip(), comment.strip()
    if version not in (None, sentence.version):
        raise Refusal("This sentence or its links have changed since you opened it. Look again, then save.")
    if not text and action in (Action.WRITTEN, Action.APPROVED):
        raise InputError("The rewrite is empty. If there is nothing to rewrite, leave the sentence out.")
    if action == Action.RETURNED:
        if sentence.state == State.UNWRITTEN:
            raise Refusal("Nobody has written this sentence yet.")
        if not comment:
            raise InputError("Tell the writer why you return the sentence.")
    if not sheet.is_laid_out:
        # From now on neither an edit of spans nor a newer splitter moves the other sentences.
        Layout.objects.create(document=document, spans=sheet.spans, author=member.user)
    if is_review:
        where = {"document": document.name, "start": start, "end": end}
        audit(f"rewrite.{action}", actor=member.user, project=member.project.slug, **where)
    previous = sentence.history[-1] if sentence.history else Revision()
    return Revision.objects.create(
        document=document,
        start=start,
        end=end,
        action=action,
        text=text or previous.text,
        comment=comment,
        constraints=sentence.constraints,
        drafts=sentence.drafts,
        started_from=started_from if started_from in sentence.drafts else previous.started_from,
        author=member.user,
        guideline_version=member.project.guideline_version,
    )


@transaction.atomic
def merge_with_next(*, member: Member, document: Document, start: int, end: int) -> None:
    member.project.lock()
    sheet = open_sheet(member, document)
    place = sheet.sentences.index(sheet.sentence(start, end))
    spans = sheet.spans
    if place + 1 == len(spans):
        raise Refusal("This is the document's last sentence.")
    spans[place : place + 2] = [(start, spans[place + 1][1])]
    _lay_out(member, document, spans)


@transaction.atomic
def split(*, member: Member, document: Document, start: int, end: int, at: int) -> None:
    """`at` is an offset in the document."""
    member.project.lock()
    sheet = open_sheet(member, document)
    sentence = sheet.sentence(start, end)
    place = sheet.sentences.index(sentence)
    spans = sheet.spans
    spans[place : place + 1] = _halves(sentence, at)
    _lay_out(member, document, spans)


def _halves(sentence: Sentence, at: int) -> list[Span]:
    cut = max(0, at - sentence.start)
    before, after = sentence.text[:cut].rstrip(), sentence.text[cut:].lstrip()
    if not (before and after):
        raise Refusal("Split a sentence where there is text on both sides.")
    first_end, second_start = sentence.start + len(before), sentence.end - len(after)
    for phrase in sentence.phrases:
        if phrase.end > first_end and phrase.start < second_start:
            raise Refusal("A sentence cannot be split inside the mention “{text}”.", text=phrase.text)
    return [(sentence.start, first_end), (second_start, sentence.end)]


def _lay_out(member: Member, document: Document, spans: list[Span]) -> None:
    Layout.objects.create(document=document, spans=spans, author=member.user)
    request_drafts_soon(member.project)
