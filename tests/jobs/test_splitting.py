"""ゾロリ resembles no name, so only a lesson can lead from it to a concept."""

import pytest

from annotation.jobs.models import Job
from annotation.jobs.registry import Run, kinds
from annotation.suggestions import refreshing, splitting, training
from annotation.suggestions.models import Suggestion, TrainedModel, Weights
from annotation.suggestions.scheduling import RANK, REFRESH, request_suggestions
from annotation.suggestions.syllabus import Corpus
from tests.suggestions.conftest import add, first, work


@pytest.fixture(autouse=True)
def _two_workers_and_small_chunks(db, monkeypatch):
    monkeypatch.setattr(refreshing, "MENTIONS_PER_WRITE", 1)
    monkeypatch.setattr(splitting, "SMALLEST_CHUNK", 1)
    monkeypatch.setattr(splitting, "worker_count", lambda: 2)


def split():
    """Run the refresh, but none of its chunks."""
    job = Job.objects.get(kind=REFRESH, state="queued")
    kinds()[REFRESH].handler(Run(job))
    job.delete()
    assert Job.objects.filter(kind=RANK).count() > 2


def everything():
    return list(Suggestion.objects.order_by("mention").values_list("mention", "candidates", "nil"))


def test_chunks_fit_nothing_keep_gold_from_its_own_family_and_equal_one_job(cast, monkeypatch):
    own = add(cast.project, "own", "本日[ゾロリ]あり。", ["G1"], group="patient")
    relative = add(cast.project, "relative", "再び[ゾロリ]あり。", group="patient")
    copy = add(cast.project, "copy", "本日[ゾロリ]あり。")
    stranger = add(cast.project, "stranger", "昨日[ゾロリ]あり。")
    split()
    with monkeypatch.context() as patch:
        patch.delattr(training.Trainer, "_fit")
        work()
    assert [first(m) == "G1" for m in (own, relative, copy, stranger)] == [False, False, False, True]
    shared = everything()
    TrainedModel.objects.all().delete()
    Suggestion.objects.all().delete()
    list(refreshing.refresh_suggestions(cast.project))
    assert everything() == shared


def test_a_document_tied_to_gold_after_the_split_is_still_kept_from_it(cast):
    add(cast.project, "own", "本日[ゾロリ]あり。", ["G1"], group="patient")
    later = add(cast.project, "later", "昨日[ゾロリ]あり。")
    split()
    add(cast.project, "bridge", "昨日[ゾロリ]あり。", group="patient")
    Job.objects.filter(kind=REFRESH).delete()
    work()
    assert first(later) != "G1"


def test_an_older_model_stores_neither_suggestions_nor_fits(cast):
    add(cast.project, "a", "本日[ゾロリ]あり。", ["G1"])
    old = training.Trainer(Corpus(cast.project))
    add(cast.project, "b", "[咳]が出る。", ["R2"])
    training.Trainer(Corpus(cast.project))
    with pytest.raises(training.Superseded):
        list(refreshing.rank(old, refreshing.plan(old, refreshing.outdated(old))))
    with pytest.raises(training.Superseded):
        old.store_fit(frozenset({0}))
    assert (Suggestion.objects.count(), Weights.objects.count()) == (0, 1)


def test_chunks_of_a_removed_model_ask_for_a_new_one(cast):
    request_suggestions(cast.project)
    add(cast.project, "a", "本日[ゾロリ]あり。")
    split()
    TrainedModel.objects.all().delete()
    for job in Job.objects.filter(kind=RANK):
        kinds()[RANK].handler(Run(job))
    assert not Suggestion.objects.exists()
    work()
    assert Suggestion.objects.count() == 6
