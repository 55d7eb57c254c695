from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.accounts.access import user_of
from annotation.jobs.status import status_of, visible_job


def job(request: HttpRequest, job_id: int) -> HttpResponse:
    status = status_of(visible_job(user_of(request), job_id))
    template = "jobs/status.html" if "live" in request.GET else "jobs/job.html"
    return render(request, template, {"status": status, "job": status.job})
