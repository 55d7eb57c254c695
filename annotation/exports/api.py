from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, content_negotiation_class
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.exports.exporting import LEFT_OUT_HEADER, LOSSES_HEADER, export_project
from annotation.exports.formats import FORMATS
from annotation.exports.subsets import Subset
from normalizers.formats.writing import LOSSES


class ExportSerializer(serializers.Serializer):
    subset = serializers.ChoiceField(Subset.values)
    format = serializers.ChoiceField(list(FORMATS))


class AnyAccept(DefaultContentNegotiation):
    """A client may ask for the file's own media type. Refusals are JSON all the same."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


@extend_schema(
    operation_id="export",
    request=ExportSerializer,
    responses={(200, format.media_type): OpenApiTypes.BINARY for format in FORMATS.values()},
    parameters=[
        OpenApiParameter(
            LEFT_OUT_HEADER,
            location=OpenApiParameter.HEADER,
            response=[200],
            description="The mentions left out, by status: `disputed=2, incomplete=5`, or `none`.",
        ),
        OpenApiParameter(
            LOSSES_HEADER,
            location=OpenApiParameter.HEADER,
            response=[200],
            description="What the format cannot hold: `alternatives=1, group=20`, or `none`. "
            f"The keys are {', '.join(LOSSES)}.",
        ),
    ],
)
@api_view(["POST"])
@content_negotiation_class(AnyAccept)
@project_view(Role.ADMIN)
def export(request: Request, member: Member) -> HttpResponse:
    """Download a data set. It is a POST because it is audited and counts as having seen the answers."""
    asked = ExportSerializer(data=request.data)
    asked.is_valid(raise_exception=True)
    subset, format_name = Subset(asked.validated_data["subset"]), asked.validated_data["format"]
    made = export_project(project=member.project, actor=member.user, subset=subset, format_name=format_name)
    return made.as_download()
