import re
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from annotation.adjudication.answers import describe
from annotation.adjudication.forms import PatternForm
from annotation.adjudication.models import Batch, Ruling
from annotation.adjudication.patterns import (
    BATCH_LIMIT,
    Changed,
    Pair,
    named,
    pair_of,
    pattern_mentions,
    pattern_rows,
    repeated_patterns,
    rule_on_pattern,
    undo_batch,
    visible_batches,
)
from annotation.adjudication.serializers import MAX_REASON_LENGTH, PatternKeysSerializer
from annotation.common.errors import explain, http_status
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.guidelines.reading import guideline_for
from annotation.labelling.blindness import Sight
from annotation.labelling.models import NilReason
from normalizers.errors import InputError

PATTERNS_PER_PAGE = 50
RECENT_BATCHES = 10
_TICK = re.compile(r"([0-9]{1,18}):(.{1,64})")


def _address(slug: str, pair: Pair) -> str:
    return f"{reverse('pattern', args=[slug])}?{urlencode({'first': pair[0], 'second': pair[1]})}"


def _recent(sight: Sight, **which: str) -> list[dict[str, Any]]:
    """The newest batches that can still be undone."""
    found = list(
        visible_batches(sight)
        .filter(rulings__isnull=False, rulings__undone_by=None, **which)
        .annotate(size=Count("rulings"), example=Min("rulings"))
        .select_related("author")
        .order_by("-id")[:RECENT_BATCHES]
    )
    examples = Ruling.objects.in_bulk([batch.example for batch in found])
    sight.record_seen(ruling.mention_id for ruling in examples.values())
    catalogue = sight.project.catalogue
    return [
        {
            "batch": batch,
            "pair": [describe(catalogue, key) for key in (batch.first, batch.second)],
            "answers": [describe(catalogue, key) for key in examples[batch.example].answers],
        }
        for batch in found
    ]


@project_view(Role.ADJUDICATOR)
def pattern(request: HttpRequest, member: Member) -> HttpResponse:
    """One pattern, or the list of them if the address names none."""
    sight = Sight(member.project, member.user)
    if "first" not in request.GET and "second" not in request.GET:
        return _pattern_list(request, sight)
    keys = PatternKeysSerializer(data=request.GET)
    if not keys.is_valid():
        raise InputError("A pattern needs two different answers.")
    project = member.project
    pair = pair_of(project, **keys.validated_data)
    form = PatternForm(request.POST if request.method == "POST" else None)
    bases = {int(m[1]): m[2] for tick in request.POST.getlist("mention") if (m := _TICK.fullmatch(tick))}
    changed: set[int] = set()
    status = 400 if form.is_bound else 200
    if form.is_valid():
        try:
            rule_on_pattern(member=member, first=pair[0], second=pair[1], bases=bases, **form.ruling(pair))
        except InputError as error:
            form.add_error(None, explain(error))
            status = http_status(error)
            changed.update(error.mention_ids if isinstance(error, Changed) else ())
        else:
            messages.success(request, gettext("Mentions ruled on: {count}").format(count=len(bases)))
            return redirect(_address(project.slug, pair))
    page = Paginator(pattern_mentions(sight, pair), BATCH_LIMIT).get_page(request.GET.get("page"))
    rows = pattern_rows(sight, pair, list(page))
    for row in rows:
        row["changed"] = row["mention"] in changed
        # After a refusal, only what was ticked as it now stands stays ticked.
        row["ticked"] = bases.get(row["mention"]) == row["basis"] if form.is_bound else not row["others"]
    other = form["other"].value()
    context = {
        "slug": project.slug,
        "pair": [describe(project.catalogue, key) for key in pair],
        "other": describe(project.catalogue, other) if other and "other" not in form.errors else None,
        "page": page,
        "rows": rows,
        "form": form,
        "recent": _recent(sight, first=pair[0], second=pair[1]),
        "is_blind": sight.is_blind,
        "rules": guideline_for(sight).rules,
        "nil_reasons": NilReason.choices,
        "max_reason_length": MAX_REASON_LENGTH,
    }
    return render(request, "adjudication/pattern.html", context, status=status)


def _pattern_list(request: HttpRequest, sight: Sight) -> HttpResponse:
    project = sight.project
    page = Paginator(repeated_patterns(sight), PATTERNS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "slug": project.slug,
        "page": page,
        "patterns": [
            (_address(project.slug, pair), [describe(project.catalogue, key) for key in pair], count)
            for pair, count in page
        ],
        "recent": _recent(sight),
        "is_blind": sight.is_blind,
    }
    return render(request, "adjudication/patterns.html", context)


@require_POST
@project_view(Role.ADJUDICATOR)
def undo_pattern(request: HttpRequest, member: Member, batch_id: int) -> HttpResponse:
    undone, kept = undo_batch(member=member, batch_id=batch_id)
    messages.success(request, gettext("Rulings withdrawn: {count}").format(count=len(undone)))
    if kept:
        warning = gettext("These were ruled on again since, and keep that ruling: {mentions}")
        messages.warning(request, warning.format(mentions=named(kept)))
    batch = Batch.objects.get(pk=batch_id)
    return redirect(_address(member.project.slug, (batch.first, batch.second)))
