"""The project's front page: where things stand, and what to do next."""

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.adjudication.gold import status_counts
from annotation.adjudication.models import GOLD_STATUSES, Status
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.jobs.models import Job
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment, State
from annotation.rewriting.sheets import worked_on

RECENT_JOBS = 5


@project_view(Role.ANNOTATOR)
def project_page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    sight = Sight(project, member.user)
    own_work = (
        Assignment.objects.filter(round__in=sight.working_rounds, annotator=member.user)
        .values("round__number", "round__name")
        .annotate(assigned=Count("id"), answered=Count("id", filter=Q(state=State.ANSWERED)))
        .order_by("round__number")
    )
    context = {
        "project": project,
        "own_work": own_work,
        "blind": sight.is_blind,
        "rounds": project.rounds.order_by("-number"),
        "documents": project.documents.count(),
        "mentions": project.mentions.filter(retired_at=None).count(),
        "people": project.members.count(),
        "jobs": Job.objects.filter(project=project.slug, created_by=member.user).order_by("-id")[
            :RECENT_JOBS
        ],
    }
    if member.is_admin:
        context["newer_edition"] = project.edition.newer().last()
        context["has_rewrites"] = not sight.is_blind and worked_on(project).exists()
    if member.adjudicates and not sight.is_blind:
        counts = status_counts(project)
        context |= {
            "statuses": [(status.label, counts.get(status, 0)) for status in Status],
            "disputed": counts.get(Status.DISPUTED, 0),
            "gold": sum(counts.get(status, 0) for status in GOLD_STATUSES),
        }
    return render(request, "workflows/project.html", context)
