from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, content_negotiation_class
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.exports.api import AnyAccept
from annotation.exports.subsets import Subset
from annotation.jobs.api import JobSerializer, job_response
from annotation.releases.models import NAME_LENGTH
from annotation.releases.options import DEFAULT_SHARES, MAX_SEED, Options
from annotation.releases.reading import download, releases_for
from annotation.releases.requesting import request_release


class NewReleaseSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=NAME_LENGTH)
    subset = serializers.ChoiceField(Subset.values, default=Subset.GOLD.value)
    seed = serializers.IntegerField(min_value=0, max_value=MAX_SEED, default=0)
    shares = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=100),
        max_length=len(DEFAULT_SHARES),
        default=list(DEFAULT_SHARES),
        help_text="Percentages for training, development and test.",
    )
    with_text = serializers.BooleanField(default=False)
    with_names = serializers.BooleanField(default=False)
    language = serializers.ChoiceField([code for code, _ in settings.LANGUAGES], default="ja")


class ReleaseSerializer(NewReleaseSerializer):
    id = serializers.IntegerField()
    document_count = serializers.IntegerField()
    mention_count = serializers.IntegerField()
    sha256 = serializers.CharField(help_text="Of the zip.")
    size = serializers.IntegerField(help_text="In bytes.")
    created_at = serializers.DateTimeField()


@extend_schema(methods=["GET"], operation_id="list_releases", responses=ReleaseSerializer(many=True))
@extend_schema(
    methods=["POST"],
    operation_id="create_release",
    request=NewReleaseSerializer,
    responses={202: JobSerializer},
)
@api_view(["GET", "POST"])
@project_view(Role.ADMIN)
def releases(request: Request, member: Member) -> Response:
    """The project's frozen data sets, newest first. A new one is made by a job."""
    if request.method != "POST":
        return Response(ReleaseSerializer(releases_for(member), many=True).data)
    asked = NewReleaseSerializer(data=request.data)
    asked.is_valid(raise_exception=True)
    options = Options(**asked.validated_data)
    return job_response(request_release(project=member.project, options=options, actor=member.user))


@extend_schema(
    operation_id="download_release", request=None, responses={(200, "application/zip"): OpenApiTypes.BINARY}
)
@api_view(["POST"])
@content_negotiation_class(AnyAccept)
@project_view(Role.ADMIN)
def download_release(request: Request, member: Member, release_id: int) -> HttpResponse:
    """The release's zip. It is a POST because it is audited and counts as having seen the answers."""
    return download(member, release_id)
