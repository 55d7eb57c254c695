from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.releases.splits import SPLITS, split_documents
from normalizers.documents import Document, Mention


def document(id, size=1, text=None, **fields):
    return Document(str(id), text or f"text {id}", mentions=[Mention(0, 1, "t")] * size, **fields)


SHARES = st.sampled_from([(80, 10, 10), (50, 0, 50), (100, 0, 0), (34, 33, 33), (0, 1, 99)])
SOURCES = st.sampled_from(["CR", "RR", ""])
PROPERTY = settings(derandomize=True, max_examples=100, deadline=None)


@PROPERTY
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 60), st.integers(0, 30), SOURCES)), SHARES)
def test_no_group_or_text_crosses_a_split_whatever_the_order(rows, shares):
    documents = [
        document(id, size, f"text {text}", group=str(group) if group < 10 else "", source=source)
        for id, (size, text, group, source) in enumerate(rows)
    ]
    splits = split_documents(documents, shares, 1)
    assert splits.keys() == {d.id for d in documents}
    assert all(shares[SPLITS.index(split)] for split in splits.values())
    assert splits == split_documents(documents[::-1], shares, 1)
    for a in documents:
        for b in documents:
            if a.text == b.text or (a.group and a.group == b.group):
                assert splits[a.id] == splits[b.id]


@PROPERTY
@given(st.lists(st.tuples(st.integers(1, 9), SOURCES), min_size=3, max_size=200), SHARES, st.integers(0, 99))
def test_each_source_is_split_as_asked_to_within_a_few_documents(rows, shares, seed):
    documents = [document(id, size, source=source) for id, (size, source) in enumerate(rows)]
    splits = split_documents(documents, shares, seed)
    assert set(splits.values()) == {split for split, share in zip(SPLITS, shares, strict=True) if share}
    for source in {d.source for d in documents}:
        sizes = Counter(splits[d.id] for d in documents if d.source == source for _ in d.mentions)
        for split, share in zip(SPLITS, shares, strict=True):
            assert abs(sizes[split] - sizes.total() * share / 100) <= 3 * max(size for size, _ in rows)


def test_another_seed_gives_other_documents_in_the_same_shares():
    documents = [document(id, source="AB"[id % 2]) for id in range(100)]
    first, second = (split_documents(documents, (80, 10, 10), seed) for seed in (1, 2))
    assert first != second
    for splits in (first, second):
        assert Counter(splits[d.id] for d in documents[::2]) == {"train": 40, "development": 5, "test": 5}


def test_a_document_outside_the_release_still_ties_two_inside():
    inside = [document("a", group="patient"), document("b", text="copy")]
    link = document("c", 0, text="copy", group="patient")
    assert len(set(split_documents(inside, (50, 0, 50), 0).values())) == 2
    assert len(set(split_documents(inside, (50, 0, 50), 0, [link]).values())) == 1
