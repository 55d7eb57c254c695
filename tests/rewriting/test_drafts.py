"""The job and the command, with stand-ins for the parts that need torch."""

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.jobs.registry import Run, kinds
from annotation.jobs.runner import run_due
from annotation.rewriting.drafting import DRAFT, choose_model
from annotation.rewriting.models import ModelDraft
from normalizers.rewriting import generation, tuning


@pytest.fixture
def rewriter(monkeypatch):
    class Rewriter:
        downloads, asked = [], []

        def __init__(self, model, *, allow_download):
            self.downloads.append(allow_download)

        def rewrite(self, sentence, constraints):
            self.asked.append(sentence)
            return generation.Rewrite(f"<{sentence}>", [])

    monkeypatch.setattr(generation, "Rewriter", Rewriter)
    return Rewriter


def work():
    Job.objects.exclude(kind=DRAFT).delete()
    Job.objects.update(run_after=timezone.now())
    run_due("test")
    assert set(Job.objects.filter(kind=DRAFT).values_list("state", flat=True)) == {"done"}


def test_only_a_site_admin_names_the_model_and_only_changed_sentences_are_drafted(cast, desk, rewriter):
    desk.link({"ゴホゴホ": "R2"})
    for user, status in ((cast.ada, 403), (cast.root, 302)):
        response = cast.client(user).post("/p/study/rewrite/model/", {"name": "m", "allow_download": "on"})
        assert response.status_code == status
    work()
    greeting, cough, yellow, _ = desk.sentences()
    assert cough["drafts"][1] == {
        "kind": "model",
        "text": f"<{cough['text']}>",
        "model": "m",
        "met": [False, False],
    }
    desk.link({"顔が黄色い": "L2"})
    work()
    assert rewriter.asked == [greeting["text"], cough["text"], yellow["text"]]
    assert rewriter.downloads == [True, False]


def test_a_draft_is_withdrawn_with_its_links_or_model_but_stays_with_its_pair(cast, desk, rewriter):
    desk.link({"ゴホゴホ": "R2", "顔が黄色い": "L2"})
    choose_model(project=desk.project, name="m", actor=None)
    work()
    desk.revise(cast.judy, 1, "approved", "咳嗽。", started_from="model")
    desk.link({"顔が黄色い": "L1"}, cast.bob)
    assert [len(sentence["drafts"]) for sentence in desk.sentences()] == [2, 2, 1, 1]
    choose_model(project=desk.project, name="", actor=None)
    assert [len(sentence["drafts"]) for sentence in desk.sentences()] == [1, 1, 1, 1]
    assert desk.pairs()[0].drafts["model"].model == "m"


def test_the_job_gives_way_to_one_that_someone_waits_for(desk, rewriter):
    desk.link({"ゴホゴホ": "R2"})
    job = choose_model(project=desk.project, name="m", actor=None)
    Job.objects.filter(pk=job.pk).update(state="running", attempts=1)
    job.refresh_from_db()
    enqueue("termmap.draw", project="study")
    kinds()[DRAFT].handler(Run(job))
    job.refresh_from_db()
    assert (job.state, ModelDraft.objects.count()) == ("queued", 1)
    work()
    assert len(rewriter.asked) == ModelDraft.objects.count() == 2


def test_a_tuned_model_drafts_none_of_the_sentences_it_learnt(cast, desk, rewriter, monkeypatch, tmp_path):
    trained = []

    def fine_tune(model, pairs, output, **options):
        trained.append((pairs, options["allow_download"]))
        output.mkdir()

    monkeypatch.setattr(tuning, "fine_tune", fine_tune)
    with pytest.raises(CommandError, match="no approved rewrites"):
        call_command("fine_tune", project="study", model="m", output=tmp_path / "a")
    desk.link({"ゴホゴホ": "R2"})
    desk.revise(cast.judy, 1, "approved", "咳嗽。")
    call_command("fine_tune", project="study", model="m", output=tmp_path / "a")
    assert trained == [([("朝からゴホゴホが止まりません。", "咳嗽。")], False)]
    choose_model(project=desk.project, name=str((tmp_path / "a").rename(tmp_path / "moved")), actor=None)
    work()
    assert rewriter.asked == ["𠮷田です😊"]
    assert list(desk.pairs()[0].drafts) == ["substitution"]


def test_without_the_extra_the_page_says_how_to_install_it(cast, desk, monkeypatch):
    monkeypatch.setattr("annotation.rewriting.views.is_available", lambda: False)
    assert b"[rewrite]" in cast.client(cast.root).get("/p/study/rewrite/").content
