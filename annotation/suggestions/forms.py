from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import TermList
from annotation.jobs.uploads import UploadField


class TermListForm(forms.Form):
    kind = forms.ChoiceField(label=_("Kind of list"), choices=TermList.Kind.choices)
    file = UploadField(label=_("File"))
