"""The demo: a fictional study, built with the same functions that real work goes through."""

import random
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from annotation.accounts.links import create_link
from annotation.accounts.models import SignInLink, User
from annotation.common.commands import read_file
from annotation.corpus.access import member_of
from annotation.corpus.models import Member, Project, Role
from annotation.corpus.projects import create_project
from annotation.demo.blog import load_blog
from annotation.demo.sequel import carry_on
from annotation.guidelines.starter import add_starter_rules
from annotation.labelling.labels import Draft, save_label, submit_document
from annotation.labelling.models import Pick, Round
from annotation.labelling.rounds import close_round, open_round
from annotation.labelling.selection import select_mentions
from annotation.vocabularies.importing import import_vocabulary
from annotation.workflows.imports import import_documents
from normalizers.documents import LabelRow
from normalizers.formats import read_labels

SLUG = "demo"
# Username: the link's title, display name, role.
PEOPLE = {
    "demo-sato": ("Annotator A", "佐藤（架空）", Role.ANNOTATOR),
    "demo-suzuki": ("Annotator B", "鈴木（架空）", Role.ANNOTATOR),
    "demo-takahashi": ("Adjudicator", "高橋（架空）", Role.ADJUDICATOR),
    "demo-tanaka": ("Admin", "田中（架空）", Role.ADMIN),
}
# A wheel carries the checkout's fixtures inside this package.
FIXTURES = next(p for p in (Path(__file__).parent / "fixtures", settings.ROOT / "fixtures") if p.is_dir())


def demo_links() -> dict[str, str]:
    """Load the demo unless it is there, and return a sign-in link for each role."""
    if not User.objects.filter(username__in=PEOPLE).exists():
        load_demo()
    return {
        PEOPLE[user.username][0]: create_link(purpose=SignInLink.Purpose.DEMO, user=user)
        for user in User.objects.filter(username__in=PEOPLE).order_by("id")
    }


@transaction.atomic
def load_demo() -> Project:
    data, file_name = read_file(FIXTURES / "vocabulary.tsv")
    edition, _ = import_vocabulary(name="デモ用病名マスター", data=data, file_name=file_name, actor=None)
    project = create_project(slug=SLUG, name="デモ（架空のデータ）", edition=edition, actor=None)
    for username, (_title, name, role) in PEOPLE.items():
        user = User.objects.create_user(username, name=name, is_superuser=role == Role.ADMIN)
        Member.objects.create(project=project, user=user, role=role)
    annotators = list(User.objects.filter(memberships__project=project, memberships__role=Role.ANNOTATOR))
    admin = User.objects.get(username="demo-tanaka")
    team: dict[str, Any] = {"annotators": annotators, "actor": admin, "unaided_share": 0.1}
    import_documents(project=project, files=[read_file(FIXTURES / "documents.jsonl")], actor=admin)

    pilot_labels = read_labels(*read_file(FIXTURES / "pilot.csv"))
    in_pilot = select_mentions(project).filter(document__name__in={row.document for row in pilot_labels})
    pilot = open_round(project=project, name="パイロット", mentions=in_pilot, **team)
    _replay(pilot, pilot_labels)
    close_round(round=pilot, actor=admin)

    add_starter_rules(project=project, actor=admin, language="ja")
    rest = select_mentions(project, only_new=True)
    main = open_round(project=project, name="本ラウンド", mentions=rest, **team)
    _replay(main, read_labels(*read_file(FIXTURES / "main.csv")))
    carry_on(member_of(User.objects.get(username="demo-takahashi"), SLUG), member_of(admin, SLUG))
    load_blog(FIXTURES / "blog.txt", project)
    return project


def _replay(round: Round, rows: list[LabelRow]) -> None:
    """Save and submit the table's labels as their fictional authors, with made-up working times."""
    chance = random.Random(round.number)
    members = {user.username: member_of(user, SLUG) for user in User.objects.filter(username__in=PEOPLE)}
    assignments = {
        (name, start, username): (assignment_id, document_id)
        for name, start, username, assignment_id, document_id in round.assignments.values_list(
            "document__name", "mention__start", "annotator__username", "id", "document"
        )
    }
    finished = {}
    for row in rows:
        assignment_id, document_id = assignments[row.document, row.start, row.annotator]
        draft = Draft(
            key="demo",
            concepts=row.concepts,
            nil_reason=row.nil_reason,
            active_ms=int(chance.lognormvariate(8.8, 0.6)),
            flagged=(flagged := chance.random() < 0.02),
            comment="（架空のコメント）判断に迷いました。" if flagged else "",
            picked_by=Pick.IMPORT,
        )
        save_label(member=members[row.annotator], assignment_id=assignment_id, draft=draft)
        finished[row.annotator, document_id] = members[row.annotator]
    for (_, document_id), member in finished.items():
        submit_document(member=member, round=round, document_id=document_id)
