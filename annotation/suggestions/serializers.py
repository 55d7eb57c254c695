from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers as s

from annotation.corpus.models import TermList
from annotation.jobs.uploads import ApiUploadField
from annotation.suggestions.stored import CANDIDATES_SHOWN
from normalizers.linking import Reason

MAX_DOCUMENTS = 100
MAX_MENTIONS = 1000
MAX_MENTION_LENGTH = 500
MAX_CHARACTERS = 500_000
MAX_TOP = 50


class CandidateSerializer(s.Serializer):
    code = s.CharField()
    score = s.FloatField(allow_null=True, help_text="Null for a search hit, until a worker has run.")
    reason = s.ChoiceField([reason.value for reason in Reason], allow_null=True)
    support = s.ListField(
        child=s.ListField(child=s.IntegerField()), help_text="[start, end] of the words that speak for it."
    )


class SuggestionSerializer(s.Serializer):
    candidates = CandidateSerializer(many=True)
    nil = s.FloatField(allow_null=True, help_text="The chance that the answer is NIL.")
    parts = s.ListField(child=s.CharField(), help_text="For a composite mention, the code of each part.")


class LinkMentionSerializer(s.Serializer):
    start = s.IntegerField(min_value=0, max_value=MAX_CHARACTERS, help_text="In code points.")
    end = s.IntegerField(min_value=1, max_value=MAX_CHARACTERS, help_text="In code points, exclusive.")
    text = s.CharField(required=False, trim_whitespace=False, max_length=MAX_MENTION_LENGTH)


class LinkDocumentSerializer(s.Serializer):
    id = s.CharField(max_length=200, allow_blank=True, default="")
    text = s.CharField(max_length=MAX_CHARACTERS, trim_whitespace=False)
    source = s.CharField(max_length=200, allow_blank=True, default="")  # type: ignore[assignment]
    group = s.CharField(max_length=200, allow_blank=True, default="")
    mentions = s.ListField(child=LinkMentionSerializer(), max_length=MAX_MENTIONS)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for mention in attrs["mentions"]:
            start, end = mention["start"], mention["end"]
            if not start < end <= min(len(attrs["text"]), start + MAX_MENTION_LENGTH):
                problem = _(
                    "%(start)s–%(end)s is not a stretch of 1 to %(limit)s characters within the text."
                )
            elif mention.setdefault("text", attrs["text"][start:end]) != attrs["text"][start:end]:
                problem = _("The mention's text differs from the document's at %(start)s–%(end)s.")
            else:
                continue
            raise s.ValidationError(problem % {**mention, "limit": MAX_MENTION_LENGTH})
        return attrs


class LinkSerializer(s.Serializer):
    documents = s.ListField(child=LinkDocumentSerializer(), max_length=MAX_DOCUMENTS)
    top = s.IntegerField(min_value=1, max_value=MAX_TOP, default=CANDIDATES_SHOWN)

    def validate_documents(self, documents: list[dict[str, Any]]) -> list[dict[str, Any]]:
        mentions = sum(len(document["mentions"]) for document in documents)
        if mentions > MAX_MENTIONS or sum(len(document["text"]) for document in documents) > MAX_CHARACTERS:
            raise s.ValidationError(
                _("Send at most %(mentions)s mentions and %(characters)s characters at a time.")
                % {"mentions": MAX_MENTIONS, "characters": MAX_CHARACTERS}
            )
        return documents


class NamedCandidateSerializer(CandidateSerializer):
    name = s.CharField()


class LinkedMentionSerializer(LinkMentionSerializer, SuggestionSerializer):
    candidates = NamedCandidateSerializer(many=True)


class LinkedDocumentSerializer(s.Serializer):
    id = s.CharField()
    mentions = LinkedMentionSerializer(many=True)


class LinkedSerializer(s.Serializer):
    trained_at = s.DateTimeField(allow_null=True, help_text="Null until a worker has trained a model.")
    documents = LinkedDocumentSerializer(many=True)


class TermListSerializer(s.ModelSerializer[TermList]):
    shared = s.SerializerMethodField(help_text="It belongs to the vocabulary, not to one project.")

    class Meta:
        model = TermList
        fields = ["id", "kind", "name", "entry_count", "shared", "created_at"]

    def get_shared(self, term_list: TermList) -> bool:
        return term_list.project_id is None


class TermListUploadSerializer(s.Serializer):
    kind = s.ChoiceField(TermList.Kind.choices, default=TermList.Kind.DICTIONARY)
    file = ApiUploadField()
