"""Folding text for matching. Folded text is never stored or shown; `FoldedText` maps it back."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

Span = tuple[int, int]
Rule = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]

# Keeps texts apart while they are folded as one string. No rule reads across it.
SEPARATOR = "\0"
KANJI = "々\u3400-\u9fff\U00020000-\U0003ffff"
_CJK = f"\u3001-\u30ff{KANJI}"
_MARKS = "\u0300-\u036f\ufe00-\ufe0f\U000e0100-\U000e01ef"
_TRAILING_MARKS = re.compile(f"[{_MARKS}]+")
_INVISIBLE = re.compile(f"[{_MARKS}\u00ad\u200b-\u200f\u2060\ufeff]")
_PUNCTUATION = {"゛": "\u3099", "゜": "\u309a", "’": "'", "〜": "~"} | dict.fromkeys("‐‑‒–—―−─", "-")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}

# Each entry is a spelling to keep, then the spellings that become it.
_SOUNDS = "ア:ァ イ:ィ ウ:ゥ エ:ェ オ:ォ カ:ヵ ケ:ヶ ジ:ヂ ズ:ヅ バ:ヴァ ビ:ヴィ ブ:ヴ ベ:ヴェ ボ:ヴォ"
_SPELLINGS = """
    嚢:囊 頚:頸 腟:膣 弯:彎 鼠:鼡 靱:靭 殿:臀 剥:剝 填:塡 頬:頰 掻:搔:瘙 噛:嚙 躯:軀 蝋:蠟 痺:痹 灌:潅
    撹:攪 濾:沪 疱:皰 傍:旁 脳:腦 髄:髓 歯:齒 体:體 縦:縱 高:髙
    鼠径:鼠蹊:鼡蹊:ソ径 線維:繊維 間欠:間歇 付属:附属 強膜:鞏膜 褥瘡:褥創:褥ソウ
    蛋白:タンパク:タン白 痙攣:ケイレン:痙レン:ケイ攣 喘息:ゼンソク:ゼン息 麻痺:麻ヒ 捻挫:捻ザ 膵臓:スイ臓
    腫瘍:腫ヨウ 潰瘍:潰ヨウ 膿瘍:ノウ瘍 化膿:化ノウ 湿疹:湿シン 粗鬆:粗ショウ 梗塞:梗ソク
    ウツ:鬱:欝 ウッ血:鬱血:欝血 ウッ滞:鬱滞:欝滞 ウ:齲 ウ蝕:ウ食 ジンマ:蕁麻 ジンマ疹:ジンマシン:蕁麻シン
    ビラン:糜爛:ビ爛 ビマン:瀰漫:弥漫:ビ漫 テンカン:癲癇:癲癎 メマイ:眩暈 セン妄:譫妄 ソウ痒:掻痒:搔痒:瘙痒
    ザ瘡:痤瘡:座瘡 ブドウ:葡萄 クモ膜:蜘蛛膜 シビレ:痺レ スベリ:辷リ ヒョウ疽:瘭疽 クル病:佝僂病
