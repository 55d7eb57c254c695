SUGGEST = """
from annotation.corpus.models import Mention
from annotation.suggestions.models import Suggestion

def suggest(text, nil, parts, *candidates):
    mention = Mention.objects.get(text=text, document__name="d2")
    rows = [dict(zip(("code", "score", "reason", "support"), row)) for row in candidates]
    fields = {"edition": mention.project.edition, "candidates": rows, "nil": nil, "parts": parts}
    # Newer than any model, so that the worker leaves it alone.
    fields["version"] = 10**6
    Suggestion.objects.update_or_create(mention=mention, defaults=fields)

suggest("胃癌", 0.6, [], ("C4", 0.3, "context", [[7, 9]]), ("T3", 0.001, "other_mention", [[1, 3], [10, 14]]))
suggest("肝障害，黄疸", 0.1, ["L1", "L2"], ("L2", 0.5, "part", []), ("L1", 0.4, "part", []))
"""
HIGHLIGHTED = """[...(CSS.highlights.get("support") ?? [])].map((span) => {
    const range = new Range();
    range.setStart(span.startContainer, span.startOffset);
    range.setEnd(span.endContainer, span.endOffset);
    return range.toString();
})"""


def test_candidates_give_their_grounds_and_one_key_picks_a_composites_parts(site, annotator):
    site.server.python(SUGGEST)
    me = annotator()
    me.press("]")
    me.sees(".grounds", "30%From the context 術後")
    me.sees("#nil-hint", "NIL is likely (60%)")
    assert me.page.locator("#options [aria-selected]").count() == 0
    assert me.page.evaluate(HIGHLIGHTED) == ["術後"]
    me.press("ArrowDown", "ArrowDown")
    assert me.page.evaluate(HIGHLIGHTED) == ["田氏", "\r\n肝障"]
    me.page.locator(".option").first.hover()
    assert me.page.evaluate(HIGHLIGHTED) == ["術後"]
    me.press("p", "ArrowRight")
    me.sees("#parts", "肝障害 + 黄疸")
    assert me.page.locator("#nil-hint").is_hidden()
    assert me.page.evaluate(HIGHLIGHTED) == []
    me.press("p")
    assert me.saved("text", "answer", "picked_by", "rank") == [("肝障害，黄疸", "L1|L2", "suggestion", 1)]
