import json

import pytest
from django.core.management import CommandError, call_command

from annotation.accounts.models import AuditEvent
from annotation.adjudication.cases import cases_of
from annotation.adjudication.history import history_of
from annotation.adjudication.rulings import make_ruling
from annotation.agreement.ratings import round_ratings
from annotation.common.errors import Refusal
from annotation.corpus.models import Project
from annotation.corpus.terms import search_index
from annotation.exports.exporting import export_project
from annotation.exports.subsets import Subset
from annotation.guidelines.reading import guideline_for
from annotation.guidelines.rules import ExampleDraft, RuleDraft, save_rule
from annotation.guidelines.triggers import Triggers
from annotation.jobs.models import Job
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Label
from annotation.releases.models import Archive
from annotation.suggestions.refreshing import refresh_suggestions
from annotation.suggestions.stored import suggestions_for
from annotation.upgrades.preview import Preview
from annotation.upgrades.upgrading import upgrade_project
from annotation.vocabularies.catalogue import catalogue
from annotation.vocabularies.importing import import_vocabulary
from normalizers.editions import compare
from normalizers.errors import InputError
from tests.cast import VOCABULARY
from tests.releases.stored import stored_release
from tests.shared_data import shared_file

PAGE, API = "/p/study/upgrade/", "/api/projects/study/upgrade/"
# C4 is retired, T2 merged into T1, R2 renamed and C5 added.
JUNE = (
    VOCABULARY.replace("C4,胃癌,,,イガン", "C5,胃悪性腫瘍,,,イアクセイシュヨウ")
    .replace("T1,腫瘍,,,", "T1,腫瘍,肺腫瘍,T2,")
    .replace("T2,肺腫瘍,,,ハイシュヨウ,D38.1\n", "")
    .replace("R2,咳嗽", "R2,咳")
)


def add_edition(text, label):
    return import_vocabulary(name="master", data=text.encode(), file_name=f"{label}.csv", actor=None)[0]


@pytest.fixture
def june(cast):
    return add_edition(JUNE, "june")


def answer(cast, *, submit=True, stomach="C4", tumours=("T1", "T2"), cough="R2"):
    round = cast.open_round()
    for user, tumour in zip((cast.alice, cast.bob), tumours, strict=True):
        for text, code in (("胃癌", stomach), ("腫瘤", tumour), ("咳嗽", cough)):
            cast.label(round, user, text, code)
        if submit:
            cast.submit(round, user)
    return round


def upgrade(cast, edition):
    return upgrade_project(project=cast.project, edition=edition, actor=cast.ada)


def case(cast, text):
    return cases_of(Sight(cast.project, None), [cast.mention(text).pk])[0]


def proposed(cast, text):
    return [side["key"] for side in case(cast, text)["sides"] if side["proposed"]]


def exported(cast, subset):
    export = export_project(project=cast.project, actor=None, subset=subset, format_name="jsonl")
    mentions = {m["text"]: m for line in export.content.splitlines() for m in json.loads(line)["mentions"]}
    return mentions, export.left_out


def add_rule(cast):
    draft = RuleDraft(
        "Tumours", triggers=Triggers(concepts=["T2"]), examples=[ExampleDraft("胃癌", "", ["C4"])]
    )
    save_rule(project=cast.project, actor=None, draft=draft)


def test_old_labels_stay_and_gold_on_a_retired_code_is_queued_with_its_successors(cast, june):
    answer(cast)
    stored_release(cast.project)
    before = list(Label.objects.values()), list(Archive.objects.values())
    assert upgrade(cast, june) == 1
    assert (list(Label.objects.values()), list(Archive.objects.values())) == before
    assert case(cast, "胃癌")["reviews"] == ["The vocabulary has retired 胃癌 (C4)."]
    assert proposed(cast, "胃癌")[0] == "C5"
    assert cast.project.reviews.count() == 1
    assert AuditEvent.objects.get(action="vocabulary.upgraded").detail["after"] == "june"


