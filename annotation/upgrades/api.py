from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.errors import Refusal
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.blindness import Sight
from annotation.upgrades.preview import Preview, newer_edition
from annotation.upgrades.upgrading import upgrade_project
from annotation.vocabularies.models import Edition

MAX_ID = 2**31 - 1
KINDS = "`retired`, `merged`, `renamed` or `added`."


class UpgradeSerializer(serializers.Serializer):
    edition = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, help_text="The id that the preview gave."
    )


class UpgradeQuerySerializer(serializers.Serializer):
    edition = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, required=False, help_text="An edition's id. The default is the newest."
    )
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=MAX_ID, default=0)


class UpgradeTouchesSerializer(serializers.Serializer):
    labels = serializers.IntegerField()
    gold = serializers.IntegerField()
    examples = serializers.IntegerField()
    rules = serializers.ListField(child=serializers.IntegerField())


class UpgradeConceptSerializer(serializers.Serializer):
    code = serializers.CharField()
    name = serializers.CharField()


class UpgradeChangeSerializer(UpgradeConceptSerializer):
    kind = serializers.CharField(help_text=KINDS)
    becomes = UpgradeConceptSerializer(allow_null=True)
    successors = UpgradeConceptSerializer(many=True)
    touches = UpgradeTouchesSerializer(allow_null=True)


class UpgradeSummarySerializer(serializers.Serializer):
    kind = serializers.CharField(help_text=KINDS)
    concepts = serializers.IntegerField()
    touches = UpgradeTouchesSerializer(allow_null=True)


class UpgradePreviewSerializer(serializers.Serializer):
    edition = serializers.IntegerField()
    edition_label = serializers.CharField()
    summary = UpgradeSummarySerializer(many=True)
    count = serializers.IntegerField()
    results = UpgradeChangeSerializer(many=True)


class UpgradeResultSerializer(UpgradeSerializer):
    sent_back = serializers.IntegerField(help_text="Gold mentions that have a retired code.")


def wanted_edition(member: Member, pk: int | None) -> Edition:
    edition = newer_edition(member.project, pk=pk)
    if edition is None:
        raise Refusal("The project is on the newest edition of its vocabulary.")
    return edition


@extend_schema(
    methods=["GET"],
    operation_id="preview_upgrade",
    parameters=[UpgradeQuerySerializer],
    responses=UpgradePreviewSerializer,
)
@extend_schema(
    methods=["POST"],
    operation_id="upgrade_project",
    request=UpgradeSerializer,
    responses=UpgradeResultSerializer,
)
@api_view(["GET", "POST"])
@project_view(Role.ADMIN)
def upgrade(request: Request, member: Member) -> Response:
    """Preview the move to a newer edition, or make it. With work open, `touches` is null and POST refused."""
    if request.method == "POST":
        sent = UpgradeSerializer(data=request.data)
        sent.is_valid(raise_exception=True)
        edition = wanted_edition(member, sent.validated_data["edition"])
        sent_back = upgrade_project(project=member.project, edition=edition, actor=member.user)
        return Response({"edition": edition.pk, "sent_back": sent_back})
    query = UpgradeQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    edition = wanted_edition(member, query.validated_data.get("edition"))
    preview = Preview(Sight(member.project, member.user), edition)
    shown = preview.changes[query.validated_data["offset"] :][: query.validated_data["limit"]]
    return Response(
        {
            "edition": edition.pk,
            "edition_label": edition.label,
            "summary": preview.summary(),
            "count": len(preview.changes),
            "results": [preview.describe(change) for change in shown],
        }
    )
