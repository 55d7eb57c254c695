from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.views.decorators.http import require_POST, require_safe

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Project, Role
from annotation.guidelines.api import rule_record
from annotation.guidelines.diffs import changes_between
from annotation.guidelines.reading import guideline_at, guideline_for
from annotation.guidelines.starter import add_starter_rules
from annotation.labelling.blindness import Sight

VERSIONS_PER_PAGE = 50


@require_safe
@project_view(Role.ANNOTATOR)
def guideline(request: HttpRequest, member: Member, version_number: int | None = None) -> HttpResponse:
    project = member.project
    version = None
    if version_number is not None:
        version = get_object_or_404(project.guideline_versions, number=version_number)
    context = {
        "project": project,
        "guideline": guideline_for(Sight(project, member.user), version),
        "version": version,
        "editable": member.adjudicates and version is None,
    }
    return render(request, "guidelines/guideline.html", context)


@require_safe
@project_view(Role.ANNOTATOR)
def versions(request: HttpRequest, member: Member) -> HttpResponse:
    newest_first = (
        member.project.guideline_versions.select_related("author").defer("rules").order_by("-number")
    )
    page = Paginator(newest_first, VERSIONS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "guidelines/versions.html", {"project": member.project, "page": page})


@require_safe
@project_view(Role.ADJUDICATOR)
def editor(request: HttpRequest, member: Member, rule_number: int | None = None) -> HttpResponse:
    if rule_number is None:
        return editor_page(request, member.project, None)
    rule = guideline_for(Sight(member.project, member.user)).rule(rule_number)
    if rule is None:
        raise Http404
    return editor_page(request, member.project, rule_record(rule))


def editor_page(request: HttpRequest, project: Project, rule: dict[str, Any] | None) -> HttpResponse:
    """`rule` is as `rule_record` gives it. One without a number is a draft."""
    sources = {*project.documents.exclude(source="").values_list("source", flat=True).distinct()}
    sources.update(rule["triggers"]["sources"] if rule else ())
    return render(
        request, "guidelines/editor.html", {"project": project, "rule": rule, "sources": sorted(sources)}
    )


@require_safe
@project_view(Role.ANNOTATOR)
def changes(request: HttpRequest, member: Member, version_number: int) -> HttpResponse:
    project = member.project
    version = get_object_or_404(project.guideline_versions, number=version_number)
    since = version_asked(request, latest=version.number, default=version.number - 1)
    sight = Sight(project, member.user)
    found = changes_between(guideline_at(sight, since), guideline_for(sight, version))
    context = {"project": project, "version": version, "since": since, "changes": found}
    return render(request, "guidelines/changes.html", context)


def version_asked(request: HttpRequest, *, latest: int, default: int) -> int:
    """The version that `?since=` names."""
    try:
        since = int(request.GET.get("since", default))
    except ValueError:
        raise Http404 from None
    if not 0 <= since <= latest:
        raise Http404
    return since


@require_POST
@project_view(Role.ADJUDICATOR)
def starter(request: HttpRequest, member: Member) -> HttpResponse:
    add_starter_rules(project=member.project, actor=member.user, language=get_language() or "ja")
    return redirect("guideline", member.project.slug)
