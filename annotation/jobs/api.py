from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.access import user_of
from annotation.jobs.models import Job
from annotation.jobs.status import Status, Trouble, status_of, visible_job


class JobSerializer(serializers.Serializer[Status]):
    id = serializers.IntegerField(source="job.pk")
    url = serializers.SerializerMethodField(help_text="Ask here until the state is done or failed.")
    kind = serializers.CharField(source="job.kind")
    title = serializers.CharField()
    state = serializers.CharField(source="job.state", help_text=", ".join(Job.State.values))
    stage = serializers.CharField(help_text="What `done` counts, for a job with several stages.")
    done = serializers.IntegerField(source="job.done")
    total = serializers.IntegerField(source="job.total", help_text="0 while unknown.")
    notes = serializers.ListField(
        child=serializers.CharField(), help_text="Counts and remarks when done; the cause when failed."
    )
    trouble = serializers.ChoiceField(Trouble.values, allow_null=True, help_text="Why it is not moving.")
    result_url = serializers.CharField(source="job.result_url")
    created_at = serializers.DateTimeField(source="job.created_at")
    finished_at = serializers.DateTimeField(source="job.finished_at", allow_null=True)

    def get_url(self, status: Status) -> str:
        return reverse("api_job", args=[status.job.pk])


def job_response(job: Job) -> Response:
    """The answer of an endpoint that has queued a job. Describe it as `{202: JobSerializer}`."""
    data = JobSerializer(status_of(job)).data
    return Response(data, status=202, headers={"Location": data["url"]})


@extend_schema(operation_id="get_job", responses=JobSerializer)
@api_view(["GET"])
def job(request: Request, job_id: int) -> Response:
    """A job that you started. Site admins see every job."""
    return Response(JobSerializer(status_of(visible_job(user_of(request), job_id))).data)
