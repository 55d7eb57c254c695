import io
import json
import zipfile

import pytest

from normalizers.errors import InputError
from normalizers.formats import read_document_files, read_documents, read_vocabulary, records_as_written
from normalizers.vocabulary import Concept, Vocabulary
from tests.shared_data import shared_file

VOCABULARY = Vocabulary([Concept("C1", "肺癌"), Concept("C2", "胃癌"), Concept("3", "Disease")])


def read(data):
    result = read_documents(data if isinstance(data, bytes) else data.encode(), "f", VOCABULARY)
    mentions = [(m.start, m.text, m.concepts) for d in result.documents for m in d.mentions]
    return mentions, " ".join(note.render() for note in result.notes)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def collection(passages):
    return f"<collection><document><id>a</id>{passages}</document></collection>"


def annotation(text, *locations, kind="Disease"):
    where = "".join(f'<location offset="{offset}" length="{length}"/>' for offset, length in locations)
    infons = f'<infon key="type">{kind}</infon><infon key="MESH">C1</infon>'
    return f"<annotation>{infons}{where}<text>{text}</text></annotation>"


def test_bioc_reads_sentences_and_byte_offsets_and_reports_what_it_cannot_keep():
    first = (
        annotation("肺 癌", (0, 1), (3, 1))
        + annotation("胃", (2, 1), kind="Organ")
        + annotation("腸", (0, 1))
    )
    second = f"<sentence><offset>6</offset><text>右の肺癌</text>{annotation('肺癌', (12, 6))}</sentence>"
    mentions, notes = read(
        collection(
            f"<passage><offset>0</offset><text>肺と胃癌</text>{first}</passage>"
            f"<passage><offset>6</offset>{second}</passage>"
        )
    )
    assert mentions == [(0, "肺と胃癌", None), (8, "肺癌", ("C1",))]
    assert all(
        part in notes for part in ("Discontinuous", "not diseases: 1", "“腸” is left out", "converted")
    )


def test_the_cdr_sample_imports_against_medic():
    medic = read_vocabulary(shared_file("en/medic.tsv").read_bytes(), "m").vocabulary
    data = shared_file("en/CDR_sample.BioC.xml").read_bytes()
    result = read_documents(data, "c", medic)
    answers = [medic.resolve(m.concepts) for d in result.documents for m in d.mentions]
    assert len(result.documents) == 20
    assert len(answers) + sum(note.params["count"] for note in result.notes) == data.count(b"<annotation ")


ANN = "N1\tReference T1 ICD:C1\t肺癌\nT1\tDisease 4 6\t肺癌\nA1\tNegation T1\n"
ANN += "R1\tOf Arg1:T1 Arg2:T1\n#1\tNote T1\tx\n"


@pytest.mark.parametrize("text", ["主訴\r\n肺癌", "主訴:\r\n肺癌", "\ufeff主訴\n肺癌", "𠮷田\n肺癌"])
def test_brat_offsets_land_on_the_quoted_text_however_they_were_counted(text):
    mentions, _ = read(zipped({"../x/a.txt": text, "../x/a.ann": ANN}))
    assert mentions == [(text.lstrip("\ufeff").index("肺癌"), "肺癌", ("C1",))]


def test_files_chosen_together_are_paired_and_the_rest_read_alone():
    files = [(b"1|t|x", "p.txt"), (ANN.encode(), "a.ANN"), ("主訴\r\n肺癌".encode(), "a.txt")]
    (_, pair), (name, other) = read_document_files(files, VOCABULARY)
    assert (pair.documents[0].id, pair.documents[0].mentions[0].certainty) == ("a", "negative")
    assert (name, other.documents[0].text) == ("p.txt", "x")
    with pytest.raises(InputError, match=r"a\.ANN: .*no \.txt"):
        read_document_files(files[:2])


