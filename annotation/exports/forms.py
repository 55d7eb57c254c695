from django import forms

from annotation.exports.formats import FORMATS
from annotation.exports.subsets import Subset


class ExportForm(forms.Form):
    subset = forms.TypedChoiceField(choices=Subset.choices, coerce=Subset)
    format = forms.ChoiceField(choices=[(name, format.title) for name, format in FORMATS.items()])
    accept_losses = forms.BooleanField(required=False)
