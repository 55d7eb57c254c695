"""Searching and browsing a project's vocabulary."""

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.corpus.terms import search_index

MAX_RELATIVES = 200


class ConceptCardSerializer(serializers.Serializer):
    code = serializers.CharField()
    name = serializers.CharField()
    icd10 = serializers.ListField(child=serializers.CharField())
    path = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(allow_blank=True)),
        help_text="[code, title] steps from the chapter or root down.",
    )


class SearchQuerySerializer(serializers.Serializer):
    q = serializers.CharField(max_length=500, allow_blank=True, help_text="A name, synonym, reading or code.")
    limit = serializers.IntegerField(min_value=1, max_value=200, default=30)


class HitSerializer(ConceptCardSerializer):
    matched = serializers.CharField(allow_blank=True, help_text="What matched, unless it was the name.")


class HitsSerializer(serializers.Serializer):
    results = HitSerializer(many=True)


class CodeQuerySerializer(serializers.Serializer):
    code = serializers.CharField(max_length=200)


class RelativesSerializer(serializers.Serializer):
    concept = ConceptCardSerializer()
    broader = ConceptCardSerializer(many=True)
    narrower = ConceptCardSerializer(many=True)
    siblings = ConceptCardSerializer(many=True)


@extend_schema(operation_id="search_concepts", parameters=[SearchQuerySerializer], responses=HitsSerializer)
@api_view(["GET"])
@project_view(Role.ANNOTATOR)
def search(request: Request, member: Member) -> Response:
    """Find concepts, forgiving width, case, kana and common kanji variants."""
    query = SearchQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    catalogue = member.project.catalogue
    hits = search_index(member.project).search(query.validated_data["q"], query.validated_data["limit"])
    return Response(
        {"results": [{**catalogue.card(hit.concept.code), "matched": hit.matched} for hit in hits]}
    )


@extend_schema(
    operation_id="related_concepts", parameters=[CodeQuerySerializer], responses=RelativesSerializer
)
@api_view(["GET"])
@project_view(Role.ANNOTATOR)
def related(request: Request, member: Member) -> Response:
    """A concept's broader, narrower and sibling concepts, closest first."""
    query = CodeQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    catalogue = member.project.catalogue
    concept = catalogue.vocabulary.get(query.validated_data["code"])
    if concept is None:
        raise Http404
    hierarchy = catalogue.hierarchy
    relatives = {
        "broader": hierarchy.broader(concept.code),
        "narrower": hierarchy.narrower(concept.code),
        "siblings": hierarchy.siblings(concept.code),
    }
    cards = {
        kind: [catalogue.card(c.code) for c in found[:MAX_RELATIVES]] for kind, found in relatives.items()
    }
    return Response({"concept": catalogue.card(concept.code), **cards})
