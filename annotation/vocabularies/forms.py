from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.jobs.uploads import UploadField
from annotation.vocabularies.importing import MAX_NAME_LENGTH


class ImportForm(forms.Form):
    file = UploadField(
        label=_("File"),
        help_text=_(
            "The 支払基金 disease master as downloaded (b_YYYYMMDD.zip or .txt), "
            "or a table with the columns “code” and “name”."
        ),
    )
    name = forms.CharField(
        label=_("Vocabulary name"),
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"list": "vocabulary-names", "autocomplete": "off"}),
        help_text=_("An existing name adds a new edition of it. Projects stay on the edition they have."),
    )
