from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Project, Role
from annotation.vocabularies.models import Edition


class ProjectForm(forms.Form):
    name = forms.CharField(
        label=_("Project name"), max_length=200, widget=forms.TextInput({"autofocus": True})
    )
    slug = forms.CharField(
        label=_("Short name"),
        max_length=50,
        help_text=_("Used in addresses and commands, such as lung-2025. Latin letters, digits, - and _."),
    )
    edition = forms.ModelChoiceField(
        Edition.objects.select_related("vocabulary").order_by("-id"), label=_("Vocabulary"), empty_label=None
    )
    task = forms.ChoiceField(
        label=_("Task"),
        choices=Project.Task.choices,
        required=False,
        help_text=_("Rewriting adds a step after linking: each sentence is put into standard terms."),
    )


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)


class InvitationForm(RoleForm):
    invitee = forms.CharField(
        label=_("Who it is for"),
        max_length=200,
        required=False,
        help_text=_("Optional: a reminder that only admins see."),
    )


class DocumentFilterForm(forms.Form):
    q = forms.CharField(max_length=200, required=False)
    source = forms.CharField(max_length=200, required=False, strip=False)
