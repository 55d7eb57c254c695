"""Uploading documents and labels, from a page or through the API."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.forms import refusals_shown_on
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.jobs.api import JobSerializer, job_response
from annotation.jobs.held import held, hold
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.jobs.uploads import ApiUploadField, Files, UploadField
from annotation.workflows.import_preview import LAST_HEADER_ROW, preview_of, propose_field
from normalizers.formats.raw_layout import Unit

COLUMN_HELP = "For raw text: a heading, a number from 1, or `none`. Guessed if left out."


class DocumentsForm(forms.Form):
    file = UploadField(label=_("Files"), multiple=True)
    propose = propose_field()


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
    propose = serializers.BooleanField(default=True, help_text="Propose mentions in documents with none.")
    unit = serializers.ChoiceField(
        list(map(str, Unit)), required=False, help_text="For raw text: what becomes one document."
    )
    sheet = serializers.CharField(max_length=200, required=False, trim_whitespace=False)
    header_row = serializers.IntegerField(
        min_value=0, max_value=LAST_HEADER_ROW, required=False, help_text="0 if there is no header."
    )
    text_column = serializers.ListField(
        child=serializers.CharField(max_length=200), max_length=200, required=False, help_text=COLUMN_HELP
    )
    id_column = serializers.CharField(max_length=200, required=False, help_text=COLUMN_HELP)
    source_column = serializers.CharField(max_length=200, required=False, help_text=COLUMN_HELP)
    group_column = serializers.CharField(max_length=200, required=False, help_text=COLUMN_HELP)
    title_column = serializers.CharField(max_length=200, required=False, help_text=COLUMN_HELP)


class LabelsUploadSerializer(serializers.Serializer):
    file = ApiUploadField()
    name = serializers.CharField(max_length=200, default="", allow_blank=True, help_text="The round's name.")


def _start(kind: str, member: Member, file: Files, **args: Any) -> Job:
    return enqueue(kind, args=args, project=member.project.slug, user=member.user, files=file)


@project_view(Role.ADMIN)
def documents_page(request: HttpRequest, member: Member) -> HttpResponse:
    if "upload" in request.GET:
        return _preview_page(request, member, request.GET["upload"])
    form = DocumentsForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        files = form.cleaned_data["file"]
        with refusals_shown_on(form):
            if preview_of(files) is None:
                job = _start("documents.import", member, files, propose=form.cleaned_data["propose"])
                return redirect("job", job.pk)
            key = hold(files=files, owner=member.user, project=member.project.slug)
            return redirect(f"{request.path}?upload={key}{'' if form.cleaned_data['propose'] else '&bare'}")
    return render(request, "workflows/import_documents.html", {"form": form})


def _preview_page(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    upload = held(key if key.isalnum() else "", member.user, member.project.slug)
    action = request.POST.get("action")
    if action == "discard":
        upload.delete()
        return redirect(request.path)
    files = [(bytes(content), name) for content, name in upload.values_list("content", "name")]
    preview = preview_of(files, request.POST or None)
    if preview is None:
        messages.info(request, _("That upload was already used, or is over a day old."))
        return redirect(request.path)
    if action == "import" and preview.is_confirmed:
        with transaction.atomic():
            upload.delete()
            choices = asdict(preview.choices)
            job = _start(
                "documents.import", member, files, choices=choices, propose="propose" in request.POST
            )
        return redirect("job", job.pk)
    if not request.POST:
        preview.form.initial["propose"] = "bare" not in request.GET
    context = {"preview": preview, "focus": request.POST.get("focus", "")}
    return render(request, "workflows/import_preview.html", context)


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
    choices = dict(given.validated_data)
    files, propose = choices.pop("file"), choices.pop("propose")
    return job_response(_start("documents.import", member, files, choices=choices, propose=propose))


@extend_schema(operation_id="import_labels", request=LabelsUploadSerializer, responses={202: JobSerializer})
@api_view(["POST"])
@parser_classes([MultiPartParser])
@project_view(Role.ADMIN)
def labels_api(request: Request, member: Member) -> Response:
    """Add labels made elsewhere as a finished round, as a job."""
    given = LabelsUploadSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    return job_response(_start("labels.import", member, **given.validated_data))
