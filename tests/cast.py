"""The project and people that most tests start from."""

import uuid

from django.test import Client

from annotation.accounts.models import User
from annotation.corpus.access import member_of
from annotation.corpus.documents import add_documents
from annotation.corpus.models import Member, Role
from annotation.corpus.projects import create_project
from annotation.labelling.labels import Draft, save_label, submit_document
from annotation.labelling.rounds import open_round
from annotation.vocabularies.importing import import_vocabulary
from normalizers.documents import Document, Mention

VOCABULARY = """\
code,name,synonyms,alternative_codes,reading,icd10
T1,腫瘍,,,シュヨウ,D48.9
T2,肺腫瘍,,,ハイシュヨウ,D38.1
C1,肺癌,肺悪性腫瘍,C1-OLD,ハイガン,C34.9
C2,下葉肺癌,,,カヨウハイガン,C34.3
C3,上葉肺癌,,,ジョウヨウハイガン,C34.1
C4,胃癌,,,イガン,C16.9
T3,胃腫瘍,,,イシュヨウ,D37.1
L1,肝障害,,,カンショウガイ,K76.9
L2,黄疸,,,オウダン,R17
R1,胸部異常陰影,,,キョウブイジョウインエイ,R91
R2,咳嗽,せき,,ガイソウ,R05
E1,２型糖尿病,,,ニガタトウニョウビョウ,E11
G1,パーキンソン病,,,パーキンソンビョウ,G20
"""


def document(name, marked, **fields):
    """A document from text whose mentions stand in [brackets]."""
    text, mentions = "", []
    for i, part in enumerate(marked.replace("]", "[").split("[")):
        if i % 2:
            mentions.append(Mention(len(text), len(text) + len(part), part))
        text += part
    return Document(name, text, mentions=mentions, **fields)


DOCUMENTS = [
    document("d1", "右肺に[腫瘤]を認める。[肺癌]の疑い。[咳嗽]が続く。", source="RR"),
    document("d2", "𠮷田氏は[胃癌]の術後。\r\n[肝障害，黄疸]が出現した。", source="CR"),
]


class Cast:
    """Alice and Bob annotate, Judy adjudicates, Ada is the project's admin and Root the site's.

    Otto is an outsider.
    """

    def __init__(self):
        edition, _ = import_vocabulary(name="master", data=VOCABULARY.encode(), file_name="v.csv", actor=None)
        self.project = create_project(slug="study", name="Study", edition=edition, actor=None)
        self.alice = self.join("alice", Role.ANNOTATOR)
        self.bob = self.join("bob", Role.ANNOTATOR)
        self.judy = self.join("judy", Role.ADJUDICATOR)
        self.ada = self.join("ada", Role.ADMIN)
        self.root = User.objects.create_user("root", is_superuser=True)
        self.otto = User.objects.create_user("otto")
        add_documents(project=self.project, documents=DOCUMENTS)

    def join(self, username, role):
        user = User.objects.create_user(username)
        Member.objects.create(project=self.project, user=user, role=role)
        return user

    def member(self, user):
        return member_of(user, self.project.slug)

    def client(self, user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    def mention(self, text):
        return self.project.mentions.get(text=text)

    def open_round(self, *annotators, mentions=None, name="Main"):
        return open_round(
            project=self.project,
            name=name,
            mentions=self.project.mentions.all() if mentions is None else mentions,
            annotators=annotators or (self.alice, self.bob),
            actor=None,
        )

    def label(self, round, user, text, answer, **fields):
        """`answer` is codes joined by "|", "NIL", or None to skip."""
        if answer is None:
            fields = {"state": "skipped", **fields}
        elif answer == "NIL":
            fields = {"concepts": [], "nil_reason": "no_concept", **fields}
        else:
            fields = {"concepts": answer.split("|"), **fields}
        assignment = round.assignments.get(annotator=user, mention__text=text)
        draft = Draft(**{"key": uuid.uuid4().hex, **fields})
        return save_label(member=self.member(user), assignment_id=assignment.pk, draft=draft)

    def submit(self, round, user, *names):
        """Submit the named documents, or all."""
        own = round.assignments.filter(annotator=user)
        if names:
            own = own.filter(document__name__in=names)
        for document_id in set(own.values_list("document", flat=True)):
            submit_document(member=self.member(user), round=round, document_id=document_id)
