"""All names and codes of MEDIS and MedDRA here are made up, in the layouts of those files."""

import gzip
import io
import zipfile

import pytest

from normalizers.errors import InputError
from normalizers.formats import limits, read_documents, read_vocabulary
from normalizers.formats.icd10_titles import read_icd10_titles
from normalizers.hierarchy import Hierarchy
from normalizers.icd10 import Titles
from normalizers.search import SearchIndex
from normalizers.vocabulary import Concept, Vocabulary
from tests.shared_data import shared_file


def zipped(files, encoding="cp932"):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text.encode(encoding))
    return output.getvalue()


def stored(data):
    """Read, and passed through storage."""
    return Vocabulary.from_bytes(read_vocabulary(data, "v").vocabulary.to_bytes())


def nmain(change, number, name, adoption, exchange, code, successor=""):
    cells = [change, number, name, "ヨミ", adoption, exchange, "C349", "", "", "", code, name]
    return (
        ",".join(f'"{cell}"' for cell in [*cells, "1", "500", "20240101", successor, "00", "0", "", ""])
        + "\r\n"
    )


NMAIN = (
    nmain("0", "20000002", "肺悪性腫瘍", "3", "AB12", "8800002")
    + nmain("0", "20000001", "肺癌", "1", "AB12", "8800001")
    + nmain("0", "20000003", "肺腺癌", "1", "CD34", "")
    + nmain("1", "20000004", "旧名一", "1", "EF56", "8800004", "20000005")
    + nmain("1", "20000005", "旧名二", "1", "GH78", "8800005", "20000002")
    + nmain("1", "20000006", "旧名三", "1", "JK90", "8800006", "20000006")
)
INDEX = """肺癌,AB12,1,1,0,9,1,,
肺の癌,AB12,1,1,0,9,0,,
ハイガン,AB12,1,2,0,9,0,,
肺腫瘤,AB12,1,1,1,9,0,,
肺腫瘤,CD34,1,1,2,9,0,,
肺陰影,AB12,1,1,9,9,0,,
非推奨語,AB12,1,1,8,9,0,,
右側,AB12,2,1,0,9,0,,
対応なし,0000,1,1,0,9,0,,
"""
MEDIS = {"byomei500/main/nmain500.txt": NMAIN, "byomei500/main/index500.txt": INDEX, "readme.txt": "説明"}


def test_medis_links_by_true_synonyms_and_searches_by_near_ones():
    vocabulary = stored(zipped(MEDIS))
    assert vocabulary.concepts[0] == Concept(
        "8800001",
        "肺癌",
        ("肺悪性腫瘍", "肺の癌"),
        ("8800002",),
        (),
        ("ヨミ", "ハイガン"),
        ("C34.9",),
        ("肺腫瘤", "肺陰影"),
    )
    assert vocabulary.successors == {"8800004": "8800001", "8800005": "8800001"}
    hits = SearchIndex(vocabulary).search("肺腫瘤", 2)
    assert [(hit.concept.code, hit.matched) for hit in hits] == [
        ("8800001", "肺腫瘤"),
        ("20000003", "肺腫瘤"),
    ]


def test_medis_names_alone_import_with_a_note():
    read = read_vocabulary(NMAIN.encode(), "nmain500.txt")
    assert len(read.vocabulary) == 2
    assert "index of synonyms is missing" in read.notes[-1].render()


