"""Text with its mentions marked: `{% load highlighting %}{% highlighted text mentions %}`."""

from collections import Counter
from collections.abc import Iterable
from html import escape
from itertools import pairwise
from typing import Protocol

from django import template
from django.utils.safestring import SafeString

register = template.Library()


class Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


@register.simple_tag
def highlighted(text: str, spans: Iterable[Span], anchors: bool = False) -> SafeString:
    """Spans may overlap: shared text gets the class `overlap`, which corpus/corpus.css draws.

    With `anchors`, a span that starts at offset 9 can be linked to as `#at-9`.
    """
    spans = list(spans)
    starts, ends = Counter(span.start for span in spans), Counter(span.end for span in spans)
    parts, depth = [], 0
    for start, end in pairwise(sorted({0, len(text), *starts, *ends})):
        depth += starts[start] - ends[start]
        # A browser would drop a bare CR, and every later offset would shift.
        piece = escape(text[start:end]).replace("\r", "&#13;")
        if depth:
            classes = ["starts"] * (start in starts) + ["overlap"] * (depth > 1)
            anchor = f' id="at-{start}"' if anchors and start in starts else ""
            piece = f'<mark{anchor} class="{" ".join(classes)}">{piece}</mark>'
        parts.append(piece)
    return SafeString("".join(parts))
