"""A project's documents, as the list page and the API show them."""

import unicodedata

from django.db.models import Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Length

from annotation.corpus.models import Document, Mention, Project

_TO_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}


def listed_documents(project: Project, *, q: str = "", source: str = "") -> QuerySet[Document]:
    """In import order, with `length` and `mention_count`. `q` is part of an id, a title or a text."""
    documents = project.documents.order_by("id")
    if source:
        documents = documents.filter(source=source)
    if q:
        # Reports mix CT with ＣＴ, and the database cannot fold widths.
        narrow = unicodedata.normalize("NFKC", q)
        wide = (form.translate(_TO_FULL_WIDTH) for form in (narrow, narrow.upper(), narrow.lower()))
        matches = Q()
        for form in {q, narrow, *wide}:
            matches |= Q(name__icontains=form) | Q(title__icontains=form) | Q(text__icontains=form)
        documents = documents.filter(matches)
    # A subquery is counted for the rows of one page only, where a join would count them all.
    mentions = Mention.objects.current().filter(document=OuterRef("pk"))
    count = Subquery(mentions.values(count=Func("id", function="COUNT")))
    return documents.defer("text").annotate(length=Length("text"), mention_count=count)
