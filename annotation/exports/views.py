from collections import Counter
from typing import Any

from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from annotation.adjudication.gold import status_counts
from annotation.adjudication.models import Status
from annotation.adjudication.retirement import retired_gold
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Mention, Project, Role
from annotation.exports.exporting import WouldLose, export_project
from annotation.exports.formats import FORMATS
from annotation.exports.forms import ExportForm
from annotation.exports.subsets import STATUSES, Subset
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment
from normalizers.errors import InputError
from normalizers.formats.writing import loss_notes

DESCRIPTIONS = {
    Subset.GOLD: _("Mentions that the annotators agreed on or an adjudicator ruled on."),
    Subset.AGREED: _("Only mentions on which every annotator gave the same answer."),
    Subset.ALL: _("Every person's label, with skips, flags, comments and times, submitted or not."),
}


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Role.ADMIN)
def export(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    Sight(project, member.user).require_everything()
    if request.method == "POST":
        form = ExportForm(request.POST)
        if not form.is_valid():
            raise InputError("Choose a set and a format from those on the export page.")
        return _download(request, member, form.cleaned_data)

    counts = status_counts(project)
    retired = Counter(retired_gold(project).values())
    context = {
        "project": project,
        "total": sum(counts.values()),
        "subsets": [_summary(subset, counts, retired) for subset in Subset],
        "unassigned": _unassigned(project),
        "formats": FORMATS,
        "has_open_round": project.rounds.filter(closed_at=None).exists(),
    }
    return render(request, "exports/export.html", context)


def _download(request: HttpRequest, member: Member, asked: dict[str, Any]) -> HttpResponse:
    """The file, or first a page that says what its format cannot hold."""
    try:
        return export_project(
            project=member.project,
            actor=member.user,
            subset=asked["subset"],
            format_name=asked["format"],
            only_if_whole=not asked["accept_losses"],
        ).as_download()
    except WouldLose as lossy:
        losses = [note.render(gettext) for note in loss_notes(lossy.losses)]
        context = {
            **asked,
            "project": member.project,
            "title": FORMATS[asked["format"]].title,
            "losses": losses,
        }
        return render(request, "exports/losses.html", context)


def _summary(subset: Subset, counts: dict[Status, int], retired: Counter[str]) -> dict[str, Any]:
    """`retired` counts the gold that has a retired code, by status."""
    retired_rows = []
    if retired and subset != Subset.ALL:
        counts = {status: count - retired[status] for status, count in counts.items()}
        retired_rows = [(_("Gold on a retired code"), retired.total(), False)]
    return {
        "subset": subset,
        "description": DESCRIPTIONS[subset],
        "mentions": sum(counts[status] for status in STATUSES[subset]),
        "rows": [(status.label, count, status in STATUSES[subset]) for status, count in counts.items()]
        + retired_rows,
    }


def _unassigned(project: Project) -> list[tuple[Status, int]]:
    """The mentions that a table of labels has no row for, by status."""
    assigned = Exists(Assignment.with_withdrawn.filter(mention=OuterRef("pk")))
    mentions = Mention.objects.current().filter(~assigned, project=project)
    counts: Counter[str] = Counter()
    for status, count in mentions.values_list("standing__status").annotate(Count("id")):
        counts[status or Status.INCOMPLETE] += count
    return [(status, counts[status]) for status in Status if counts[status]]
