import random

from annotation.corpus.documents import add_documents
from annotation.jobs.runner import run_due
from annotation.suggestions.proposing import propose_mentions, request_mentions
from normalizers.documents import Document
from normalizers.spotting.spotter import Spotter
from tests.cast import document

RAW = "𠮷田氏はﾊﾟｰｷﾝｿﾝ病で通院中。\r\n精査で肺がんと診断された。"


def raw_document(cast, text=RAW):
    add_documents(project=cast.project, documents=[Document("raw", text)])
    return cast.project.documents.get(name="raw")


def test_the_worker_marks_names_however_they_are_spelled(cast):
    raw = raw_document(cast)
    job = request_mentions(cast.project, [raw.pk], cast.ada)
    run_due("test")
    job.refresh_from_db()
    assert job.state == "done"
    assert [RAW[m.start : m.end] for m in raw.mentions.order_by("start")] == ["ﾊﾟｰｷﾝｿﾝ病", "肺がん"]


def test_marked_documents_and_rejected_proposals_are_left_alone(cast):
    raw = raw_document(cast)
    everything = list(cast.project.documents.values_list("id", flat=True))
    propose_mentions(project=cast.project, document_ids=everything, actor=None)
    raw.mentions.all().delete()
    propose_mentions(project=cast.project, document_ids=everything, actor=None)
    assert cast.project.mentions.count() == 5


def test_marked_documents_teach_what_the_vocabulary_lacks(cast):
    spotter, text = Spotter(cast.project.catalogue.vocabulary), "今朝もプルプルを認めた。"
    assert spotter.find([text]) == [[]]
    spotter.fit([document(str(n), f"{n}日目に[プルプル]を認めた。食事は良好。") for n in range(60)])
    assert [mention.text for mention in spotter.find([text])[0]] == ["プルプル"]


def test_proposals_never_overlap_and_match_their_offsets(cast):
    chance = random.Random(0)
    pieces = ["肺癌", "ｶﾞﾝ", "𠮷", "\r\n", " ", "。", "㎝", "黄疸", "を認めた", "cancer", "葛\U000e0100", "㈱"]
    texts = ["", *("".join(chance.choices(pieces, k=chance.randrange(40))) for _ in range(50))]
    found = Spotter(cast.project.catalogue.vocabulary).find(texts)
    assert sum(map(len, found)) > 50
    for text, mentions in zip(texts, found, strict=True):
        assert all(m.text and m.text == text[m.start : m.end] for m in mentions)
        bounds = [bound for m in mentions for bound in (m.start, m.end)]
        assert bounds == sorted(bounds)
