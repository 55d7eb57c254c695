"""The demo's second project: a fictional patient's blog, partly rewritten.

The fixture marks a lay phrase as [phrase→concept], and a line after ">" rewrites the post's next sentence.
"""

import re
from pathlib import Path

from annotation.corpus.access import member_of
from annotation.corpus.models import Member, Project
from annotation.corpus.projects import create_project
from annotation.rewriting.models import Action, DraftKind
from annotation.rewriting.writing import open_sheet, revise
from annotation.workflows.imports import import_documents
from normalizers.documents import Document, Mention
from normalizers.formats import document_record, write_jsonl

SLUG = "blog"
_MARKED = re.compile(r"\[(.+?)→(.+?)\]")


def load_blog(path: Path, study: Project) -> None:
    """The blog shares the study's vocabulary and team."""
    project = create_project(
        slug=SLUG, name="闘病ブログ（架空）", edition=study.edition, task=Project.Task.REWRITING, actor=None
    )
    team = list(study.members.order_by("id"))
    Member.objects.bulk_create(Member(project=project, user=each.user, role=each.role) for each in team)
    writer, _, reviewer, admin = (member_of(each.user, SLUG) for each in team)

    codes = {concept.name: concept.code for concept in project.catalogue.vocabulary}
    posts = [post.split("\n> ") for post in path.read_text(encoding="utf-8").strip().split("\n\n")]
    documents = [_document(number, post[0], codes) for number, post in enumerate(posts, 1)]
    import_documents(
        project=project, files=[(write_jsonl(map(document_record, documents)), path.name)], actor=admin.user
    )

    for document, (_, *rewrites) in zip(project.documents.order_by("id"), posts, strict=True):
        for sentence, text in zip(open_sheet(writer, document).sentences, rewrites, strict=False):
            # The last rewrite of each post is left for the visitor to review.
            steps = [(writer, Action.WRITTEN), (reviewer, Action.APPROVED)][
                : 1 if text == rewrites[-1] else 2
            ]
            for member, action in steps:
                revise(
                    member=member,
                    document=document,
                    start=sentence.start,
                    end=sentence.end,
                    action=action,
                    text=text,
                    started_from=DraftKind.SUBSTITUTION,
                )


def _document(number: int, marked: str, codes: dict[str, str]) -> Document:
    document = Document(f"demo-blog-{number}", "", source="blog", title=f"【架空】治療日記 {number}")
    *pieces, tail = _MARKED.split(marked)
    for before, phrase, name in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        start = len(document.text + before)
        document.mentions.append(Mention(start, start + len(phrase), phrase, (codes[name],)))
        document.text += before + phrase
    document.text += tail
    return document
