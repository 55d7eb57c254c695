from typing import Any

from django.conf import settings
from django.db.models import Count, F, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from annotation.corpus.access import project_view
from annotation.corpus.models import Certainty, Member, Role
from annotation.guidelines.reading import guideline_for
from annotation.guidelines.views import version_asked
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment
from annotation.workbench.news import rules_pane, version_last_worked_under
from annotation.workbench.owner import owner_tag
from annotation.workbench.reading import Desk, own_round, own_rounds
from annotation.workbench.serializers import MAX_COMMENT_LENGTH
from annotation.workbench.words import KEYS, WORDS

QUEUE_MODULES = ["context", "queue", "status"]
SCREEN_MODULES = ["answers", "chooser", "clock", "dialogs", "hints", "keys", "list", "rules", "store", "text"]


@require_safe
@project_view(Role.ANNOTATOR)
def work(request: HttpRequest, member: Member) -> HttpResponse:
    """The person's only open round, or else (or with `?all`) the list of their rounds."""
    working = Sight(member.project, member.user).working_rounds
    rounds = list(own_rounds(member))
    if len(working) == 1 and "all" not in request.GET:
        return redirect("workbench", member.project.slug, next(r.number for r in rounds if r.pk in working))
    counts = (
        Assignment.objects.filter(annotator=member.user, round__in=rounds)
        .values("round")
        .annotate(
            documents=Count("document", distinct=True, filter=Q(span_retired=False)),
            submitted=F("documents") - Count("document", distinct=True, filter=Q(locked_at=None)),
        )
    )
    by_round = {row["round"]: row for row in counts}
    rows = [
        {**by_round[r.pk], "round": r, "is_open": r.pk in working}
        for r in reversed(rounds)
        if r.pk in by_round
    ]
    context = {"rows": rows, "has_work": bool(working), **_script_context(member, QUEUE_MODULES)}
    return render(request, "workbench/work.html", context)


@require_safe
@project_view(Role.ANNOTATOR)
def workbench(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    desk = Desk(member, own_round(member, number))
    slug = member.project.slug
    if not (asked := request.GET.get("document") or desk.resume_document_id()):
        return redirect(reverse("work", args=[slug]) + "?all")
    try:
        document_id = int(asked)
    except ValueError:
        raise Http404 from None
    if not 0 < document_id < 2**63:
        raise Http404
    try:
        document = desk.document(document_id)
    except Http404:
        emptied = Assignment.with_withdrawn.filter(annotator=member.user, round=desk.round, span_retired=True)
        if not emptied.filter(document=document_id).exists():
            raise
        return redirect("workbench", slug, number)
    context = _script_context(
        member,
        QUEUE_MODULES + SCREEN_MODULES,
        documents=reverse("api_work", args=[slug, number]),
        label=reverse("api_label", args=[slug, 0]),
        search=reverse("api_search", args=[slug]),
        related=reverse("api_related", args=[slug]),
    )
    context |= {
        "round": desk.round,
        "document": document,
        **rules_pane(desk.sight, desk.guideline, version_last_worked_under(member)),
        "keys": KEYS,
        "max_comment_length": MAX_COMMENT_LENGTH,
    }
    return render(request, "workbench/workbench.html", context)


@require_safe
@ensure_csrf_cookie
@project_view(Role.ANNOTATOR)
def rules(request: HttpRequest, member: Member) -> HttpResponse:
    """The rules pane, for a screen whose guideline has changed or whose CSRF cookie has expired."""
    sight = Sight(member.project, member.user)
    guideline = guideline_for(sight)
    since = version_asked(request, latest=guideline.version, default=guideline.version)
    return render(request, "workbench/rules.html", rules_pane(sight, guideline, since))


def _script_context(member: Member, modules: list[str], **urls: str) -> dict[str, Any]:
    urls |= {
        "signIn": resolve_url(settings.LOGIN_URL),
        "rules": reverse("work_rules", args=[member.project.slug]),
    }
    return {
        "modules": ["common/dom.js", *(f"workbench/{name}.js" for name in modules)],
        "config": {
            "owner": owner_tag(member.user),
            "urls": urls,
            "words": WORDS,
            "certainties": dict(Certainty.choices),
        },
    }
