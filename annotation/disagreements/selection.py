"""The mentions behind a number, chosen by the query parameters of its link."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from annotation.agreement.ratings import RatedMention, Ratings
from annotation.disagreements.analysis import named
from annotation.disagreements.kinds import Kind, conflicts_in, leans_in
from annotation.disagreements.surfaces import Surface, surfaces_in
from annotation.vocabularies.catalogue import catalogue
from normalizers.errors import InputError

Answers = dict[int, str]


def _one_of(*values: str) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(value, value) for value in values], required=False)


class Filters(forms.Form):
    source = forms.CharField(required=False, strip=False)
    pair = forms.RegexField(r"^[0-9]{1,18},[0-9]{1,18}$", required=False)
    annotator = forms.IntegerField(required=False)
    aided = _one_of("0", "1")
    repeated = _one_of("0", "1")
    outcome = _one_of("agree", "disagree", "compared")
    kind = _one_of(*Kind.values)
    first = forms.CharField(required=False)
    second = forms.CharField(required=False)
    lean = _one_of("broader", "narrower")
    surface = forms.IntegerField(required=False)


class Selection:
    """Without `annotator` or `surface`, it holds only mentions that two people answered, as figures do."""

    def __init__(self, ratings: Ratings, query: QueryDict) -> None:
        form = Filters(query)
        if not form.is_valid():
            raise InputError("This link has a filter that is not valid: {name}.", name=", ".join(form.errors))
        # Documents without a source have the empty one, which is a filter like any other.
        self.filters: dict[str, Any] = {
            name: value
            for name, value in form.cleaned_data.items()
            if value not in ("", None) or (name == "source" and name in query)
        }
        self._ratings = ratings
        self._concepts = catalogue(ratings.stamp.edition_id)
        self._pair = [int(user) for user in self.filters.get("pair", "").split(",") if user]
        self._surface = self._surface_of(self.filters["surface"]) if "surface" in self.filters else None

    def _surface_of(self, mention_id: int) -> Surface:
        for surface in surfaces_in(self._ratings).values():
            for mention in surface.mentions:
                if mention.id == mention_id:
                    return surface
        raise InputError("The mention that this link names is not counted in this round.")

    def mentions(self) -> list[RatedMention]:
        filters = self.filters
        found = self._surface.mentions if self._surface else self._ratings.mentions
        if "source" in filters:
            found = [m for m in found if m.source == filters["source"]]
        if "aided" in filters:
            found = [m for m in found if m.unaided == (filters["aided"] == "0")]
        if "repeated" in filters:
            found = [m for m in found if m.repeated == (filters["repeated"] == "1")]
        if "annotator" in filters:
            found = [m for m in found if filters["annotator"] in m.answers]
        if self._pair:
            one, other = self._pair
            found = [m for m in found if one in m.answers and other in m.answers]
        for holds in self._answer_tests():
            found = [m for m in found if holds(self._counted(m) if self._pair else m.answers)]
        return found

    def _counted(self, mention: RatedMention) -> Answers:
        """A pair's figures take no notice of anyone else's answer."""
        return {user: mention.answers[user] for user in self._pair}

    def _answer_tests(self) -> list[Callable[[Answers], bool]]:
        filters, hierarchy = self.filters, self._concepts.hierarchy
        tests: list[Callable[[Answers], bool]] = []
        if filters.get("outcome") == "disagree" or filters.keys() & {"kind", "lean"}:
            tests.append(lambda answers: len(set(answers.values())) > 1)
        elif "outcome" in filters or filters.keys().isdisjoint({"annotator", "surface"}):
            tests.append(lambda answers: len(answers) > 1)
        if filters.get("outcome") == "agree":
            tests.append(lambda answers: len(set(answers.values())) == 1)
        if keys := {filters[name] for name in ("first", "second") if name in filters}:
            tests.append(lambda answers: keys.issubset(answers.values()))
        if kind := filters.get("kind"):
            tests.append(lambda answers: any(c.kind == kind for c in conflicts_in(answers, hierarchy)))
        if "lean" in filters:
            tests.append(self._has_lean)
        return tests

    def _has_lean(self, answers: Answers) -> bool:
        leans = leans_in(answers, conflicts_in(answers, self._concepts.hierarchy))
        return any(
            lean == self.filters["lean"] and user == self.filters.get("annotator", user)
            for user, lean in leans
        )

    def described(self) -> dict[str, str]:
        """Each filter in the reader's words."""
        return {name: self._words(name, value) for name, value in self.filters.items()}

    def _words(self, name: str, value: Any) -> str:
        if name == "source":
            return value or _("No source")
        if name in ("pair", "annotator"):
            users = self._pair if name == "pair" else [value]
            return " / ".join(self._ratings.annotators.get(user, f"#{user}") for user in users)
        if name in ("first", "second"):
            return " + ".join(named(value, self._concepts).names) or _("NIL")
        if name == "kind":
            return str(Kind(value).label)
        if name == "surface" and self._surface:
            return self._surface.text
        return {
            ("aided", "1"): _("With suggestions"),
            ("aided", "0"): _("Without suggestions"),
            ("repeated", "1"): _("Also in an earlier round"),
            ("repeated", "0"): _("New in this round"),
            ("outcome", "agree"): _("Agreed"),
            ("outcome", "disagree"): _("Disputed"),
            ("outcome", "compared"): _("Two or more answers"),
            ("lean", "broader"): _("Chose the broader name"),
            ("lean", "narrower"): _("Chose the narrower name"),
        }[name, value]
