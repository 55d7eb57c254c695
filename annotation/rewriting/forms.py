from django import forms
from django.utils.translation import gettext_lazy as _


class DraftModelForm(forms.Form):
    name = forms.CharField(
        label=_("Model name or folder"),
        max_length=500,
        required=False,
        help_text=_("A Hugging Face sequence-to-sequence model. Leave it empty to use none."),
    )
    allow_download = forms.BooleanField(label=_("Download it if it is not on this machine"), required=False)
