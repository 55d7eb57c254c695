import pytest

from normalizers.documents import NIL, Document
from normalizers.errors import InputError
from normalizers.formats import read_abbreviations, read_dictionary, read_documents, read_vocabulary
from normalizers.vocabulary import Concept, Vocabulary
from tests.shared_data import shared_file

PUBTATOR = """
7|t|Gout and flu.
7|a|Breast or lung cancer, aches.
7\t0\t4\tGout\tDisease\t OMIM:138900\x20
7\t9\t12\tflu\tDisease\tMESH:D1+D2
7\t14\t35\tBreast or lung cancer\tDisease\tD4|D3\tBreast cancer|lung cancer
7\t37\t42\taches\tDisease\t-1
7\tCID\tD1\tD2
"""
NAMES = Vocabulary(
    [
        Concept("1", "嘔気"),
        Concept("2", "嘔吐症", synonyms=("おう吐",), alternative_codes=("20",)),
        Concept("3", "４６，ＸＸ男性"),
    ]
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_pubtator_joins_title_and_abstract_and_splits_ids(line_end):
    result = read_documents(PUBTATOR.replace("\n", line_end).encode(), "p.txt")
    (document,) = result.documents
    assert document.text == "Gout and flu. Breast or lung cancer, aches."
    answers = [mention.concepts for mention in document.mentions]
    assert answers == [("OMIM:138900",), ("D2", "MESH:D1"), ("D3", "D4"), NIL]
    assert result.notes == []


def test_pubtator_reports_what_it_leaves_out():
    text = PUBTATOR + "7\t1\t5\tGout\tDisease\tD1\n7\t5\t8\tand\tChemical\tD9\n" + PUBTATOR
    result = read_documents(text.encode(), "p.txt")
    assert [mention.start for mention in result.documents[0].mentions] == [0, 9, 14, 37]
    misplaced, other_type, repeated = (note.render() for note in result.notes)
    assert misplaced.startswith("p.txt, line 9: In document 7, the mention “Gout” is left out")
    assert "not diseases: 1" in other_type
    assert "Repeated documents kept once: 1" in repeated


@pytest.mark.parametrize("line", ["8\t0\t4\tGout\tDisease\tD1", "7 0 4 Gout Disease D1"])
def test_a_stray_pubtator_line_is_refused(line):
    with pytest.raises(InputError, match="line 9: This is not a PubTator line"):
        read_documents((PUBTATOR + line).encode(), "p.txt")


@pytest.mark.parametrize("codes", [("138900", "D1"), ("MESH:D1", "OMIM:138900")])
def test_prefixes_resolve_whether_or_not_the_vocabulary_keeps_them(codes):
    vocabulary = Vocabulary(Concept(code, code) for code in codes)
    assert vocabulary.resolve(["D1", "OMIM:138900"]) == vocabulary.resolve(["mesh:D1", "138900"]) == codes
    assert vocabulary.find("DOID:138900") is None


def test_the_ncbi_test_set_has_its_known_counts():
    medic = read_vocabulary(shared_file("en/medic.tsv").read_bytes(), "medic").vocabulary
    documents = read_documents(shared_file("en/NCBItestset_corpus.txt").read_bytes(), "test").documents
    sizes = [len(medic.resolve(mention.concepts)) for each in documents for mention in each.mentions]
    assert (len(sizes), sizes.count(1)) == (960, 945)


def test_each_row_of_a_terms_table_is_a_document():
    text = "用語集\n\n出現形;コード\n吐き気;1\n\n吐き気;2|1\nなし;NIL\n咳;\n"
    assert read_documents(text.encode(), "t.csv").documents == [
        Document.of_term("1", "吐き気", ("1",)),
        Document.of_term("2", "吐き気", ("1", "2")),
        Document.of_term("3", "なし", NIL),
        Document.of_term("4", "咳"),
    ]


def test_a_comma_in_a_single_column_is_content():
    documents = read_documents(b'mention\nGout, tophaceous\n"Flu, avian"\n', "t.txt").documents
    assert [document.text for document in documents] == ["Gout, tophaceous", "Flu, avian"]


def test_a_labels_table_is_not_taken_for_terms():
    with pytest.raises(InputError, match="This is a labels table"):
        read_documents(b"document,start,end,annotator,mention,concepts\nr,0,3,a,flu,1\n", "l.csv")


def test_a_dictionary_of_names_splits_only_between_names():
    rows = ["悪心嘔吐\tR11\t嘔気，おう吐", "甲\tQ98\t46,XX男性，嘔気", "なし\t-1\t-1", "乙\tR11\t嘔気，未知"]
    result = read_dictionary("\n".join(["出現形\tICDコード\t標準病名", *rows]).encode(), "d.tsv", NAMES)
    assert result.entries == [("悪心嘔吐", ("1", "2")), ("甲", ("1", "3")), ("なし", NIL)]
    assert [(note.line, note.params["count"]) for note in result.notes] == [(5, 1)]


def test_a_dictionary_of_codes_resolves_them():
    result = read_dictionary(b"mention,concepts\nvomit,20\nx,1|99\ny,\n", "d.csv", NAMES)
    assert result.entries == [("vomit", ("2",))]
    assert [note.line for note in result.notes] == [3, 4]
    with pytest.raises(InputError, match="No row of the dictionary"):
        read_dictionary(b"mention,concepts\nx,99\n", "d.csv", NAMES)


def test_abbreviations_keep_each_sense_once():
    text = "略語,正式名称\nMS,多発性硬化症|僧帽弁狭窄症\nMS,多発性硬化症\n"
    assert read_abbreviations(text.encode(), "a.csv") == [("MS", "多発性硬化症"), ("MS", "僧帽弁狭窄症")]
    with pytest.raises(InputError, match="lacks these columns: long_form"):
        read_abbreviations(b"abbreviation,note\nMS,x\n", "a.csv")
