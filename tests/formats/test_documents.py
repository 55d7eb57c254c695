import json

import pytest

from normalizers.documents import Document, Mention
from normalizers.errors import InputError
from normalizers.formats import limits, read_documents
from tests.shared_data import shared_file


def lines(*records):
    return "\n".join(json.dumps(record) for record in records).encode()


def one(text="右肺に腫瘤", **mention):
    return {"id": "r1", "text": text, "mentions": [{"start": 3, "end": 5, **mention}]}


def article(body):
    return f'<root><articles>\n<article id="a">{body}</article></articles></root>'.encode()


def test_json_lines_keep_every_known_key_and_ignore_the_rest():
    answered = {
        "concepts": [" b ", 7],
        "alternatives": [["c"], []],
        "status": "ruled",
        "certainty": "negative",
    }
    mentions = [{"start": 2, "end": 3}, {"start": 1, "end": 2, "concepts": [], "nil_reason": "other"}]
    record = {"id": 12, "text": "abc", "source": "CR", "group": "p", "title": "t", "provenance": {"x": 1}}
    result = read_documents(
        lines(record | {"mentions": [*mentions, {"start": 0, "end": 1, **answered}]}), "d"
    )
    expected = [
        Mention(0, 1, "a", ("7", "b"), (("c",), ()), status="ruled", certainty="negative"),
        Mention(1, 2, "b", (), nil_reason="other"),
        Mention(2, 3, "c", None),
    ]
    assert (result.documents, result.notes) == ([Document("12", "abc", "CR", "p", "t", expected)], [])


def test_a_raw_line_separator_inside_a_string_is_text():
    [document] = read_documents('{"id": "a", "text": "咳\u2028肺癌\x85"}\r\n'.encode(), "d").documents
    assert document.text == "咳\u2028肺癌\x85"


def test_identical_repeats_are_kept_once_with_a_note():
    doubled = one() | {"id": "r2", "mentions": one()["mentions"] * 2}
    result = read_documents(lines(one(), one(), doubled), "d")
    assert [len(document.mentions) for document in result.documents] == [1, 1]
    assert [note.render() for note in result.notes] == [
        "d, line 2: Repeated documents kept once: 1, such as r1.",
        "d, line 3: Repeated mentions kept once: 1, such as in r2.",
    ]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (one() | {"mentions": [{"start": 2, "end": 4, "text": "腫瘤"}]}, "r1.*“腫瘤” is not at 2–4.*“に腫”"),
        (one(end=6), "r1.*outside"),
        (one(start=-1), "r1.*outside"),
        (one(end=3), "r1.*empty"),
        (one(start=3.5), "whole number"),
        (one(start=True), "start"),
        (one("右肺に腫瘤\0"), "r1.*NUL"),
        (one("右肺に腫瘤\ud842"), "r1.*surrogate"),
        (one(concepts="123"), "list of codes"),
        (one(concepts=[""]), "concepts.*empty"),
        (one(alternatives=["123"]), "list of codes"),
        ({"id": "r0", "text": "other"}, "r0 is also on line 1.*text"),
        (one() | {"mentions": [{"start": 0, "end": 1, "concepts": [c]} for c in "ab"]}, "r1.*twice"),
        ({"id": "r1"}, "r1 has no “text”"),
        ({"text": "a"}, "“id” is empty"),
        ({"id": "x" * 201, "text": "a"}, "longer than 200"),
        ({"id": "r1", "text": "a" * (limits.DOCUMENT_LENGTH + 1)}, "r1 is longer"),
        (one("a" * 3000, end=3000), "r1.*longer"),
        (one() | {"mentions": one()["mentions"] * (limits.MENTIONS_PER_DOCUMENT + 1)}, "r1 has more than"),
        ([one()], "one JSON object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_document_is_refused_with_its_line(record, message):
    with pytest.raises(InputError, match=f"^d.jsonl, line 3: .*{message}"):
        read_documents(lines({"id": "r0", "text": "a"}) + b"\n\n" + lines(record), "d.jsonl")


@pytest.mark.parametrize("broken", [b'{"id": "b", "text": "cut', b"[" * 100_000], ids=["cut", "deep"])
def test_broken_json_names_its_line(broken):
    with pytest.raises(InputError, match="line 2: This is not valid JSON"):
        read_documents(lines(one()) + b"\n" + broken, "d")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_medtxt_keeps_nested_spans_certainty_title_and_source(encoding):
    xml = (
        '<?xml version="1.0" encoding="utf-8"?>\r\n<!DOCTYPE root SYSTEM "MedTxt.dtd">\r\n'
        '<root><metadata><name>MedTxt-RR</name></metadata><articles>\r\n<article id="a" title="題">\r\n'
        '　<a>右</a>&lt;<d certainty="suspicious"><d>肺癌</d>の転移</d>。\r\n</article></articles></root>'
    )
    mentions = [Mention(3, 5, "肺癌"), Mention(3, 8, "肺癌の転移", certainty="suspicious")]
    [document] = read_documents(xml.encode(encoding), "x").documents
    assert document == Document("a", "　右<肺癌の転移。", "RR", title="題", mentions=mentions)
    assert document.line == 4


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (article("\n<d>肺癌"), "line 3: This is not well-formed"),
        (article("\n肺<d/>癌"), "line 3: In document a.*empty"),
        (article("<a>" * 200 + "</a>" * 200), "nested more than"),
        (b'<!DOCTYPE r [<!ENTITY e "x">]>' + article("&e;"), "declares entities"),
        (b'<!DOCTYPE r SYSTEM "MedTxt.dtd">' + article("&e;"), "not well-formed"),
        (b"<root/>", "no <article>"),
        (b"document,start,end,annotator,concepts\n", "labels table"),
        (b"just some words", "not JSON Lines"),
        (b"document,start,end,document_text\na,0,1,\n", "line 2: No row of document a"),
        (b"document,document_text\na,x\na,y\n", "line 3: Document a is also on line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_xml_and_tables_are_refused_with_their_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_documents(data, "d")


def test_a_stray_row_without_text_is_noted():
    [note] = read_documents(b"document,document_text\na,x\nTotal\n", "d").notes
    assert note.render() == "d, line 3: Documents with no text: 1, such as Total."


def test_a_sorted_mentions_table_finds_the_text_on_any_row():
    data = b"document,start,end,document_text\na,1,2,\nb,,,z\na,0,1,xy\n"
    assert read_documents(data, "d").documents == [
        Document("a", "xy", mentions=[Mention(0, 1, "x"), Mention(1, 2, "y")]),
        Document("b", "z"),
    ]


def test_the_real_medtxt_file_reads_whole_and_matches_the_context_set():
    articles = read_documents(shared_file("ja/MedTxt-CR-JA-training.xml").read_bytes(), "x").documents
    assert (len(articles), sum(len(item.mentions) for item in articles)) == (148, 2348)
    by_id = {item.id: item for item in articles}
    context = read_documents(shared_file("ja/context.documents.jsonl").read_bytes(), "j").documents
    case_reports = [document for document in context if document.source == "CR"]
    assert len(case_reports) == 60
    for document in case_reports:
        same = by_id[document.id]
        assert (same.text, same.source) == (document.text, "CR")
        assert {(m.start, m.end) for m in document.mentions} <= {(m.start, m.end) for m in same.mentions}
