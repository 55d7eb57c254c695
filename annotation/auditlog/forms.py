from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.auditlog.events import DAYS

_DAY = forms.DateInput({"type": "date"})


class FilterForm(forms.Form):
    action = forms.CharField(label=_("Event"), max_length=50, required=False, widget=forms.Select)
    actor = forms.CharField(label=_("Username"), max_length=150, required=False)
    project = forms.CharField(label=_("Project"), max_length=50, required=False)
    since = forms.DateField(label=_("First day"), required=False, validators=DAYS, widget=_DAY)
    until = forms.DateField(label=_("Last day"), required=False, validators=DAYS, widget=_DAY)
