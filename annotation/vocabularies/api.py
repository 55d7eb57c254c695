from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.access import require_site_admin
from annotation.jobs.api import JobSerializer, job_response
from annotation.jobs.queue import enqueue
from annotation.jobs.uploads import ApiUploadField
from annotation.vocabularies.importing import MAX_NAME_LENGTH
from annotation.vocabularies.models import Edition
from annotation.vocabularies.warming import warm_when_imported


class EditionSerializer(serializers.ModelSerializer[Edition]):
    vocabulary = serializers.CharField(source="vocabulary.name")

    class Meta:
        model = Edition
        fields = ["id", "vocabulary", "label", "checksum", "concept_count", "name_count", "created_at"]


class VocabularyUploadSerializer(serializers.Serializer[None]):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, help_text="An existing name gains an edition.")
    file = ApiUploadField()


class Icd10TitlesUploadSerializer(serializers.Serializer[None]):
    file = ApiUploadField()


@extend_schema(methods=["GET"], operation_id="list_editions", responses=EditionSerializer(many=True))
@extend_schema(
    methods=["POST"],
    operation_id="import_vocabulary",
    request={"multipart/form-data": VocabularyUploadSerializer},
    responses={202: JobSerializer},
)
@api_view(["GET", "POST"])
def vocabularies(request: Request) -> Response:
    """The editions of every vocabulary, for site admins."""
    user = require_site_admin(request)
    if request.method != "POST":
        editions = Edition.objects.select_related("vocabulary").order_by("id")
        return Response(EditionSerializer(editions, many=True).data)
    upload = VocabularyUploadSerializer(data=request.data)
    upload.is_valid(raise_exception=True)
    data = upload.validated_data
    job = enqueue("vocabularies.import", args={"name": data["name"]}, files=data["file"], user=user)
    warm_when_imported(job)
    return job_response(job)


@extend_schema(
    operation_id="import_icd10_titles",
    request={"multipart/form-data": Icd10TitlesUploadSerializer},
    responses={202: JobSerializer},
)
@api_view(["POST"])
def icd10_titles(request: Request, edition_id: int) -> Response:
    """Name the levels of ICD-10 in every edition of this edition's vocabulary, for site admins."""
    user = require_site_admin(request)
    edition = get_object_or_404(Edition, pk=edition_id)
    upload = Icd10TitlesUploadSerializer(data=request.data)
    upload.is_valid(raise_exception=True)
    files = upload.validated_data["file"]
    return job_response(
        enqueue("vocabularies.import_icd10_titles", args={"edition": edition.pk}, files=files, user=user)
    )
