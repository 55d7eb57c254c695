from typing import Any

from rest_framework import serializers

from annotation.corpus.models import Document, Invitation, Project, Role
from annotation.vocabularies.api import EditionSerializer
from annotation.vocabularies.importing import MAX_NAME_LENGTH


class ProjectSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField(source="project.slug")
    name = serializers.CharField(source="project.name")
    task = serializers.ChoiceField(Project.Task.choices, source="project.task")
    edition = EditionSerializer(source="project.edition")
    role = serializers.ChoiceField(Role.choices, help_text="Your role in it.")


class NewProjectSerializer(serializers.Serializer[None]):
    slug = serializers.CharField(max_length=50)
    name = serializers.CharField(max_length=200, default="", allow_blank=True)
    vocabulary = serializers.CharField(max_length=MAX_NAME_LENGTH, help_text="Its newest edition is used.")
    task = serializers.ChoiceField(Project.Task.choices, default=Project.Task.LINKING.value)


class MemberSerializer(serializers.Serializer[Any]):
    user_id = serializers.IntegerField(read_only=True)
    username = serializers.CharField(source="user.username", read_only=True)
    name = serializers.CharField(source="user.name", read_only=True)
    is_active = serializers.BooleanField(source="user.is_active", read_only=True)
    role = serializers.ChoiceField(Role.choices)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    class Meta:
        model = Invitation
        fields = ["id", "role", "invitee", "expires_at"]
        read_only_fields = ["expires_at"]


class NewInvitationSerializer(InvitationSerializer):
    url = serializers.SerializerMethodField(help_text="Works once, and is given only in this response.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "url"]

    def get_url(self, invitation: Invitation) -> str:
        return str(self.context["url"])


class DocumentQuerySerializer(serializers.Serializer[None]):
    q = serializers.CharField(max_length=200, required=False, help_text="Part of an id, a title or a text.")
    source: Any = serializers.CharField(max_length=200, required=False, trim_whitespace=False)
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=2**31, default=0)


class ListedDocumentSerializer(serializers.ModelSerializer[Document]):
    document_id = serializers.IntegerField(source="pk", help_text="For this API's addresses.")
    id = serializers.CharField(source="name", help_text="The id that it has in your files.")
    length = serializers.IntegerField(help_text="In Unicode code points.")
    mention_count = serializers.IntegerField()

    class Meta:
        model = Document
        fields = ["document_id", "id", "source", "group", "title", "length", "mention_count"]


class DocumentPageSerializer(serializers.Serializer[None]):
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = ListedDocumentSerializer(many=True)


class DocumentSpanSerializer(serializers.Serializer[None]):
    start = serializers.IntegerField(help_text="In Unicode code points.")
    end = serializers.IntegerField(help_text="Exclusive.")
    text = serializers.CharField()
    certainty = serializers.CharField(required=False)


class DocumentRecordSerializer(serializers.Serializer[None]):
    id = serializers.CharField()
    source: Any = serializers.CharField(required=False)
    group = serializers.CharField(required=False)
    title = serializers.CharField(required=False)
    text = serializers.CharField()
    mentions = DocumentSpanSerializer(many=True)