OBO = r"""format-version: 1.2
[Term]
id: X:1
name: cancer ! a comment
[Typedef]
id: part_of
name: part of

[Term]
id: X:2
name: lung cancer

alt_id: X:20
synonym: "cancer of the \"lung\" ! {sic}" EXACT [A:1] {source="b"}
synonym: "lung neoplasm" BROAD []
synonym: "unscoped" []
exact_synonym: "pulmonary\Wcancer" []
xref: ICD10:C34.9
xref: ICD10CM:C34.90
is_a: X:1 {inferred="true"} ! cancer

[Term]
id: X:3
is_obsolete: true
replaced_by: X:20

[Term]
id: X:2
synonym: "LC" EXACT ABBREVIATION []
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_obo_keeps_scopes_apart_and_follows_obsolete_terms(line_end):
    vocabulary = stored(OBO.replace("\n", line_end).encode())
    synonyms = ('cancer of the "lung" ! {sic}', "pulmonary cancer", "LC")
    assert vocabulary.concepts == [
        Concept("X:1", "cancer"),
        Concept(
            "X:2", "lung cancer", synonyms, ("X:20",), ("X:1",), (), ("C34.9",), ("lung neoplasm", "unscoped")
        ),
    ]
    assert vocabulary.successors == {"X:3": "X:2"}


def test_the_cancer_slim_has_730_terms_of_which_one_is_obsolete():
    read = read_vocabulary(shared_file("en/DO_cancer_slim.obo").read_bytes(), "do.obo")
    assert (len(read.vocabulary), read.notes[0].params) == (729, {"count": 1})
    assert read.vocabulary.get("DOID:267").name == "angiosarcoma"


MEDIC = """# Comparative Toxicogenomics Database (CTD)
#
# Fields:
# DiseaseName|DiseaseID|AltDiseaseIDs|Definition|ParentIDs|TreeNumbers|ParentTreeNumbers|Synonyms
#
Diseases|MESH:C||||C||
Gout|MESH:D1|OMIM:138900/DO:DOID:1|"Rich man's" disease|MESH:C|C01|C|Podagra/Gouts
Rare gout|OMIM:300323|||MESH:D1|C01/1|C01|
"""
MEDIC_TSV = MEDIC.replace("|", "\t").replace("/", "|")
MEDIC_CSV = MEDIC.replace("|", ",").replace("/", "|").replace('"Rich man\'s" disease', '"Rich, ""old"" men"')


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("text", [MEDIC_TSV, MEDIC_CSV])
def test_medic_reads_as_ctd_publishes_it(text, pack):
    vocabulary = stored(pack(text.encode()))
    assert vocabulary.concepts[1] == Concept(
        "MESH:D1", "Gout", ("Podagra", "Gouts"), ("OMIM:138900", "DO:DOID:1"), ("MESH:C",)
    )
    assert vocabulary.resolve(["D1", "138900", "OMIM:138900", "300323"]) == ("MESH:D1", "OMIM:300323")
    assert Hierarchy(vocabulary).path("OMIM:300323") == [("MESH:C", "Diseases"), ("MESH:D1", "Gout")]


def test_ncbi_resolves_alike_against_medic_with_and_without_prefixes():
    bare = read_vocabulary(shared_file("en/medic.tsv").read_bytes(), "medic.tsv").vocabulary

    def prefixed(*codes):
        return ["OMIM:" + code if code.isdigit() else "MESH:" + code for code in codes]

    rows = (f"{c.name}\t{prefixed(c.code)[0]}\t{'|'.join(prefixed(*c.alternative_codes))}\n" for c in bare)
    ctd = stored(("# DiseaseName\tDiseaseID\tAltDiseaseIDs\n#\n" + "".join(rows)).encode())
    documents = read_documents(shared_file("en/NCBItestset_corpus.txt").read_bytes(), "test").documents
    answers = [mention.concepts for document in documents for mention in document.mentions]
    assert len(answers) == 960
    assert [set(ctd.resolve(a)) for a in answers] == [set(prefixed(*bare.resolve(a))) for a in answers]


MEDDRA = {
    "MedAscii/pt.asc": "19000001$Pneumonia$$19000031$$$$$$$$\r\n19000002$Lung abscess$$19000031$$$$$$$$\r\n",
    "MedAscii/llt.asc": "19000001$Pneumonia$19000001$$$$$$$Y$$\r\n"
    '19000003$"Chest" infection$19000001$$$$$$$Y$$\r\n'
    "19000004$Lung fever$19000001$$$$$$$N$$\r\n"
    "19000005$Pneumonia NOS$19000001$$$$$$$Y$$\r\n",
    "MedAscii/mdhier.asc": ""
    "19000001$19000011$19000021$19000032$Pneumonia$Lung$Airway$Respiratory$Resp$$19000031$N$\r\n"
    "19000001$19000011$19000021$19000031$Pneumonia$Lung$Airway$Infections$Infec$$19000031$Y$\r\n"
    "19000002$19000011$19000021$19000032$Lung abscess$Lung$Airway$Respiratory$Resp$$19000032$Y$\r\n",
}
MEDDRA_J = {
    "J/PT_J.ASC": "19000001$肺炎$ﾊｲｴﾝ$$$\r\n19000002$肺膿瘍$ﾊｲﾉｳﾖｳ$$$\r\n",
    "J/llt_j.asc": "19000003$胸部感染$Y$ｷｮｳﾌﾞｶﾝｾﾝ$$$\r\n19000004$肺熱$Y$ﾊｲﾈﾂ$$$\r\n"
    "19000005$肺炎ＮＯＳ$N$ﾊｲｴﾝNOS$$$\r\n",
    "J/soc_j.asc": "19000031$感染症$1$ｶﾝｾﾝｼｮｳ$$$\r\n",
}


def test_meddra_offers_preferred_terms_under_their_primary_route():
    vocabulary = stored(zipped(MEDDRA))
    pneumonia, abscess = vocabulary
    assert pneumonia[:4] == (
        "19000001",
        "Pneumonia",
        ('"Chest" infection', "Pneumonia NOS"),
        ("19000003", "19000005"),
    )
    assert vocabulary.successors == {"19000004": "19000001"}
    hierarchy = Hierarchy(vocabulary)
    assert hierarchy.path("19000003") == [
        ("19000031", "Infections"),
        ("19000021", "Airway"),
        ("19000011", "Lung"),
    ]
    assert hierarchy.path("19000002")[0] == ("19000032", "Respiratory")
    assert (hierarchy.siblings("19000001"), hierarchy.broader("19000001")) == ([abscess], [])
    assert vocabulary.find("19000011") is None


def test_meddra_j_gives_japanese_names_and_readings():
    vocabulary = stored(zipped(MEDDRA | MEDDRA_J))
    assert vocabulary.concepts[0][1:3] == (
        "肺炎",
        ("Pneumonia", "胸部感染", '"Chest" infection', "Pneumonia NOS"),
    )
    assert SearchIndex(vocabulary).search("きょうぶ")[0].concept.name == "肺炎"
    assert Hierarchy(vocabulary).path("19000001")[0] == ("19000031", "感染症")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped(MEDDRA_J), "lacks these MedDRA files: pt.asc, llt.asc, mdhier.asc"),
        (zipped(MEDDRA | {"old/pt.asc": "x"}), "Keep one edition"),
        (
            zipped(MEDDRA | {"MedAscii/llt.asc": "\n19000001$Pneu"}),
            "llt.asc, line 2: This is not a whole row",
        ),
        (zipped(MEDDRA | {"MedAscii/pt.asc": "19000002$Abscess$"}), "from one version"),
        (zipped({"nmain500.txt": NMAIN + '"0","2000'}), "nmain500.txt, line 7"),
        (zipped({"nmain500.txt": "a,b"}), "columns of the MEDIS master"),
        (b"[Term]\nname: no id\n", "line 1: “id” is empty"),
        (b"[Term]\nid: X:1\nsynonym: bare\n", "line 3: A synonym"),
        (gzip.compress(MEDIC_TSV.encode())[:-20], "damaged"),
        (gzip.compress(b"a" * 2 * limits.MEGABYTE), "more than 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(monkeypatch, data, message):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match=message):
        read_vocabulary(data, "v")


def test_reading_reports_its_progress():
    steps = []
    table = "code,name\n" + "".join(f"C{i},name {i}\n" for i in range(4500))
    read_vocabulary(table.encode(), "v", lambda *step: steps.append(step))
    assert steps == [(2, 4502), (2002, 4502), (4002, 4502)]


def test_titles_name_nested_blocks_however_codes_are_written():
    table = "コード,名称\nｃ３０－Ｃ３９,呼吸器\nC00-D48,章\nC00-C97,悪性\nC00-C14,口唇\n"
    table += "C34.-,肺\nC349†,部位不明\n"
    path = Titles(read_icd10_titles(table.encode(), "t")).path("C34.91", "ja")
    assert [title or code for code, title in path] == ["新生物", "悪性", "呼吸器", "肺", "部位不明", "C34.91"]
    with pytest.raises(InputError, match="line 2: “8800001” is not an ICD-10 code"):
        read_icd10_titles(b"code,name\n8800001,x\n", "t")


def test_the_japanese_titles_name_every_level_of_lung_cancer():
    titles = read_icd10_titles(shared_file("ja/icd10-titles.tsv").read_bytes(), "t")
    path = dict(Titles(titles).path("C34.9", "ja"))
    assert list(path) == ["C00-D48", "C00-C97", "C30-C39", "C34", "C34.9"]
    assert all(path.values())
