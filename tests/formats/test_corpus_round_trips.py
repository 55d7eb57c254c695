"""Export, then import: the same data, or a count of what the format could not hold."""

import io
import random
import re
import zipfile
from dataclasses import replace

import pytest

from normalizers.documents import Document, Mention
from normalizers.errors import InputError
from normalizers.formats import MENTION_COLUMNS, bioc, brat, medtxt, mention_rows, pubtator, read_documents
from normalizers.formats.writing import Losses
from normalizers.formats.xlsx import write_workbook

PIECES = [
    "肺癌",
    "𠮷",
    "葛\U000e0100",
    "\r\n",
    "\n",
    "\r",
    "\t",
    " ",
    ". ",
    "\u2028",
    "\x0c",
    "\x1a",
    "\ufeff",
]
PIECES += ["<d>", "</d>", "&amp;", "]]>", '"', "'=1", "=1+1", "|t|", "<r>", "</r>", "_x000D_", "%41", "\\n"]
IDS = [
    "a",
    "A",
    "../x",
    "con",
    ".b",
    "a/b",
    "a|t|",
    "%2F",
    "{c",
    "<d",
    "症例 1",
    "e\tf",
    "007",
    "a%~2",
    "g\x01",
]
ANSWERS = [None, (), ("0701001",), ("C1", "C2"), ("DOID:162",), ("A+B", "x y"), ("-1",)]


def corpus(seed):
    generator = random.Random(seed)
    pick = generator.choice
    documents = []
    for name in generator.sample(IDS, len(IDS)):
        for copy in ("", *"123456"):
            text = "".join(generator.choices(PIECES, k=generator.randint(1, 12))) + pick(["", "癌"])
            spans = {tuple(sorted(generator.sample(range(len(text) + 1), 2))) for _ in range(pick(range(5)))}
            mentions = [Mention(start, end, text[start:end], pick(ANSWERS)) for start, end in sorted(spans)]
            for mention in mentions:
                mention.certainty, mention.status = pick(["", "negative", "not sure"]), pick(["", "ruled"])
                mention.alternatives = pick([(), (("C3",), ())]) if mention.concepts else ()
                mention.nil_reason = "no_concept" if mention.concepts == () else ""
            about = pick(["", "RR"]), pick(["", "p<1>"]), pick(["", ' "題"\r\n'])
            documents.append(Document(name + copy, text, *about, mentions))
    return documents


def write_xlsx(documents, _losses):
    return write_workbook(MENTION_COLUMNS, (row for document in documents for row in mention_rows(document)))


NOT_IN_XML = "[\x0c\x1a]"
NOT_IN_BRAT = ["source", "group", "title", "alternatives"]
# Each format's writer, the characters that it blanks, and the fields that it lacks.
FORMATS = {
    "bioc": (bioc.write, NOT_IN_XML, []),
    "medtxt": (medtxt.write, NOT_IN_XML, []),
    "brat": (brat.write, "^\ufeff", NOT_IN_BRAT),
    "pubtator": (
        pubtator.write,
        "[\r\n\t\u2028\x0c\x1a]",
        [*NOT_IN_BRAT, "certainty", "status", "nil_reason"],
    ),
    "xlsx": (write_xlsx, "(?!)", []),
}


def crosses(one, other):
    return one.start < other.start < one.end < other.end


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("format", FORMATS)
def test_everything_comes_back_or_is_counted(format, seed):
    write, unwritable, lacking = FORMATS[format]
    losses, expected_losses, expected = Losses(), Losses(), corpus(seed)
    again = read_documents(write(corpus(seed), losses), "file").documents
    for document, read in zip(expected, again, strict=True):
        document.text, count = re.subn(unwritable, " ", document.text)
        expected_losses["characters"] += count
        for mention in document.mentions:
            mention.text = document.text[mention.start : mention.end]
        for item in (document, *document.mentions):
            for field in lacking:
                if value := getattr(item, field, None):
                    setattr(item, field, type(value)())
                    expected_losses[field] += 1
        if format == "medtxt":
            kept = [m for m in document.mentions if not any(crosses(other, m) for other in read.mentions)]
            expected_losses["crossing"] += len(document.mentions) - len(kept)
            document.mentions = kept
        assert read == document
    assert +losses == +expected_losses


@pytest.mark.parametrize("text", ["𠮷" * 20_000, "a \n" * 40_000, "<r>a&b</r>", "_x000D__x000A_\r"], ids=len)
def test_long_and_markup_like_texts_survive_excel_with_no_formula_or_number(text):
    documents = [Document("=1+1", text, mentions=[Mention(0, 1, text[0], ("0701001",))])]
    data = write_xlsx(documents, None)
    assert read_documents(data, "x").documents == documents
    sheet = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml").decode()
    assert "<f>" not in sheet and sheet.count("<c ") == sheet.count('t="s"')


@pytest.mark.parametrize("text", ["_x000D_x000A_", "_x0041\r"])
def test_text_that_excel_would_change_is_refused(text):
    with pytest.raises(InputError, match="would misread"):
        write_xlsx([Document("a", text)], None)


def test_brat_file_names_are_safe_and_distinct_on_any_file_system():
    losses = Losses()
    documents = [Document(name, "x") for name in [*IDS, "癌" * 199 + "a", "癌" * 199 + "b"]]
    names = zipfile.ZipFile(io.BytesIO(brat.write(documents, losses))).namelist()
    assert len({name.lower() for name in names}) == 2 * len(documents) + 1
    assert not [n for n in names if re.search(r"[/\\|<\x00-\x1f]|^\.|^con\.", n) or len(n.encode()) > 255]
    assert +losses == {"id": 2}


def test_mentions_nested_past_the_xml_limit_are_counted_and_the_file_still_imports():
    document = Document("a", "x" * 120)
    losses, mentions = Losses(), [Mention(0, end, "x" * end) for end in range(1, 121)]
    [again] = read_documents(medtxt.write([replace(document, mentions=mentions)], losses), "x").documents
    assert (len(again.mentions), losses["crossing"]) == (97, 23)
