from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.agreement.report import report_on
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.blindness import Sight


@extend_schema(operation_id="round_agreement", responses=OpenApiTypes.OBJECT)
@api_view(["GET"])
@project_view(Role.ADJUDICATOR)
def agreement(request: Request, member: Member, number: int) -> Response:
    """The round's agreement, as `goi agreement --json` prints it."""
    round = get_object_or_404(member.project.rounds, number=number)
    return Response(report_on(round, Sight(member.project, member.user)).as_json())
