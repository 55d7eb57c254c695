from dataclasses import asdict

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts.access import require_site_admin, user_of
from annotation.jobs import overview
from annotation.jobs.models import Job
from annotation.jobs.pruning import FAILED_UPLOADS_KEPT
from annotation.jobs.queue import retry
from annotation.jobs.status import described, status_of, visible_job

JOBS_SHOWN = 25


def job(request: HttpRequest, job_id: int) -> HttpResponse:
    status = status_of(visible_job(user_of(request), job_id))
    template = "jobs/status.html" if "live" in request.GET else "jobs/job.html"
    return render(request, template, {"status": status, "job": status.job})


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Labelling works without a worker, so a proxy must keep sending people here."""
    try:
        figures = overview.figures()
    except Error:
        return JsonResponse({"status": "database_down"}, status=503)
    return JsonResponse({"status": "ok" if figures.workers else "no_worker", **asdict(figures)})


@require_safe
def site_status(request: HttpRequest) -> HttpResponse:
    require_site_admin(request)
    jobs = Job.objects.defer("args")
    unfinished = jobs.filter(state__in=[Job.State.RUNNING, Job.State.QUEUED])
    failed = jobs.filter(state=Job.State.FAILED).order_by("-finished_at", "-id")
    page = Paginator(failed, JOBS_SHOWN).get_page(request.GET.get("page"))
    context = {
        "figures": overview.figures(),
        "lanes": overview.lanes(),
        "unfinished": [
            described(job) for job in unfinished.order_by("-state", "priority", "id")[:JOBS_SHOWN]
        ],
        "failed": [described(job) for job in page],
        "page": page,
        "days_kept": FAILED_UPLOADS_KEPT.days,
    }
    return render(request, "jobs/activity.html" if "live" in request.GET else "jobs/site.html", context)


@require_POST
def retry_job(request: HttpRequest, job_id: int) -> HttpResponse:
    actor = require_site_admin(request)
    retry(job=get_object_or_404(Job, pk=job_id), actor=actor)
    return redirect("job", job_id)