"""
# Hiragana that carry a word on, which is all but the particles.
_WORD_KANA = "".join(kana for kana in map(chr, _TO_KATAKANA) if kana not in "のをがはにとでもやへだ")


@lru_cache(maxsize=8192)
def _plain_character(character: str) -> str:
    if character.isspace():
        return " "
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", character).casefold())
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", parts))


def _table_rule(table: str) -> Rule:
    entries = [entry.split(":") for entry in table.split()]
    kept = {variant: spelling for spelling, *variants in entries for variant in variants}
    return re.compile("|".join(sorted(kept, key=len, reverse=True))), lambda match: kept[match[0]]


def _word_rule(hiragana: str, kanji: str, *, unless: str = "(?!)") -> Rule:
    """Kana stand for the kanji only as a word of their own: 肺がん, but not はいがん or ガングリオン."""
    katakana = hiragana.translate(_TO_KATAKANA)
    other = f"[{_WORD_KANA}]"
    pattern = (
        f"{hiragana}(?<!{other}{hiragana})(?!{other}(?<!か(?=ら))|ー|{unless})"
        f"|{katakana}(?<![ァ-ヶー]{katakana})(?![ァ-ヶー]|{unless})"
    )
    return re.compile(pattern), lambda _: kanji


# Patterns open with the character they change and look behind afterwards, which scans much faster.
_CHARACTER_RULES: list[Rule] = [
    (re.compile("[^\0 -~ぁ-ゖァ-ヶ・ー\u4e00-\u9fff]"), lambda match: _plain_character(match[0])),
    (re.compile("[ぁ-ヶ][\u3099\u309a]"), lambda match: unicodedata.normalize("NFC", match[0])),
    (re.compile("-(?<=[ぁ-ヶ]-)(?![a-z0-9])"), lambda _: "ー"),
    (re.compile("ー(?<![ぁ-ヶ]ー)"), lambda _: "-"),
    (re.compile(f" (?:(?<![^\0 {_CJK}] ) *| *(?![^\0{_CJK}]))"), lambda _: ""),
    (re.compile("  +"), lambda _: " "),
]
_WORD_RULES = [_word_rule("のう", "嚢", unless="[蝕食歯瘍]|(?<=化..)"), _word_rule("がん", "癌")]
_KANA_RULES: list[Rule] = [
    (re.compile("・(?<=[ァ-ヶー]・)(?=[ァ-ヶ])"), lambda _: ""),
    (re.compile("[ぁ-ゖ][ぁ-ゖ]*"), lambda match: match[0].translate(_TO_KATAKANA)),
    _table_rule(_SOUNDS),
]
_SCRIPT_RULES = [*_CHARACTER_RULES, *_KANA_RULES]
_ALL_RULES = [*_CHARACTER_RULES, *_WORD_RULES, *_KANA_RULES, _table_rule(_SPELLINGS)]


def _lower(text: str) -> str:
    # İ is the one letter whose lower case is longer, which would shift offsets.
    return text.replace("İ", "i").lower()


def fold(text: str, *, spellings: bool = True) -> str:
    """Fold width, case, accents, kana, dashes, spaces and medical spelling variants.

    Without `spellings`, kana and kanji are never exchanged: that suits readings and half-typed words.
    """
    text = _lower(text)
    for pattern, replace in _ALL_RULES if spellings else _SCRIPT_RULES:
        text = pattern.sub(replace, text)
    return text


def fold_many(texts: Iterable[str], *, spellings: bool = True) -> list[str]:
    texts = list(texts)
    folded = fold(SEPARATOR.join(texts), spellings=spellings).split(SEPARATOR)
    if len(folded) == len(texts):
        return folded
    return [fold(text, spellings=spellings) for text in texts]


class _Edits(NamedTuple):
    """The stretches whose length one rule changed, before and after it."""

    before: list[Span]
    after: list[Span]


def _carry(span: Span, source: list[Span], target: list[Span]) -> Span:
    """Move a span across one rule's edits. An end that falls inside an edit moves outwards."""
    start, end = span
    if (index := bisect_right(source, start, key=lambda edit: edit[0]) - 1) >= 0:
        past = start - source[index][1]
        start = target[index][0] if past < 0 else target[index][1] + past
    if (index := bisect_left(source, end, key=lambda edit: edit[0]) - 1) >= 0:
        end = target[index][1] + max(end - source[index][1], 0)
    return start, max(start, end)


class FoldedText:
    """A text, its folded form, and the way between their offsets."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = _lower(text)
        self._edits: list[_Edits] = []
        for rule in _ALL_RULES:
            self._apply(rule)

    def _apply(self, rule: Rule) -> None:
        pattern, replace = rule
        before: list[Span] = []
        after: list[Span] = []

        def record(match: re.Match[str]) -> str:
            replacement = replace(match)
            if len(replacement) != len(match[0]):
                start = match.start() + (after[-1][1] - before[-1][1] if before else 0)
                before.append(match.span())
                after.append((start, start + len(replacement)))
            return replacement

        self.folded = pattern.sub(record, self.folded)
        if before:
            self._edits.append(_Edits(before, after))

    def original_span(self, start: int, end: int) -> Span:
        """The stretch of `text` that `folded[start:end]` came from."""
        for edits in reversed(self._edits):
            start, end = _carry((start, end), edits.after, edits.before)
        marks = _TRAILING_MARKS.match(self.text, end)
        return start, marks.end() if marks else end

    def folded_span(self, start: int, end: int) -> Span:
        """The stretch of `folded` that `text[start:end]` became."""
        for edits in self._edits:
            start, end = _carry((start, end), edits.before, edits.after)
        return start, end

    def find(self, folded_term: str) -> list[Span]:
        """Where an already folded term occurs, as spans of the original text, left to right."""
        spans: list[Span] = []
        start = self.folded.find(folded_term) if folded_term else -1
        while start >= 0:
            end = start + len(folded_term)
            span = self.original_span(start, end)
            if not spans or span[0] >= spans[-1][1]:
                spans.append(span)
            start = self.folded.find(folded_term, end)
        return spans


def find_folded(text: str, term: str) -> list[Span]:
    """Where `term` occurs in `text`, however either is spelled, in code points of `text`."""
    return FoldedText(text).find(fold(term))
