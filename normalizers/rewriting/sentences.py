"""Splitting text into sentences, also blog text that has few full stops."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from normalizers.folding import Span

_CLOSERS = "」』）)\"”’'"
# What bloggers end a sentence with: emoji, ♪ and ☆, (笑), a face, or laughter.
_FLOURISH = (
    "(?:[\U0001f300-\U0001faff\u2600-\u27bf\ufe0f\u200d]|[(（](?:笑|泣|汗|涙|苦笑|爆)[)）]"
    r"|[(（][^\w\s()（）]+[_＿ωдД∀▽o][^\w\s()（）]+[)）]|[(（]\^+;*[)）]|(?<=[ぁ-ん])[wｗ]{2,})"
)
_PLAIN_ENDING = "(?:です|ます|でした|ました|ません|でしょう|ください)(?:ね|よ|か|よね)?"
_ENDS = re.compile(
    rf"(?:[。！？!?｡]|．(?![0-9０-９]))+[{_CLOSERS}]*{_FLOURISH}*"
    rf"|(?<=[ぁ-んー〜～]){_FLOURISH}+"
    rf"|(?<=[たすんるいだねよな])(?:…|‥|・{{2,}}|\.{{3,}})+{_FLOURISH}*"
    rf"|{_PLAIN_ENDING}(?=[\u4e00-\u9fffァ-ヶ]|でも|そして|それで|だから|しかし)"
    r"|(?<=[たすんるいだねよな])(?=[ \u3000])"
    rf"|\.[{_CLOSERS}]*(?=\s+[\"“(]?[A-Z])"
    r"|[\r\n\u2028\u2029]+"
)
_ABBREVIATED = re.compile(r"\b(?:Dr|Mr|Mrs|Ms|St|vs|e\.g|i\.e|[A-Z])\.$")
_QUOTED = re.compile("「[^「」\r\n]*」|『[^『』\r\n]*』|（[^（）\r\n]*）")
# A line that stops at one of these goes on below: blogs break lines for looks.
_UNFINISHED = re.compile("(?:[、，,]|[がをにはでとてもの]|けど|から|ので)[ \u3000]*(?:\r\n|\r|\n)$")


def _cuts(text: str, keep_whole: Sequence[Span]) -> Iterator[int]:
    protected = bytearray(len(text) + 1)
    for start, end in (*keep_whole, *(match.span() for match in _QUOTED.finditer(text))):
        protected[start + 1 : end] = b"\1" * (end - start - 1)
    for match in _ENDS.finditer(text):
        cut = match.end()
        before = text[max(0, cut - 12) : cut]
        # After a quotation, と carries the sentence on.
        quoted = text[cut - 1] in _CLOSERS and text.startswith(("と", "って"), cut)
        if not (protected[cut] or quoted or _ABBREVIATED.search(before) or _UNFINISHED.search(before)):
            yield cut


def split_sentences(text: str, keep_whole: Sequence[Span] = ()) -> list[Span]:
    """Spans in order that cover all but the blanks between them. Each of `keep_whole` lies within one."""
    kept = bytearray(len(text))
    for start, end in keep_whole:
        kept[start:end] = b"\1" * (end - start)
    sentences = []
    for start, end in pairwise([0, *_cuts(text, keep_whole), len(text)]):
        solid = [at for at in range(start, end) if kept[at] or not text[at].isspace()]
        if solid:
            sentences.append((solid[0], solid[-1] + 1))
    return sentences
