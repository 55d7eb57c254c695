"""Uploading documents and labels, from a page or through the API."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.jobs.api import JobSerializer, job_response
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.jobs.uploads import ApiUploadField, Files, UploadField


class DocumentsForm(forms.Form):
    file = UploadField(label=_("Files"), multiple=True)


class LabelsForm(forms.Form):
    file = UploadField(label=_("File"))
    name = forms.CharField(
        label=_("Name of the round"),
        max_length=200,
        required=False,
        help_text=_("If left empty, the file's name."),
    )


class DocumentsUploadSerializer(serializers.Serializer):
    file = ApiUploadField(multiple=True)


class LabelsUploadSerializer(serializers.Serializer):
    file = ApiUploadField()
    name = serializers.CharField(max_length=200, default="", allow_blank=True, help_text="The round's name.")


def _start(kind: str, member: Member, file: Files, **args: str) -> Job:
    return enqueue(kind, args=args, project=member.project.slug, user=member.user, files=file)


@project_view(Role.ADMIN)
def documents_page(request: HttpRequest, member: Member) -> HttpResponse:
    form = DocumentsForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect("job", _start("documents.import", member, **form.cleaned_data).pk)
    return render(request, "workflows/import_documents.html", {"form": form})


@project_view(Role.ADMIN)
def labels_page(request: HttpRequest, member: Member) -> HttpResponse:
    form = LabelsForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect("job", _start("labels.import", member, **form.cleaned_data).pk)
    return render(request, "workflows/import_labels.html", {"form": form})


@extend_schema(
    operation_id="import_documents", request=DocumentsUploadSerializer, responses={202: JobSerializer}
)
@api_view(["POST"])
@parser_classes([MultiPartParser])
@project_view(Role.ADMIN)
def documents_api(request: Request, member: Member) -> Response:
    """Add documents and their mentions, as a job."""
    given = DocumentsUploadSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    return job_response(_start("documents.import", member, **given.validated_data))


@extend_schema(operation_id="import_labels", request=LabelsUploadSerializer, responses={202: JobSerializer})
@api_view(["POST"])
@parser_classes([MultiPartParser])
@project_view(Role.ADMIN)
def labels_api(request: Request, member: Member) -> Response:
    """Add labels made elsewhere as a finished round, as a job."""
    given = LabelsUploadSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    return job_response(_start("labels.import", member, **given.validated_data))
