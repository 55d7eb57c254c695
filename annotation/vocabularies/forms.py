from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.jobs.uploads import UploadField
from annotation.vocabularies.importing import MAX_NAME_LENGTH


class ImportForm(forms.Form):
    file = UploadField(
        label=_("File"),
        help_text=_(
            "A disease master as downloaded (支払基金 or MEDIS), OBO, CTD's MEDIC, MedDRA's files in a zip, "
            "or a table with the columns “code” and “name”."
        ),
    )
    name = forms.CharField(
        label=_("Vocabulary name"),
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"list": "vocabulary-names", "autocomplete": "off"}),
        help_text=_("An existing name adds a new edition of it. Projects stay on the edition they have."),
    )


class TitlesForm(forms.Form):
    file = UploadField(
        label=_("File"),
        help_text=_("A table with the columns “code” and “name”. Codes look like C30-C39, C34 or C34.9."),
    )
