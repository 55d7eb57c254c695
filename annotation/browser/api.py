import unicodedata
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.adjudication.serializers import CaseAnswerSerializer
from annotation.browser.listing import Filter, Listing
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role

MAX_NUMBER = 2**31 - 1


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(max_length=200, default="", allow_blank=True, help_text=help_text)


class MentionFilterSerializer(serializers.Serializer):
    q = _text("Part of a mention's text, in any width, case or kana, or a document's whole id.")
    concept = _text("A code that the gold or a submitted answer has. For an annotator, their own answer.")
    state = _text("A mention's status. For an annotator, `untouched`, `skipped` or `answered`.")
    round = serializers.IntegerField(min_value=1, max_value=MAX_NUMBER, default=None, allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        # A serializer has a `source` of its own.
        return {**super().get_fields(), "source": _text("A document's source.")}

    def validate_concept(self, code: str) -> str:
        """A Japanese keyboard types full-width digits."""
        return unicodedata.normalize("NFKC", code)


class MentionQuerySerializer(MentionFilterSerializer):
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=MAX_NUMBER, default=0)


class OwnAnswerSerializer(serializers.Serializer):
    round = serializers.IntegerField()
    state = serializers.CharField()
    answer = CaseAnswerSerializer(allow_null=True)


class FoundMentionSerializer(serializers.Serializer):
    mention = serializers.IntegerField()
    document = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    text = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()
    status = serializers.CharField(allow_null=True, help_text="Null if hidden, and for annotators.")
    gold = CaseAnswerSerializer(many=True)
    answers = CaseAnswerSerializer(many=True, help_text="The distinct submitted answers.")
    own = OwnAnswerSerializer(many=True, help_text="For annotators only.")

    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), "source": serializers.CharField()}


class FoundMentionsSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    results = FoundMentionSerializer(many=True)


@extend_schema(
    operation_id="find_mentions", parameters=[MentionQuerySerializer], responses=FoundMentionsSerializer
)
@api_view(["GET"])
@project_view(Role.ANNOTATOR)
def mentions(request: Request, member: Member) -> Response:
    """The project's mentions, in order of document and place. Annotators get those assigned to them."""
    query = MentionQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    limit, offset = query.validated_data.pop("limit"), query.validated_data.pop("offset")
    listing = Listing(member)
    found = listing.find(Filter(**query.validated_data))
    return Response({"count": found.count(), "results": listing.rows(list(found[offset : offset + limit]))})