def test_a_retired_code_is_neither_offered_nor_suggested(cast, june):
    answer(cast)
    add_rule(cast)
    cast.open_round()
    list(refresh_suggestions(cast.project))
    ids = [cast.mention(text).pk for text in ("胃癌", "腫瘤", "肺癌")]

    def suggested():
        return {
            c["code"] for found in suggestions_for(cast.project, ids).values() for c in found["candidates"]
        }

    assert "C4" in suggested()
    Job.objects.all().delete()
    upgrade(cast, june)
    assert suggested() == set()
    assert Job.objects.filter(kind="suggestions.refresh").exists()
    list(refresh_suggestions(cast.project))
    assert "C5" in suggested() and not {"C4", "T2"} & suggested()
    assert "C4" not in [hit.concept.code for hit in search_index(cast.project).search("胃癌")]


def test_an_answer_that_was_queued_in_a_browser_is_refused_by_name(cast, june):
    round = cast.open_round()
    upgrade(cast, june)
    with pytest.raises(InputError, match=r"胃癌 \(C4\) has been retired"):
        cast.label(round, cast.alice, "胃癌", "C4")
    assert cast.label(round, cast.alice, "腫瘤", "T2").answer == "T1"


def test_merged_codes_compare_as_their_new_concept(cast, june):
    round = answer(cast)
    add_rule(cast)

    def distinct_answers():
        return len(set(next(m for m in round_ratings(round).mentions if m.text == "腫瘤").answers.values()))

    assert (case(cast, "腫瘤")["status"], distinct_answers()) == ("disputed", 2)
    upgrade(cast, june)
    assert (cast.mention("腫瘤").standing.answers, distinct_answers()) == ("T1", 1)
    assert list(guideline_for(Sight(cast.project, None)).rules[0].triggers.concepts) == ["T1"]


def test_answers_that_only_become_gold_later_are_queued_then(cast, june):
    round = answer(cast, submit=False)
    assert upgrade(cast, june) == 0
    cast.submit(round, cast.alice)
    assert not cast.project.reviews.exists()
    cast.submit(round, cast.bob)
    assert proposed(cast, "胃癌")[0] == "C5"


def test_gold_exports_leave_a_retired_code_out_until_it_is_ruled_on(cast, june):
    answer(cast, stomach="C4|L1")
    upgrade(cast, june)
    gold, left_out = exported(cast, Subset.GOLD)
    assert "胃癌" not in gold and left_out["retired_code"] == 1
    assert (
        "Gold on a retired code"
        in cast.client(cast.ada).get("/p/study/export/", HTTP_ACCEPT_LANGUAGE="en").text
    )
    kept = exported(cast, Subset.ALL)[0]["胃癌"]
    assert "concepts" not in kept and kept["retired_gold"] == [["C4", "L1"]]
    assert (kept["labels"][0]["concept_names"], kept["labels"][0]["edition"]) == (["胃癌", "肝障害"], "v")

    assert proposed(cast, "胃癌")[0] == "C5|L1"
    basis, pk = case(cast, "胃癌")["basis"], cast.mention("胃癌").pk
    make_ruling(member=cast.member(cast.judy), mention_id=pk, basis=basis, answers=[["C5", "L1"]])
    assert exported(cast, Subset.GOLD)[0]["胃癌"]["concepts"] == ["C5", "L1"]
    assert not cast.project.reviews.pending().exists()


def test_a_label_keeps_the_name_of_its_own_edition_when_one_is_passed_over(cast):
    answer(cast)
    add_edition(VOCABULARY.replace("C4,胃癌", "C4,胃がん"), "march")
    upgrade(cast, add_edition(JUNE, "june"))
    label = history_of(Sight(cast.project, None), cast.mention("胃癌"))["events"][0]
    assert label["answers"][0]["concepts"][0]["name"] == "胃癌"


