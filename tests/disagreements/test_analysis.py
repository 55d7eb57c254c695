import html
import random
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.corpus.documents import add_documents
from annotation.disagreements.analysis import analyse
from annotation.disagreements.kinds import Conflict, Kind, classify
from annotation.labelling.blindness import Sight
from annotation.labelling.importing import add_labels
from annotation.labelling.models import Exposure
from normalizers.documents import LabelRow, answer_from_key
from tests.cast import document

PAGE = "/p/study/agreement/1/"
CASES = [
    ("肺がん", "RR", "C1", "C2"),
    ("肺癌", "RR", "C2", "C1"),
    ("肺癌", "", "C1", "C2"),
    ("肺癌", "RR", "C1", "C1"),
    ("肺癌", "RR", "C1"),
    ("結節", "RR", "C2", "C3"),
    ("<b>影", "items", "NIL", "R1"),
    ("<b>影", "RR", "R1", "NIL"),
    ("肝障害", "RR", "L1|L2", "L1"),
]


def imported(cast, cases):
    """A round with one document for each (text, source, answers...)."""
    documents = [document(f"c{i}", f"𠮷の[{c[0]}]あり", source=c[1]) for i, c in enumerate(cases)]
    add_documents(project=cast.project, documents=documents)
    rows = [
        LabelRow(document=f"c{i}", start=2, end=2 + len(text), annotator=who, concepts=answer_from_key(key))
        for i, (text, _, *keys) in enumerate(cases)
        for who, key in zip("ABC", keys, strict=False)
    ]
    add_labels(project=cast.project, rows=rows, file="labels.csv", name="Pilot", actor=None)
    return cast.project.rounds.last()


def listed(client, query):
    return client.get(f"{PAGE}mentions/?{query}").context["page"].paginator.count


@pytest.mark.parametrize(
    "expected",
    [
        Conflict("T2", "C1", Kind.GRANULARITY, True),
        Conflict("C1", "C2", Kind.GRANULARITY, True),
        Conflict("C1|L1", "C2", Kind.GRANULARITY, True),
        Conflict("C1|C4", "C2|T3", Kind.GRANULARITY, False),
        Conflict("C2", "C3", Kind.SIBLING),
        Conflict("E1", "G1", Kind.UNRELATED),
        Conflict("R1", "NIL", Kind.NIL),
        Conflict("L1", "L1|L2", Kind.OVERLAP),
    ],
)
def test_two_answers_are_sorted_alike_in_either_order(cast, expected):
    hierarchy = cast.project.catalogue.hierarchy
    assert classify(expected.first, expected.second, hierarchy) == expected
    assert classify(expected.second, expected.first, hierarchy) == expected


def test_the_api_counts_kinds_pairs_folded_forms_and_leans(cast):
    imported(cast, CASES)
    found = cast.client(cast.judy).get("/api/projects/study/rounds/1/disagreements/").json()
    assert (found["compared"], found["disagreements"], found["relations_derived"]) == (8, 7, True)
    kinds = {row["kind"]: row["count"] for row in found["kinds"]}
    assert kinds == {"broader_narrower": 3, "sibling": 1, "unrelated": 0, "nil": 2, "overlap": 1}
    pairs = [(pair["first"]["names"], pair["second"]["names"], pair["count"]) for pair in found["pairs"]]
    assert pairs == [(["肺癌"], ["下葉肺癌"], 3), (["胸部異常陰影"], [], 2)]
    assert [(s["text"], s["count"], s["compared"]) for s in found["surfaces"]] == [
        ("肺癌", 3, 4),
        ("<b>影", 2, 2),
    ]
    assert [(lean["broader"], lean["narrower"]) for lean in found["leans"]] == [(2, 1), (1, 2)]


def test_every_number_links_to_as_many_mentions(cast):
    chance = random.Random(0)
    keys = ["T2", "C1", "C2", "C3", "NIL", "L1", "L1|L2"]
    cases = [(*chance.choice(CASES)[:2], *chance.choices(keys, k=chance.randint(1, 3))) for _ in range(60)]
    imported(cast, CASES + cases)
    client = cast.client(cast.judy)
    page = client.get(f"{PAGE}disagreements/").content.decode()
    links = re.findall(r'mentions/\??([^"]*)">(\d+)</a>', page)
    assert len(links) > 45
    assert [(query, listed(client, html.unescape(query))) for query, _ in links] == [
        (query, int(count)) for query, count in links
    ]
    assert "<b>影" not in page
    assert len(client.get(f"{PAGE}disagreements/?all=pairs").context["pairs"]) > 12


def test_a_pair_is_judged_without_the_third_person(cast):
    round = imported(cast, [("肺癌", "RR", "C1", "C1", "C2"), ("結節", "RR", "C1")])
    a, b, c = (lean.user_id for lean in analyse(round, Sight(cast.project, None)).leans)
    client = cast.client(cast.judy)
    assert listed(client, f"pair={a},{b}&outcome=agree") == 1
    assert listed(client, f"pair={a},{c}&outcome=agree") == listed(client, "outcome=agree") == 0
    assert (listed(client, ""), listed(client, f"annotator={a}")) == (1, 2)
    assert (listed(client, "repeated=0"), listed(client, "repeated=1")) == (1, 0)


def test_mentions_come_in_context_with_as_many_queries_for_one_as_for_all(cast):
    imported(cast, CASES)
    client = cast.client(cast.judy)
    page = client.get(f"{PAGE}mentions/").content.decode()
    assert "𠮷の<mark>&lt;b&gt;影</mark>あり" in page
    assert "肝障害 + 黄疸" in page
    counts = []
    for query in ("kind=sibling", ""):
        with CaptureQueriesContext(connection) as queries:
            listed(client, query)
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("query", ["pair=1", "kind=odd", "annotator=x", "surface=999999", "source=%00"])
def test_a_bad_filter_is_refused(cast, query):
    imported(cast, CASES)
    assert cast.client(cast.judy).get(f"{PAGE}mentions/?{query}").status_code == 400


@pytest.mark.parametrize("page", ["disagreements/", "mentions/"])
def test_the_blind_are_refused_and_a_look_is_recorded(cast, page):
    cast.open_round(cast.alice, cast.ada)
    assert cast.client(cast.ada).get(PAGE + page).status_code == 403
    assert cast.client(cast.judy).get(PAGE + page).status_code == 200
    assert [exposure.user for exposure in Exposure.objects.all()] == [cast.judy]


def test_a_new_answer_shows_at_once(cast):
    round, sight = cast.open_round(), Sight(cast.project, None)
    cast.label(round, cast.alice, "肺癌", "C1")
    cast.label(round, cast.bob, "肺癌", "C2")
    assert analyse(round, sight).disagreements == 1
    cast.label(round, cast.bob, "肺癌", "C1")
    assert analyse(round, sight).disagreements == 0