@pytest.mark.parametrize(
    ("record", "concepts"),
    [
        ({"text": "右肺癌", "label": [[1, 3, "C1"]]}, ("C1",)),
        ({"data": "右肺癌", "label": [[1, 3, "肺癌"], [1, 3, "Disease"]]}, ("C1",)),
        ({"text": "右肺癌", "entities": [{"start_offset": 1, "end_offset": 3, "label": "NIL"}]}, ()),
        ({"text": "右肺癌", "labels": [[1, 3, "Disease"]]}, None),
        ({"text": "右肺癌", "labels": [[1, 3, "C1"], [1, 3, "C9"]]}, None),
        (
            {"text": "右肺癌", "annotations": [{"start_offset": 1, "end_offset": 3, "label": 3, "user": 1}]},
            None,
        ),
    ],
)
def test_each_shape_of_doccano_gives_the_span_and_only_a_whole_known_answer(record, concepts):
    data = json.dumps(record).encode()
    assert read(data)[0] == [(1, "肺癌", concepts)]
    [written] = records_as_written(data, read_documents(data, "f").documents)
    assert written["mentions"][0]["text"] == "肺癌"


def test_doccanos_members_give_concepts_only_where_they_agree():
    def member(code):
        return json.dumps({"id": 1, "text": "𠮷肺癌と胃癌", "label": [[2, 4, "C1"], [5, 7, code]]})

    mentions, notes = read(zipped({"alice.jsonl": member("C1"), "bob.jsonl": member("C2")}))
    assert mentions == [(1, "肺癌", ("C1",)), (4, "胃癌", None)]
    assert "disagree: 1" in notes and "UTF-16" in notes


def work(start, name, **flags):
    span = {"start": start, "end": start + 2, "text": "肺癌"}
    results = [{"from_name": "type", "value": span | {"labels": ["Finding"]}}]
    results += [{"from_name": "code", "value": span | {"taxonomy": [["腫瘍", name]]}}]
    return {"result": [*results, {"value": {"choices": ["C2"]}}], **flags}


@pytest.mark.parametrize(
    ("annotations", "concepts"),
    [
        ([work(3, "肺癌")], ("C1",)),
        ([work(2, "C1"), work(3, "C1")], ("C1",)),
        ([work(3, "C1"), work(3, "C2")], None),
        ([work(3, "C1"), {"result": []}], None),
        ([work(3, "C1"), work(3, "C2", was_cancelled=True)], ("C1",)),
        ([work(3, "C1"), work(3, "C2", ground_truth=True)], ("C2",)),
    ],
)
def test_label_studio_gives_gold_only_where_its_annotations_agree(annotations, concepts):
    tasks = [{"id": 1, "data": {"report": "𠮷は肺癌だ"}, "annotations": annotations}, {"data": {"text": "x"}}]
    mentions, notes = read(json.dumps(tasks, indent=1))
    assert mentions == [(2, "肺癌", concepts)]
    assert ("disagree" in notes) == (concepts is None)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('<!DOCTYPE c [<!ENTITY e SYSTEM "secret.txt">]>' + collection("&e;"), "declares entities"),
        (collection("<a>" * 200 + "</a>" * 200), "nested more than"),
        (collection("<passage><offset>999999999999</offset><text>x</text></passage>"), "longer than"),
        ('[{"data": {"text": "x", "y": ' + "[" * 200 + "]" * 200 + "}}]", "nested more than"),
        ('[{"data": {"text": "x"}}', "not valid JSON"),
        ('[{"data": {"a": "x", "b": "y"}}]', "which field"),
        ('{"text": "x", "label": [[0]]}', "start, an end"),
        (zipped({"a.txt": "x", "a.ann": "\nT1 oops"}), "a.ann, line 2"),
        (zipped({"a.txt": "肺".encode("cp932"), "a.ann": ""}), "a.txt: .*UTF-8"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "zip",
)
def test_bad_files_are_refused_with_their_cause(data, message):
    with pytest.raises(InputError, match=message):
        read(data)
