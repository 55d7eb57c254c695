"""Moving a project to a newer edition. No label, ruling or release is touched."""

from functools import cache

from django.db import transaction

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.adjudication.evidence import current_key
from annotation.adjudication.gold import refresh_standings
from annotation.adjudication.models import Ruling
from annotation.adjudication.retirement import retired_gold
from annotation.adjudication.signals import gold_changed
from annotation.corpus.models import Project
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment
from annotation.suggestions.scheduling import request_suggestions
from annotation.upgrades.preview import newer_edition
from annotation.vocabularies.catalogue import Catalogue, catalogue
from annotation.vocabularies.models import Edition


def upgrade_project(*, project: Project, edition: Edition, actor: User | None) -> int:
    """Returns how many gold mentions have a retired code, and so wait for an adjudicator."""
    Sight(project, actor).require_everything()
    new = catalogue(edition.pk)
    # Looked up ahead, so that annotators' saves do not wait for the search.
    for answers in project.standings.gold().values_list("answers", flat=True).distinct():
        for code in new.retired_in(answers):
            new.successors(code)

    with transaction.atomic():
        project.lock()
        Sight(project, actor).require_everything()
        newer_edition(project, pk=edition.pk)
        previous = project.edition
        affected = _affected_mentions(project, new)
        project.edition = edition
        project.save(update_fields=["edition"])
        refresh_standings(project, affected)
        gold_changed.send(Project, project=project)
        request_suggestions(project)
        sent_back = len(retired_gold(project))
        audit(
            "vocabulary.upgraded",
            actor=actor,
            project=project.slug,
            before=previous.label,
            after=edition.label,
            checksum=edition.checksum,
            sent_back=sent_back,
        )
    return sent_back


def _affected_mentions(project: Project, new: Catalogue) -> set[int]:
    """Those with a locked answer or a ruling that has a retired code, or reads differently from now on."""
    old = project.catalogue.vocabulary

    @cache
    def differs(key: str) -> bool:
        return bool(new.retired_in(key)) or current_key(old, key) != current_key(new.vocabulary, key)

    answers = Assignment.objects.locked().filter(round__project=project).exclude(answer="")
    rulings = Ruling.objects.filter(mention__project=project)
    return {pk for pk, key in answers.values_list("mention", "answer") if differs(key)} | {
        pk for pk, keys in rulings.values_list("mention", "answers") if any(map(differs, keys))
    }
