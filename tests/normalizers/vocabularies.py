"""Small vocabularies for tests, with made-up codes, and the real master where it is at hand."""

from functools import cache

from normalizers.formats import read_vocabulary
from normalizers.vocabulary import Concept, Vocabulary
from tests.shared_data import shared_file

NAMES = """
    肺癌:C34.9:ハイガン 下葉肺癌:C34.3 上葉肺癌:C34.1 上葉肺腺癌:C34.1 肺腺癌:C34.9 小細胞肺癌:C34.9
    非小細胞肺癌:C34.9 肺癌による閉塞性肺炎:C34.9 肺癌検診:Z12.2 肺腫瘍:D38.1 腫瘍:D48.9 癌:C80.9:ガン
    胃癌:C16.9 胃体部癌:C16.2 腎癌:C64 副腎癌:C74.9 Ｓ状結腸癌:C18.7 胃炎:K29.7 急性胃炎:K29.1
    感染性胃腸炎:A09.0 胆のう炎:K81.9:タンノウエン 頚部腫瘤:R22.1 ガングリオン:M67.4:ガングリオン
    手関節部ガングリオン:M67.4 眼球損傷:S05.8:ガンキュウソンショウ パーキンソン病:G20 肝不全:K72.9
    ギラン・バレー症候群:G61.0 白内障:H26.9 糖尿病性白内障:E14.3
"""
SMALL = Vocabulary(
    [
        *(
            Concept(str(9000 + number), name, icd10=(icd10,), readings=tuple(readings))
            for number, (name, icd10, *readings) in enumerate(entry.split(":") for entry in NAMES.split())
        ),
        Concept("7001", "直腸神経内分泌腫瘍", synonyms=("直腸カルチノイド",), alternative_codes=("7002",)),
        Concept("MESH:D01", "Breast Neoplasms", synonyms=("Breast Cancer", "Cancer of the Breast")),
        Concept("MESH:D02", "Huntington Disease"),
    ]
)


@cache
def master():
    path = shared_file("ja/b_20240601.zip")
    return read_vocabulary(path.read_bytes(), path.name).vocabulary


def code_of(name, vocabulary=SMALL):
    return next(concept.code for concept in vocabulary if concept.name == name)
