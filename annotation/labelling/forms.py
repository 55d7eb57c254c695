from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.corpus.models import Member, Role, certainty_label
from annotation.labelling.models import Round
from annotation.labelling.rounds import MAX_SETTING
from annotation.labelling.selection import (
    DEFAULT_UNAIDED_PERCENT,
    annotators_of,
    assignable_people,
    fresh_seed,
    mention_counts,
    select_mentions,
)

# A form cannot tell an empty value from no value, so each choice carries this prefix.
CHOICE_PREFIX = "="
ONLY_NEW = "new"


class RoundForm(forms.Form):
    name = forms.CharField(label=_("Name of the round"), max_length=200)
    annotators = forms.ModelMultipleChoiceField(
        User.objects.none(),
        label=_("Annotators"),
        widget=forms.CheckboxSelectMultiple,
    )
    per_mention = forms.IntegerField(
        label=_("Annotators per mention"),
        min_value=1,
        required=False,
        help_text=_("Empty: everyone labels everything. Agreement needs two or more."),
    )
    overlap = forms.FloatField(
        label=_("Overlap in percent"),
        min_value=0,
        max_value=100,
        initial=100,
        required=False,
        help_text=_("The share of documents that get several annotators. The rest get one."),
    )
    pool = forms.ChoiceField(label=_("Mentions to draw from"), required=False)
    sources = forms.MultipleChoiceField(label=_("Sources"), widget=forms.CheckboxSelectMultiple)
    certainties = forms.MultipleChoiceField(
        label=_("Certainties to label"), widget=forms.CheckboxSelectMultiple
    )
    per_source = forms.IntegerField(
        label=_("Random sample from each source"),
        min_value=1,
        max_value=MAX_SETTING,
        required=False,
        help_text=_("A number of mentions, such as 50 for a pilot. Empty: all of them."),
    )
    unaided = forms.FloatField(
        label=_("Percent without suggestions"),
        min_value=0,
        max_value=100,
        initial=DEFAULT_UNAIDED_PERCENT,
        required=False,
        help_text=_("Drawn at random, the same for everyone, to show whether suggestions inflate agreement."),
    )
    no_suggestions = forms.BooleanField(label=_("Show no suggestions in the whole round"), required=False)
    seed = forms.IntegerField(
        label=_("Random seed"),
        min_value=0,
        max_value=MAX_SETTING,
        required=False,
        help_text=_("The same seed and choices give the same draw. Empty: a new seed."),
    )

    def __init__(self, member: Member, *args: Any) -> None:
        super().__init__(*args)
        self.project = project = member.project
        self.initial["name"] = gettext("Round {number}").format(number=project.rounds.count() + 1)
        self.initial["annotators"] = list(
            project.members.filter(role=Role.ANNOTATOR).values_list("user", flat=True)
        )
        self.fields["annotators"].queryset = assignable_people(project, member.user)  # type: ignore[attr-defined]
        not_given = gettext("Not given")
        for name, column in (("sources", "document__source"), ("certainties", "certainty")):
            label = certainty_label if column == "certainty" else str
            choices = [
                (CHOICE_PREFIX + value, f"{label(value) or not_given} ({count:,})")
                for value, count in mention_counts(project, column)
            ]
            if len(choices) > 1:
                self.fields[name].choices = choices  # type: ignore[attr-defined]
                self.initial[name] = [value for value, _label in choices]
            else:
                del self.fields[name]
        self.earlier = {str(round.number): round for round in project.rounds.all()}
        again = gettext("Those of {round} again")
        self.fields["pool"].choices = [  # type: ignore[attr-defined]
            ("", gettext("All mentions")),
            (ONLY_NEW, gettext("Those in no earlier round")),
            *((key, again.format(round=f"#{key} {round.name}")) for key, round in self.earlier.items()),
        ]
        if not self.earlier:
            del self.fields["pool"]

    def ticked(self, name: str) -> list[str] | None:
        if name not in self.fields:
            return None
        return [value.removeprefix(CHOICE_PREFIX) for value in self.cleaned_data[name]]

    def settings(self) -> dict[str, Any]:
        """The arguments of `open_round` that the form decides."""
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        pool = given.get("pool", "")
        return {
            "name": given["name"],
            "annotators": list(given["annotators"]),
            "mentions": select_mentions(
                self.project,
                only_new=pool == ONLY_NEW,
                again=self.earlier.get(pool),
                sources=self.ticked("sources"),
                certainties=self.ticked("certainties"),
            ),
            "per_source": given.get("per_source"),
            "per_mention": given.get("per_mention"),
            "overlap": given.get("overlap", 100) / 100,
            "unaided_share": given.get("unaided", DEFAULT_UNAIDED_PERCENT) / 100,
            "shows_suggestions": not given["no_suggestions"],
            "seed": given.get("seed", fresh_seed()),
        }


class AssignForm(forms.Form):
    annotator = forms.ModelChoiceField(
        User.objects.none(), label=_("Add an annotator"), help_text=_("They get every mention of the round.")
    )

    def __init__(self, member: Member, round: Round, *args: Any) -> None:
        super().__init__(*args)
        people = assignable_people(member.project, member.user)
        self.fields["annotator"].queryset = people.exclude(pk__in=annotators_of(round))  # type: ignore[attr-defined]


class ReassignForm(forms.Form):
    leaver = forms.ModelChoiceField(User.objects.none(), label=_("Who leaves the round"))
    successors = forms.ModelMultipleChoiceField(
        User.objects.none(),
        label=_("Who takes over their unsubmitted documents"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    allow_fewer = forms.BooleanField(
        label=_("Leave a document to its other annotators if nobody chosen can take it"), required=False
    )

    def __init__(self, member: Member, round: Round, *args: Any) -> None:
        super().__init__(*args)
        people = assignable_people(member.project, member.user)
        self.fields["leaver"].queryset = annotators_of(round)  # type: ignore[attr-defined]
        self.fields["successors"].queryset = people.exclude(pk__in=round.exposures.values("user"))  # type: ignore[attr-defined]
