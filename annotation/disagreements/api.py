from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.disagreements.analysis import analyse
from annotation.labelling.blindness import Sight


@extend_schema(operation_id="round_disagreements", responses=OpenApiTypes.OBJECT)
@api_view(["GET"])
@project_view(Role.ADJUDICATOR)
def disagreements(request: Request, member: Member, number: int) -> Response:
    """The round's disagreements: `kinds`, repeated `pairs` and `surfaces`, and annotators' `leans`."""
    round = get_object_or_404(member.project.rounds, number=number)
    return Response(analyse(round, Sight(member.project, member.user)).as_json())
