from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.termmap.models import Ngrams
from annotation.termmap.scheduling import DEFAULT_TOPICS


class MapForm(forms.Form):
    topics = forms.IntegerField(
        label=_("Number of topics"), min_value=2, max_value=40, initial=DEFAULT_TOPICS
    )
    ngrams = forms.ChoiceField(label=_("Kind of n-gram"), choices=Ngrams.choices)
