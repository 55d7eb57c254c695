from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.accounts.access import require_site_admin, user_of
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.jobs.status import status_of
from annotation.labelling.blindness import Sight
from annotation.suggestions.curve import draw_curve
from annotation.suggestions.forms import TermListForm
from annotation.suggestions.models import TrainedModel
from annotation.suggestions.report import report_for
from annotation.suggestions.scheduling import report_job, request_report
from annotation.suggestions.term_lists import Shelf
from annotation.vocabularies.models import Edition
from normalizers.evaluation import ErrorKind

ERROR_TITLES = {
    ErrorKind.TOO_BROAD: _("Too broad"),
    ErrorKind.TOO_NARROW: _("Too narrow"),
    ErrorKind.SIBLING: _("A sibling concept"),
    ErrorKind.UNRELATED: _("An unrelated concept"),
    ErrorKind.NO_CANDIDATE: _("No candidate at all"),
}
MEASURES = ("acc1", "acc5", "map")


@project_view(Role.ADJUDICATOR)
def model(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    sight = Sight(project, member.user)
    sight.require_everything()
    if request.method == "POST":
        request_report(project=project, actor=member.user)
        return redirect("model", project.slug)
    job = report_job(project)
    context: dict[str, Any] = {
        "status": job and status_of(job),
        "trained_at": TrainedModel.objects.filter(project=project)
        .values_list("trained_at", flat=True)
        .first(),
    }
    if report := report_for(sight):
        tables = report["tables"]
        table = next((t for t in tables if t["source"] == request.GET.get("source")), tables[0])
        columns = [row for row in table["rows"] if row["scores"][0]["n"]]
        context |= {
            "report": report,
            "source": table["source"],
            "columns": columns,
            "rows": [(method, _cells(columns, place)) for place, method in enumerate(report["methods"])],
            "curve": draw_curve(report["curve"]),
            "errors": [{**errors, "title": ERROR_TITLES[errors["kind"]]} for errors in report["errors"]],
            "error_count": sum(errors["count"] for errors in report["errors"]),
        }
    return render(
        request, "suggestions/model_body.html" if "live" in request.GET else "suggestions/model.html", context
    )


def _cells(columns: list[dict[str, Any]], place: int) -> list[tuple[float, bool]]:
    """One method's figures, each with whether no method does better."""
    return [
        (figure := column["scores"][place][measure], figure == max(s[measure] for s in column["scores"]))
        for column in columns
        for measure in MEASURES
    ]


def _shelf_page(request: HttpRequest, shelf: Shelf) -> HttpResponse:
    form = TermListForm(request.POST, request.FILES) if request.method == "POST" else TermListForm()
    if form.is_valid():
        return redirect("job", shelf.queue(**form.cleaned_data, actor=user_of(request)).pk)
    return render(request, "suggestions/term_lists.html", {"shelf": shelf, "form": form})


def _remove(request: HttpRequest, shelf: Shelf, list_id: int) -> HttpResponse:
    shelf.remove(list_id=list_id, actor=user_of(request))
    messages.success(request, _("The list was removed."))
    return redirect(shelf.url)


def term_lists(request: HttpRequest, edition_id: int) -> HttpResponse:
    require_site_admin(request)
    return _shelf_page(request, Shelf(get_object_or_404(Edition, pk=edition_id)))


@require_POST
def remove_term_list(request: HttpRequest, edition_id: int, list_id: int) -> HttpResponse:
    require_site_admin(request)
    return _remove(request, Shelf(get_object_or_404(Edition, pk=edition_id)), list_id)


@project_view(Role.ADMIN)
def project_term_lists(request: HttpRequest, member: Member) -> HttpResponse:
    return _shelf_page(request, Shelf.of_project(member.project))


@require_POST
@project_view(Role.ADMIN)
def remove_project_term_list(request: HttpRequest, member: Member, list_id: int) -> HttpResponse:
    return _remove(request, Shelf.of_project(member.project), list_id)
