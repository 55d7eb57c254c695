"""Labels made elsewhere, stored as a finished round."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

import orjson
from django.db import connection, transaction
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.db import batches, insert_rows
from annotation.common.errors import Refusal
from annotation.corpus.documents import Span, add_documents, mention_ids
from annotation.corpus.models import Project
from annotation.labelling.models import Assignment, Label, NilReason, Pick, Round, State
from annotation.labelling.rounds import create_round
from annotation.labelling.signals import evidence_changed
from normalizers.documents import Document, LabelRow, Mention, answer_key
from normalizers.errors import InputError, Note

IMPORT_KEY = "import"
MAX_ANNOTATOR_LENGTH = 99


@transaction.atomic
def add_labels(
    *, project: Project, rows: Sequence[LabelRow], file: str, name: str, actor: User | None
) -> list[Note]:
    """Each round that the table names becomes a closed round. `name` serves for rows that name none."""
    project.lock()
    spans = _spans(project, rows, file)
    by_round = defaultdict(list)
    for row in rows:
        by_round[row.round].append(row)
    # Later rounds outrank earlier ones, so numbered rounds keep their order whatever the rows' order.
    order = sorted(by_round, key=int) if all(key.isdecimal() for key in by_round) else list(by_round)
    return [_add_round(project, key or name, by_round[key], spans, file, actor) for key in order]


def _spans(project: Project, rows: Sequence[LabelRow], file: str) -> dict[Span, tuple[int, int]]:
    """The mention's and document's ids for each span. A document with no mentions takes the table's."""
    names = {row.document for row in rows}
    stored = {
        name: (document_id, text)
        for batch in batches(names)
        for name, document_id, text in project.documents.filter(name__in=batch).values_list(
            "name", "id", "text"
        )
    }
    known = mention_ids(project, names)
    marked = {name for name, _, _ in known}
    unmarked: dict[str, dict[Span, Mention]] = defaultdict(dict)
    for row in rows:
        if row.document not in stored:
            raise Refusal(
                "The project has no document {document}. Import the documents first.",
                document=row.document,
                file=file,
                line=row.line,
            )
        text = stored[row.document][1]
        span = (row.document, row.start, row.end)
        fits = row.end <= len(text) and row.text in ("", text[row.start : row.end])
        if not fits or (row.document in marked and span not in known):
            raise Refusal(
                "Document {document} has no such mention at {start}–{end}.",
                document=row.document,
                start=row.start,
                end=row.end,
                file=file,
                line=row.line,
            )
        if span not in known:
            unmarked[row.document][span] = Mention(row.start, row.end, text[row.start : row.end])
    documents = [
        Document(name, stored[name][1], mentions=list(new.values())) for name, new in unmarked.items()
    ]
    add_documents(project=project, documents=documents)
    known |= mention_ids(project, unmarked)
    return {span: (mention_id, stored[span[0]][0]) for span, mention_id in known.items()}


def _verdict(project: Project, row: LabelRow, file: str) -> tuple[str, str, str]:
    """State, answer and reason for NIL."""
    if row.concepts is None:
        return (State.SKIPPED if row.skipped else State.UNTOUCHED).value, "", ""
    answer = project.catalogue.vocabulary.resolve(row.concepts, file=file, line=row.line)
    nil_reason = "" if answer else row.nil_reason.lower()
    if nil_reason not in ("", *NilReason.values):
        raise InputError("The reason for NIL must be no_concept or not_condition.", file=file, line=row.line)
    return State.ANSWERED.value, answer_key(answer), nil_reason


def _annotator(project: Project, name: str, file: str) -> int:
    """A member of that name, or else a stand-in that belongs to this project and cannot sign in."""
    if member := project.members.filter(user__username__iexact=name).first():
        return member.user_id
    if len(name) > MAX_ANNOTATOR_LENGTH:
        raise InputError(
            "An annotator's name is longer than {limit} characters.", limit=MAX_ANNOTATOR_LENGTH, file=file
        )
    defaults = {"name": name, "is_active": False, "password": "!"}
    return User.objects.get_or_create(username=f"{project.slug}/{name}", defaults=defaults)[0].pk


def _add_round(
    project: Project,
    name: str,
    rows: list[LabelRow],
    spans: dict[Span, tuple[int, int]],
    file: str,
    actor: User | None,
) -> Note:
    labels = sorted(
        (
            *spans[row.document, row.start, row.end],
            row.annotator,
            row.locked,
            row.withdrawn,
            *_verdict(project, row, file),
        )
        for row in rows
    )
    checksum = hashlib.sha256(orjson.dumps([rows[0].round, labels])).hexdigest()
    if same := project.rounds.filter(import_checksum=checksum).first():
        return Note("These labels are already there, as round {number}.", {"number": same.number})
    people = {person: _annotator(project, person, file) for person in sorted({row.annotator for row in rows})}
    if len(set(people.values())) < len(people):
        raise InputError(
            "Two annotators' names differ only in letter case. Spell each name one way.", file=file
        )

    now = timezone.now()
    time_if = {True: connection.ops.adapt_datetimefield_value(now), False: None}
    mentions = sorted({label[0] for label in labels})
    round = create_round(project, name[:200], mentions, import_checksum=checksum, closed_at=now)
    verdict_fields = ["state", "answer", "nil_reason"]
    insert_rows(
        Assignment,
        ["mention", "document", "annotator", "locked_at", "withdrawn_at", *verdict_fields],
        (
            (mention, document, people[person], time_if[locked], time_if[withdrawn], *verdict)
            for mention, document, person, locked, withdrawn, *verdict in labels
        ),
        round=round,
    )
    touched = Assignment.with_withdrawn.filter(round=round).exclude(state=State.UNTOUCHED)
    touched.update(label_key=IMPORT_KEY)
    insert_rows(
        Label,
        ["assignment", *verdict_fields],
        list(touched.values_list("id", *verdict_fields)),
        key=IMPORT_KEY,
        edition_id=project.edition_id,
        picked_by=Pick.IMPORT,
    )
    evidence_changed.send(Round, project=project, mention_ids=mentions)
    counts = {"number": round.number, "labels": len(labels), "people": len(people), "mentions": len(mentions)}
    audit("labels.imported", actor=actor, project=project.slug, file=file, **counts)
    return Note(
        "Round {number}: {labels:,} labels by {people} annotators on {mentions:,} mentions.", {**counts}
    )
