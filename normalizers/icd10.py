"""The chapters of ICD-10, and the way down from one to a code."""

import re
from collections.abc import Mapping
from typing import NamedTuple


class Chapter(NamedTuple):
    first: str
    last: str
    japanese: str
    english: str

    @property
    def code(self) -> str:
        return f"{self.first}-{self.last}"

    def title(self, language: str = "ja") -> str:
        return self.japanese if language.startswith("ja") else self.english


CHAPTERS = (
    Chapter("A00", "B99", "感染症・寄生虫症", "Infectious and parasitic diseases"),
    Chapter("C00", "D48", "新生物", "Neoplasms"),
    Chapter("D50", "D89", "血液・免疫", "Blood and immune system"),
    Chapter("E00", "E90", "内分泌・栄養・代謝", "Endocrine, nutritional and metabolic"),
    Chapter("F00", "F99", "精神・行動", "Mental and behavioural"),
    Chapter("G00", "G99", "神経系", "Nervous system"),
    Chapter("H00", "H59", "眼・付属器", "Eye and adnexa"),
    Chapter("H60", "H95", "耳・乳様突起", "Ear and mastoid process"),
    Chapter("I00", "I99", "循環器系", "Circulatory system"),
    Chapter("J00", "J99", "呼吸器系", "Respiratory system"),
    Chapter("K00", "K93", "消化器系", "Digestive system"),
    Chapter("L00", "L99", "皮膚・皮下組織", "Skin and subcutaneous tissue"),
    Chapter("M00", "M99", "筋骨格系・結合組織", "Musculoskeletal system and connective tissue"),
    Chapter("N00", "N99", "腎尿路生殖器系", "Genitourinary system"),
    Chapter("O00", "O99", "妊娠・分娩・産褥", "Pregnancy, childbirth and puerperium"),
    Chapter("P00", "P96", "周産期", "Perinatal conditions"),
    Chapter("Q00", "Q99", "先天奇形・染色体異常", "Congenital and chromosomal anomalies"),
    Chapter("R00", "R99", "症状・徴候・異常所見", "Symptoms, signs and abnormal findings"),
    Chapter("S00", "T98", "損傷・中毒", "Injury and poisoning"),
    Chapter("V01", "Y98", "傷病・死亡の外因", "External causes"),
    Chapter("Z00", "Z99", "健康状態に影響する要因", "Factors influencing health status"),
    Chapter("U00", "U99", "特殊目的用コード", "Codes for special purposes"),
)

_CATEGORY = re.compile("[A-Z][0-9]{2}")
_BLOCK = re.compile("([A-Z][0-9]{2})-([A-Z][0-9]{2})")
_SUBCATEGORY_LENGTH = len("C34.9")


def category_of(code: str) -> str:
    """The three-character category (C34 for c34.9), or "" for what is not an ICD-10 code."""
    match = _CATEGORY.match(code.strip().upper())
    return match[0] if match else ""


def chapter_of(code: str) -> Chapter | None:
    category = category_of(code)
    return next((chapter for chapter in CHAPTERS if chapter.first <= category <= chapter.last), None)


class Titles:
    """Names for the levels below the chapters, by code: `C30-C39`, `C34`, `C34.9`."""

    def __init__(self, titles: Mapping[str, str]) -> None:
        self._titles = titles
        ranges = [(match[1], match[2]) for match in map(_BLOCK.fullmatch, titles) if match]
        # Blocks nest, and this puts each after those around it.
        ranges.sort(key=lambda ends: ends[1], reverse=True)
        ranges.sort(key=lambda ends: ends[0])
        self._blocks = {
            chapter: [
                (first, last)
                for first, last in ranges
                if chapter.first <= first <= last <= chapter.last and f"{first}-{last}" != chapter.code
            ]
            for chapter in CHAPTERS
        }

    def path(self, code: str, language: str) -> list[tuple[str, str]]:
        """(code, title) steps from the chapter down to `code`. A title that is not known is empty."""
        chapter, category = chapter_of(code), category_of(code)
        blocks = self._blocks[chapter] if chapter else []
        steps = [f"{first}-{last}" for first, last in blocks if first <= category <= last]
        subcategory = code[:_SUBCATEGORY_LENGTH]
        steps += [category, subcategory if subcategory in self._titles else "", code]
        below = [(step, self._titles.get(step.upper(), "")) for step in dict.fromkeys(steps) if step]
        return [(chapter.code, chapter.title(language)), *below] if chapter else below


NO_TITLES = Titles({})
