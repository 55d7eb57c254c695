"""GET says what a deletion would do, and POST does it."""

from collections.abc import Callable, Iterable
from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.deletion import deleting
from annotation.deletion.remains import remains_of
from normalizers.errors import Note


class DeletionSerializer(serializers.Serializer):
    deleted = serializers.BooleanField()
    releases = serializers.ListField(child=serializers.CharField(), help_text="Names.")
    notes = serializers.ListField(child=serializers.CharField())


class ProjectDeletionSerializer(serializers.Serializer):
    confirm = serializers.CharField(max_length=50, help_text="The project's slug.")


def _deletion_view(subject: str, body: Any = None) -> Callable[[Callable[..., Response]], Any]:
    preview = extend_schema(
        methods=["GET"], operation_id=f"preview_{subject}_deletion", responses=DeletionSerializer
    )
    delete = extend_schema(
        methods=["POST"], operation_id=f"delete_{subject}", request=body, responses=DeletionSerializer
    )
    return lambda view: preview(delete(api_view(["GET", "POST"])(project_view(Role.ADMIN)(view))))


def _answer(request: Request, releases: Iterable[str], notes: list[Note]) -> Response:
    rendered = [note.render(gettext) for note in notes]
    return Response({"deleted": request.method == "POST", "releases": list(releases), "notes": rendered})


@_deletion_view("document")
def delete_document(request: Request, member: Member, document_id: int) -> Response:
    """POST deletes the document for good. `releases` are those that hold its text, and go on doing so."""
    document = get_object_or_404(member.project.documents, pk=document_id)
    if request.method == "POST":
        remains, warnings = deleting.delete_document(document=document, actor=member.user)
    else:
        remains, warnings = remains_of(document, member.user), []
    return _answer(request, (release.name for release in remains.releases), remains.notes + warnings)


@_deletion_view("project", ProjectDeletionSerializer)
def delete_project(request: Request, member: Member) -> Response:
    """POST deletes the project for good. `releases` are those that go with it."""
    if request.method != "POST":
        return _answer(request, member.project.releases.values_list("name", flat=True), [])
    sent = ProjectDeletionSerializer(data=request.data)
    sent.is_valid(raise_exception=True)
    releases, warnings = deleting.delete_project(
        project=member.project, actor=member.user, **sent.validated_data
    )
    return _answer(request, releases, warnings)


@_deletion_view("release")
def delete_release(request: Request, member: Member, release_id: int) -> Response:
    """POST deletes the release for good."""
    release = get_object_or_404(member.project.releases, pk=release_id)
    warnings = deleting.delete_release(release=release, actor=member.user) if request.method == "POST" else []
    return _answer(request, [release.name], warnings)
