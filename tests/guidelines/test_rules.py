from pathlib import Path

import pytest
from django.template.loader import render_to_string

from annotation.accounts.models import AuditEvent
from annotation.corpus.projects import create_project
from annotation.guidelines.reading import guideline_for
from annotation.guidelines.starter import add_starter_rules
from annotation.labelling.blindness import Sight
from annotation.vocabularies.importing import import_vocabulary
from tests.shared_data import shared_file

API = "/api/projects/study/guideline/"
PAGE = "/p/study/guideline/"
EXAMPLE = {"mention_text": "腫瘍", "sentence": "胃に腫瘍がある。", "accepted": ["T3"], "rejected": []}


def create(cast, user=None, **fields):
    body = {"title": "部位を補う", "examples": [EXAMPLE], **fields}
    return cast.client(user or cast.judy).post(f"{API}rules/", body, "application/json")


def update(cast, user, rule, **changes):
    return cast.client(user).put(f"{API}rules/{rule['number']}/", rule | changes, "application/json")


def retire(cast, user, rule):
    return cast.client(user).post(f"{API}rules/{rule['number']}/retire/", rule, "application/json")


def read(cast, user):
    return cast.client(user).get(API).json()


def page(cast, user, path=""):
    response = cast.client(user).get(PAGE + path)
    assert response.status_code == 200
    return response.text


def test_each_real_change_makes_one_audited_version(cast):
    rule = create(cast, triggers={"words": ["腫瘍", "腫瘍", "\u200b"], "concepts": ["C1-OLD"]}).json()
    assert rule["triggers"] == {"words": ["腫瘍"], "nearby": [], "sources": [], "concepts": ["C1"]}
    assert update(cast, cast.ada, rule).json() == rule
    edited = update(cast, cast.ada, rule, examples=[{**EXAMPLE, "sentence": "別の文の腫瘍"}]).json()
    assert [retire(cast, cast.ada, edited).status_code for _ in range(2)] == [204, 204]
    assert read(cast, cast.alice) == {"version": 3, "rules": []}
    actions = AuditEvent.objects.filter(action__startswith="rule.").order_by("id")
    assert [event.action for event in actions] == ["rule.added", "rule.edited", "rule.retired"]
    assert "胃に<mark>腫瘍</mark>" in page(cast, cast.alice, "versions/1/")
    assert "胃に" not in page(cast, cast.alice, "versions/2/")
    assert create(cast).json()["number"] == 2


def test_a_stale_editor_can_neither_overwrite_nor_retire(cast):
    rule = create(cast).json()
    create(cast, title="An unrelated rule is no conflict")
    assert update(cast, cast.judy, rule, body="Judy's").status_code == 200
    assert update(cast, cast.ada, rule, body="Ada's").status_code == 409
    assert retire(cast, cast.ada, rule).status_code == 409
    assert read(cast, cast.ada)["rules"][0]["body"] == "Judy's"


@pytest.mark.parametrize(
    "fields",
    [
        {"title": " "},
        {"triggers": {"concepts": ["X9"]}},
        {"examples": [{**EXAMPLE, "accepted": ["X9"]}]},
        {"examples": [{**EXAMPLE, "accepted": ["C1"], "rejected": ["C1-OLD"]}]},
        {"examples": [{"mention_text": "腫瘍"}]},
        {"examples": [{**EXAMPLE, "source_mention": 99999}]},
    ],
)
def test_a_bad_rule_is_refused_and_leaves_nothing(cast, fields):
    assert create(cast, **fields).status_code == 400
    assert read(cast, cast.judy) == {"version": 0, "rules": []}


def test_rule_text_never_becomes_markup_or_loads_an_image(cast):
    body = "**太字** <script>x</script> ![a](/a.png) [b](javascript:x)"
    create(cast, title="<i>", body=body, examples=[{**EXAMPLE, "mention_text": "<b>"}])
    rule = guideline_for(Sight(cast.project, cast.alice)).rules[0]
    html = render_to_string("guidelines/rule.html", {"rule": rule})
    assert all(part in html for part in ("<strong>太字</strong>", "✓", "✗", "胃腫瘍"))
    assert not any(part in html for part in ("<script", "<img", "<i>", "<b>", 'href="javascript'))


@pytest.fixture
def rule_with_secret(cast):
    secret = {**EXAMPLE, "sentence": "秘密", "source_mention": cast.mention("腫瘤").pk}
    return create(cast, cast.ada, examples=[secret, EXAMPLE]).json()