def test_the_preview_counts_what_each_change_touches_and_moves_nothing(cast, june):
    answer(cast)
    add_rule(cast)
    rows = cast.client(cast.ada).get(API).json()["results"]
    assert [(row["kind"], row["code"], *row["touches"].values()) for row in rows] == [
        ("retired", "C4", 2, 1, 1, [1]),
        ("merged", "T2", 1, 0, 0, [1]),
        ("renamed", "R2", 2, 1, 0, []),
        ("added", "C5", 0, 0, 0, []),
    ]
    assert Project.objects.get().edition != june


def test_the_admin_is_told_of_the_edition_and_confirms_on_the_page(cast, june):
    answer(cast)
    ada = cast.client(cast.ada)
    assert PAGE in ada.get("/p/study/").text
    assert PAGE not in cast.client(cast.judy).get("/p/study/").text
    assert "胃悪性腫瘍" in ada.get(PAGE).text
    assert ada.post(PAGE).status_code == 400
    assert PAGE not in ada.post(PAGE, {"edition": june.pk}, follow=True).text
    assert ada.post(API, {"edition": june.pk}).status_code == 409
    assert ada.get(PAGE).status_code == 200


def test_a_blind_admin_sees_the_changes_only_and_cannot_upgrade(cast, june):
    answer(cast)
    cast.open_round(cast.ada, cast.bob)
    ada = cast.client(cast.ada)
    preview = ada.get(API).json()
    assert [row["touches"] for row in preview["results"] + preview["summary"]] == [None] * 8
    assert ada.get(PAGE).status_code == 200
    assert [ada.post(url, {"edition": june.pk}).status_code for url in (PAGE, API)] == [403, 403]


def test_an_earlier_edition_or_another_vocabulary_is_refused(cast, june):
    first = cast.project.edition
    upgrade(cast, june)
    other, _ = import_vocabulary(name="other", data=VOCABULARY.encode(), file_name="o.csv", actor=None)
    for edition in (first, other):
        with pytest.raises(Refusal, match="later edition"):
            upgrade(cast, edition)


def test_the_command_previews_unless_told_to_apply(cast, june, capsys):
    answer(cast)
    call_command("upgrade_vocabulary", project="study")
    assert "merged\tT2\t肺腫瘍\tT1 腫瘍\t1\t0\t0\t\n" in capsys.readouterr().out
    assert Project.objects.get().edition != june
    with pytest.raises(CommandError, match="later edition"):
        call_command("upgrade_vocabulary", project="study", edition="may", apply=True)
    call_command("upgrade_vocabulary", project="study", edition="june", apply=True)
    assert Project.objects.get().edition == june


def test_a_project_moves_from_the_real_january_master_to_june(cast):
    january, june = (
        import_vocabulary(name="real", data=path.read_bytes(), file_name=path.name, actor=None)[0]
        for path in (shared_file("ja/b_20240101.zip"), shared_file("ja/b_20240601.zip"))
    )
    cast.project.edition = january
    cast.project.save()
    new = catalogue(june.pk)
    gone = compare(catalogue(january.pk).vocabulary, new.vocabulary)[0].concept
    round = answer(cast, stomach=gone.code, tumours=("2420016", new.card("2420016")["code"]), cough="NIL")
    assert Preview(Sight(cast.project, None), june).summary()[0]["touches"]["labels"] == 2
    assert upgrade(cast, june) == 1
    assert cast.mention("腫瘤").standing.status == "agreed"
    assert proposed(cast, "胃癌") == new.successors(gone.code) != []
    assert exported(cast, Subset.ALL)[0]["胃癌"]["labels"][0]["concept_names"] == [gone.name]
    assert gone.code not in [hit.concept.code for hit in new.index.search(gone.name)]
    later = cast.open_round()
    with pytest.raises(InputError, match="has been retired"):
        cast.label(later, cast.alice, "胃癌", gone.code)
    assert set(Label.objects.filter(assignment__round=round).values_list("edition", flat=True)) == {
        january.pk
    }
