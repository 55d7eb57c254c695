from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.corpus.models import Member, Mention, Role
from annotation.labelling.models import Round
from annotation.labelling.selection import assignable_people, mention_counts, select_mentions

# A form cannot tell an empty value from no value, so each choice carries this prefix.
CHOICE_PREFIX = "="


class RoundForm(forms.Form):
    name = forms.CharField(label=_("Name of the round"), max_length=200)
    annotators = forms.ModelMultipleChoiceField(
        User.objects.none(),
        label=_("Annotators"),
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Each labels every mention on their own. Gold needs two or more."),
    )
    sources = forms.MultipleChoiceField(label=_("Sources"), widget=forms.CheckboxSelectMultiple)
    certainties = forms.MultipleChoiceField(
        label=_("Certainties to label"), widget=forms.CheckboxSelectMultiple
    )
    only_new = forms.BooleanField(label=_("Leave out mentions that are in an earlier round"), required=False)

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
            choices = [
                (CHOICE_PREFIX + value, f"{value or not_given} ({count:,})")
                for value, count in mention_counts(project, column)
            ]
            if len(choices) > 1:
                self.fields[name].choices = choices  # type: ignore[attr-defined]
                self.initial[name] = [value for value, _label in choices]
            else:
                del self.fields[name]
        if not project.rounds.exists():
            del self.fields["only_new"]

    def mentions(self) -> QuerySet[Mention]:
        chosen = {
            name: [value.removeprefix(CHOICE_PREFIX) for value in self.cleaned_data[name]]
            for name in ("sources", "certainties")
            if name in self.fields
        }
        return select_mentions(self.project, only_new=self.cleaned_data.get("only_new", False), **chosen)


class AssignForm(forms.Form):
    annotator = forms.ModelChoiceField(User.objects.none(), label=_("Add an annotator"))

    def __init__(self, member: Member, round: Round, *args: Any) -> None:
        super().__init__(*args)
        people = assignable_people(member.project, member.user)
        self.fields["annotator"].queryset = people.exclude(pk__in=round.assignments.values("annotator"))  # type: ignore[attr-defined]
