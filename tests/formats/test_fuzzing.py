"""Damaged files of every format are read or refused with a reason. Nothing else may come of them."""

import contextlib
import io
import os
import random
import re
import zipfile

import pytest

from annotation.exports.exporting import export_project
from annotation.exports.formats import FORMATS
from annotation.exports.subsets import Subset
from normalizers import formats
from normalizers.errors import InputError
from tests.cast import VOCABULARY

ROUNDS = int(os.environ.get("GOI_FUZZ_ROUNDS", "120"))
TOKEN = re.compile(rb'"[^"]*"|\w+')
SPLICES = [
    *(
        b"\0",
        b"\xff\xfe",
        b'"',
        b",",
        b"\t",
        b"\n",
        b"\r",
        b"|",
        b"<",
        b">",
        b"&#0;",
        b"[",
        b"]",
        b"{",
        b"}",
        b"\\",
    ),
    *(
        b"-1",
        b"9" * 30,
        b"9" * 5000,
        b"1e999",
        b"null",
        b"true",
        b"[]",
        b"{}",
        b'""',
        b"\\ud800",
        b"NIL",
        b"1.5",
    ),
    *(text.encode() for text in ("𠮷", "²", "１", "\u2028")),
]
MASTER_ROW = [
    "0",
    "B",
    "1629003",
    "1629003",
    "2",
    "肺癌",
    "2",
    "肺癌",
    "4",
    "ハイガン",
    "20070000",
    "1",
    "ABCD",
    "",
    "",
    "C349",
]
OTHER_SAMPLES = {
    "vocabulary": VOCABULARY,
    "master": ",".join(f'"{cell}"' for cell in MASTER_ROW + ["0"] * 30) + "\r\n",
    "obo": "format-version: 1.2\n\n[Term]\nid: D:1\nname: a\nalt_id: D:9\n"
    'synonym: "b" EXACT []\nis_a: D:2 ! c\n\n'
    "[Term]\nid: D:2\nname: c\n",
    "medic": "# Fields:\n# DiseaseName\tDiseaseID\tAltDiseaseIDs\tParentIDs\tSynonyms\n"
    "#\nA\tMESH:D1\tOMIM:1\t\tb|c\n",
    "terms": "mention\tconcepts\n肺がん\tC1\n黄疸\tL1|L2\n",
    "raw": "検査番号,所見\n1,右肺に腫瘤を認める。経過を観察する。\n",
    "doccano": '{"id": 1, "text": "肺癌と黄疸", "label": [[0, 2, "C1"]], "entities": []}\n',
    "label studio": '[{"id": 1, "data": {"text": "肺癌"}, "annotations": [{"result": '
    '[{"id": "a", "type": "labels", '
    '"value": {"start": 0, "end": 2, "text": "肺癌", "labels": ["C1"]}}]}]}]',
}


def damaged(data, chance):
    if zipfile.is_zipfile(io.BytesIO(data)) and chance.random() < 0.7:
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(packed, "w") as target:
            victim = chance.choice(source.namelist())
            for name in source.namelist():
                target.writestr(
                    name, damaged(source.read(name), chance) if name == victim else source.read(name)
                )
        return packed.getvalue()
    for _ in range(chance.randint(1, 3)):
        tokens = [match.span() for match in TOKEN.finditer(data)] or [(0, 0)]
        start = chance.randrange(len(data) + 1)
        start, end = chance.choice(
            [chance.choice(tokens), (start, start), (start, start + chance.randrange(40))]
        )
        data = data[:start] + chance.choice([b"", *SPLICES]) + data[end:]
    return data


@pytest.mark.parametrize("sample", [*FORMATS, "labels", *OTHER_SAMPLES])
def test_a_damaged_file_is_read_or_refused(cast, sample):
    if sample in OTHER_SAMPLES:
        data = OTHER_SAMPLES[sample].encode()
    else:
        round = cast.open_round()
        for person in (cast.alice, cast.bob):
            for text, answer in (("肺癌", "C1"), ("咳嗽", "NIL"), ("肝障害，黄疸", "L1|L2")):
                cast.label(round, person, text, answer)
            cast.submit(round, person)
        subset, name = (Subset.ALL, "csv") if sample == "labels" else (Subset.GOLD, sample)
        data = export_project(project=cast.project, actor=None, subset=subset, format_name=name).content
    vocabulary = cast.project.catalogue.vocabulary
    readers = [
        formats.read_vocabulary,
        formats.read_labels,
        formats.read_abbreviations,
        lambda data, name: formats.read_dictionary(data, name, vocabulary),
    ]
    chance = random.Random(sample)
    # Excel is read in a child process, which takes a while to start.
    for _ in range(ROUNDS // 30 if sample == "xlsx" else ROUNDS):
        content = damaged(data, chance)
        with contextlib.suppress(InputError):
            for document in formats.read_documents(content, "file", vocabulary).documents:
                assert all(m.text and m.text == document.text[m.start : m.end] for m in document.mentions)
        for read in readers:
            with contextlib.suppress(InputError):
                read(content, "file")
