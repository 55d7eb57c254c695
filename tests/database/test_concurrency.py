"""What SQLite's single writer hides: transactions that really overlap."""

import random
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from django.db import connection
from django.db.models import F
from django.http import Http404

from annotation.accounts.people import create_account
from annotation.adjudication.evidence import load_evidence
from annotation.adjudication.gold import refresh_standings
from annotation.adjudication.models import Standing
from annotation.adjudication.rulings import basis_of, make_ruling
from annotation.common.errors import Refusal
from annotation.corpus.documents import add_documents
from annotation.corpus.models import Document, Project, Role
from annotation.corpus.projects import create_project
from annotation.exports.dataset import one_moment
from annotation.labelling.labels import Draft, save_label, submit_document
from annotation.labelling.leaving import reassign
from annotation.labelling.models import Assignment, Label, Round
from annotation.labelling.rounds import close_round
from annotation.spans.editing import Span, edit_spans
from annotation.workflows.imports import import_labels
from tests.cast import document

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="needs GOI_TEST_DATABASE=postgres"),
]

NAMES = [f"n{i}" for i in range(12)]


def together(*tasks):
    """Start each task at the same moment on a connection of its own. Returns results and refusals."""
    start = threading.Barrier(len(tasks))

    def run(task):
        try:
            connection.ensure_connection()
            start.wait(60)
            return task()
        except (Refusal, Http404) as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(run, tasks))


class Team:
    """Each step loads its own objects, as a request does."""

    def __init__(self, cast):
        self.cast = cast
        add_documents(project=cast.project, documents=[document(n, "[肺癌]と[咳嗽]と黄疸") for n in NAMES])
        self.leaver, self.heir = cast.join("leaver", Role.ANNOTATOR), cast.join("heir", Role.ANNOTATOR)
        self.round_id = cast.open_round(cast.alice, cast.bob, self.leaver).pk
        self.acknowledged = []
        # Each assignment's revision, as learnt by asking only for what is newer than the last look.
        self.watched, self.since = {}, -1

    def round(self):
        return Round.objects.get(pk=self.round_id)

    def work(self):
        return Assignment.with_withdrawn.filter(round=self.round_id)

    def save(self, user, name):
        member = self.cast.member(user)
        own = list(self.work().filter(annotator=user, document__name=name).values_list("id", flat=True))
        for pk in own * 4:
            draft = Draft(uuid.uuid4().hex, concepts=[random.Random(pk).choice(["C1", "C2"])], active_ms=1)
            with suppress(Refusal, Http404):
                self.acknowledged.append(save_label(member=member, assignment_id=pk, draft=draft).key)

    def submit(self, user, name):
        document_id = Document.objects.get(name=name).pk
        submit_document(member=self.cast.member(user), round=self.round(), document_id=document_id)

    def edit(self, name):
        edited = Document.objects.get(name=name)
        remove = [edited.mentions.get(text="咳嗽").pk]
        edit_spans(document=edited, version=0, remove=remove, add=[Span(6, 8)], actor=None)

    def rule(self, name):
        member, mention = (
            self.cast.member(self.cast.judy),
            Document.objects.get(name=name).mentions.get(start=0),
        )
        basis = basis_of(mention.pk, load_evidence(member.project, [mention.pk])[mention.pk])
        make_ruling(member=member, mention_id=mention.pk, answers=[["C1"]], basis=basis)

    def import_labels(self, name):
        table = f"document,start,end,annotator,concepts\n{name},0,2,visitor,C1\n"
        import_labels(project=Project.objects.get(), file=(table.encode(), f"{name}.csv"), actor=None)

    def hand_over(self):
        reassign(round=self.round(), leaver=self.leaver, successors=[self.heir], actor=None)

    def close(self):
        close_round(round=self.round(), actor=None)

    def watch(self, times):
        for _ in range(times):
            revision = self.round().revision
            self.watched.update(self.work().filter(revision__gt=self.since).values_list("id", "revision"))
            self.since = revision


def test_saves_submissions_edits_rulings_and_hand_overs_at_once_leave_a_consistent_round(cast):
    team = Team(cast)
    once = {NAMES[6]: [team.hand_over], NAMES[-1]: [team.close]}
    for previous, name in zip([NAMES[0], *NAMES], NAMES, strict=False):
        together(
            *(partial(team.save, user, name) for user in (cast.alice, cast.alice, cast.bob, team.leaver)),
            *(partial(team.submit, user, name) for user in (cast.alice, cast.bob)),
            partial(team.edit, name),
            partial(team.rule, previous),
            partial(team.import_labels, name),
            partial(team.watch, 10),
            *once.get(name, []),
        )

    labels = Label.objects.filter(assignment__round=team.round_id)
    assert team.acknowledged
    assert team.work().locked().exists()
    assert team.work().filter(annotator=team.heir).exists()
    assert sorted(labels.values_list("key", flat=True)) == sorted(team.acknowledged)
    assert not labels.filter(created_at__gt=F("assignment__locked_at")).exists()
    assert not labels.filter(created_at__gt=team.round().closed_at).exists()
    assert not labels.filter(assignment__span_retired=False, created_at__gt=F("assignment__withdrawn_at"))
    for assignment in team.work():
        keys = list(labels.filter(assignment=assignment).order_by("id").values_list("key", flat=True))
        assert (assignment.label_key, assignment.active_ms) == (keys[-1] if keys else "", len(keys))

    team.watch(1)
    assert team.watched == dict(team.work().values_list("id", "revision"))

    standings = Standing.objects.values_list("mention", "status", "answers", "sides")
    kept = set(standings.all())
    Standing.objects.all().delete()
    refresh_standings(cast.project, cast.project.mentions.values_list("id", flat=True))
    assert kept == set(standings.all())


def test_a_label_sent_several_times_at_once_is_stored_once(cast):
    round = cast.open_round()
    labels = together(*[partial(cast.label, round, cast.alice, "肺癌", "C1", key="same")] * 6)
    assert {label.pk for label in labels} == {Label.objects.get().pk}
    assert Round.objects.get().revision == round.revision + 1


def test_one_of_those_who_ask_for_a_name_at_once_gets_it(cast):
    names = ["ward", "ward", "Ward", "WARD"]
    for create in (
        lambda name: create_project(slug=name, edition=cast.project.edition, actor=None),
        lambda name: create_account(username=name, name="", password="-"),
    ):
        results = together(*(partial(create, name) for name in names))
        assert sum(isinstance(result, Refusal) for result in results) == len(names) - 1


def test_one_moment_does_not_see_what_is_saved_meanwhile(cast):
    round = cast.open_round()
    with one_moment():
        assert Label.objects.count() == 0
        together(partial(cast.label, round, cast.alice, "肺癌", "C1"))
        assert Label.objects.count() == 0
    assert Label.objects.count() == 1
