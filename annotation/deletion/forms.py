from django import forms
from django.utils.translation import gettext_lazy as _


class ConfirmProjectForm(forms.Form):
    confirm = forms.CharField(
        label=_("Type the project's short name to confirm"),
        max_length=50,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
