from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.adjudication import serializers as shapes
from annotation.adjudication.patterns import (
    Changed,
    pair_of,
    pattern_mentions,
    pattern_rows,
    repeated_patterns,
    rule_on_pattern,
    undo_batch,
)
from annotation.common.errors import explain
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.blindness import Sight
from normalizers.documents import answer_from_key, answer_key


@extend_schema(
    operation_id="list_disputed_patterns",
    parameters=[shapes.PatternWindowSerializer],
    responses=shapes.DisputedPatternsSerializer,
)
@api_view(["GET"])
@project_view(Role.ADJUDICATOR)
def patterns(request: Request, member: Member) -> Response:
    """The pairs of answers that are disputed on more than one mention, the most frequent first."""
    query = shapes.PatternWindowSerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    found = repeated_patterns(Sight(member.project, member.user))
    results = [
        {"first": answer_from_key(first), "second": answer_from_key(second), "count": count}
        for (first, second), count in found[query.window]
    ]
    return Response({"count": len(found), "results": results})


@extend_schema(
    operation_id="list_pattern_cases",
    parameters=[shapes.PatternCasesQuerySerializer],
    responses=shapes.PatternCasesSerializer,
)
@api_view(["GET"])
@project_view(Role.ADJUDICATOR)
def pattern_cases(request: Request, member: Member) -> Response:
    """The disputed mentions that have both answers among their sides, each in context and with its basis."""
    query = shapes.PatternCasesQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    sight = Sight(member.project, member.user)
    pair = pair_of(member.project, query.validated_data["first"], query.validated_data["second"])
    found = pattern_mentions(sight, pair)
    return Response({"count": len(found), "results": pattern_rows(sight, pair, found[query.window])})


@extend_schema(
    operation_id="rule_on_pattern",
    request=shapes.PatternRulingSerializer,
    responses={200: shapes.RulingBatchSerializer, 409: shapes.ChangedMentionsSerializer},
)
@api_view(["POST"])
@project_view(Role.ADJUDICATOR)
def pattern_ruling(request: Request, member: Member) -> Response:
    """Rule on all of these mentions or on none. Sending the same request again stores nothing more."""
    body = shapes.PatternRulingSerializer(data=request.data)
    body.is_valid(raise_exception=True)
    fields = dict(body.validated_data)
    bases = {entry["mention"]: entry["basis"] for entry in fields.pop("mentions")}
    first, second = answer_key(fields.pop("first")), answer_key(fields.pop("second"))
    try:
        batch = rule_on_pattern(member=member, bases=bases, first=first, second=second, **fields)
    except Changed as error:
        return Response({"detail": explain(error), "changed": error.mention_ids}, status=error.status)
    return Response({"batch": batch.pk, "mentions": sorted(bases)})


@extend_schema(operation_id="undo_pattern_ruling", request=None, responses=shapes.UndoneBatchSerializer)
@api_view(["POST"])
@project_view(Role.ADJUDICATOR)
def undo_pattern(request: Request, member: Member, batch_id: int) -> Response:
    """Withdraw a batch's rulings. A mention that was ruled on again since keeps that ruling."""
    return Response(undo_batch(member=member, batch_id=batch_id)._asdict())
