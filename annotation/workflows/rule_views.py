"""Drafting a rule from a disagreement, and acting on what a change to a rule touches."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from annotation.adjudication.reviews import request_review
from annotation.common.errors import Forbidden
from annotation.common.forms import refusals_shown_on
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.guidelines.diffs import rule_change
from annotation.guidelines.views import editor_page
from annotation.labelling.blindness import Sight
from annotation.labelling.rounds import open_round
from annotation.labelling.selection import DEFAULT_UNAIDED_PERCENT
from annotation.workflows.rule_drafts import draft_from_disagreement
from annotation.workflows.rule_forms import SendBackForm
from annotation.workflows.rule_impact import Impact

MENTIONS_PER_PAGE = 50


@require_safe
@project_view(Role.ADJUDICATOR)
def draft(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    round = get_object_or_404(member.project.rounds, number=number)
    first, second = request.GET.get("first", ""), request.GET.get("second", "")
    record = draft_from_disagreement(Sight(member.project, member.user), round, first, second)
    return editor_page(request, member.project, record)


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Role.ADJUDICATOR)
def impact(request: HttpRequest, member: Member, version_number: int) -> HttpResponse:
    """What the change that made this version touches."""
    if "relabel" in request.POST and not member.is_admin:
        raise Forbidden("Your role in this project does not allow this.")
    project = member.project
    version = get_object_or_404(project.guideline_versions, number=version_number)
    found = Impact(Sight(project, member.user), version)
    form = SendBackForm(request.POST if request.method == "POST" else None, impact=found)
    if form.is_valid():
        with refusals_shown_on(form):
            return _send_back(request, member, form)
    page = Paginator(list(found.touched), MENTIONS_PER_PAGE).get_page(request.GET.get("page"))
    rows = found.rows(list(page))
    if form.is_bound:
        rows = [{**row, "ticked": str(row["mention"]) in request.POST.getlist("mention")} for row in rows]
    context = {
        "project": project,
        "impact": found,
        "version": version,
        "versions": project.guideline_versions.filter(rule_number=version.rule_number)
        .order_by("number")
        .values_list("number", flat=True),
        "change": rule_change(found.old, found.new),
        "sides": zip((_("Before the change"), _("After the change")), found.agreement(), strict=True),
        "page": page,
        "rows": rows,
        "form": form,
    }
    return render(request, "workflows/rule_impact.html", context)


def _send_back(request: HttpRequest, member: Member, form: SendBackForm) -> HttpResponse:
    project, data = member.project, form.cleaned_data
    if "relabel" not in request.POST:
        sent = request_review(
            project=project, mention_ids=data["mentions"], reason=data["reason"], actor=member.user
        )
        messages.success(request, _("Mentions newly sent back for review: {n}.").format(n=sent))
        return redirect(request.get_full_path())
    round = open_round(
        project=project,
        name=data["reason"],
        mentions=project.mentions.filter(pk__in=data["mentions"]),
        annotators=list(data["annotators"]),
        actor=member.user,
        unaided_share=DEFAULT_UNAIDED_PERCENT / 100,
    )
    return redirect("round", project.slug, round.number)