def test_an_example_from_a_hidden_mention_is_hidden_everywhere(cast, rule_with_secret):
    cast.open_round(cast.judy, cast.bob)
    for path in ("", "versions/1/", "rules/1/"):
        blind, sighted = (page(cast, user, path) for user in (cast.judy, cast.ada))
        assert not any(spelling in blind for spelling in ("秘密", "\\u79d8"))
        assert any(spelling in sighted for spelling in ("秘密", "\\u79d8"))
    assert len(read(cast, cast.judy)["rules"][0]["examples"]) == 1


def test_an_edit_keeps_the_example_that_its_author_never_saw(cast, rule_with_secret):
    round = cast.open_round(cast.judy, cast.bob)
    opened = read(cast, cast.judy)["rules"][0]
    secret = rule_with_secret["examples"][0]
    assert update(cast, cast.judy, opened, removed_examples=[secret["id"]]).status_code == 403
    assert update(cast, cast.judy, opened, examples=[secret]).status_code == 403
    opened = update(cast, cast.judy, opened, body="while blind").json()
    cast.submit(round, cast.judy)
    saved = update(cast, cast.judy, opened, body="from the same form, no longer blind").json()
    assert saved["examples"] == rule_with_secret["examples"]
    assert (
        update(cast, cast.judy, saved, examples=[], removed_examples=[secret["id"]]).json()["examples"] == []
    )


def test_a_rewritten_example_keeps_its_source_mention(cast, rule_with_secret):
    secret = rule_with_secret["examples"][0]
    saved = update(cast, cast.ada, rule_with_secret, examples=[{**EXAMPLE, "id": secret["id"]}]).json()
    assert [example["source_mention"] for example in saved["examples"]] == [secret["source_mention"]]


def test_deleting_a_mention_takes_its_example_out_of_every_version(cast, rule_with_secret):
    cast.mention("腫瘤").delete()
    assert "秘密" not in page(cast, cast.ada, "versions/1/")
    assert "秘密" not in str(cast.project.guideline_versions.get().rules)


@pytest.mark.parametrize(
    ("name", "reads", "edits"), [("otto", 404, 404), ("alice", 200, 403), ("judy", 200, 200)]
)
def test_members_read_and_adjudicators_edit(cast, name, reads, edits):
    rule, user = create(cast).json(), getattr(cast, name)
    client = cast.client(user)
    assert {client.get(url).status_code for url in (API, PAGE, f"{PAGE}versions/", f"{PAGE}versions/1/")} == {
        reads
    }
    writes = [client.get(f"{PAGE}rules/new/"), client.get(f"{PAGE}rules/1/"), update(cast, user, rule)]
    writes += [create(cast, user), retire(cast, user, rule), client.post(f"{PAGE}starter/")]
    assert [r.status_code for r in writes] == (
        [200, 200, 200, 201, 204, 302] if edits == 200 else [edits] * 6
    )


def test_reading_takes_four_queries_however_many_rules(cast, django_assert_num_queries):
    for _ in range(5):
        create(cast)
    with django_assert_num_queries(4):
        assert len(guideline_for(Sight(cast.project, cast.alice)).rules) == 5


def test_starter_rules_are_added_once_without_examples_that_the_vocabulary_lacks(cast):
    assert len(add_starter_rules(project=cast.project, actor=cast.judy, language="en")) == 3
    assert add_starter_rules(project=cast.project, actor=cast.judy, language="ja") == []
    guideline = guideline_for(Sight(cast.project, cast.alice))
    assert [len(rule.examples) for rule in guideline.rules] == [1, 2, 1]
    assert all("Adapted from MedNormJ" in rule.body for rule in guideline.rules)
    spans = [(0, 2), (3, 6), (7, 10)]
    assert guideline.triggered("咳嗽、腫瘤影、肺がん", "RR", spans, [[]] * 3) == [[1], [1, 2, 3], [1, 3]]


@pytest.mark.parametrize("real", [False, True])
def test_every_starter_rule_has_examples_in_the_demo_vocabulary_and_the_master(db, real):
    path = shared_file("ja/b_20240601.zip") if real else Path(__file__).parents[2] / "fixtures/vocabulary.tsv"
    edition, _ = import_vocabulary(name="v", data=path.read_bytes(), file_name=path.name, actor=None)
    project = create_project(slug="p", name="P", edition=edition, actor=None)
    add_starter_rules(project=project, actor=None, language="ja")
    rules = guideline_for(Sight(project, None)).rules
    assert [rule.examples[0].accepted[0].name for rule in rules] == ["胃腫瘍", "胸部異常陰影", "肝腫瘍"]
    assert [len(rule.examples) for rule in rules] == [1, 2, 2]
    assert "部位" in rules[0].body
