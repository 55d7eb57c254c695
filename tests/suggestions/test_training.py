"""ゾロリ resembles no name, so only a lesson can lead from it to a concept."""

import pytest
from django.utils import timezone

from annotation.guidelines.models import Example
from annotation.guidelines.rules import RuleDraft, retire_rule, save_rule
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.suggestions import refreshing, training
from annotation.suggestions.models import Suggestion, TrainedModel, Weights
from tests.cast import VOCABULARY
from tests.suggestions.conftest import add, first, suggested, work


def agree(cast, round, text, answer, *people):
    for person in people:
        cast.label(round, person, text, answer)
        cast.submit(round, person, cast.mention(text).document.name)


def test_gold_teaches_other_documents_but_not_its_own_its_copy_or_its_group(cast):
    own = add(cast.project, "own", "本日[ゾロリ]あり。", ["G1"], group="patient")
    relative = add(cast.project, "relative", "再び[ゾロリ]あり。", group="patient")
    copy = add(cast.project, "copy", "本日[ゾロリ]あり。")
    stranger = add(cast.project, "stranger", "昨日[ゾロリ]あり。")
    work()
    assert [first(m) == "G1" for m in (own, relative, copy, stranger)] == [False, False, False, True]
    assert Weights.objects.count() == 2


def test_no_gold_reaches_another_project(cast, other_project):
    add(cast.project, "own", "本日[ゾロリ]あり。", ["G1"])
    elsewhere = add(other_project, "elsewhere", "昨日[ゾロリ]あり。")
    work()
    assert first(elsewhere) != "G1"


def test_candidates_do_not_move_when_others_answer_and_the_model_retrains(cast):
    round, mention = cast.open_round(), cast.mention("腫瘤")
    work()
    before = suggested(mention)
    agree(cast, round, "腫瘤", "G1", cast.alice)
    work()
    assert suggested(mention) == before
    agree(cast, round, "腫瘤", "G1", cast.bob)
    work()
    assert TrainedModel.objects.get().syllabus["gold"] == [[mention.pk, "G1"]]
    cast.open_round(cast.judy)
    work()
    assert Suggestion.objects.get(mention=mention).version == TrainedModel.objects.get().version == 2
    assert suggested(mention) == before


def test_submissions_share_one_delayed_job_and_only_gold_is_learned(cast):
    teacher = add(cast.project, "teacher", "本日[ゾロリ]あり。")
    round = cast.open_round()
    work()
    agree(cast, round, "ゾロリ", "G1", cast.alice)
    agree(cast, round, "胃癌", "C4", cast.alice)
    assert Job.objects.get(state="queued").run_after > timezone.now()
    work()
    assert TrainedModel.objects.get().version == 1
    agree(cast, round, "ゾロリ", "G1", cast.bob)
    work()
    assert TrainedModel.objects.get().syllabus["gold"] == [[teacher.pk, "G1"]]


@pytest.mark.parametrize("taken_from_it", [True, False])
def test_an_example_teaches_while_in_force_but_never_the_document_it_came_from(cast, taken_from_it):
    source, other = add(cast.project, "a", "本日[ゾロリ]あり。"), add(cast.project, "b", "昨日[ゾロリ]あり。")
    work()
    rule = save_rule(project=cast.project, actor=None, draft=RuleDraft(title="Rule"))
    Example.objects.create(
        rule=rule, mention_text="ゾロリ", accepted="G1", source_mention=source if taken_from_it else None
    )
    work()
    assert (first(source) == "G1", first(other)) == (not taken_from_it, "G1")
    retire_rule(project=cast.project, actor=None, number=rule.number, changed_in=rule.changed_in)
    work()
    assert first(other) != "G1"


def test_a_little_more_gold_refreshes_only_each_persons_next_documents(cast, monkeypatch):
    monkeypatch.setattr(refreshing, "DOCUMENTS_AHEAD", 1)
    monkeypatch.setattr(training, "SWEEP_SHARE", 2)
    round = cast.open_round()
    add(cast.project, "g0", "[咳]が出る。", ["R2"])

    def versions():
        work()
        return [Suggestion.objects.get(mention=cast.mention(text)).version for text in ("腫瘤", "胃癌")]

    assert versions() == [1, 1]
    add(cast.project, "g1", "[咳]が続く。", ["R2"])
    assert versions() == [2, 1]
    cast.submit(round, cast.alice, "d1")
    assert versions() == [2, 2]
    add(cast.project, "g2", "[咳]が止む。", ["R2"])
    assert versions() == [3, 3]


def test_a_refresh_gives_way_to_an_import_and_then_finishes(cast, monkeypatch):
    monkeypatch.setattr(refreshing, "MENTIONS_PER_WRITE", 3)
    store, imports = refreshing._store, []

    def store_while_someone_uploads(*arguments):
        store(*arguments)
        if not imports:
            files = [(VOCABULARY.encode(), "v.csv")]
            imports.append(enqueue("vocabularies.import", args={"name": "new"}, files=files))

    monkeypatch.setattr(refreshing, "_store", store_while_someone_uploads)
    cast.open_round()
    work()
    assert list(Job.objects.order_by("finished_at").values_list("kind", "attempts")) == [
        ("vocabularies.import", 1),
        ("suggestions.refresh", 1),
    ]
    assert Suggestion.objects.count() == 5
