import random
from collections import Counter

import pytest

from normalizers import evaluation
from normalizers.batch import link_documents, pooled
from normalizers.documents import NIL, Document, Mention
from normalizers.evaluation import ErrorKind
from normalizers.folds import balanced_folds, cross_predict, fold_of
from normalizers.hierarchy import Hierarchy
from normalizers.linking import Candidate, Linker, Prediction
from tests.normalizers.vocabularies import SMALL, code_of


def gold(concepts, *alternatives):
    return Mention(0, 1, "x", concepts, alternatives)


def guess(codes, score=1.0, **rest):
    return Prediction([Candidate(code, score) for code in codes], **rest)


def report(id, text, group="", answer=("a",)):
    return Document(id, f"x{text}", group=group, mentions=[gold(answer)])


class Witness(Linker):
    """Answers with the texts that it learned from."""

    def fit(self, documents):
        self.texts = [document.text for document in documents]
        return self

    def predict(self, documents, top=10, *, explain=False):
        assert all(mention.concepts is None for each in documents for mention in each.mentions)
        return [[guess(self.texts) for _ in each.mentions] for each in documents]


def seen(predictions):
    return [{candidate.code for candidate in each[0].candidates} for each in predictions]


def test_scores_count_single_concepts_with_alternatives_and_resolved_codes():
    cases = [
        (gold(("7001", "7002")), guess(["7001"])),
        (gold(("a", "b"), ("c",)), guess("ac")),
        (gold(("f",)), guess("abcdef")),
        (gold(("retired",)), guess("")),
        *((gold(answer), guess("a")) for answer in (None, NIL, ("a", "b"))),
    ]
    assert evaluation.score(*zip(*cases, strict=True), SMALL) == pytest.approx((4, 1 / 4, 2 / 4, 5 / 12))


def test_the_interval_resamples_groups():
    predictions = [[guess("a" if number < 50 else "b")] for number in range(100)]
    apart = [report(str(number), number) for number in range(100)]
    grouped = [report(str(number), number, f"g{number // 50}") for number in range(100)]
    assert evaluation.interval(apart, predictions) == pytest.approx((0.402, 0.598), abs=0.02)
    assert evaluation.interval(grouped, predictions) == (0, 1)
    assert evaluation.interval(grouped[:50], predictions[:50]) is None


def test_composites_nil_and_calibration_are_scored_only_where_a_method_gives_them():
    cases = [
        (gold(("a", "b")), guess("a", nil=0.0, parts=("b", "a"))),
        (gold(("a", "c")), guess("a", nil=0.6)),
        (gold(NIL), guess("a", nil=0.5)),
        *((gold(NIL), guess("a", nil=0.4)) for _ in range(3)),
        (gold(("a",)), guess("a", 0.9, nil=0.0)),
        (gold(("b",)), guess("a", 0.3, nil=0.0)),
    ]
    mentions, predictions = zip(*cases, strict=True)
    assert evaluation.composite_scores(mentions, predictions) == (2, 0.5)
    assert evaluation.nil_scores(mentions, predictions) == (4, 2, 0.5, 0.25)
    assert evaluation.calibration_error(mentions, predictions) == pytest.approx(0.2)
    for figure in (evaluation.composite_scores, evaluation.nil_scores, evaluation.calibration_error):
        assert figure(mentions, [guess("a")] * len(mentions)) is None


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("肺癌", ErrorKind.TOO_BROAD),
        ("上葉肺腺癌", ErrorKind.TOO_NARROW),
        ("下葉肺癌", ErrorKind.SIBLING),
        ("胃炎", ErrorKind.UNRELATED),
        (None, ErrorKind.NO_CANDIDATE),
        ("上葉肺癌", None),
    ],
)
def test_an_error_is_named_after_the_closest_accepted_concept(name, kind):
    accepted = [code_of("白内障"), code_of("上葉肺癌")]
    assert evaluation.error_kind(Hierarchy(SMALL), name and code_of(name), accepted) == kind


def test_a_fixed_fold_follows_the_group():
    assert len({fold_of(report(str(number), number, "p"), 5) for number in range(30)}) == 1
    assert {fold_of(report(str(number), ""), 5) for number in range(60)} == set(range(5))


def test_folds_are_balanced_whatever_the_order():
    documents = [report(str(number), number, f"g{number // 2}") for number in range(40)]
    folds = balanced_folds(documents, 5)
    assert set(Counter(folds).values()) == {8}
    assert balanced_folds(documents[::-1], 5) == folds[::-1]


@pytest.mark.parametrize("seed", range(10))
def test_no_document_is_predicted_from_its_id_text_or_group(seed):
    draw = random.Random(seed).randrange
    documents = [report(str(n), draw(90), f"g{draw(20)}" * (n % 2)) for n in range(30)]
    extra = [report("0", "id"), report("e1", "group", documents[1].group), report("e2", "free")]
    learned = seen(cross_predict(Witness(SMALL), documents, extra=extra, folds=4))
    for document, texts in zip(documents, learned, strict=True):
        own = {
            other.text
            for other in [*documents, *extra]
            if other.id == document.id or (other.group and other.group == document.group)
        }
        assert not own & texts
        assert "xfree" in texts and len(texts) > 10


def test_linking_a_file_keeps_out_its_own_documents_but_not_equal_ids_or_terms():
    inputs = [report("r1", 1), report("r2", 2), report("r3", 3, "p"), Document.of_term("1", "x")]
    files = [[report("r1", "other"), report("c", 2, "q"), report("d", "q", "q"), report("e", "p", "p")]]
    training = pooled([*files, [Document.of_term("1", "x"), Document.of_term("2", "y")]], inputs)
    everything = {document.text for document in training}
    learned = seen(link_documents(Witness(SMALL), inputs, training, 10, int))
    assert [everything - texts for texts in learned] == [set(), {"x2", "xq"}, {"xp"}, set()]


def test_a_terms_file_that_trains_on_itself_is_cross_fitted():
    terms = [Document.of_term(str(number), term, ("a",)) for number, term in enumerate("aab")]
    learned = seen(link_documents(Witness(SMALL), terms, pooled([terms], terms), 10, int))
    assert learned == [{"b"}, {"b"}, {"a"}]
