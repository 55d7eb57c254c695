"""The parallel corpus: approved rewrites as plain data. Callers see to blindness."""

from dataclasses import dataclass

from annotation.corpus.models import Document, Project
from annotation.rewriting.models import Action, State
from annotation.rewriting.sheets import Draft, Sentence, each_sheet, worked_on
from normalizers.rewriting.constraints import Constraint


@dataclass(frozen=True)
class Pair:
    document: str
    source: str
    group: str
    start: int
    end: int
    text: str
    rewrite: str
    constraints: list[Constraint]
    # By `DraftKind`. A model's draft that was made after the sentence was written is here too.
    drafts: dict[str, Draft]
    # The kinds that were on offer to the writer, and the one they began with, if any.
    offered: tuple[str, ...]
    started_from: str
    writer: str
    reviewer: str
    guideline_version: int


def approved_pairs(project: Project) -> list[Pair]:
    """In document order, without those whose links have changed since their approval."""
    return [
        _pair(sheet.document, sentence)
        for sheet in each_sheet(project, worked_on(project))
        for sentence in sheet.sentences
        if sentence.state == State.APPROVED
    ]


def _pair(document: Document, sentence: Sentence) -> Pair:
    approval = sentence.history[-1]
    approvals = [row for row in sentence.history if row.action == Action.APPROVED]
    # A reviewer may write and approve in one step.
    written = next((row for row in reversed(sentence.history) if row.action == Action.WRITTEN), approvals[0])
    # Drafts made for other links say nothing about this rewrite.
    basis = written if sentence.has_constraints(written.constraints) else approval
    return Pair(
        document=document.name,
        source=document.source,
        group=document.group,
        start=sentence.start,
        end=sentence.end,
        text=sentence.text,
        rewrite=approval.text,
        constraints=sentence.constraints,
        drafts=sentence.drafts | {kind: Draft(*draft) for kind, draft in basis.drafts.items()},
        offered=tuple(basis.drafts),
        started_from=basis.started_from,
        writer=written.author.username,
        reviewer=approval.author.username,
        guideline_version=approval.guideline_version,
    )
