from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.adjudication.history import MAX_COMMENT_LENGTH
from annotation.adjudication.patterns import Pair
from annotation.adjudication.rulings import NIL_KEY
from annotation.adjudication.serializers import MAX_REASON_LENGTH
from annotation.labelling.models import NilReason
from normalizers.documents import answer_from_key
from normalizers.errors import InputError


class PatternForm(forms.Form):
    """The page draws these fields itself."""

    choice = forms.ChoiceField(
        choices=[(name, name) for name in ("first", "second", "both", "both_reversed", "other", "nil")],
        error_messages={"required": _("Choose the answer to rule for.")},
    )
    other = forms.CharField(required=False, max_length=10_000)
    nil_reason = forms.ChoiceField(choices=NilReason.choices, required=False)
    rule = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1)
    reason = forms.CharField(required=False, max_length=MAX_REASON_LENGTH)

    def ruling(self, pair: Pair) -> dict[str, Any]:
        """The arguments of a ruling."""
        entered = self.cleaned_data
        keys = {
            "first": pair[:1],
            "second": pair[1:],
            "both": pair,
            "both_reversed": pair[::-1],
            "other": (entered["other"],),
            "nil": (NIL_KEY,),
        }[entered["choice"]]
        if not all(keys):
            raise InputError("Search for the other concept and pick it.")
        return {
            "answers": [answer_from_key(key) for key in keys],
            "nil_reason": entered["nil_reason"] if NIL_KEY in keys else "",
            "rule_number": entered["rule"],
            "reason": entered["reason"],
        }


class CommentForm(forms.Form):
    text = forms.CharField(
        label=_("Comment for adjudicators"),
        max_length=MAX_COMMENT_LENGTH,
        widget=forms.Textarea({"rows": 2}),
    )
