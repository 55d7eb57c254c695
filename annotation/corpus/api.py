from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.access import require_site_admin, user_of
from annotation.common.addresses import link_to_share
from annotation.common.api import Pagination
from annotation.corpus import members, serializers
from annotation.corpus.access import member_of, project_view, projects_with_roles
from annotation.corpus.listing import listed_documents
from annotation.corpus.models import Member, Role
from annotation.corpus.projects import create_project
from annotation.vocabularies.importing import newest_edition
from normalizers import documents as plain
from normalizers.formats import document_record


@extend_schema(
    methods=["GET"], operation_id="list_projects", responses=serializers.ProjectSerializer(many=True)
)
@extend_schema(
    methods=["POST"],
    operation_id="create_project",
    request=serializers.NewProjectSerializer,
    responses={201: serializers.ProjectSerializer},
)
@api_view(["GET", "POST"])
def projects(request: Request) -> Response:
    """Your projects. Only a site admin can create one."""
    if request.method != "POST":
        return Response(serializers.ProjectSerializer(projects_with_roles(user_of(request)), many=True).data)
    user = require_site_admin(request)
    sent = serializers.NewProjectSerializer(data=request.data)
    sent.is_valid(raise_exception=True)
    edition = newest_edition(sent.validated_data.pop("vocabulary"))
    project = create_project(**sent.validated_data, edition=edition, actor=user)
    return Response(serializers.ProjectSerializer(member_of(user, project.slug)).data, status=201)


@extend_schema(operation_id="list_members", responses=serializers.MemberSerializer(many=True))
@api_view(["GET"])
@project_view(Role.ADMIN)
def member_list(request: Request, member: Member) -> Response:
    return Response(serializers.MemberSerializer(members.members_of(member.project), many=True).data)


@extend_schema(
    methods=["PUT"],
    operation_id="change_role",
    request=serializers.MemberSerializer,
    responses=serializers.MemberSerializer,
)
@extend_schema(methods=["DELETE"], operation_id="remove_member", responses={204: None})
@api_view(["PUT", "DELETE"])
@project_view(Role.ADMIN)
def member_detail(request: Request, member: Member, user_id: int) -> Response:
    """Removal keeps the person's labels. The last admin can be neither removed nor demoted."""
    other = get_object_or_404(member.project.members, user=user_id)
    if request.method == "DELETE":
        members.remove_member(member=other, actor=member.user)
        return Response(status=204)
    sent = serializers.MemberSerializer(data=request.data)
    sent.is_valid(raise_exception=True)
    members.change_role(member=other, role=sent.validated_data["role"], actor=member.user)
    return Response(serializers.MemberSerializer(other).data)


@extend_schema(
    methods=["GET"], operation_id="list_invitations", responses=serializers.InvitationSerializer(many=True)
)
@extend_schema(
    methods=["POST"],
    operation_id="invite",
    request=serializers.InvitationSerializer,
    responses={201: serializers.NewInvitationSerializer},
)
@api_view(["GET", "POST"])
@project_view(Role.ADMIN)
def invitations(request: Request, member: Member) -> Response:
    """Invitations that can still be accepted."""
    if request.method != "POST":
        pending = members.pending_invitations().filter(project=member.project)
        return Response(serializers.InvitationSerializer(pending, many=True).data)
    sent = serializers.InvitationSerializer(data=request.data)
    sent.is_valid(raise_exception=True)
    invitation, path = members.invite(project=member.project, actor=member.user, **sent.validated_data)
    context = {"url": link_to_share(request, path)}
    return Response(serializers.NewInvitationSerializer(invitation, context=context).data, status=201)


@extend_schema(operation_id="revoke_invitation", responses={204: None})
@api_view(["DELETE"])
@project_view(Role.ADMIN)
def invitation_detail(request: Request, member: Member, invitation_id: int) -> Response:
    invitation = get_object_or_404(member.project.invitations, pk=invitation_id)
    members.revoke_invitation(invitation=invitation, actor=member.user)
    return Response(status=204)


@extend_schema(
    operation_id="list_documents",
    parameters=[serializers.DocumentQuerySerializer],
    responses=serializers.DocumentPageSerializer,
)
@api_view(["GET"])
@project_view(Role.ADMIN)
def documents(request: Request, member: Member) -> Response:
    query = serializers.DocumentQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    wanted = query.validated_data
    listed = listed_documents(member.project, q=wanted.get("q", ""), source=wanted.get("source", ""))
    pagination = Pagination()
    page = pagination.paginate_queryset(listed, request)
    return pagination.get_paginated_response(serializers.ListedDocumentSerializer(page, many=True).data)


@extend_schema(operation_id="get_document", responses=serializers.DocumentRecordSerializer)
@api_view(["GET"])
@project_view(Role.ADMIN)
def document(request: Request, member: Member, document_id: int) -> Response:
    """A document as a line of JSON Lines holds it, without answers."""
    stored = get_object_or_404(member.project.documents, pk=document_id)
    record = plain.Document(stored.name, stored.text, stored.source, stored.group, stored.title)
    record.mentions = [
        plain.Mention(mention.start, mention.end, mention.text, certainty=mention.certainty)
        for mention in stored.mentions.filter(retired_at=None).order_by("start", "end")
    ]
    return Response(document_record(record))
