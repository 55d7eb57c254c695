from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from annotation.exports.subsets import Subset
from annotation.releases.models import NAME_LENGTH
from annotation.releases.options import DEFAULT_SHARES, MAX_SEED, Options
from annotation.releases.splits import SPLITS


class ReleaseForm(forms.Form):
    name = forms.CharField(
        label=_("Release name"), max_length=NAME_LENGTH, widget=forms.TextInput({"placeholder": "v1.0"})
    )
    subset = forms.TypedChoiceField(label=_("Data set"), choices=Subset.choices, coerce=Subset)
    language = forms.ChoiceField(label=_("Language of the card"), choices=settings.LANGUAGES)
    train = forms.IntegerField(label=_("Train %"), min_value=0, max_value=100, initial=DEFAULT_SHARES[0])
    development = forms.IntegerField(label=_("Dev %"), min_value=0, max_value=100, initial=DEFAULT_SHARES[1])
    test = forms.IntegerField(label=_("Test %"), min_value=0, max_value=100, initial=DEFAULT_SHARES[2])
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=MAX_SEED, initial=0)
    with_text = forms.BooleanField(
        label=_("Include the clinical text"),
        required=False,
        help_text=_("Without it, a release has offsets, concepts and a hash of each text."),
    )
    with_names = forms.BooleanField(
        label=_("Include people's names"),
        required=False,
        help_text=_("Without them, each person has a pseudonym that is the same in every release."),
    )

    def options(self) -> Options:
        values = dict(self.cleaned_data)
        shares = [values.pop(split) for split in SPLITS]
        return Options(shares=shares, **values)
