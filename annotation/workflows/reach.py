"""Which of a project's mentions a rule's triggers reach, and how a mention reads in context."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, TypedDict

from django.db.models import Count, Max, Q, TextField, Value
from django.db.models.functions import Cast, StrIndex
from django.db.models.lookups import GreaterThan

from annotation.common.caches import text_cache
from annotation.corpus.models import Document, Mention, Project
from annotation.guidelines.triggers import Triggers, folded_sentences, sentence_spans, word_finder
from annotation.labelling.blindness import Sight
from annotation.suggestions.models import Suggestion
from normalizers.folding import Span, fold_many

PROJECTS_KEPT = 2
# Up to this many mentions, naming them in a query is quicker than reading the whole project.
FEW_MENTIONS = 10_000


class Reach(NamedTuple):
    mentions: set[int]
    total: int
    # They fit the other triggers, but their candidates are hidden from this person or not yet ranked.
    unchecked: int = 0


class Excerpt(TypedDict):
    mention: int
    document: str
    before: str
    text: str
    after: str


class _Index:
    """A project's mention ids by their folded words. Folding is the slow part, and spans never change."""

    def __init__(self, project_id: int) -> None:
        self._project_id = project_id
        self.spans: dict[int, dict[int, Span]] = defaultdict(dict)
        by_text = defaultdict(list)
        rows = Mention.objects.current().filter(project=project_id)
        for pk, document, start, end, text in rows.values_list("pk", "document", "start", "end", "text"):
            self.spans[document][pk] = (start, end)
            by_text[text].append(pk)
        self.texts = list(zip(fold_many(by_text), by_text.values(), strict=True))
        self.ids = frozenset(pk for ids in by_text.values() for pk in ids)

    @cached_property
    def sentences(self) -> list[tuple[str, list[int]]]:
        by_sentence = defaultdict(list)
        for document, text in Document.objects.filter(project=self._project_id).values_list("pk", "text"):
            spans = self.spans.get(document, {})
            for pk, sentence in zip(spans, folded_sentences(text, list(spans.values())), strict=True):
                by_sentence[sentence].append(pk)
        return list(by_sentence.items())


@text_cache(maxsize=PROJECTS_KEPT)
def _index(project_id: int, created_at: datetime, count: int, last_id: int | None) -> _Index:
    """The other arguments only key the cache: adding, retiring or deleting a mention changes one."""
    return _Index(project_id)


def reach_of(triggers: Triggers, sight: Sight) -> Reach:
    project = sight.project
    state = project.mentions.current().aggregate(count=Count("pk"), last_id=Max("pk"))
    index = _index(project.pk, project.created_at, **state)
    found = set(index.ids)
    if triggers.words:
        found &= _holding(triggers.words, index.texts)
    if triggers.nearby:
        found &= _holding(triggers.nearby, index.sentences)
    if triggers.sources:
        found &= {pk for d in _documents_from(project, triggers.sources) for pk in index.spans.get(d, ())}
    if not triggers.concepts:
        return Reach(found, len(index.ids))
    suggested = _suggested(project, triggers.concepts, found)
    checked = found.intersection(suggested).difference(sight.hidden_mentions)
    return Reach({pk for pk in checked if suggested[pk]}, len(index.ids), len(found) - len(checked))


def _holding(words: Sequence[str], groups: list[tuple[str, list[int]]]) -> set[int]:
    finds = word_finder(words)
    return {pk for folded, ids in groups if finds(folded) for pk in ids}


def _documents_from(project: Project, sources: Sequence[str]) -> list[int]:
    wanted = set(fold_many(sources))
    of_document = dict(project.documents.values_list("pk", "source"))
    folded = fold_many(of_document.values())
    return [pk for pk, source in zip(of_document, folded, strict=True) if source in wanted]


def _suggested(project: Project, codes: Sequence[str], mentions: set[int]) -> dict[int, bool]:
    """For each ranked mention, whether a code is among its candidates."""
    # Searching the JSON as text spares parsing it. SQLite keeps escapes in that text; PostgreSQL does not.
    spellings = {json.dumps(code, ensure_ascii=escaped) for code in codes for escaped in (True, False)}
    text = Cast("candidates", TextField())
    holds = Q(*(GreaterThan(StrIndex(text, Value(f'"code": {s}')), 0) for s in spellings), _connector=Q.OR)
    scope = Q(mention__in=mentions) if len(mentions) <= FEW_MENTIONS else Q(mention__project=project)
    ranked = Suggestion.objects.filter(scope, edition=project.edition_id)
    return dict(ranked.annotate(holds=holds).values_list("mention", "holds"))


def excerpts(mention_ids: Iterable[int], width: int = 30) -> dict[int, Excerpt]:
    """Each mention within its sentence, cut to `width` characters either side."""
    mentions = list(Mention.objects.filter(pk__in=list(mention_ids)).order_by("document", "start"))
    documents = Document.objects.in_bulk({mention.document_id for mention in mentions})
    found: dict[int, Excerpt] = {}
    for mention in mentions:
        document = documents[mention.document_id]
        [(start, end)] = sentence_spans(document.text, [(mention.start, mention.end)])
        before, after = (
            document.text[start : mention.start].lstrip(),
            document.text[mention.end : end].rstrip(),
        )
        found[mention.pk] = {
            "mention": mention.pk,
            "document": document.name,
            "before": before if len(before) <= width else f"…{before[-width:]}",
            "text": mention.text,
            "after": after if len(after) <= width else f"{after[:width]}…",
        }
    return found
