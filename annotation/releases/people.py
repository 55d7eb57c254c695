"""How a release refers to people."""

import re
from collections import defaultdict

from django.db.models import Q
from django.utils.crypto import salted_hmac

from annotation.accounts.models import User
from annotation.adjudication.models import Ruling
from annotation.corpus.models import Project
from annotation.labelling.models import Assignment


class People:
    """Names as they are, or pseudonyms that are the same in all of one project's releases and no other's."""

    def __init__(self, project: Project, *, with_names: bool) -> None:
        self._project = project
        self._with_names = with_names
        users = [] if with_names else _involved(project)
        self._by_username = {_short(user): self._pseudonym(user.pk) for user in users}
        bearers = defaultdict(set)
        for user in users:
            parts = user.name.split()
            # A name's parts stand for it too, except an initial.
            words = [part for part in parts if len(part.rstrip(".")) > 1 or not part.isascii()]
            for alias in filter(None, (_short(user), user.name, "".join(parts), *words)):
                bearers[alias.casefold()].add(self._pseudonym(user.pk))
        self._by_alias = {alias: "/".join(sorted(found)) for alias, found in bearers.items()}
        spellings = {*self._by_alias, *self._by_username, *(user.name for user in users if user.name)}
        longest_first = sorted(spellings, key=lambda alias: (-len(alias), alias))
        self._aliases = re.compile("|".join(map(_whole_name, longest_first)) or "(?!)", re.IGNORECASE)

    def name(self, name: str) -> str:
        """For a field that holds a username or a full name."""
        if self._with_names:
            return name
        return self._by_username.get(name) or self._by_alias.get(name.casefold()) or self._pseudonym(name)

    def within(self, text: str) -> str:
        """For what the team wrote, in which anyone may be named."""
        return self._aliases.sub(lambda match: self.name(match[0]), text)

    def _pseudonym(self, identity: int | str) -> str:
        # Keyed, or trying every colleague's name would undo it.
        digest = salted_hmac("releases.people", f"{self._project.slug} {identity!r}", algorithm="sha256")
        return f"P-{digest.hexdigest()[:8]}"


def _involved(project: Project) -> list[User]:
    return list(
        User.objects.filter(
            Q(pk__in=project.members.values("user"))
            | Q(pk__in=Assignment.with_withdrawn.filter(round__project=project).values("annotator"))
            | Q(pk__in=Ruling.objects.filter(mention__project=project).values("author"))
            | Q(pk__in=project.guideline_versions.values("author"))
        ).order_by("id")
    )


def _short(user: User) -> str:
    """People from a labels table have the project's slug before their name."""
    return user.username.split("/", 1)[-1]


def _whole_name(alias: str) -> str:
    """Latin letters match as a whole word, and an annotator called "A" is not the article."""
    if len(alias) == 1 and alias.isascii():
        return "(?!)"
    return rf"(?<![a-z0-9]){re.escape(alias)}(?![a-z0-9])" if alias.isascii() else re.escape(alias)
