from collections import Counter

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation.corpus.documents import add_documents
from annotation.labelling.importing import add_labels
from annotation.labelling.rounds import assign
from normalizers.documents import LabelRow
from tests.cast import document


@pytest.fixture
def corpus(cast):
    """Sources RR, CR and X have 3, 2 and 60 mentions."""
    documents = [document(f"x{i}", "[肺癌]と[胃癌]", source="X") for i in range(30)]
    add_documents(project=cast.project, documents=documents)
    return cast


def post(cast, **body):
    body = {"name": "Pilot", "annotators": ["alice", "bob"], **body}
    url = reverse("api_rounds", args=["study"])
    return cast.client(cast.ada).post(url, body, content_type="application/json")


def entries(cast, number, **conditions):
    round = cast.project.rounds.get(number=number)
    return set(round.entries.filter(**conditions).values_list("mention", flat=True))


def test_the_form_the_api_and_the_command_draw_the_same_from_one_seed(corpus, capsys):
    short = "Source CR has only 2 mentions to draw from, fewer than the 3 asked for."
    assert post(corpus, per_source=3, seed=7).json()["notes"] == [short]
    call_command(
        "open_round", *["Again", "--project=study", "--annotators", "alice", "--per-source=3", "--seed=7"]
    )
    assert capsys.readouterr() == ("Round 2: 8 mentions, seed 7.\n", short + "\n")
    form = {"name": "Third", "annotators": [corpus.bob.pk], "sources": ["=RR", "=CR", "=X"]}
    page = corpus.client(corpus.ada).post(
        reverse("rounds", args=["study"]),
        {**form, "per_source": 3, "seed": 7},
        follow=True,
        headers={"accept-language": "en"},
    )
    assert short in page.text
    assert entries(corpus, 1) == entries(corpus, 2) == entries(corpus, 3)
    assert list(corpus.project.rounds.values_list("unaided_share", flat=True)) == [0.1] * 3
    post(corpus, per_source=3, seed=8)
    assert entries(corpus, 4) != entries(corpus, 1)


def test_mentions_labelled_again_are_marked_as_repeated(corpus):
    post(corpus, per_source=2)
    post(corpus, again=1)
    post(corpus, only_new=True, sources=["RR"])
    assert entries(corpus, 1, repeated=True) == entries(corpus, 3, repeated=True) == set()
    assert entries(corpus, 2) == entries(corpus, 2, repeated=True) == entries(corpus, 1)
    row = LabelRow(document="d1", start=3, end=5, annotator="alice", concepts=("T2",), line=2)
    add_labels(project=corpus.project, rows=[row], file="l.csv", name="Imported", actor=None)
    assert entries(corpus, 4, repeated=True) == {corpus.mention("腫瘤").pk}


def test_whole_documents_are_shared_out_and_a_late_joiner_gets_them_all(corpus):
    post(corpus, annotators=["alice", "bob", "judy"], sources=["X"], per_mention=2, overlap=0.5, seed=1)
    round = corpus.project.rounds.get()
    held = Counter(round.assignments.values_list("document", "annotator"))
    assert set(held.values()) == {2}
    assert Counter(Counter(document for document, _ in held).values()) == {1: 15, 2: 15}
    assert set(Counter(person for _, person in held).values()) == {15}
    assert len(entries(corpus, 1, unaided=True)) == 6
    assign(round=round, annotators=[corpus.ada], actor=None)
    assert round.assignments.filter(annotator=corpus.ada).count() == 60


@pytest.mark.parametrize(
    ("settings", "hidden"), [({"unaided_share": 0.5}, 1), ({"shows_suggestions": False}, 2)]
)
def test_unaided_mentions_have_no_candidates_for_anyone(corpus, settings, hidden):
    post(corpus, sources=["X"], per_source=60, seed=1, **settings)
    round = corpus.project.rounds.get()
    for person in (corpus.alice, corpus.bob):
        client, bare = corpus.client(person), set()
        for document_id in set(round.assignments.values_list("document", flat=True)):
            for advice in client.get(reverse("api_work_document", args=["study", 1, document_id])).json()[
                "advice"
            ]:
                assert advice["unaided"] == (advice["candidates"] == [])
                if advice["unaided"]:
                    bare.add(round.assignments.get(pk=advice["assignment"]).mention_id)
        assert len(bare) == 30 * hidden
        assert entries(corpus, 1, unaided=True) <= bare


@pytest.mark.parametrize(
    "option",
    ["--per-mention=3", "--per-source=0", "--overlap=101", "--unaided=nan", "--seed=-1", "--again=9"],
)
def test_a_setting_out_of_range_opens_nothing(cast, option):
    with pytest.raises(CommandError):
        call_command("open_round", "Pilot", "--project=study", option, "--annotators", "alice", "bob")
    assert not cast.project.rounds.exists()


def test_a_misspelt_source_is_refused(cast):
    assert post(cast, sources=["RR", "CX"]).status_code == 409
