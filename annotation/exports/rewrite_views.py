"""The report on a rewriting project's drafts, and the download of its corpus."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, content_negotiation_class
from rest_framework.request import Request

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.exports.api import AnyAccept
from annotation.exports.rewrites import FORMATS, export_rewrites, pairs_for


@project_view(Role.ADJUDICATOR)
def report(request: HttpRequest, member: Member) -> HttpResponse:
    # SARI's tokenizers take a moment to load.
    from annotation.exports.draft_scores import draft_scores

    pairs = pairs_for(member.project, member.user)
    return render(request, "exports/rewrites.html", {"sentences": len(pairs), "scores": draft_scores(pairs)})


@project_view(Role.ADMIN)
@require_POST
def download(request: HttpRequest, member: Member) -> HttpResponse:
    format_name = request.POST.get("format", "")
    return export_rewrites(project=member.project, actor=member.user, format_name=format_name).as_download()


class RewritesExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS))


@extend_schema(
    operation_id="export_rewrites",
    request=RewritesExportSerializer,
    responses={(200, media_type): OpenApiTypes.BINARY for _, media_type in FORMATS.values()},
)
@api_view(["POST"])
@content_negotiation_class(AnyAccept)
@project_view(Role.ADMIN)
def download_api(request: Request, member: Member) -> HttpResponse:
    """Download the approved sentences of a rewriting project."""
    asked = RewritesExportSerializer(data=request.data)
    asked.is_valid(raise_exception=True)
    format_name = asked.validated_data["format"]
    return export_rewrites(project=member.project, actor=member.user, format_name=format_name).as_download()
