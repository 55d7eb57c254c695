from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.workflows.rule_impact import Impact


class SendBackForm(forms.Form):
    """Which of the touched mentions go back, and why. The table's tick boxes are named `mention`."""

    scope = forms.ChoiceField(label=_("Which mentions"), widget=forms.RadioSelect, initial="ticked")
    reason = forms.CharField(label=_("Reason, or the new round's name"), max_length=200)
    annotators = forms.ModelMultipleChoiceField(
        User.objects.none(), label=_("Annotators"), widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, data: QueryDict | None, *, impact: Impact) -> None:
        version = impact.version
        reason = _("Rule {rule} changed in version {version}")
        super().__init__(
            data, initial={"reason": reason.format(rule=version.rule_number, version=version.number)}
        )
        ticked = set(data.getlist("mention") if data else ())
        self._scopes = {
            "ticked": [mention for mention in impact.touched if str(mention) in ticked],
            "rejected": impact.rejected,
            "all": list(impact.touched),
        }
        fields: dict[str, Any] = self.fields
        fields["scope"].choices = [
            ("ticked", _("Those ticked on this page")),
            ("rejected", _("All with a rejected answer ({n})").format(n=len(impact.rejected))),
            ("all", _("All that the change touches ({n})").format(n=len(impact.touched))),
        ]
        members = User.objects.filter(memberships__project=impact.project, is_active=True)
        fields["annotators"].queryset = members.order_by("username")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["mentions"] = self._scopes.get(data.get("scope", ""))
        if not data["mentions"]:
            raise forms.ValidationError(_("Choose at least one mention."))
        if "relabel" in self.data and not data.get("annotators"):
            raise forms.ValidationError(_("Choose who will label these mentions again."))
        return data
