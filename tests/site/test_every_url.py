"""Walks every URL as each role, as an outsider and signed out."""

import re
from functools import partial

import pytest
from django.db import transaction

from annotation.corpus.models import Member
from tests.site.walk import all_urls

# Who gets past each URL's door: that role and those after it. A new URL must be entered here.
DOORS = {
    "anyone": "health oidc_start oidc_callback sign_in sign_out sign_in_link invitation set_language",
    "otto": "home account revoke_token api_projects api_schema",
    "alice": """project work work_rules guideline guideline_versions guideline_version api_guideline
        guideline_changes api_search api_related api_link api_rounds mentions api_mentions
        rewriting rewrite rewrite_next api_rewriting api_rewrite_next api_sentences api_check_rewrite
        api_revise_sentence api_merge_sentences api_split_sentence""",
    "judy": """rewriting_report disagreements round_mentions api_disagreements term_map
        pattern undo_pattern mention_history next_form api_disputed_patterns api_pattern_cases
        api_pattern_ruling api_undo_pattern api_mention_history api_mention_comments
        adjudicate api_cases api_case api_ruling api_undo_ruling dashboard round_dashboard api_agreement
        spans edit_spans edit_mention api_spans api_certainty
        draft_rule rule_impact api_rule_reach
        guideline_starter new_rule edit_rule api_rules api_rule api_retire_rule model api_model""",
    "ada": """members change_member revoke_invitation documents document import_documents import_labels
        rounds round close_round export job api_job api_members api_member api_invitations api_invitation
        api_documents api_document api_import_documents api_import_labels api_round_annotators
        export_rewrites api_export_rewrites api_close_round reassign_round api_reassign_round
        releases release_card download_release api_releases api_download_release
        audit api_audit delete_document delete_project delete_release
        api_delete_document api_delete_project api_delete_release
        upgrade api_upgrade api_export project_term_lists remove_project_term_list
        api_project_term_lists api_project_term_list""",
    "root": """users change_user vocabularies edition create_project api_vocabularies term_lists
        site_audit api_site_audit icd10_titles api_icd10_titles rewriting_model api_rewriting_model
        status retry_job remove_term_list api_term_lists api_term_list""",
    # Open to the person whose work it is, whatever their role, and to nobody else.
    "owner": "workbench api_label api_work api_work_document api_work_advice api_work_submit",
}
DOOR_OF = {name: door for door, names in DOORS.items() for name in names.split()}
RANKS = ["anyone", "otto", "alice", "judy", "ada", "root"]
# These answer 404 or 403 for a reason of their own: the secret or the id in the walk is unknown.
NOTHING_BEHIND = {"oidc_start", "oidc_callback", "sign_in_link", "invitation", "revoke_token"}


# These read their input before they look for what it is about.
BODIES = {
    "change_user": {"data": {"action": "grant"}},
    "api_label": {"data": {"key": "k", "concepts": ["C1"]}, "content_type": "application/json"},
}


def answer(client, name, url):
    """The response to the first method that the URL takes, with any change undone."""
    with transaction.atomic():
        for send in (
            client.get,
            partial(client.post, **BODIES.get(name, {})),
            client.put,
            client.patch,
            client.delete,
        ):
            if (response := send(url)).status_code != 405:
                break
        transaction.set_rollback(True)
    return response


def is_turned_away(response):
    return response.status_code in (401, 403, 404) or "/sign-in/?next=" in response.get("Location", "")


@pytest.mark.parametrize("person", RANKS)
def test_each_url_admits_exactly_the_roles_it_should(cast, client, person):
    round = cast.open_round()
    urls = all_urls(cast, round, cast.alice)
    assert set(urls) == set(DOOR_OF)
    # Alice has work open, and linking is refused to the blind.
    if person == "alice":
        del urls["api_link"]
    wrong = {}
    for name, url in urls.items():
        response = answer(client if person == "anyone" else cast.client(getattr(cast, person)), name, url)
        door = DOOR_OF[name]
        admitted = person == "alice" if door == "owner" else RANKS.index(person) >= RANKS.index(door)
        if name not in NOTHING_BEHIND and admitted == is_turned_away(response):
            wrong[name] = response.status_code
        if person == "otto" and "/study/" in url:
            assert response.status_code == 404, name
    assert wrong == {}


def everything_seen(cast, person, urls):
    seen = {}
    client = cast.client(person)
    for name, url in urls.items():
        for query in ("", "?queue=agreed", "?queue=ruled", "?queue=unconfirmed", "?since=0"):
            response = client.get(url + query)
            body = re.sub(rb'name="csrfmiddlewaretoken" value="\w+"', b"", response.content)
            seen[name + query] = response.status_code, body
    for subset in ("agreed", "gold", "all"):
        for name in ("export", "api_export"):
            response = client.post(urls[name], {"subset": subset, "format": "jsonl"})
            seen[name, subset] = response.status_code, response.get("Goi-Left-Out")
    return seen


@pytest.mark.parametrize("role", ["annotator", "admin"])
def test_nothing_that_a_working_annotator_can_see_moves_when_others_answer(cast, role):
    Member.objects.filter(user=cast.bob).update(role=role)
    pilot = cast.open_round(cast.alice, cast.ada, name="Pilot")
    main = cast.open_round()
    cast.label(main, cast.bob, "胃癌", "C4")
    cast.submit(main, cast.bob, "d2")
    urls = all_urls(cast, main, cast.bob)
    # The health check counts the whole site's jobs, and tells nothing of any answer.
    del urls["api_schema"], urls["health"]
    before = everything_seen(cast, cast.bob, urls)

    for round, person in ((pilot, cast.alice), (pilot, cast.ada), (main, cast.alice)):
        cast.label(round, person, "腫瘤", "G1", flagged=True, comment="a private thought")
        cast.label(round, person, "胃癌", "T3")
        cast.label(round, person, "咳嗽", None)
        cast.submit(round, person)

    after = everything_seen(cast, cast.bob, urls)
    assert [key for key in before if before[key] != after[key]] == []
