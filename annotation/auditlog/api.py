from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.access import require_site_admin
from annotation.accounts.models import User
from annotation.auditlog.events import DAYS, narrowed, readable_events
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Project, Role


class AuditQuerySerializer(serializers.Serializer):
    action = serializers.CharField(max_length=50, default="", allow_blank=True)
    actor = serializers.CharField(max_length=150, default="", allow_blank=True, help_text="A username.")
    project = serializers.CharField(max_length=50, default="", allow_blank=True, help_text="A slug.")
    since = serializers.DateField(required=False, validators=DAYS, help_text="The first day.")
    until = serializers.DateField(required=False, validators=DAYS, help_text="The last day.")
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=2**31, default=0)


class AuditEventSerializer(serializers.Serializer):
    """It has no id: the gaps between ids would count the events that are hidden."""

    at = serializers.DateTimeField()
    actor = serializers.CharField(source="actor.username", allow_null=True, help_text="Null for a command.")
    action = serializers.CharField()
    project = serializers.CharField(allow_blank=True)
    detail = serializers.DictField()


_PAGE = inline_serializer(
    "AuditPage",
    {
        "count": serializers.IntegerField(),
        "blind": serializers.BooleanField(help_text="Your open work hides some events."),
        "results": AuditEventSerializer(many=True),
    },
)


def _described(operation_id: str) -> Callable[[Any], Any]:
    return extend_schema(operation_id=operation_id, parameters=[AuditQuerySerializer], responses=_PAGE)


def _page(request: Request, reader: User, project: Project | None) -> Response:
    query = AuditQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    limit, offset = query.validated_data.pop("limit"), query.validated_data.pop("offset")
    events, blind = readable_events(reader, project)
    events = narrowed(events, **query.validated_data)
    results = AuditEventSerializer(events[offset : offset + limit], many=True).data
    return Response({"count": events.count(), "blind": blind, "results": results})


@_described("list_site_audit_events")
@api_view(["GET"])
def site_log(request: Request) -> Response:
    """The whole site's audit log, newest first. For site admins."""
    return _page(request, require_site_admin(request), None)


@_described("list_project_audit_events")
@api_view(["GET"])
@project_view(Role.ADMIN)
def project_log(request: Request, member: Member) -> Response:
    """The project's audit log, newest first."""
    return _page(request, member.user, member.project)
